use super::{Note, Remark, Rule, RuleDoc};
use crate::text::split_prefix;

pub const RULE: Rule = Rule {
    doc: RuleDoc {
        name: "prefix-case",
        summary: "A `component:` prefix is written one way. Off until `style.prefix_case` is `lower` \
            or `capital`; then always fixed.",
        bad: "Widgetd: fixed a leak in the pool.",
        good: "widgetd: fixed a leak in the pool.",
    },
    check,
};

fn check(note: &Note) -> Vec<Remark> {
    let Some((name, _)) = split_prefix(note.text) else { return Vec::new() };
    // An acronym or a CamelCase name has a spelling of its own.
    let is_plain = note.text.starts_with(name)
        && !name.contains([' ', '`', '.', '/'])
        && !name[1..].contains(char::is_uppercase);
    let wanted = note.style.prefix_case.apply(name);
    if is_plain && wanted != name {
        return vec![Remark::fix(0..name.len(), format!("write `{wanted}:`"), wanted)];
    }
    Vec::new()
}
