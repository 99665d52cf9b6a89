//! Finds a note's text again in the file that it was read from, so that a remark can point into
//! the file and a fix can change only its own bytes.

use std::ops::Range;

use super::lines;
use crate::model::Remark;

/// How much other text, such as an attribution, may stand between two pieces.
const GAP_BETWEEN_LINES: usize = 2048;
const GAP_BETWEEN_WORDS: usize = 80;

/// The pieces that stand in the source just as they do in the text.
pub struct Alignment {
    /// Each piece's span in the text, and its offset in the source.
    pieces: Vec<(Range<usize>, usize)>,
    /// Where in the source the note starts.
    from: usize,
}

impl Alignment {
    pub fn new(text: &str, source: &str, from: usize) -> Self {
        let mut pieces = Vec::new();
        let mut cursor = from;
        // Looks for a piece at most `gap` after the last one, and tells whether it is there.
        let mut place = |start: usize, piece: &str, gap: usize| {
            let window = &source[cursor..source.floor_char_boundary(cursor + piece.len() + gap)];
            if piece.is_empty() {
                return false;
            }
            let Some(at) = window.find(piece) else { return false };
            pieces.push((start..start + piece.len(), cursor + at));
            cursor += at + piece.len();
            true
        };
        for (start, line) in lines::with_offsets(text) {
            let mut start = start + line.len() - line.trim_start().len();
            if !place(start, line.trim(), GAP_BETWEEN_LINES) {
                // Escapes or folding changed the line, but most of its words are as they were.
                for word in line.trim().split(' ') {
                    place(start, word, GAP_BETWEEN_WORDS);
                    start += word.len() + 1;
                }
            }
        }
        Self { pieces, from }
    }

    /// A remark about the text as one about the source. Its fix stays only if it fits there exactly.
    pub fn to_source(&self, remark: Remark) -> Remark {
        let fix = if self.exact(&remark.span).is_some() { remark.fix } else { None };
        Remark { span: self.near(&remark.span), fix, ..remark }
    }

    /// Where a span is in the source, if it is there unchanged.
    pub fn exact(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let (piece, at) = self.piece_before(span.start)?;
        (span.end <= piece.end).then(|| at + span.start - piece.start..at + span.end - piece.start)
    }

    /// The best place to point at.
    pub fn near(&self, span: &Range<usize>) -> Range<usize> {
        let Some((piece, at)) = self.piece_before(span.start) else { return self.from..self.from };
        let moved = |offset: usize| at + offset.min(piece.end) - piece.start;
        moved(span.start)..moved(span.end)
    }

    fn piece_before(&self, offset: usize) -> Option<&(Range<usize>, usize)> {
        self.pieces[..self.pieces.partition_point(|(piece, _)| piece.start <= offset)].last()
    }
}
