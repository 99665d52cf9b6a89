//! What the classifier sees of a note. A change here needs new weights from `tools/train`.

/// A colon further into the note ends no `component:` prefix.
const LONGEST_PREFIX: usize = 32;
/// Later words add more noise than evidence.
const MOST_WORDS: usize = 60;

#[derive(Clone, Copy)]
enum Sort {
    Word = 1,
    Pair,
    Stub,
    Lead,
    LeadAgain,
    LeadPair,
    LeadWith,
    Early,
    Shape,
}

/// The note's features, each once. No feature is zero.
pub fn extract(text: &str) -> Vec<u32> {
    let mut found = Vec::with_capacity(256);
    // The last feature with each value of the top bits. It catches nearly every repeat.
    let mut seen = [0; 512];
    let mut add = |sort: Sort, a: u32, b: u32| {
        let feature = mix(mix(sort as u32, a), b) | 1;
        if std::mem::replace(&mut seen[(feature >> 23) as usize], feature) != feature {
            found.push(feature);
        }
    };
    let prefix_end =
        text.as_bytes().iter().take(LONGEST_PREFIX).position(|&byte| byte == b':').unwrap_or(0);
    let prefix_end = if text[prefix_end..].starts_with(": ") { prefix_end } else { 0 };
    let (mut previous, mut lead, mut position, mut count) = (0, 0, 0, 0u32);
    for (at, word) in words(text).take(MOST_WORDS) {
        let stem = stem(word);
        add(Sort::Word, stem, 0);
        add(Sort::Pair, previous, stem);
        if word.len() > 4 && word[0].is_ascii_alphabetic() {
            add(Sort::Stub, hash(&word[..4]), 0);
        }
        // The parts of `GearCacheSize` are words too.
        let is_hump = |a: &u8, b: &u8| a.is_ascii_lowercase() && b.is_ascii_uppercase();
        if word.windows(2).any(|pair| is_hump(&pair[0], &pair[1])) {
            add(Sort::Shape, 1, 0);
            word.chunk_by(|a, b| !is_hump(a, b))
                .for_each(|part| add(Sort::Word, self::stem(part), 0));
        }
        if at >= prefix_end {
            match position {
                0 => {
                    lead = stem;
                    add(Sort::Lead, stem, 0);
                    add(Sort::LeadAgain, stem, 0);
                }
                1 => add(Sort::LeadPair, lead, stem),
                _ => {}
            }
            if position < 8 {
                add(Sort::Early, stem, 0);
            }
            if (1..25).contains(&position) {
                add(Sort::LeadWith, lead, stem);
            }
            position += 1;
        }
        previous = stem;
        count += 1;
    }
    add(Sort::Shape, 2, (count + 1).ilog2());
    for (shape, mark) in (3..).zip(["--", "_", "spec.", "status.", "\n"]) {
        if text.contains(mark) {
            add(Sort::Shape, shape, 0);
        }
    }
    found
}

/// Each run of letters and digits with its offset. A URL is the one word `http` or `https`.
fn words(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphanumeric)?;
        let end =
            start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let is_url = bytes[end..].starts_with(b"://");
        at = end
            + bytes[end..].iter().take_while(|byte| is_url && !byte.is_ascii_whitespace()).count();
        Some((start, &bytes[start..end]))
    })
}

/// One value for a word in any tense or number, for any number, and for any pre-release API.
fn stem(word: &[u8]) -> u32 {
    let digits = word.strip_prefix(b"v").unwrap_or(word);
    if digits.first().is_some_and(u8::is_ascii_digit) {
        return hash(if digits.contains(&b'a') { b"v0alpha" } else { b"0" });
    }
    let endings: [&[u8]; 5] = [b"ing", b"ed", b"es", b"s", b"e"];
    let stem =
        endings.iter().find_map(|ending| word.strip_suffix(*ending).filter(|stem| stem.len() >= 3));
    hash(stem.unwrap_or(word))
}

fn hash(word: &[u8]) -> u32 {
    word.iter()
        .fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193))
}

fn mix(hash: u32, value: u32) -> u32 {
    let mixed = (hash.rotate_left(15) ^ value).wrapping_mul(0x9e37_79b1);
    mixed ^ (mixed >> 15)
}
