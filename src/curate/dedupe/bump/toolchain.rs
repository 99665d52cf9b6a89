//! Bumps of the Go toolchain, which projects word in more ways than any other: "Update to go1.25",
//! "Compile binaries using Go 1.25", "Widgets is now built with Golang 1.25".

use crate::text::{is_listed, verbs};

const BUILD_WORDS: &str = "build builds built building compile compiles compiled uses using";
/// The other words that say nothing but that the toolchain changed.
const USUAL_WORDS: &str = "bump bumps bumped update updates updated upgrade upgrades upgraded use \
    used move moved switch switched toolchain compiler environment binaries \
    our we is are was were has have will now be been to with for of in on";

pub fn is_go(word: &str) -> bool {
    matches!(word, "go" | "golang")
}

/// What is built with Go, if the words before a version say nothing else. Most such notes leave
/// that out, which gives an empty name.
pub fn product<'a>(words: &[&'a str]) -> Option<&'a str> {
    let words =
        if let ["deps" | "dependencies" | "chore", rest @ ..] = words { rest } else { words };
    let builds = |word: &&str| is_listed(word, BUILD_WORDS);
    let is_usual = |word: &&str| is_go(word) || builds(word) || is_listed(word, USUAL_WORDS);
    let is_verb = |word: &str| verbs::look_up(word).is_some() || verbs::AUXILIARIES.contains(&word);
    let others: Vec<&str> = words.iter().copied().filter(|word| !is_usual(word)).collect();
    match others[..] {
        [] => Some(""),
        [name] if words.iter().any(builds) && !is_verb(name) => Some(name),
        _ => None,
    }
}
