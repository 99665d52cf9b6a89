//! Cuts a note into tokens: links, words, numbers and single symbols. The cuts are the same
//! whether or not the text is in backticks or quotes.

use std::ops::Range;

use crate::text::spans::Spans;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Link,
    Flag,
    Number,
    /// No word of English: `snake_case`, `camelCase`, `spec.field`, `v1beta1` or `C#`.
    Identifier,
    Word,
    Symbol,
}

#[derive(Debug)]
pub struct Token<'a> {
    /// Without a version's `v`, a possessive's `'s` or a number's unit, which is the next token.
    pub text: &'a str,
    /// What all spellings of it share: lower case, and singular.
    pub key: String,
    pub shape: Shape,
    /// It ends a number, as the `Mi` of `100Mi` does.
    pub is_suffix: bool,
    pub span: Range<usize>,
    /// The code span, path or `name=value` that it is part of.
    pub code: Option<Range<usize>>,
}

impl Token<'_> {
    /// `HTTP_PROXY` is not `http_proxy`, but "statefulset" in prose is a StatefulSet.
    pub fn keeps_case(&self) -> bool {
        self.code.is_some() || self.is_suffix || self.text.contains('_')
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut code = code_ranges(text).into_iter().peekable();
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let (length, shape) = cut(before, rest, first);
        let span = at..at + length;
        at = span.end;
        let Some(shape) = shape else { continue };
        while code.next_if(|range| range.end <= span.start).is_some() {}
        let code = code.peek().filter(|range| range.start <= span.start).cloned();
        let word = &rest[..length];
        let word = ["'s", "’s"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
        let word = if shape == Shape::Number { without_version_prefix(word) } else { word };
        let key = if shape == Shape::Word || shape == Shape::Identifier {
            singular(word.to_lowercase().replace('’', "'"))
        } else {
            word.to_owned()
        };
        let is_suffix = shape == Shape::Word && before.ends_with(|c: char| c.is_ascii_digit());
        found.push(Token { text: word, key, shape, is_suffix, span, code });
    }
    found
}

pub fn singular(mut word: String) -> String {
    if word.len() > 2 && word.ends_with('s') && !word.ends_with("ss") {
        word.pop();
    }
    word
}

/// The length and shape of the token that `rest` starts with. Space and quotes have no shape.
fn cut(before: &str, rest: &str, first: char) -> (usize, Option<Shape>) {
    let follows_word = before.ends_with(char::is_alphanumeric);
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if rest.starts_with("http://") || rest.starts_with("https://") || rest.starts_with("www.") {
        let end = rest.find(|c: char| c.is_whitespace() || "`\"<>)]".contains(c));
        let link = rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':', '\'']);
        return (link.len(), Some(Shape::Link));
    }
    if first == '-' && !follows_word && !before.ends_with('-') {
        let name = rest.strip_prefix("--").unwrap_or(&rest[1..]);
        let dashes = rest.len() - name.len();
        if dashes == 1 && starts_with_digit(name) {
            return (1 + number_length(name), Some(Shape::Number));
        }
        // The hyphen of "`etcd`-based" follows the end of a code span.
        let is_suffix =
            before.strip_suffix('`').is_some_and(|b| b.ends_with(char::is_alphanumeric));
        if name.starts_with(char::is_alphabetic) && !is_suffix {
            return (dashes + word_length(name, "-."), Some(Shape::Flag));
        }
    }
    if first.is_alphanumeric() {
        let digits = without_version_prefix(rest);
        let (prefix, number) = (rest.len() - digits.len(), number_length(digits));
        if starts_with_digit(digits) && (prefix == 0 || digits[..number].contains('.')) {
            return (prefix + number, Some(Shape::Number));
        }
        let length = word_length(rest, ".'’");
        let suffix = ["#", "++"].iter().find(|suffix| {
            rest[length..].strip_prefix(**suffix).is_some_and(|after| !starts_with_digit(after))
        });
        let word = &rest[..length + suffix.map_or(0, |suffix| suffix.len())];
        let shape = if is_identifier(word) { Shape::Identifier } else { Shape::Word };
        return (word.len(), Some(shape));
    }
    let is_hyphen = first == '-' && follows_word;
    let is_silent = first.is_whitespace() || is_hyphen || "`\"'“”‘’\\".contains(first);
    (first.len_utf8(), (!is_silent).then_some(Shape::Symbol))
}

fn without_version_prefix(word: &str) -> &str {
    ["v", "V", "go", "Go"].iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word)
}

/// Digits, and dots between digits.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_part = |&at: &usize| {
        let next = bytes.get(at + 1);
        bytes[at].is_ascii_digit() || (bytes[at] == b'.' && next.is_some_and(u8::is_ascii_digit))
    };
    (0..bytes.len()).take_while(is_part).count()
}

/// Letters, digits, and underscores or `joiners` between them.
fn word_length(text: &str, joiners: &str) -> usize {
    let mut end = 0;
    for (at, c) in text.char_indices() {
        if c.is_alphanumeric() {
            end = at + c.len_utf8();
        } else if c != '_' && !(at == end && joiners.contains(c)) {
            break;
        }
    }
    end
}

fn is_identifier(word: &str) -> bool {
    let is_abbreviation = word.split('.').all(|part| part.len() == 1);
    let stem = word.strip_suffix('s').unwrap_or(word);
    let has_hump =
        stem.chars().skip(1).any(char::is_uppercase) && stem.contains(char::is_lowercase);
    (has_hump && !word.contains(['\'', '’']))
        || word.contains(|c: char| c.is_ascii_digit() || "_#+".contains(c))
        || (word.contains('.') && !is_abbreviation)
}

/// Code, and the paths and `name=value` pairs outside it, in order.
fn code_ranges(text: &str) -> Vec<Range<usize>> {
    let marked = Spans::code(text);
    let mut ranges = Vec::new();
    let mut start = 0;
    for piece in text.split([' ', '\n']) {
        let opened = piece.trim_start_matches(['(', '"', '\'', '*']);
        let word = opened.trim_end_matches(['.', ',', ';', ':', ')', '"', '\'', '*']);
        let from = start + piece.len() - opened.len();
        let is_typed = word.len() > 1 && (word.starts_with('/') || word.contains('='));
        if is_typed && !word.contains("://") && !marked.overlaps(&(from..from + word.len())) {
            ranges.push(from..from + word.len());
        }
        start += piece.len() + 1;
    }
    ranges.extend(marked.into_ranges());
    ranges.sort_by_key(|range| range.start);
    ranges
}
