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
        let (begin, end) = markers(text)?;
        let start = begin + lines::with_offsets(&text[begin..]).next()?.1.len();
        let mut frame =
            Self { above: &text[..begin], generated: &text[start..], ..Self::default() };
        if let Some(end) = end
            && let Some((record, below)) = text[end + END.len()..].split_once("-->")
        {
            frame.generated = &text[start..end];
            frame.record = Some(record);
            frame.below = below.trim_start_matches(['\r', '\n']);
        }
        Some(frame)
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

/// The offsets of the first opening marker, and of the last closing one after it.
fn markers(text: &str) -> Option<(usize, Option<usize>)> {
    let found = all_markers(text);
    let begin = found.iter().find(|(_, marker)| *marker == BEGIN)?.0;
    let end = found.iter().rfind(|(at, marker)| *marker == END && *at > begin);
    Some((begin, end.map(|(at, _)| *at)))
}

/// The offset of a marker that has no partner, and how that partner starts.
pub fn lone_marker(text: &str) -> Option<(usize, &'static str)> {
    match Frame::marked(text) {
        Some(frame) => frame.record.is_none().then_some((frame.above.len(), END)),
        None => all_markers(text).first().map(|&(at, _)| (at, BEGIN)),
    }
}

/// A marker in a code block is only an example. But a fence that somebody forgot to close must not
/// hide the real markers, so a block counts only once it is closed.
fn all_markers(text: &str) -> Vec<(usize, &str)> {
    let mut found: Vec<(usize, &str)> = Vec::new();
    let (mut fences, mut outside_code) = (Fences::default(), 0);
    for (at, line) in lines::with_offsets(text) {
        let is_code = fences.is_code(line);
        found.extend(
            [BEGIN, END].into_iter().find(|own| line.starts_with(own)).map(|own| (at, own)),
        );
        if !is_code {
            outside_code = found.len();
        } else if fences.open.is_none() {
            found.truncate(outside_code);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_in_a_code_block_is_only_an_example() {
        let example = "```\n<!-- BEGIN relnote -->\n<!-- END relnote -->\n```\n";
        assert_eq!(Frame::marked(example), None);
        let text = Frame { above: example, below: example, ..Frame::default() }.around("- A.", "");
        let frame = Frame::marked(&text).unwrap();
        assert_eq!((frame.above, frame.generated.trim(), frame.below), (example, "- A.", example));
    }

    #[test]
    fn a_fence_that_is_left_open_hides_no_marker() {
        let text = Frame { above: "```\n", ..Frame::default() }.around("- A.", "");
        assert_eq!(Frame::marked(&text).unwrap().generated.trim(), "- A.");
    }
}
