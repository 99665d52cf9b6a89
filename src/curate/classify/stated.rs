//! The kind that a note states outright, by the grammar in `stated.txt`.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::curate::dedupe;
use crate::model::Version;
use crate::text::split_prefix;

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

#[derive(Clone, Copy)]
enum Step {
    One(Classes),
    Optional(Classes),
    AnyBut(Classes),
}

struct Pattern {
    kind: &'static str,
    steps: Vec<Step>,
    /// The classes of each [`Step::One`], by which most notes are ruled out at once.
    needs: Vec<Classes>,
}

#[derive(Default)]
struct Grammar {
    classes_of_word: HashMap<&'static str, Classes>,
    patterns: Vec<Pattern>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::read(include_str!("stated.txt")));

pub fn kind(text: &str) -> Option<&'static str> {
    let words = GRAMMAR.classes_in(split_prefix(text).map_or(text, |(_, rest)| rest));
    let present = words.iter().fold(0, |all, word| all | word);
    let applies = |pattern: &&Pattern| {
        pattern.needs.iter().all(|classes| classes & present != 0) && fits(&pattern.steps, &words)
    };
    match GRAMMAR.patterns.iter().find(applies) {
        Some(pattern) if pattern.kind != "open" => Some(pattern.kind),
        _ => dedupe::is_bump(text).then_some("dependency"),
    }
}

/// Whether the words open as the steps say.
fn fits(steps: &[Step], words: &[Classes]) -> bool {
    let Some((step, later)) = steps.split_first() else { return true };
    let opens_with = |classes| words.first().is_some_and(|word| word & classes != 0);
    match *step {
        Step::One(classes) => opens_with(classes) && fits(later, &words[1..]),
        Step::Optional(classes) => {
            (opens_with(classes) && fits(later, &words[1..])) || fits(later, words)
        }
        Step::AnyBut(classes) => {
            let run = words.iter().take_while(|word| *word & classes == 0).count();
            (0..=run).any(|skipped| fits(later, &words[skipped..]))
        }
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
        let step = |spelling: &str| match (spelling.strip_prefix('~'), spelling.strip_suffix('?')) {
            _ if spelling == "..." => Step::AnyBut(0),
            (Some(names), _) => Step::AnyBut(union(names)),
            (_, Some(names)) => Step::Optional(union(names)),
            _ => Step::One(union(spelling)),
        };
        for (kind, steps) in rows(patterns) {
            let steps: Vec<Step> = steps.split(' ').map(step).collect();
            let needed =
                |step: &Step| if let Step::One(classes) = step { Some(*classes) } else { None };
            let needs = steps.iter().filter_map(needed).collect();
            grammar.patterns.push(Pattern { kind, steps, needs });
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
            found.push(
                WORD | listed.unwrap_or_else(|| if is_plain { 0 } else { class_by_shape(word) }),
            );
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
