//! The kind that a note states outright, by the grammar in `stated.txt`.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::curate::dedupe;
use crate::model::Version;
use crate::text::after_prefix;
use crate::text::sequence::{Step, fits};

/// What is stated later than this is not what the note is about.
const MOST_WORDS: usize = 48;

/// A set of word classes, with a bit for each.
type Classes = u64;
const BUILT_IN: [&str; 5] = ["word", "number", "version", "advisory", "end"];
const WORD: Classes = 1;
const NUMBER: Classes = 1 << 1;
const VERSION: Classes = 1 << 2;
const ADVISORY: Classes = 1 << 3;
const END: Classes = 1 << 4;

struct KindPattern {
    kind: &'static str,
    steps: Vec<Step<Classes>>,
    /// The classes of each step that must take a word, by which most notes are ruled out at once.
    needs: Vec<Classes>,
}

#[derive(Default)]
struct Grammar {
    classes_of_word: HashMap<&'static str, Classes>,
    patterns: Vec<KindPattern>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::read(include_str!("stated.txt")));

pub fn kind(text: &str) -> Option<&'static str> {
    let words = GRAMMAR.classes_in(after_prefix(text));
    let present = words.iter().fold(0, |all, word| all | word);
    let has = |classes: &Classes, word: &Classes| classes & word != 0;
    let applies = |pattern: &&KindPattern| {
        pattern.needs.iter().all(|classes| classes & present != 0)
            && fits(&pattern.steps, &words, has)
    };
    match GRAMMAR.patterns.iter().find(applies) {
        Some(pattern) if pattern.kind != "open" => Some(pattern.kind),
        _ => dedupe::is_bump(text).then_some("dependency"),
    }
}

impl Grammar {
    fn read(text: &'static str) -> Self {
        let (classes, patterns) = text.split_once("\n[patterns]").unwrap_or_default();
        let rows = |part: &'static str| part.lines().filter_map(|line| line.split_once(" = "));
        let mut grammar = Self::default();
        let mut bits: HashMap<&str, Classes> = HashMap::default();
        bits.extend(BUILT_IN.into_iter().zip([WORD, NUMBER, VERSION, ADVISORY, END]));
        for (name, words) in rows(classes) {
            let unused = 1 << bits.len();
            let class = *bits.entry(name).or_insert(unused);
            for word in words.split(' ') {
                *grammar.classes_of_word.entry(word).or_default() |= class;
            }
        }
        let union = |names: &str| names.split('|').fold(0, |all, name| all | bits[name]);
        let step = |spelling: &str| {
            let any_but = |words| Step { words, is_inverted: true, fewest: 0, most: usize::MAX };
            let one_of = |words, fewest| Step { words, is_inverted: false, fewest, most: 1 };
            if spelling == "..." {
                any_but(0)
            } else if let Some(names) = spelling.strip_prefix('~') {
                any_but(union(names))
            } else if let Some(names) = spelling.strip_suffix('?') {
                one_of(union(names), 0)
            } else {
                one_of(union(spelling), 1)
            }
        };
        for (kind, steps) in rows(patterns) {
            let steps: Vec<_> = steps.split(' ').map(step).collect();
            let needs =
                steps.iter().filter(|step| step.fewest > 0).map(|step| step.words).collect();
            grammar.patterns.push(KindPattern { kind, steps, needs });
        }
        grammar
    }

    /// The classes of each word, comma and end of a sentence.
    fn classes_in(&self, text: &str) -> Vec<Classes> {
        let text = text.to_ascii_lowercase();
        let mut found = Vec::with_capacity(MOST_WORDS);
        for piece in text.split_ascii_whitespace().take(MOST_WORDS) {
            let is_plain = piece.bytes().all(|byte| byte.is_ascii_lowercase());
            let word = if is_plain { piece } else { bare(piece) };
            let listed = self.classes_of_word.get(word).copied();
            let classes = match listed {
                Some(classes) => classes,
                None if is_plain => 0,
                None => class_by_shape(word),
            };
            found.push(WORD | classes);
            match piece.as_bytes().last() {
                Some(b'.' | b';' | b':' | b'!') => found.push(END),
                Some(b',') => found.push(self.classes_of_word[","]),
                _ => {}
            }
            // Only a bump's later sentences matter, for what it fixes.
            if found.last() == Some(&END) && !found.iter().any(|word| word & VERSION != 0) {
                break;
            }
        }
        // A note that was cut short here does not end here.
        if found.len() < MOST_WORDS {
            found.push(END);
        }
        found
    }
}

/// A word without the punctuation around it, or the target of its link.
fn bare(piece: &str) -> &str {
    let is_inner = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    let start = piece.bytes().position(is_inner).unwrap_or(piece.len());
    let mut word = &piece[start..];
    if let Some(end) = word.bytes().position(|byte| byte == b']') {
        word = &word[..end];
    }
    &word[..word.bytes().rposition(is_inner).map_or(0, |last| last + 1)]
}

fn class_by_shape(word: &str) -> Classes {
    if !word.bytes().any(|byte| byte.is_ascii_digit()) {
        return 0;
    }
    if word.starts_with("cve-") || word.starts_with("ghsa-") {
        return ADVISORY;
    }
    // An image's tag is a version: `alpine:3.20`.
    let tag = word.rsplit([':', '@']).next().unwrap_or(word);
    let digits = tag.strip_prefix("go").or(tag.strip_prefix('v')).unwrap_or(tag);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    let is_marked = digits.len() < word.len() || digits.matches('.').count() >= 2;
    if is_marked && Version::parse(digits).is_some() { VERSION } else { NUMBER }
}
