//! A changelog as lines, and the lookups that need more than one of them.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::attribution::{self, Attribution, Strength};
use super::{inline, prose};
use crate::formats::yaml;
use crate::model::{Origin, Repo, limits};
use crate::text::lines::{self, Fence};
use crate::text::references::Definitions;

/// Files that were joined without a line end have a bullet right after a linked attribution.
const JOINT: &str = "))* ";
/// How far before a joint that attribution may start.
const JOINT_REACH: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub indent: usize,
    /// The offsets of the whole line, without its line end.
    pub begin: usize,
    pub finish: usize,
    /// The offset of `content`.
    pub start: usize,
    /// Without white space at either end.
    pub content: &'a str,
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.content.len()
    }

    pub fn is_blank(&self) -> bool {
        self.content.is_empty()
    }

    pub fn item(&self) -> Option<&'a str> {
        lines::after_marker(self.content)
    }

    pub fn heading(&self) -> Option<(usize, &'a str)> {
        if self.indent < 4 { lines::heading(self.content) } else { None }
    }

    pub fn ends_paragraph(&self) -> bool {
        self.is_blank()
            || self.item().is_some()
            || self.heading().is_some()
            || self.content.starts_with("<!--")
            || prose::is_markup(self.content)
            || Fence::open(self.content).is_some()
    }

    /// A bullet or heading at the margin, which no earlier bullet can hold.
    pub fn starts_block(&self) -> bool {
        self.indent < 2 && (self.item().is_some() || self.heading().is_some())
    }
}

pub struct ChangelogText<'a> {
    pub file: Arc<str>,
    pub text: &'a str,
    pub lines: Vec<Line<'a>>,
    pub definitions: Definitions<'a>,
    /// The repository whose PRs the file credits by linking a note's own words.
    pub inline_repo: Option<Repo>,
    /// A fence opened before this line is never closed. Remembering that keeps reading linear.
    unclosed_until: Cell<usize>,
}

impl<'a> ChangelogText<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Result<Self> {
        let mut source = Self {
            file: file.into(),
            inline_repo: inline::convention(text),
            text,
            lines: Vec::with_capacity(text.len() / 96),
            definitions: Definitions::default(),
            unclosed_until: Cell::new(0),
        };
        let mut joints = memchr::memmem::find_iter(text.as_bytes(), JOINT).peekable();
        for (index, (mut start, line)) in lines::with_offsets(text).enumerate() {
            ensure!(
                line.len() <= limits::NOTE_BYTES,
                "{file}:{}: the line is longer than {}; is this a changelog?",
                index + 1,
                limits::describe(limits::NOTE_BYTES),
            );
            ensure!(
                index < limits::LINES_IN_A_FILE,
                "{file}:{index}: the file has more than {index} lines; split it"
            );
            let end = start + line.len();
            while let Some(joint) = joints.next_if(|&joint| joint < end) {
                let near = text.floor_char_boundary(joint.saturating_sub(JOINT_REACH)).max(start);
                if source.ends_in_author(&text[near..joint + 2]) {
                    source.push(index + 1, start, &text[start..joint + 2]);
                    start = joint + 2;
                }
            }
            source.push(index + 1, start, &text[start..end]);
        }
        source.unquote_bullets();
        Ok(source)
    }

    /// A credited bullet is a note even in a quotation, so its lines lose their `>`.
    fn unquote_bullets(&mut self) {
        let unquoted = |line: &Line<'a>| {
            let rest = if line.indent < 2 { line.content.strip_prefix('>')? } else { return None };
            let (indent, content) = lines::split_indent(rest.strip_prefix(' ').unwrap_or(rest));
            Some(Line { indent, start: line.end() - content.len(), content, ..*line })
        };
        let mut bullet = None;
        for index in 0..self.lines.len() {
            bullet = match unquoted(&self.lines[index]) {
                Some(line) if line.item().is_some() => Some(index),
                Some(_) => bullet,
                None => None,
            };
            if let Some(first) = bullet.take_if(|_| self.is_credited(index)) {
                self.lines[first..=index]
                    .iter_mut()
                    .for_each(|line| *line = unquoted(line).unwrap_or(*line));
            }
        }
    }

    /// The index of the first line after any front matter: TOML between `+++` lines, or a YAML
    /// mapping between `---` lines. Anything else there is text between two rules.
    pub fn front_matter_end(&self) -> usize {
        let Some((first, rest)) = self.lines.split_first() else { return 0 };
        if !matches!(first.content, "---" | "+++") {
            return 0;
        }
        let Some(length) = rest.iter().position(|line| line.content == first.content) else {
            return 0;
        };
        let fields = 1..length + 1;
        let has_note =
            fields.clone().any(|at| self.lines[at].item().is_some() && self.is_credited(at));
        let is_data = first.content == "+++" || yaml::is_mapping(&self.verbatim(fields));
        if is_data && !has_note { length + 2 } else { 0 }
    }

    /// The level and title of the heading at a line: a `#` one, or one that the next underlines.
    pub fn heading(&self, index: usize) -> Option<(usize, &'a str)> {
        let line = self.lines[index];
        line.heading().or_else(|| {
            let next = self.lines.get(index + 1)?.content;
            let &[mark, _, _, ..] = next.as_bytes() else { return None };
            let level = b"=-".iter().position(|own| *own == mark)? + 1;
            let is_heading = next.bytes().all(|byte| byte == mark)
                && !line.ends_paragraph()
                && !self.has_author(index);
            is_heading.then_some((level, line.content))
        })
    }

    /// Whether the first text from line `index` on is a bullet.
    pub fn opens_list(&self, index: usize) -> bool {
        let mut rest = self.lines.iter().skip(index);
        rest.find(|line| !line.is_blank()).is_some_and(|line| line.item().is_some())
    }

    pub fn origin(&self, lines: Range<usize>) -> Origin {
        let (line, end_line) = (self.lines[lines.start].number, self.lines[lines.end - 1].number);
        Origin { file: Arc::clone(&self.file), line, end_line: Some(end_line) }
    }

    /// Lines as they are written, joined by LF.
    pub fn verbatim(&self, lines: Range<usize>) -> String {
        let whole = |line: &Line| &self.text[line.begin..line.finish];
        self.lines[lines].iter().map(whole).collect::<Vec<_>>().join("\n")
    }

    fn push(&mut self, number: usize, start: usize, line: &'a str) {
        let (begin, finish) = (start, start + line.len());
        let (indent, content) = lines::split_indent(line.trim_start_matches('\u{feff}'));
        let start = start + line.len() - content.len();
        if indent < 2
            && let Some((label, target)) = lines::link_definition(content)
        {
            self.definitions.insert(label, target);
        }
        self.lines.push(Line { number, indent, begin, finish, start, content: content.trim_end() });
    }

    fn ends_in_author(&self, text: &str) -> bool {
        attribution::ending(text, &self.definitions)
            .is_some_and(|a| a.strength == Strength::WithAuthor)
    }

    /// The attribution that ends line `index` and starts at or after offset `floor`.
    pub fn attribution(&self, floor: usize, index: usize) -> Option<Attribution> {
        let line = self.lines[index];
        let floor = floor.max(self.lines[index.saturating_sub(3)].start).min(line.end());
        let mut found = attribution::ending(&self.text[floor..line.end()], &self.definitions)?;
        found.shift(floor);
        Some(found)
    }

    /// Whether a line ends in more than a bare PR.
    pub fn is_credited(&self, index: usize) -> bool {
        self.attribution(0, index).is_some_and(|found| found.strength > Strength::Bare)
    }

    pub fn has_author(&self, index: usize) -> bool {
        self.attribution(0, index).is_some_and(|found| found.strength == Strength::WithAuthor)
    }

    /// The line that closes a fence. Within a bullet, an attribution may follow the closing
    /// fence, and a fence that runs into the next bullet was never closed.
    pub fn fence_end(&self, fence: Fence, opened: usize, in_bullet: bool) -> Option<usize> {
        if opened < self.unclosed_until.get() {
            return None;
        }
        let mut last_text = opened;
        for (index, line) in self.lines.iter().enumerate().skip(opened + 1) {
            let closes = |rest: &str| rest.is_empty() || (in_bullet && rest.starts_with('('));
            let is_level = line.indent < self.lines[opened].indent + 6;
            if is_level && fence.after_close(line.content).is_some_and(closes) {
                return Some(index);
            }
            if in_bullet && line.starts_block() && self.has_author(last_text) {
                self.unclosed_until.set(index);
                return None;
            }
            last_text = if line.is_blank() { last_text } else { index };
        }
        self.unclosed_until.set(self.lines.len());
        None
    }
}
