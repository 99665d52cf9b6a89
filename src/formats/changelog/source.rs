//! A changelog as lines, and the lookups that need more than one of them.

use std::cell::Cell;

use anyhow::{Result, ensure};

use super::Definitions;
use super::attribution::{self, Attribution, Strength};
use crate::model::limits;
use crate::text::lines::{self, Fence};

/// How far before a joint its attribution may start.
const JOINT_REACH: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub indent: usize,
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
        lines::heading(self.content).filter(|_| self.indent < 4)
    }

    /// A bullet or heading at the margin, which no earlier bullet can hold.
    pub fn starts_block(&self) -> bool {
        self.indent < 2 && (self.item().is_some() || self.heading().is_some())
    }
}

pub struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub lines: Vec<Line<'a>>,
    pub definitions: Definitions<'a>,
    /// A fence opened before this line is never closed. Remembering that keeps reading linear.
    unclosed_until: Cell<usize>,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Result<Self> {
        let mut source = Self {
            file,
            text,
            lines: Vec::with_capacity(text.len() / 96),
            definitions: Definitions::default(),
            unclosed_until: Cell::new(0),
        };
        // Files joined without a line end have a bullet right after an attribution.
        let mut joints = memchr::memmem::find_iter(text.as_bytes(), "))* ").peekable();
        for (index, (mut start, line)) in lines::with_offsets(text).enumerate() {
            ensure!(
                line.len() <= limits::NOTE_BYTES,
                "{file}:{}: the line is longer than {}; is this a changelog?",
                index + 1,
                limits::describe(limits::NOTE_BYTES),
            );
            let end = start + line.len();
            while let Some(joint) = joints.next_if(|&joint| joint < end) {
                let near = text.floor_char_boundary(joint.saturating_sub(JOINT_REACH)).max(start);
                if source.is_credited(&text[near..joint + 2]) {
                    source.push(index + 1, start, &text[start..joint + 2]);
                    start = joint + 2;
                }
            }
            source.push(index + 1, start, &text[start..end]);
        }
        Ok(source)
    }

    fn push(&mut self, number: usize, start: usize, line: &'a str) {
        let (indent, content) = lines::split_indent(line.trim_start_matches('\u{feff}'));
        let start = start + line.len() - content.len();
        if let Some((label, target)) = lines::link_definition(content).filter(|_| indent < 2) {
            self.definitions.insert(label, target);
        }
        self.lines.push(Line { number, indent, start, content: content.trim_end() });
    }

    fn is_credited(&self, text: &str) -> bool {
        attribution::ending(text, &self.definitions)
            .is_some_and(|a| a.strength == Strength::WithAuthor)
    }

    /// The attribution that ends line `index` and starts at or after offset `floor`.
    pub fn attribution(&self, floor: usize, index: usize) -> Option<Attribution> {
        let line = self.lines[index];
        let floor = floor.max(self.lines[index.saturating_sub(3)].start).min(line.end());
        let mut found = attribution::ending(&self.text[floor..line.end()], &self.definitions)?;
        found.span = floor + found.span.start..floor + found.span.end;
        Some(found)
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
