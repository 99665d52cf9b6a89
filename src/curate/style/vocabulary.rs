//! Words learned from the Kubernetes release teams' edits by `tools/train`, and a project's own.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::Style;

const LEARNED: &str = include_str!("vocabulary.txt");

fn learned(class: &str) -> impl Iterator<Item = &'static str> {
    LEARNED.lines().filter_map(move |line| line.strip_prefix(class)?.strip_prefix(' '))
}

static CODE: LazyLock<HashSet<&str>> = LazyLock::new(|| learned("code").collect());

static PROGRAMS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    learned("code").filter_map(|code| Some(code.split_once([' ', '-'])?.0)).collect()
});

/// Each name under its lower-case spelling.
static NAMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    learned("name").chain(["Kubernetes"]).map(|name| (name.to_lowercase(), name)).collect()
});

pub fn is_code(words: &str, style: &Style) -> bool {
    style.code.iter().any(|own| own == words)
        || (CODE.contains(words) && !style.names.iter().any(|own| own == words))
}

/// The API kinds that are also plain nouns, which editors mostly leave in lower case.
pub fn is_plain_kind(word: &str) -> bool {
    ["pod", "job", "node", "service", "deployment"]
        .contains(&word.strip_suffix('s').unwrap_or(word))
}

/// Whether a word is the first of a known command, or is named like the programs that are known.
pub fn is_program(word: &str, style: &Style) -> bool {
    let starts = |command: &str| {
        command
            .split_once([' ', '-'])
            .is_some_and(|(first, _)| word.starts_with(first) && !first.is_empty())
    };
    PROGRAMS.iter().any(|program| word.starts_with(program))
        || style.code.iter().any(|own| starts(own))
}

pub fn is_name(word: &str, style: &Style) -> bool {
    proper_name(word, style).is_some_and(|name| name == word)
}

/// How a name, or its plural, is spelled.
pub fn proper_name(word: &str, style: &Style) -> Option<String> {
    let spelled = |lower: &str| {
        let own = style.names.iter().find(|name| name.eq_ignore_ascii_case(lower));
        own.map(String::as_str).or_else(|| NAMES.get(lower).copied())
    };
    let lower = word.to_ascii_lowercase();
    let plural = || Some(format!("{}s", spelled(lower.strip_suffix('s')?)?));
    spelled(&lower).map(str::to_owned).or_else(plural)
}
