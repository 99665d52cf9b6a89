//! The table of words that need no settings, read from `words.txt`.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Kind, Meaning};

/// Each word, in the singular and the plural, with the name of its meaning.
static TABLE: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    let rows = include_str!("words.txt").lines().filter(|line| !line.starts_with('#'));
    for (meaning, words) in rows.filter_map(|row| row.split_once(" = ")) {
        for word in words.split(" | ") {
            let plural = ["(s)", "(es)"].into_iter().find(|ending| word.contains(ending));
            let mut add = |word: String| table.insert(word.replace('_', " "), meaning);
            match plural {
                Some(ending) => {
                    add(word.replace(ending, ""));
                    add(word.replace(ending, ending.trim_matches(['(', ')'])))
                }
                None => add(word.to_owned()),
            };
        }
    }
    table
});

pub fn look_up(words: &str) -> Option<Meaning> {
    let name = if words.contains(['-', '_']) {
        TABLE.get(&words.replace(['-', '_'], " "))
    } else {
        TABLE.get(words)
    };
    name.map(|name| Kind::new(name).into())
}
