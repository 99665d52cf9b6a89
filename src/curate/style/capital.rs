use super::Note;
use crate::model::{Remark, Rule};
use crate::text::{capitalize, is_listed, verbs};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::Capital,
    summary: "A note starts with a capital. Fixed where the first word is a plain one; an \
        identifier, a command or a `component:` keeps its spelling.",
    bad: "the pool no longer leaks.",
    good: "The pool no longer leaks.",
};

/// Words that open a sentence and can be nobody's identifier.
const OPENERS: &str = "a after all an any as before both by during each every for from if in it new \
    no now on only previously several some starting the there these this to users when with";

pub fn check(note: &Note) -> Vec<Remark> {
    let Some(word) = note.words.first().filter(|word| word.start == 0) else { return Vec::new() };
    let is_plain = verbs::look_up(word.text).is_some() || is_listed(word.text, OPENERS);
    if is_plain
        && word.text.starts_with(char::is_lowercase)
        && note.text[word.text.len()..].starts_with([' ', '\n'])
    {
        return vec![
            Remark::new(Rule::Capital, word.span(), "start with a capital")
                .with_fix(capitalize(word.text)),
        ];
    }
    Vec::new()
}
