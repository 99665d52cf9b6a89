//! Finds the fenced blocks of a description, as people really write them.

use std::ops::Range;

use crate::model::{Remark, Rule};
use crate::text::lines::{self, Fence};
use crate::text::{mentions, strip_prefix_any_case};

/// Something wrong with how a block is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// A bare or `text` fence right under the template's question.
    Unnamed,
    /// `release-notes`, a space by the name, or text on a fence's line.
    Misspelled,
    Unclosed,
    Second,
}

impl Flaw {
    pub fn remark(self, span: Range<usize>) -> Remark {
        let (rule, message) = match self {
            Self::Unnamed => (Rule::UnnamedBlock, "name this block `release-note`"),
            Self::Unclosed => {
                (Rule::UnclosedBlock, "this block is never closed; end it with three backticks")
            }
            Self::Misspelled => (
                Rule::MisspelledBlock,
                "name the block exactly `release-note`, and give each fence a line of its own",
            ),
            Self::Second => {
                (Rule::TwoBlocks, "join this block with the first; other tools read only that one")
            }
        };
        Remark::new(rule, span, message)
    }
}

#[derive(Default)]
pub struct Blocks<'a> {
    pub notes: Vec<Range<usize>>,
    pub docs: Vec<Range<usize>>,
    pub flaws: Vec<(Flaw, Range<usize>)>,
    pub question: Option<Range<usize>>,
    /// The lines outside any block.
    pub prose: Vec<&'a str>,
}

/// Replaces comments with spaces. One that opens in a code span, or that a block's note mentions
/// without closing it, is text.
pub fn without_comments(body: &str) -> String {
    let mut visible = String::with_capacity(body.len());
    let last_close = body.rfind("-->").unwrap_or(0);
    let (mut fence, mut copied) = (None::<Fence>, 0);
    for (start, line) in lines::with_offsets(body) {
        let end = start + line.len();
        if start >= copied {
            fence = match fence {
                Some(open) => (!open.is_closed_by(line.trim_start())).then_some(open),
                None => Fence::open(line.trim_start()).map(|(fence, _)| fence),
            };
        }
        let mut in_code = false;
        for (at, mark) in line.match_indices(['`', '<']).map(|(at, mark)| (start + at, mark)) {
            in_code ^= mark == "`" && at >= copied;
            if at < copied || in_code || at + 2 > last_close || !body[at..end].starts_with("<!--") {
                continue;
            }
            let rest = &body[at + 2..];
            // Within a block, a comment must end before the block does.
            let stop = rest.match_indices(['>', '`']).find(|&(i, mark)| match mark {
                ">" => rest[..i].ends_with("--"),
                _ => fence.is_some() && rest[i..].starts_with("```"),
            });
            match stop {
                Some((length, ">")) => {
                    visible.push_str(&body[copied..at]);
                    copied = at + 2 + length + 1;
                    let blank =
                        |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
                    visible.extend(body[at..copied].bytes().map(blank));
                }
                Some((length, _)) => {
                    visible.push_str(&body[copied..at + 2 + length]);
                    copied = at + 2 + length;
                    fence = None;
                }
                None => {}
            }
        }
    }
    visible + &body[copied..]
}

/// What the lines before a fence say about it.
#[derive(Clone, Copy, PartialEq)]
enum Prompt {
    None,
    Question,
    OldTemplate,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl Line<'_> {
    fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn find(body: &str) -> Blocks<'_> {
    let trimmed = |(start, line): (usize, &'_ str)| {
        start + line.len() - line.trim_start().len()..start + line.len()
    };
    let rows: Vec<Line> = lines::with_offsets(body)
        .map(trimmed)
        .map(|span| Line { start: span.start, text: body[span].trim_end() })
        .filter(|line| !line.text.is_empty())
        .collect();
    let mut blocks = Blocks::default();
    let mut unnamed = None;
    let (mut prompt, mut index) = (Prompt::None, 0);
    while let Some(&line) = rows.get(index) {
        index += 1;
        let after = &rows[index..];
        if let Some((fence, text_start)) = note_fence(line) {
            if !blocks.notes.is_empty() {
                blocks.flaws.push((Flaw::Second, line.span()));
            }
            let is_exact = line.text.trim_start_matches('`') == "release-note"
                && !body[line.span().end..].starts_with([' ', '\t']);
            let block = note_block(
                body,
                fence,
                Line { start: text_start, text: &body[text_start..line.span().end] },
                after,
            );
            let flaw = block.flaw.or((!is_exact).then_some(Flaw::Misspelled));
            blocks.flaws.extend(flaw.map(|flaw| (flaw, line.span())));
            blocks.notes.push(block.text);
            index += block.lines;
        } else if let Some((fence, info)) = Fence::open(line.text) {
            let is_plain = matches!(info.trim(), "" | "text" | "txt" | "md" | "markdown");
            if is_plain && prompt != Prompt::None && unnamed.is_none() {
                let block =
                    note_block(body, fence, Line { start: line.span().end, text: "" }, after);
                let flaw = (prompt == Prompt::Question).then_some(Flaw::Unnamed).or(block.flaw);
                index += block.lines;
                unnamed = Some((block.text, flaw.map(|flaw| (flaw, line.span()))));
            } else {
                // A fence that is left open must not swallow the note's block.
                let ends =
                    |next: &Line| fence.is_closed_by(next.text) || opens_note_within(fence, *next);
                let length = after.iter().position(ends).unwrap_or(after.len());
                if info.trim() == "docs" && length > 0 {
                    blocks.docs.push(after[0].start..after[length - 1].span().end);
                }
                index += length
                    + usize::from(after.get(length).is_some_and(|l| fence.is_closed_by(l.text)));
            }
        } else {
            blocks.prose.push(line.text);
            prompt = prompt_after(line, prompt);
            if prompt != Prompt::None {
                blocks.question.get_or_insert(line.span());
            }
            continue;
        }
        prompt = Prompt::None;
    }
    if let Some((text, flaw)) = unnamed.filter(|_| blocks.notes.iter().all(|span| span.is_empty()))
    {
        blocks.notes = vec![text];
        blocks.flaws = flaw.into_iter().collect();
    }
    blocks
}

fn prompt_after(line: Line, before: Prompt) -> Prompt {
    let words = line.text.trim_matches(['#', '*', '_', ' ', ':']).to_lowercase();
    if mentions(line.text, &["introduce a user-facing change"]) {
        Prompt::Question
    } else if line.text.starts_with("**") && words == "release note" {
        Prompt::OldTemplate
    } else if matches!(words.as_str(), "release note" | "release-note" | "release notes") {
        Prompt::Question
    } else if matches!(words.trim_end_matches(['.', '!']), "yes" | "no") {
        before
    } else {
        Prompt::None
    }
}

/// A longer fence quotes a shorter one; one of the same length cannot.
fn opens_note_within(outer: Fence, line: Line) -> bool {
    outer.after_close(line.text).is_some() && note_fence(line).is_some()
}

/// The fence that opens a note's block, and the offset after its name.
fn note_fence(line: Line) -> Option<(Fence, usize)> {
    let text = line.text;
    let at = text.find("```").or_else(|| text.starts_with("~~~").then_some(0))?;
    let info = text[at..].trim_start_matches(['`', '~']);
    let (fence, _) = Fence::open(&text[at..text.len() - info.len()])?;
    let rest = strip_prefix_any_case(info.trim_start(), "release")?;
    let rest = strip_prefix_any_case(rest.strip_prefix(['-', '_', ' ']).unwrap_or(rest), "note")?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
    // In mid-line, the fence is a block only right after the question; elsewhere it is talk of one.
    let is_placed = at == 0 || text[..at].trim_end_matches([' ', '*', ':']).ends_with('?');
    (is_placed && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-'))
        .then_some((fence, line.start + text.len() - rest.trim_start_matches(':').len()))
}

struct NoteBlock {
    text: Range<usize>,
    /// How many lines after the opening one it takes.
    lines: usize,
    flaw: Option<Flaw>,
}

fn note_block(body: &str, fence: Fence, opening: Line, after: &[Line]) -> NoteBlock {
    let block = |end: usize, lines, flaw| {
        let text = &body[opening.start..end];
        let start = end - text.trim_start().len();
        NoteBlock { text: start..start + text.trim().len(), lines, flaw }
    };
    let before_closing = |line: &Line| {
        let text = line.text.trim_end_matches('`');
        line.text.ends_with(&fence.closing()).then_some(line.start + text.len())
    };
    if let Some(end) = before_closing(&opening) {
        return block(end, 0, Some(Flaw::Misspelled));
    }
    let mut first_heading = None;
    let mut length = 0;
    while let Some(line) = after.get(length) {
        if fence.is_closed_by(line.text) {
            let rest = &after[length..];
            let is_announced = length > 0 && after[length - 1].text.ends_with(':');
            if let Some(inner) = is_announced.then(|| bare_example_length(fence, rest)).flatten() {
                length += inner;
                continue;
            }
            return block(line.start, length + 1, None);
        }
        if fence.after_close(line.text).is_some() {
            let inner = example_length(fence, &after[length..]).filter(|_| first_heading.is_none());
            let Some(inner) = inner else { break };
            length += inner;
            continue;
        }
        if let Some(end) = before_closing(line).filter(|_| line.text.matches("```").count() == 1) {
            return block(end, length + 1, Some(Flaw::Misspelled));
        }
        if lines::heading(line.text).is_some() {
            first_heading.get_or_insert(length);
            if mentions(line.text, &["additional documentation"]) {
                break;
            }
        }
        length += 1;
    }
    let length = first_heading.unwrap_or(length);
    block(after.get(length).map_or(body.len(), |line| line.start), length, Some(Flaw::Unclosed))
}

/// The lines of a code example inside a note, if the note's own closing fence comes after it.
fn example_length(fence: Fence, lines: &[Line]) -> Option<usize> {
    let (example, rest) = lines.split_first()?;
    if note_fence(*example).is_some() || example.text.ends_with("docs") {
        return None;
    }
    let next_fence =
        |lines: &[Line]| lines.iter().position(|line| fence.after_close(line.text).is_some());
    let close = next_fence(rest).filter(|&at| fence.is_closed_by(rest[at].text))?;
    let following = &rest[close + 1..];
    let is_followed = next_fence(following)
        .is_some_and(|at| !following[..at].iter().any(|line| lines::heading(line.text).is_some()));
    is_followed.then_some(close + 2)
}

/// A bare fence could as well close the note, so the rest must look like nothing but an example.
fn bare_example_length(fence: Fence, lines: &[Line]) -> Option<usize> {
    let next_fence = |from: usize| {
        let stops = |line: &Line| {
            fence.after_close(line.text).is_some() || lines::heading(line.text).is_some()
        };
        let at = from + lines.get(from..)?.iter().position(stops)?;
        fence.is_closed_by(lines[at].text).then_some(at)
    };
    let close = next_fence(1)?;
    next_fence(close + 1).map(|_| close + 1)
}
