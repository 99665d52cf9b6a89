//! Walks a changelog block by block, and gives each to the part that reads it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::attribution::Strength;
use super::heading::{self, BOLD_LEVEL, Outline};
use super::list::{self, Item};
use super::passage::Passage;
use super::source::{self, Source};
use super::topics::Topics;
use super::{Changelog, Heading, Role, bullet};
use crate::model::limits;
use crate::model::{Entry, Finding, Notice, Origin, Place, Rule, Taxonomy};
use crate::text::lines::{self, Fence};
use crate::text::{count, excerpt};

/// The longest paragraph or heading that is taken as the label of the list after it.
const LONGEST_LEAD_IN: usize = 200;

pub fn read(file: &str, text: &str, taxonomy: &Taxonomy) -> Result<Changelog> {
    let source = Source::new(file, text)?;
    let mut reader = Reader {
        source: &source,
        file: file.into(),
        outline: Outline::new(taxonomy),
        passage: None,
        lead_in: None,
        topics: Topics::default(),
        module_lines: 0,
        comments_end: text.rfind("-->").unwrap_or(0),
        changelog: Changelog::default(),
    };
    // Growing the list by doubling would touch twice the memory.
    let bullets = source.lines.iter().filter(|line| line.content.starts_with(['-', '*'])).count();
    reader.changelog.notes.entries.reserve(bullets.min(text.len() / 64));
    let mut index = front_matter_end(&source);
    while index < source.lines.len() {
        index = reader.block(index)?;
    }
    reader.finish()
}

fn front_matter_end(source: &Source) -> usize {
    let is_delimiter = |line: &source::Line| matches!(line.content, "---" | "+++");
    let lines = &source.lines;
    let opens = lines.len() > 2
        && is_delimiter(&lines[0])
        && lines[1].content.contains([':', '='])
        && !lines[1].starts_block();
    if opens { lines[1..].iter().position(is_delimiter).map_or(0, |at| at + 2) } else { 0 }
}

struct Reader<'a> {
    source: &'a Source<'a>,
    file: Arc<str>,
    outline: Outline<'a>,
    passage: Option<Passage>,
    /// The short paragraph just before the current list.
    lead_in: Option<Arc<str>>,
    topics: Topics,
    module_lines: usize,
    /// No comment that opens after this offset is closed.
    comments_end: usize,
    changelog: Changelog,
}

impl Reader<'_> {
    /// Reads the block that starts at line `index`, and returns the line after it.
    fn block(&mut self, index: usize) -> Result<usize> {
        let source = self.source;
        let line = source.lines[index];
        let is_empty = line.is_blank()
            || lines::is_rule(line.content)
            || lines::link_definition(line.content).is_some();
        if is_empty {
            return Ok(index + 1);
        }
        if let Some((level, title)) = line.heading() {
            self.heading(index, level, title);
            return Ok(index + 1);
        }
        if line.content.starts_with("<!--") && line.start < self.comments_end {
            let length = source.lines[index..].iter().position(|line| line.content.contains("-->"));
            self.changelog.prose_lines.push(line.number);
            return Ok(self.skip(index..index + length.unwrap_or(0) + 1, "comment"));
        }
        if let Some((fence, _)) = Fence::open(line.content) {
            let block = index..source.fence_end(fence, index, false).unwrap_or(index) + 1;
            self.prose(block.clone());
            return Ok(if self.passage.is_some() {
                block.end
            } else {
                self.skip(block, "code block")
            });
        }
        if line.item().is_some() {
            let item = list::read(source, index)?;
            let lines = item.lines.clone();
            if line.indent < 4 || item.credited() > 0 {
                self.bullet(item);
            } else {
                self.prose(lines.clone());
            }
            return Ok(lines.end);
        }
        Ok(self.paragraph(index))
    }

    /// Passes over lines, with a warning if they hide what looks like a note.
    fn skip(&mut self, lines: Range<usize>, what: &str) -> usize {
        let source = self.source;
        let is_note =
            |&index: &usize| source.lines[index].item().is_some() && source.has_author(index);
        if let Some(hidden) = lines.clone().find(is_note) {
            let opened = source.lines[lines.start].number;
            let message = format!(
                "this is inside the {what} from line {opened}, so it is not read as a note"
            );
            let finding = Finding::at(self.origin(hidden), Rule::HiddenNote, message);
            self.changelog.notes.findings.push(finding);
        }
        lines.end
    }

    fn paragraph(&mut self, first: usize) -> usize {
        let source = self.source;
        let line = source.lines[first];
        let next = source.lines.get(first + 1).map_or("", |next| next.content);
        if let Some(level) = underline_level(next).filter(|_| !source.has_author(first)) {
            self.heading(first, level, line.content);
            return first + 2;
        }
        if let Some(title) = bold_title(line.content)
            .filter(|_| self.outline.scope.notice.is_none_or(|(_, level)| level == BOLD_LEVEL))
        {
            self.heading(first, BOLD_LEVEL, title);
            return first + 1;
        }
        let mut end = first;
        loop {
            let found = source.attribution(line.start, end);
            end += 1;
            if let Some(found) = found.filter(|found| found.strength == Strength::WithAuthor) {
                let is_quoted_or_tabled = line.content.starts_with(['|', '>']);
                if self.outline.scope.notice.is_none() && !is_quoted_or_tabled {
                    self.bullet(Item::of_paragraph(source, first..end, found));
                    return end;
                }
            }
            let ends = |next: &source::Line| {
                next.is_blank()
                    || next.item().is_some()
                    || next.heading().is_some()
                    || next.content.starts_with("<!--")
                    || Fence::open(next.content).is_some()
            };
            if source.lines.get(end).is_none_or(ends) {
                break;
            }
        }
        if self.passage.is_none() {
            self.pass_over(first..end);
        }
        self.prose(first..end);
        let is_label = end == first + 1
            && line.indent == 0
            && line.content.len() <= LONGEST_LEAD_IN
            && line.content.starts_with(char::is_uppercase)
            && !line.content.ends_with('.')
            && !heading::is_structural(line.content);
        self.lead_in = is_label.then(|| line.content.into());
        end
    }

    /// Prose is no note, but some of it reads like one that an operator needs.
    fn pass_over(&mut self, lines: Range<usize>) {
        let (first, last) = (self.source.lines[lines.start], self.source.lines[lines.end - 1]);
        let scope = &self.outline.scope;
        let is_deprecation = scope.kind.as_ref().is_some_and(|kind| kind.as_str() == "deprecation")
            && last.content.ends_with('.');
        if is_deprecation || first.content.starts_with("> [!") {
            let text = excerpt(&self.source.text[first.start..last.end()], 160);
            let message = format!("this is prose, so it is not among the notes: \"{text}\"");
            let finding = Finding::at(self.origin(lines.start), Rule::Prose, message);
            self.changelog.notes.findings.push(finding);
        }
    }

    fn prose(&mut self, lines: Range<usize>) {
        self.lead_in = None;
        match &mut self.passage {
            Some(passage) => passage.add_prose(self.source, lines),
            None => self.changelog.prose_lines.push(self.source.lines[lines.start].number),
        }
    }

    fn heading(&mut self, index: usize, level: usize, title: &str) {
        self.lead_in = None;
        self.outline.enter(level, title);
        let scope = &self.outline.scope;
        let baseline = heading::baseline_of(title);
        self.changelog.headings.push(Heading {
            line: self.source.lines[index].number,
            level,
            title: title.to_owned(),
            release: match &self.outline.place {
                Place::In(release) if scope.is_release => Some(release.clone()),
                _ => None,
            },
            is_topic: scope.topic.is_some(),
            role: match scope.kind {
                _ if baseline.is_some() => Role::Baseline,
                _ if scope.lists_modules => Role::Modules,
                None if !scope.urgent && scope.notice.is_none() => Role::Other,
                _ => Role::Notes,
            },
        });
        self.changelog.baselines.extend(baseline);
        if let Some(passage) = &mut self.passage
            && passage.holds(level)
            && scope.notice.is_some()
        {
            passage.add_heading(level, title);
            return;
        }
        let template = |notice| Entry {
            notice: Some(notice),
            action_required: notice == Notice::Upgrade,
            place: self.outline.place.clone(),
            origin: self.origin(index),
            ..Entry::default()
        };
        let next = match scope.notice {
            Some((notice, begun)) => {
                let names_itself = notice == Notice::Upgrade || title.contains("CVE-");
                Some(Passage::new(
                    template(notice),
                    level,
                    (level > begun || names_itself).then_some(title),
                ))
            }
            None if scope.urgent => {
                let is_stock =
                    title.contains("No, really") || title.contains("Urgent Upgrade Notes");
                let title = if is_stock { "Before you upgrade" } else { title };
                Some(Passage::tentative(template(Notice::Upgrade), level, title))
            }
            None => None,
        };
        let finished = std::mem::replace(&mut self.passage, next);
        self.changelog.notes.entries.extend(finished.into_iter().flat_map(Passage::finish));
    }

    fn bullet(&mut self, item: Item) {
        let scope = &self.outline.scope;
        if scope.skipped && item.strength() < Some(Strength::WithAuthor) {
            return;
        }
        let (lines, is_credited) = (item.lines.clone(), item.credited() > 0);
        let first = self.source.lines[lines.start].item().unwrap_or_default();
        if !is_credited && lines.len() == 1 && bullet::is_module_line(first) {
            self.module_lines += 1;
            return;
        }
        let notice = scope.notice.map(|(notice, _)| notice);
        let is_label = |topic: &Arc<str>| scope.level > 1 && topic.len() <= LONGEST_LEAD_IN;
        let topic = scope.topic.clone().filter(is_label);
        let label = if is_credited { None } else { self.lead_in.clone().or(topic.clone()) };
        let template = Entry {
            kinds: scope.kind.iter().cloned().collect(),
            sigs: scope.sig.iter().cloned().collect(),
            action_required: scope.urgent || notice == Some(Notice::Upgrade),
            notice: notice.filter(|notice| *notice != Notice::Upgrade),
            place: self.outline.place.clone(),
            origin: self.origin(lines.start),

            group: label.or(scope.verb.map(Into::into)),
            ..Entry::default()
        };
        if is_credited {
            let entries = &mut self.changelog.notes.entries;
            let first = entries.len();
            bullet::entries(self.source, item, &template, entries);
            return self.topics.note(topic, first..entries.len());
        }
        let mut entries = Vec::new();
        bullet::entries(self.source, item, &template, &mut entries);
        entries.retain(|entry| {
            let is_module_list = entry.text.contains('\n')
                && entry.text.lines().skip(1).all(|line| {
                    lines::after_marker(line.trim_start()).is_some_and(bullet::is_module_line)
                });
            !is_module_list && !bullet::is_furniture(&entry.text)
        });
        match &mut self.passage {
            Some(passage) => passage.add_bullet(self.source, lines, entries),
            None => self.changelog.notes.entries.append(&mut entries),
        }
    }

    fn origin(&self, index: usize) -> Option<Origin> {
        Some(Origin { file: Arc::clone(&self.file), line: self.source.lines[index].number })
    }

    fn finish(mut self) -> Result<Changelog> {
        let notes = &mut self.changelog.notes;
        self.topics.label_lookalikes(&mut notes.entries);
        notes.entries.extend(self.passage.into_iter().flat_map(Passage::finish));
        let line_of = |entry: &Entry| entry.origin.as_ref().map_or(0, |origin| origin.line);
        if !notes.entries.is_sorted_by_key(line_of) {
            notes.entries.sort_by_cached_key(line_of);
        }
        for entry in &notes.entries {
            ensure!(
                entry.text.len() <= limits::NOTE_BYTES,
                "{}:{}: the note is longer than {}; split it",
                self.file,
                line_of(entry),
                limits::describe(limits::NOTE_BYTES),
            );
            if entry.text.is_empty() {
                let message = "an attribution has no text before it";
                notes.findings.push(Finding::about(entry, Rule::NoText, message));
            }
        }
        if self.module_lines > 0 {
            let lines = count(self.module_lines, "module line");
            let message = format!("{}: passed over {lines}, which are not notes", self.file);
            notes.findings.push(Finding::at(None, Rule::ModuleLines, message));
        }
        Ok(self.changelog)
    }
}

/// The level of the heading that a line of `===` or `---` underlines.
fn underline_level(line: &str) -> Option<usize> {
    let level = ['=', '-'].iter().position(|&mark| line.trim_matches(mark).is_empty())?;
    (line.len() >= 3).then_some(level + 1)
}

/// The title of a line such as `**Bug fixes:**`.
fn bold_title(line: &str) -> Option<&str> {
    let title = line.strip_prefix("**")?.trim_end_matches(':').strip_suffix("**")?;
    (title.len() <= 48 && !title.contains("**") && !title.ends_with(['.', '!'])).then_some(title)
}
