//! A piece is a word or a line that knows where in its text it stands.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Piece<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// The piece without the `opening` characters in front of it and the `closing` ones behind.
    pub fn trim(self, opening: &[char], closing: &[char]) -> Self {
        let opened = self.text.trim_start_matches(opening);
        Self { start: self.end() - opened.len(), text: opened.trim_end_matches(closing) }
    }
}

/// Cuts a text at each of the ASCII `separators`. Between two in a row is an empty piece.
pub fn split<'a>(text: &'a str, separators: &'a [char]) -> impl Iterator<Item = Piece<'a>> {
    let mut start = 0;
    text.split(separators).map(move |text| {
        let piece = Piece { start, text };
        start = piece.end() + 1;
        piece
    })
}
