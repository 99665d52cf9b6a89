use super::{Note, Remark, Rule, RuleDoc};
use crate::text::lines::after_marker;

pub const RULE: Rule = Rule {
    doc: RuleDoc {
        name: "leading-bullet",
        summary: "A note becomes a bullet, so it needs no marker of its own. Always fixed, unless \
            the note is a list.",
        bad: "- Fixed a leak in the pool.",
        good: "Fixed a leak in the pool.",
    },
    check,
};

fn check(note: &Note) -> Vec<Remark> {
    let Some(rest) = after_marker(note.text) else { return Vec::new() };
    if rest.lines().skip(1).any(|line| after_marker(line).is_some()) {
        return Vec::new();
    }
    vec![Remark::fix(0..note.text.len() - rest.len(), "remove the leading bullet", "")]
}
