//! The words that editors put in backticks, and the API kinds that they capitalise.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::examples::{Example, Origin};

const MOST_WORDS_IN_A_COMMAND: usize = 4;
/// Taste moves, so only this many of the newest releases have a say on backticks.
const RECENT: u32 = 4;

#[derive(Default)]
struct Uses {
    /// As a whole code span, and in prose, in recent notes.
    code: usize,
    prose: usize,
    anywhere: usize,
}

pub fn learn(notes: &[Example]) -> String {
    let minor = |note: &Example| if let Origin::Release(minor) = note.origin { minor } else { 0 };
    let newest = notes.iter().map(minor).max().unwrap_or(0);
    let mut uses: BTreeMap<&str, Uses> = BTreeMap::new();
    let mut commands: BTreeMap<String, usize> = BTreeMap::new();
    for note in notes {
        let recent = usize::from(minor(note) + RECENT >= newest);
        // A `component:` prefix has a rule of its own.
        let text = note
            .text
            .split_once(": ")
            .filter(|(prefix, _)| !prefix.contains(' '))
            .map_or(&*note.text, |(_, rest)| rest);
        for (index, part) in text.split('`').enumerate() {
            if index % 2 == 1 {
                let entry = uses.entry(part).or_default();
                entry.code += recent;
                entry.anywhere += 1;
                subcommands(part).for_each(|command| *commands.entry(command).or_default() += 1);
                continue;
            }
            for word in part.split_whitespace() {
                let entry =
                    uses.entry(word.trim_matches(|c: char| !c.is_alphanumeric())).or_default();
                entry.prose += recent;
                entry.anywhere += 1;
            }
        }
    }
    let seen = |word: &str| uses.get(word).map_or(0, |uses| uses.anywhere);
    let is_camel = |word: &str| {
        word.starts_with(char::is_uppercase)
            && word.chars().all(|c| c.is_ascii_alphabetic())
            && word
                .as_bytes()
                .windows(2)
                .any(|p| p[0].is_ascii_lowercase() && p[1].is_ascii_uppercase())
    };
    // Of all CamelCase words, it is the API's kinds that also come in the plural.
    let names: BTreeSet<&str> = uses
        .keys()
        .copied()
        .filter(|word| is_camel(word) && seen(word) >= 5 && seen(&format!("{word}s")) >= 2)
        .collect();
    let is_name = |word: &str| {
        names.contains(word) || word.strip_suffix('s').is_some_and(|word| names.contains(word))
    };
    let is_code = |word: &str, uses: &Uses| {
        // Editors differ on "the kubelet", but a hyphenated component can only be a program.
        let is_component =
            word.starts_with("kube-") && word.bytes().all(|b| b.is_ascii_lowercase() || b == b'-');
        (is_camel(word) && !is_name(word) && uses.code >= 2 && uses.code >= 3 * uses.prose)
            || (is_component && uses.code >= 3)
    };
    let code = uses.iter().filter(|(word, uses)| is_code(word, uses)).map(|(word, _)| *word);
    let commands =
        commands.iter().filter(|(_, count)| **count >= 2).map(|(command, _)| command.as_str());
    let mut text =
        "# Written by tools/train from the drafts in kubernetes/sig-release.\n".to_owned();
    for (class, word) in names
        .iter()
        .map(|name| ("name", *name))
        .chain(code.chain(commands).map(|word| ("code", word)))
    {
        let _ = writeln!(text, "{class} {word}");
    }
    text
}

/// `kubeadm upgrade` and `kubeadm upgrade plan`, for the code span `kubeadm upgrade plan -o yaml`.
fn subcommands(span: &str) -> impl Iterator<Item = String> {
    let is_word = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && word.bytes().all(|b| b.is_ascii_lowercase() || b == b'-')
    };
    let words: Vec<&str> =
        span.split(' ').take_while(is_word).take(MOST_WORDS_IN_A_COMMAND).collect();
    let is_tool = matches!(words.first(), Some(&"kubectl" | &"kubeadm"));
    (2..=words.len()).filter(move |_| is_tool).map(move |length| words[..length].join(" "))
}
