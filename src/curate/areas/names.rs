//! The names by which a text may mention an area, and the search for them.

use foldhash::HashMap;

use crate::model::slug;

/// How much an area tells a reader, the most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Platform,
    Component,
    Subsystem,
    Topic,
}

#[derive(Clone, Copy)]
pub struct AreaName<'a> {
    pub spelling: &'a str,
    pub area: &'a str,
    pub tier: Tier,
    /// It counts only with a capital: `Windows`, but not time windows.
    pub is_proper: bool,
}

/// The names by their first letters, the longest first.
pub struct NameIndex<'a>(HashMap<u32, Vec<AreaName<'a>>>);

impl<'a> NameIndex<'a> {
    /// Of two names that are spelled alike, the earlier wins.
    pub fn new(names: impl Iterator<Item = AreaName<'a>>) -> Self {
        let mut index: HashMap<u32, Vec<AreaName>> = HashMap::default();
        for name in names.filter(|name| !name.spelling.is_empty()) {
            index.entry(first_letters(name.spelling.as_bytes())).or_default().push(name);
        }
        for alike in index.values_mut() {
            alike.sort_by_key(|name| std::cmp::Reverse(name.spelling.len()));
        }
        Self(index)
    }

    /// The names in a text, in its order. A web address has none.
    pub fn find_in(&self, text: &str) -> impl Iterator<Item = AreaName<'a>> {
        let mut rest = text.as_bytes();
        std::iter::from_fn(move || {
            loop {
                rest = &rest[rest.iter().position(|&byte| is_letter(byte))?..];
                if let Some((name, length)) = self.longest(rest) {
                    rest = &rest[length..];
                    return Some(name);
                }
                rest = &rest[part_length(rest)..];
                if rest.starts_with(b"://") {
                    rest = &rest[rest.iter().position(u8::is_ascii_whitespace)?..];
                }
            }
        })
    }

    pub fn opening(&self, text: &str) -> Option<AreaName<'a>> {
        self.longest(text.as_bytes()).map(|(name, _)| name)
    }

    /// The name that is all of the text, in any case.
    pub fn spelled(&self, text: &str) -> Option<AreaName<'a>> {
        let alike = self.0.get(&first_letters(text.as_bytes()))?;
        let is_spelled = |name: &&AreaName| slug(name.spelling) == slug(text);
        alike.iter().find(is_spelled).copied()
    }

    /// An area that is not known is one of the project's components.
    pub fn tier_of(&self, area: &str) -> Tier {
        let known = self.0.values().flatten().filter(|name| name.area == area);
        known.map(|name| name.tier).min().unwrap_or(Tier::Component)
    }

    /// The longest name that opens the text, and how many bytes it takes.
    fn longest(&self, text: &[u8]) -> Option<(AreaName<'a>, usize)> {
        let alike = self.0.get(&first_letters(text))?;
        alike.iter().find_map(|name| Some((*name, name.length_in(text)?)))
    }
}

impl AreaName<'_> {
    fn length_in(&self, text: &[u8]) -> Option<usize> {
        if self.is_proper && !text.first()?.is_ascii_uppercase() {
            return None;
        }
        let is_gap = |byte: u8| matches!(byte, b' ' | b'-' | b'_');
        let mut at = 0;
        for byte in self.spelling.bytes() {
            if is_gap(byte) {
                at += usize::from(is_gap(*text.get(at)?));
            } else if text.get(at)?.eq_ignore_ascii_case(&byte) {
                at += 1;
            } else {
                return None;
            }
        }
        at += match text[at..] {
            [b's', ..] => 1,
            [b'v' | b'V', b'0'..=b'9', ..] => 2,
            _ => 0,
        };
        ends_part(text, at).then_some(at)
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

/// Up to three, in lower case.
fn first_letters(text: &[u8]) -> u32 {
    let letters = text.iter().take(3).take_while(|&&byte| is_letter(byte));
    letters.fold(0, |key, &byte| key << 8 | u32::from(byte | 0x20))
}

/// Whether a word, or a part of one such as `CSI` or `Node` in `CSINodeLimit`, ends before `at`.
fn ends_part(text: &[u8], at: usize) -> bool {
    match text.get(at) {
        Some(next) if next.is_ascii_uppercase() => {
            !text[at - 1].is_ascii_uppercase()
                || text.get(at + 1).is_some_and(u8::is_ascii_lowercase)
        }
        Some(&next) => !is_letter(next),
        None => true,
    }
}

/// The length of the word, or the part of one, that opens the text.
fn part_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        at += text[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        if ends_part(text, at) {
            return at;
        }
        at += 1;
    }
}
