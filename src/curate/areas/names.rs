//! The names by which a text may mention an area, and the search for them. It sees every note, so
//! it looks only where a word starts, and first at three letters alone.

use crate::model::slug;

/// An area named later than this is seldom the note's subject.
const SEARCHED_BYTES: usize = 128;
/// How many values [`key`] has.
const KEYS: usize = 1 << 15;
/// The bit of each byte by which a small letter differs from its capital.
const CASE_BITS: u64 = u64::from_le_bytes([0x20; 8]);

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

/// A name, with up to eight bytes of its first word for a quick comparison.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    name: AreaName<'a>,
    head: u64,
    /// The bits of `head` that the word fills, less those of case.
    mask: u64,
    head_length: usize,
}

pub struct NameIndex<'a> {
    /// For each [`key`], an index into `lists`.
    list_of_key: Vec<u16>,
    /// The names that a text with some key may open with, the longest first. List 0 is empty.
    lists: Vec<Vec<Candidate<'a>>>,
}

impl<'a> NameIndex<'a> {
    /// Of two names that are spelled alike, the earlier wins.
    pub fn new(names: impl Iterator<Item = AreaName<'a>>) -> Self {
        let mut names: Vec<_> = names.filter(|name| !name.spelling.is_empty()).collect();
        names.sort_by_key(|name| std::cmp::Reverse(name.spelling.len()));
        let mut index = Self { list_of_key: vec![0; KEYS], lists: vec![Vec::new()] };
        for name in names {
            let head_length =
                name.spelling.bytes().take(8).take_while(|&byte| !is_gap(byte)).count();
            let mask = eight_bytes(&[0xff; 8][..head_length]) & !CASE_BITS;
            let head = eight_bytes(name.spelling.as_bytes()) & mask;
            let candidate = Candidate { name, head, mask, head_length };
            // A word of under three letters has every key that opens with those.
            for key in (key(head)..KEYS).step_by(1 << (5 * head_length.min(3))) {
                if index.list_of_key[key] == 0 {
                    index.list_of_key[key] = index.lists.len() as u16;
                    index.lists.push(Vec::new());
                }
                index.lists[usize::from(index.list_of_key[key])].push(candidate);
            }
        }
        index
    }

    /// Calls `found` with each name in the first part of a text. A web address has none.
    pub fn search(&self, text: &str, mut found: impl FnMut(AreaName<'a>)) {
        let text = text.as_bytes();
        let starts = word_starts(text);
        let starts = &starts[..text.len().next_multiple_of(8).min(SEARCHED_BYTES)];
        let mut end_of_last = 0;
        for (chunk, flags) in starts.as_chunks().0.iter().enumerate() {
            let mut flags = u64::from_le_bytes(*flags);
            while flags != 0 {
                let at = 8 * chunk + flags.trailing_zeros() as usize / 8;
                flags &= flags - 1;
                if let Some((name, length)) = self.longest(&text[at..])
                    && at >= end_of_last
                    && !is_in_address(&text[..at])
                {
                    end_of_last = at + length;
                    found(name);
                }
            }
        }
    }

    pub fn opening(&self, text: &str) -> Option<AreaName<'a>> {
        self.longest(text.as_bytes()).map(|(name, _)| name)
    }

    /// The name that is all of the text, in any case.
    pub fn spelled(&self, text: &str) -> Option<AreaName<'a>> {
        let wanted = slug(text);
        let mut names = self.candidates(eight_bytes(text.as_bytes())).iter().map(|it| it.name);
        names.find(|name| name.spelling.len() == wanted.len() && slug(name.spelling) == wanted)
    }

    /// An area that is not known is one of the project's components.
    pub fn tier_of(&self, area: &str) -> Tier {
        let known = self.lists.iter().flatten().filter(|it| it.name.area == area);
        known.map(|it| it.name.tier).min().unwrap_or(Tier::Component)
    }

    /// The longest name that opens the text, and how many bytes it takes.
    #[inline(always)]
    fn longest(&self, text: &[u8]) -> Option<(AreaName<'a>, usize)> {
        let head = eight_bytes(text);
        for candidate in self.candidates(head) {
            if head & candidate.mask == candidate.head
                && let Some(length) = candidate.length_in(text)
            {
                return Some((candidate.name, length));
            }
        }
        None
    }

    fn candidates(&self, head: u64) -> &[Candidate<'a>] {
        &self.lists[usize::from(self.list_of_key[key(head)])]
    }
}

impl Candidate<'_> {
    /// How many bytes the name takes of a text that opens with its head, if all of it is there.
    fn length_in(&self, text: &[u8]) -> Option<usize> {
        if self.name.is_proper && !text.first()?.is_ascii_uppercase() {
            return None;
        }
        let mut at = self.head_length;
        for &byte in &self.name.spelling.as_bytes()[at..] {
            let next = *text.get(at)?;
            if next == byte || next.eq_ignore_ascii_case(&byte) {
                at += 1;
            } else if is_gap(byte) {
                at += usize::from(is_gap(next));
            } else {
                return None;
            }
        }
        at += match text.get(at..)? {
            [b's', ..] => 1,
            [b'v' | b'V', b'0'..=b'9', ..] => 2,
            _ => 0,
        };
        let byte = |at: usize| text.get(at).copied().unwrap_or(b' ');
        let is_whole =
            !is_letter(byte(at)) || starts_word(byte(at.checked_sub(1)?), byte(at), byte(at + 1));
        is_whole.then_some(at)
    }
}

/// The first eight bytes, with zeros for any that are missing.
fn eight_bytes(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
    }
}

/// The low five bits of the first three bytes, which tell letters apart in either case.
fn key(bytes: u64) -> usize {
    (bytes & 0x1f | bytes >> 3 & 0x1f << 5 | bytes >> 6 & 0x1f << 10) as usize
}

/// A one for each byte that starts a word. The compiler does sixteen bytes at a time.
fn word_starts(text: &[u8]) -> [u8; SEARCHED_BYTES] {
    let text = &text[..text.len().min(SEARCHED_BYTES)];
    let mut padded = [b' '; SEARCHED_BYTES + 2];
    padded[1..=text.len()].copy_from_slice(text);
    let mut starts = [0; SEARCHED_BYTES];
    for at in 0..SEARCHED_BYTES {
        starts[at] = u8::from(starts_word(padded[at], padded[at + 1], padded[at + 2]));
    }
    starts
}

/// The parts of `CSINodeLimit` are words too.
fn starts_word(before: u8, byte: u8, after: u8) -> bool {
    let is_hump = !before.is_ascii_uppercase() | after.is_ascii_lowercase();
    (is_letter(byte) & !is_letter(before)) | (byte.is_ascii_uppercase() & is_hump)
}

fn is_letter(byte: u8) -> bool {
    (byte | 0x20).is_ascii_lowercase() | byte.is_ascii_digit() | !byte.is_ascii()
}

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'-' | b'_')
}

/// Whether a web address goes on after this text.
fn is_in_address(before: &[u8]) -> bool {
    let word = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or(before);
    word.windows(3).any(|three| three == b"://")
}
