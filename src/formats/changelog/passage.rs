//! Notices: known issues, advisories and upgrade steps, kept whole with their prose and code.

use std::ops::Range;

use super::source::Source;
use crate::model::{Entry, Notice};
use crate::text::blank::Blank;
use crate::text::{escape, strip_prefix_any_case};

/// The level at which a notice's own title is written.
const TITLE_LEVEL: usize = 3;

pub struct Passage {
    entry: Entry,
    /// The level that the source gave its title.
    level: usize,
    /// Where its text starts, after the title.
    body_start: usize,
    last_line: Option<usize>,
    /// Under an urgent heading, bullets are notes of their own unless prose surrounds them.
    bullets: Option<Vec<Entry>>,
}

impl Passage {
    /// `template` says which notice it is, and where it starts.
    pub fn new(template: Entry, level: usize, title: Option<&str>) -> Self {
        let mut passage =
            Self { entry: template, level, body_start: 0, last_line: None, bullets: None };
        if let Some(title) = title {
            passage.add_heading(level, title);
            passage.body_start = passage.entry.text.len();
        }
        passage
    }

    /// A passage that only counts if it turns out to hold prose.
    pub fn tentative(template: Entry, level: usize, title: &str) -> Self {
        Self { bullets: Some(Vec::new()), ..Self::new(template, level, Some(title)) }
    }

    /// Whether a heading is part of this passage.
    pub fn holds(&self, level: usize) -> bool {
        let has_title = self.body_start > 0;
        let is_open_ended = self.entry.notice != Some(Notice::Upgrade) || self.bullets.is_none();
        level > self.level && has_title && is_open_ended
    }

    pub fn add_heading(&mut self, level: usize, title: &str) {
        let level = (level + TITLE_LEVEL).saturating_sub(self.level).min(6);
        self.entry.text.extend(["\n\n", &"#".repeat(level), " ", title]);
        self.last_line = None;
    }

    pub fn add_prose(&mut self, source: &Source, lines: Range<usize>) {
        let only_leads_in = lines.len() == 1 && source.lines[lines.start].content.ends_with(':');
        if !only_leads_in {
            self.bullets = None;
        }
        self.add_lines(source, lines);
    }

    pub fn add_bullet(&mut self, source: &Source, lines: Range<usize>, mut entries: Vec<Entry>) {
        if let Some(bullets) = &mut self.bullets {
            bullets.append(&mut entries);
        }
        self.add_lines(source, lines);
    }

    fn add_lines(&mut self, source: &Source, lines: Range<usize>) {
        if self.last_line.is_none_or(|last| last + 1 < lines.start) {
            self.entry.text.push('\n');
        }
        for line in &source.lines[lines.clone()] {
            let indent = if line.is_blank() { 0 } else { line.indent };
            self.entry.text.extend(["\n", &" ".repeat(indent), line.content]);
        }
        self.last_line = lines.last();
    }

    pub fn finish(mut self) -> Vec<Entry> {
        if let Some(bullets) = self.bullets {
            return bullets;
        }
        let body = self.entry.text[self.body_start..].trim();
        let has_body = Blank::of(body).is_none() && !says_there_is_nothing(body);
        // The title of a known issue or a CVE may be all that there is to say.
        let title_says_it = self.body_start > 0 && self.entry.notice != Some(Notice::Upgrade);
        self.entry.text = escape::unescape_html(self.entry.text.trim().to_owned());
        if has_body || title_says_it { vec![self.entry] } else { Vec::new() }
    }
}

/// One sentence such as "No known issues reported".
fn says_there_is_nothing(body: &str) -> bool {
    let starts =
        ["no known ", "there are no known ", "no urgent ", "there are no urgent ", "nothing "];
    body.len() < 80
        && !body.contains(". ")
        && !body.contains([',', '\n'])
        && starts.iter().any(|start| strip_prefix_any_case(body, start).is_some())
}
