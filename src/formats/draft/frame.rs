//! A frame is the hand-written text around the generated part of a draft, a PR body or a release
//! body. Two HTML comments mark where that part begins and ends.

use crate::model::titles::{BY_KIND, SECURITY, URGENT};
use crate::text::lines::{self, Fences};

const BEGIN: &str = "<!-- BEGIN relnote";
const END: &str = "<!-- END relnote";

#[derive(Debug, Default, PartialEq)]
pub struct Frame<'a> {
    pub above: &'a str,
    pub generated: &'a str,
    /// What the closing comment holds, if there is one.
    pub record: Option<&'a str>,
    pub below: &'a str,
}

impl<'a> Frame<'a> {
    /// Splits a text at its markers.
    pub fn marked(text: &'a str) -> Option<Self> {
        let at_margin =
            |marker| lines::with_offsets(text).filter(move |(_, line)| line.starts_with(marker));
        let (begin, opening) = at_margin(BEGIN).next()?;
        let start = begin + opening.len();
        let end = at_margin(END).map(|(at, _)| at).filter(|&at| at > start).last();
        let closing = end.and_then(|end| text[end + END.len()..].split_once("-->"));
        Some(Self {
            above: &text[..begin],
            generated: &text[start..end.filter(|_| closing.is_some()).unwrap_or(text.len())],
            record: closing.map(|(record, _)| record),
            below: closing.map_or("", |(_, below)| below.trim_start_matches(['\r', '\n'])),
        })
    }

    /// Without markers, the generated part starts at the first heading that relnote and krel write.
    pub fn find(text: &'a str) -> Option<Self> {
        let mut fences = Fences::default();
        let is_generated = |line: &str| {
            lines::heading(line)
                .is_some_and(|(_, title)| [SECURITY, URGENT, BY_KIND].contains(&title))
        };
        Self::marked(text).or_else(|| {
            let (start, _) = lines::with_offsets(text)
                .find(|(_, line)| !fences.is_code(line) && is_generated(line))?;
            Some(Self { above: &text[..start], generated: &text[start..], ..Self::default() })
        })
    }

    /// A text with no generated part is all hand-written.
    pub fn of(text: &'a str) -> Self {
        Self::find(text).unwrap_or(Self { above: text, ..Self::default() })
    }

    /// The text with a new generated part.
    pub fn around(&self, generated: &str, record: &str) -> String {
        let gap = if self.above.is_empty() || self.above.ends_with('\n') { "" } else { "\n\n" };
        let below = if self.below.is_empty() { String::new() } else { format!("\n{}", self.below) };
        let part = format!(
            "{gap}{BEGIN}: this part is generated; write by hand above it -->\n\n{generated}\n{END} {record}-->\n"
        );
        [self.above, &part.replace('\n', lines::ending(self.above)), &below].concat()
    }
}
