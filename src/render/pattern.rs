//! A pattern is a line of a changelog with slots in place of what differs from one time to the
//! next: `[#{number}]({url})`, or `## v{version} - {year}-{month}-{day}`.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// A release as it is named, with any `v`.
    Release,
    PreviousRelease,
    /// The same without the `v`, which is the pattern's to write or not.
    Version,
    PreviousVersion,
    /// `1.2`
    Minor,
    PreviousMinor,
    Date(DatePart),
    /// `#12`, or `owner/name#12` for another repository's PR.
    Id,
    Number,
    Repo,
    Url,
    Login,
    Profile,
    Area,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DatePart {
    Year,
    /// `01`
    Month,
    /// `January`
    MonthName,
    /// `Jan`
    ShortMonthName,
    /// `02`
    Day,
    /// `2`
    ShortDay,
    /// `Wednesday`
    Weekday,
    /// `2nd`
    OrdinalDay,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Piece {
    Text(String),
    Slot(Slot),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern(Vec<Piece>);

impl Pattern {
    /// `text` with slots at these spans. Of two spans that overlap, the earlier counts, and of two
    /// that start together, the first that is given.
    pub fn with_slots(text: &str, mut slots: Vec<(Range<usize>, Slot)>) -> Self {
        slots.sort_by_key(|(span, _)| span.start);
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for (span, slot) in slots {
            if span.start >= copied {
                pieces
                    .extend([Piece::Text(text[copied..span.start].to_owned()), Piece::Slot(slot)]);
                copied = span.end;
            }
        }
        pieces.push(Piece::Text(text[copied..].to_owned()));
        pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
        Self(pieces)
    }

    /// `text` with a slot wherever one of these values stands.
    pub fn replacing(text: &str, values: &[(&str, Slot)]) -> Self {
        Self::with_slots(text, spans_of(text, values))
    }

    pub fn followed_by(mut self, text: &str) -> Self {
        self.0.push(Piece::Text(text.to_owned()));
        self
    }

    pub fn has_date(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Slot(Slot::Date(_))))
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.0.contains(&Piece::Slot(slot))
    }

    /// Its text between the slots.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text.as_str()),
            Piece::Slot(_) => None,
        })
    }

    /// `None` if a slot has no value.
    pub fn fill<'v>(&self, value: impl Fn(Slot) -> Option<Cow<'v, str>>) -> Option<String> {
        let mut filled = String::new();
        self.push_to(&mut filled, value).then_some(filled)
    }

    /// As [`Pattern::fill`], at the end of `out`. If a slot has no value, nothing is added.
    pub fn push_to<'v>(
        &self,
        out: &mut String,
        value: impl Fn(Slot) -> Option<Cow<'v, str>>,
    ) -> bool {
        let start = out.len();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Slot(slot) => {
                    let Some(value) = value(*slot) else {
                        out.truncate(start);
                        return false;
                    };
                    out.push_str(&value);
                }
            }
        }
        true
    }
}

/// Where each value stands, unless it is part of a longer number or version there.
pub fn spans_of(text: &str, values: &[(&str, Slot)]) -> Vec<(Range<usize>, Slot)> {
    let mut spans = Vec::new();
    for &(value, slot) in values.iter().filter(|(value, _)| !value.is_empty()) {
        for (start, _) in text.match_indices(value) {
            let end = start + value.len();
            let (before, after) = (&text.as_bytes()[..start], &text.as_bytes()[end..]);
            let goes_back = value.starts_with(|c: char| c.is_ascii_digit())
                && matches!(before, [.., b'0'..=b'9'] | [.., b'0'..=b'9', b'.']);
            let goes_on = value.ends_with(|c: char| c.is_ascii_digit())
                && matches!(after, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
            if !goes_back && !goes_on {
                spans.push((start..end, slot));
            }
        }
    }
    spans
}
