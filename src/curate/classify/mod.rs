//! Guesses the kind of a note that has no label or heading for one, and abstains when unsure.

mod cues;
mod features;
mod model;

use super::ledger::Ledger;
use crate::model::{Entry, Field, Kind, Rule, Taxonomy};
use crate::text::{find_any_case, mentions, verbs};
use model::{KINDS, Model};

const MODEL: Model = Model(include_bytes!("kinds.bin"));

pub fn guess(text: &str, taxonomy: &Taxonomy) -> Option<Kind> {
    let mut found = Vec::with_capacity(256);
    features::extract(text, &mut found);
    let (kind, confidence) = MODEL.predict(&found);
    let predicted = (confidence >= MODEL.threshold()).then_some(KINDS[kind]);
    cues::kind(text).or(predicted).map(Kind::new).filter(|kind| taxonomy.knows(kind))
}

pub(super) fn assign_kinds(entries: &mut [Entry], taxonomy: &Taxonomy, ledger: &mut Ledger) {
    let deprecation = Kind::new("deprecation");
    let has_deprecations = taxonomy.knows(&deprecation);
    for entry in entries.iter_mut().filter(|entry| entry.notice.is_none()) {
        taxonomy.sort_kinds(&mut entry.kinds);
        if entry.kinds.is_empty() {
            // An item under a label is half a sentence, unless it has a PR of its own.
            let is_whole = entry.group.is_none() || !entry.pulls.is_empty();
            if let Some(kind) = is_whole.then(|| guess(&entry.text, taxonomy)).flatten() {
                entry.kinds.push(kind);
                entry.mark_inferred(Field::Kinds);
            }
        }
        if has_deprecations
            && !entry.action_required
            && !entry.kinds.contains(&deprecation)
            && reads_like_deprecation(&entry.text)
        {
            let section = taxonomy.section_title(&entry.kinds);
            let message =
                format!("it reads like a deprecation or a removal, but is listed under {section}");
            ledger.flag(entry, Rule::UnlabelledDeprecation, message);
        }
    }
}

fn reads_like_deprecation(text: &str) -> bool {
    const ANNOUNCED: [&str; 7] = ["is ", "are ", "been ", "now ", "was ", "were ", "be "];
    const INTERFACES: [&str; 10] = [
        "flag",
        "--",
        "api",
        "field",
        "metric",
        "gate",
        "support",
        "option",
        "command",
        "deprecated",
    ];
    let announces = |word| {
        find_any_case(text, word).any(|at| ANNOUNCED.iter().any(|lead| text[..at].ends_with(lead)))
    };
    let subject = &text[..text.floor_char_boundary(120)];
    match verbs::look_up(verbs::leading_word(text).1).map(|(verb, _)| verb.base) {
        Some("deprecate") => true,
        Some("remove" | "drop") => mentions(subject, &INTERFACES),
        Some("fix") => false,
        _ => announces("deprecated") || (announces("removed") && mentions(subject, &INTERFACES)),
    }
}
