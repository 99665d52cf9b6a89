//! Guesses the kind of a note that has no label or heading for one, and abstains when unsure.

mod cues;
mod features;
mod model;

use super::ledger::Ledger;
use crate::model::{Entry, Field, Kind, Rule, Taxonomy};
use crate::text::{closest, marks};

use model::{KINDS, Model};

const MODEL: Model = Model(include_bytes!("kinds.bin"));

/// The kinds under which no reader looks for a deprecation.
const MISFILED_UNDER: [&str; 2] = ["bug", "feature"];

pub fn guess(text: &str, taxonomy: &Taxonomy) -> Option<Kind> {
    let mut found = Vec::with_capacity(256);
    features::extract(text, &mut found);
    let (kind, confidence) = MODEL.predict(&found);
    let predicted = (confidence >= MODEL.threshold()).then_some(KINDS[kind]);
    cues::kind(text).or(predicted).map(Kind::new).filter(|kind| taxonomy.knows(kind))
}

/// Describes each kind that looks misspelled. Any other unknown kind may be the project's own.
pub(super) fn slips(kinds: &[Kind], taxonomy: &Taxonomy) -> Vec<String> {
    let describe = |kind: &str| {
        let meant = closest(kind, taxonomy.kinds().map(Kind::as_str))?;
        Some(format!("the kind `{kind}`, which no section takes; did you mean `{meant}`?"))
    };
    kinds
        .iter()
        .filter(|kind| !taxonomy.knows(kind))
        .map(Kind::as_str)
        .filter_map(describe)
        .collect()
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
        } else if !entry.is_mapped() && taxonomy.section_of(&entry.kinds).is_none() {
            for slip in slips(&entry.kinds, taxonomy) {
                ledger.flag(entry, Rule::UnknownKind, format!("it has {slip}"));
            }
        }
        if entry.action_required {
            continue;
        }
        if let Some(sign) = marks::sign_of_action(&entry.text) {
            let message = format!("it says \"{sign}\", but is not marked as action required");
            ledger.flag(entry, Rule::UnmarkedAction, message);
        }
        // Projects file deprecations under cleanup or API change on purpose.
        let is_misfiled =
            matches!(&entry.kinds[..], [kind] if MISFILED_UNDER.contains(&kind.as_str()));
        if has_deprecations && is_misfiled && cues::kind(&entry.text) == Some("deprecation") {
            let section = taxonomy.section_title(&entry.kinds);
            let message = format!("it announces a deprecation, but is listed under {section}");
            ledger.flag(entry, Rule::UnlabelledDeprecation, message);
        }
    }
}
