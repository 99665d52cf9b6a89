use super::Note;
use crate::model::{Remark, Rule};
use crate::text::verbs::{self, Form};
use crate::text::{capitalize, mentions};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::PastTense,
    summary: "A note tells what changed, in the past tense. A leading verb is fixed, also after \
        `component:`. Where the word may be a noun (\"Support for…\") or an instruction \
        (\"Use…\"), or where a second verb would be left behind, it is only suggested.",
    bad: "widgetd: fix a leak in the pool.",
    good: "widgetd: fixed a leak in the pool.",
};

/// Verbs that hardly ever open a note as a noun or as an instruction to the reader.
const PLAIN_VERBS: &str = "add adjust allow avoid bump clarify correct demote deprecate disable \
    disallow drop eliminate emit enable enforce enhance expand expose extend fix forbid graduate \
    implement improve introduce optimize prevent promote re-add re-enable reduce refactor \
    reintroduce reject relax remove rename resolve restore restrict revert simplify tighten \
    update upgrade";

/// Verbs that are as likely to tell the reader what to do.
const INSTRUCTIONS: [&str; 12] = [
    "check", "ensure", "install", "keep", "let", "migrate", "pass", "run", "set", "use", "verify",
    "wait",
];

/// Prefixes that name no component, but address the reader.
const ADVICE: [&str; 8] =
    ["note", "warning", "workaround", "important", "caution", "attention", "tip:", "todo"];

const DETERMINERS: [&str; 9] = ["a", "an", "the", "all", "some", "several", "two", "more", "new"];
const AFTER_NOUN: [&str; 16] = [
    "of", "for", "to", "in", "on", "from", "with", "is", "are", "was", "were", "has", "have",
    "and", "or", "that",
];
const AUXILIARIES: [&str; 13] = [
    "is", "are", "was", "were", "has", "have", "will", "can", "now", "no", "must", "should", "may",
];
const CLAUSE_OPENERS: [&str; 14] = [
    "that", "which", "where", "when", "if", "so", "because", "to", "whose", "while", "as", "since",
    "after", "in",
];

pub fn check(note: &Note) -> Vec<Remark> {
    let (start, word) = verbs::leading_word(note.text);
    let Some((verb, form)) = verbs::look_up(word).filter(|(_, form)| *form != Form::Past) else {
        return Vec::new();
    };
    // An urgent note that opens with a bare verb may be telling the reader what to do.
    if note.action_required && form == Form::Base {
        return Vec::new();
    }
    let span = start..start + word.len();
    let Some(rest) = note.text[span.end..].strip_prefix([' ', '\n']) else { return Vec::new() };
    let sentence = rest.split(". ").next().unwrap_or(rest).to_lowercase();
    let words: Vec<&str> = sentence.split_whitespace().take(40).collect();
    let next = words.first().copied().unwrap_or_default();
    let has_object = DETERMINERS.contains(&next);
    // In "Update requests are now retried", the sentence's verb comes later.
    let mut main_clause = words
        .iter()
        .take_while(|word| !CLAUSE_OPENERS.contains(word) && !word.ends_with([',', ':', ';', '.']));
    let is_subject = !has_object && main_clause.any(|word| AUXILIARIES.contains(word));
    let is_advice = mentions(&note.text[..start], &ADVICE);
    let is_instruction = form == Form::Base && (is_advice || INSTRUCTIONS.contains(&verb.base));
    if note.verbatim.overlaps(&span)
        || word.len() > 1 && word == word.to_uppercase()
        || (is_subject && !AFTER_NOUN.contains(&next))
    {
        return Vec::new();
    }
    let past = if word.starts_with(char::is_uppercase) {
        capitalize(&verb.past)
    } else {
        verb.past.clone()
    };
    let is_plain = PLAIN_VERBS.split_whitespace().any(|plain| plain == verb.base);
    let tells_reader = form == Form::Base
        && (words.iter().any(|word| ["you", "your", "before"].contains(word))
            || sentence.trim_end_matches('.').ends_with(" first")
            || mentions(&sentence, &["to use this", "to use it"]));
    let is_safe = (has_object || (is_plain && !AFTER_NOUN.contains(&next)))
        && !is_instruction
        && !(tells_reader && verb.base != "fix" && verb.base != "add");
    if !is_safe {
        let message = format!("if `{word}` is a verb here, write `{past}`");
        return if is_subject {
            Vec::new()
        } else {
            vec![Remark::new(Rule::PastTense, span, message)]
        };
    }
    let message = format!("write `{past}`, in the past tense");
    match second_verb(note, span.end, form) {
        None => vec![Remark::new(Rule::PastTense, span, message).with_fix(past)],
        Some(second) => {
            vec![Remark::new(Rule::PastTense, span, format!("{message}, and `{second}` too"))]
        }
    }
}

/// The `remove` of "Add X and remove Y", which a fix to the first verb alone would strand.
fn second_verb<'a>(note: &Note<'a>, from: usize, form: Form) -> Option<&'a str> {
    let sentence_end = note.text[from..].find(". ").map_or(note.text.len(), |at| from + at);
    let clause = note
        .words
        .iter()
        .enumerate()
        .filter(|(_, word)| (from..sentence_end).contains(&word.start));
    let mut clause = clause.take_while(|(_, word)| !CLAUSE_OPENERS[..9].contains(&word.text));
    clause.find_map(|(index, word)| {
        let next = note.following(index, 1).filter(|_| word.text == "and");
        let after_comma = note
            .words
            .get(index + 1)
            .filter(|next| note.text[word.span().end..next.start] == *", ");
        let next = next.or(after_comma.map(|next| next.text))?;
        let (verb, its_form) = verbs::look_up(next)?;
        (its_form == form && PLAIN_VERBS.split_whitespace().any(|plain| plain == verb.base))
            .then_some(next)
    })
}
