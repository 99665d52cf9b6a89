use super::{Note, Remark, Rule, RuleDoc};
use crate::text::verbs;

pub const RULE: Rule = Rule {
    doc: RuleDoc {
        name: "vague",
        summary: "A note names the component and what changed in it. Never fixed.",
        bad: "Fixed a bug.",
        good: "Fixed a leak in the gear pool.",
    },
    check,
};

const FILLER: &str = "a an and bug bugs change changes cleanup code crash error errors few improvement \
    improvements issue issues it logic minor misc of performance problem small some stuff test \
    tests the things typo typos up various";

fn check(note: &Note) -> Vec<Remark> {
    let is_filler = |word: &str| {
        let word = word.trim_matches(['.', ',', '!']);
        verbs::look_up(word).is_some()
            || FILLER.split_whitespace().any(|filler| filler.eq_ignore_ascii_case(word))
    };
    if !note.words.is_empty() && note.text.split_whitespace().all(is_filler) {
        return vec![Remark::suggest(
            0..note.text.len(),
            "name the component, and say what changed in it",
        )];
    }
    Vec::new()
}
