//! A denial takes back the words after it: "no user action required", "not a breaking change".

use crate::text::is_listed;

pub const NEGATIONS: [&str; 6] = ["no", "not", "never", "cannot", "neither", "without"];
/// The words that may stand between a negation and what it denies.
const FILLERS: &str = "a an any be considered really introduce introduces cause causes contain \
    api user users further operator manual additional immediate";
const MOST_FILLERS: usize = 4;

pub fn is_negation(word: &str) -> bool {
    NEGATIONS.iter().any(|negation| negation.eq_ignore_ascii_case(word)) || word.ends_with("n't")
}

/// "Non-breaking" and "none" deny too, though they negate no sentence.
pub(super) fn denies(word: &str) -> bool {
    is_negation(word) || is_listed(word, "non none")
}

/// Where the negation starts that denies the words at offset `at`.
pub fn denial_before(text: &str, at: usize) -> Option<usize> {
    let mut before = &text[..at];
    for _ in 0..=MOST_FILLERS {
        before = before.strip_suffix('-').unwrap_or(before.trim_end());
        let start = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '\'').len();
        let word = before[start..].trim_start_matches('\'');
        if denies(word) {
            return Some(before.len() - word.len());
        }
        if !is_listed(word, FILLERS) {
            return None;
        }
        before = &before[..start];
    }
    None
}

/// Whether all that follows a marker is an answer such as the "none" of `Breaking changes: none`.
pub fn is_answered_with_no(after: &str) -> bool {
    denies(after.trim_start_matches([':', '*', ' ']).trim_end_matches('.'))
}
