//! What `krel release-notes validate` asks of a map: a `text` that ends in `.`, `!` or `?`.
//!
//! Where an answer has no such text, its map gets a *copy*: a text for krel alone. The map holds
//! the copy's fingerprint, so a copy that somebody edits by hand becomes a text like any other.

use crate::text::lines::Fences;
use crate::text::stable_hash;

pub fn accepts(text: &str) -> bool {
    text.trim_end().ends_with(['.', '!', '?'])
}

/// The text, with a full stop if it needs one.
pub fn acceptable(text: &str) -> String {
    let text = text.trim();
    let mut fences = Fences::default();
    let ends_in_code = text.lines().fold(false, |_, line| fences.is_code(line));
    match text {
        _ if accepts(text) => text.to_owned(),
        "" => "NONE.".to_owned(),
        _ if ends_in_code => format!("{text}\n."),
        _ => format!("{text}."),
    }
}

/// Maps store these, so the recipe may never change. The letter keeps YAML from reading a number.
pub fn fingerprint(text: &str) -> String {
    format!("k{:08x}", stable_hash(text.trim().bytes()) >> 32)
}

pub fn is_copy(text: Option<&str>, recorded: Option<&str>) -> bool {
    text.zip(recorded).is_some_and(|(text, recorded)| fingerprint(text) == recorded)
}
