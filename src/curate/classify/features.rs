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
    for Word { at, word, has_hump } in words(text).take(MOST_WORDS) {
        let stem = stem(word);
        add(Sort::Word, stem, 0);
        add(Sort::Pair, previous, stem);
        if word.len() > 4 && word[0].is_ascii_alphabetic() {
            add(Sort::Stub, hash(&word[..4]), 0);
        }
        // The parts of `GearCacheSize` are words too.
        let is_hump = |a: &u8, b: &u8| a.is_ascii_lowercase() && b.is_ascii_uppercase();
        if has_hump {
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
    let has = [
        text.contains("--"),
        text.contains('_'),
        text.contains("spec."),
        text.contains("status."),
        text.contains('\n'),
    ];
    for (shape, is_there) in (3..).zip(has) {
        if is_there {
            add(Sort::Shape, shape, 0);
        }
    }
    found
}

/// A run of letters and digits. A URL is the one word `http` or `https`.
struct Word<'a> {
    at: usize,
    word: &'a [u8],
    /// A capital in it follows a small letter.
    has_hump: bool,
}

fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        let mut has_hump = false;
        end = at + 1;
        while let Some(byte) = bytes.get(end) {
            match byte {
                b'a'..=b'z' | b'0'..=b'9' => {}
                b'A'..=b'Z' => has_hump |= bytes[end - 1].is_ascii_lowercase(),
                _ => break,
            }
            end += 1;
        }
        let word = &bytes[at..end];
        if bytes[end..].starts_with(b"://") {
            end += bytes[end..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        }
        Some(Word { at, word, has_hump })
    })
}

/// One value for a word in any tense or number, for any number, and for any pre-release API.
fn stem(word: &[u8]) -> u32 {
    let digits = word.strip_prefix(b"v").unwrap_or(word);
    if digits.first().is_some_and(u8::is_ascii_digit) {
        return hash(if digits.contains(&b'a') { b"v0alpha" } else { b"0" });
    }
    let ending = match word {
        [_, _, _, .., b'i', b'n', b'g'] => 3,
        [_, _, _, .., b'e', b'd' | b's'] => 2,
        [_, _, _, .., b's' | b'e'] => 1,
        _ => 0,
    };
    hash(&word[..word.len() - ending])
}

fn hash(word: &[u8]) -> u32 {
    word.iter()
        .fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x0100_0193))
}

fn mix(hash: u32, value: u32) -> u32 {
    let mixed = (hash.rotate_left(15) ^ value).wrapping_mul(0x9e37_79b1);
    mixed ^ (mixed >> 15)
}
