//! Walks a changelog block by block, and gives each to the part that reads it.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use foldhash::HashMap;

use super::attribution::Strength;
use super::bullet::EntryMaker;
use super::heading::{self, LABEL_LEVEL, Scopes};
use super::list::{self, Item, Surroundings};
use super::modules::{self, ModuleList};
use super::passage::Passage;
use super::releases::{self, Start};
use super::skipped::SkippedList;
use super::source::ChangelogText;
use super::topics::Topics;
use super::{Block, Heading, Outline, Purpose, Role, prose};
use crate::model::titles::is_must_read;
use crate::model::{Entry, Finding, Notice, Place, Release, Rule, Taxonomy, What, limits};
use crate::text::lines::{self, Fence};
use crate::text::{count, excerpt, marks};

/// The longest paragraph or heading that is taken as the label of the list after it.
const LONGEST_LEAD_IN: usize = 200;

pub fn read(file: &str, text: &str, taxonomy: &Taxonomy) -> Result<Outline> {
    read_from(file, text, None, taxonomy)
}

/// Reads a text that is known to be one release's, whatever versions its headings name.
pub fn read_release(
    file: &str,
    text: &str,
    release: Release,
    taxonomy: &Taxonomy,
) -> Result<Outline> {
    read_from(file, text, Some(release), taxonomy)
}

fn read_from(
    file: &str,
    text: &str,
    sole_release: Option<Release>,
    taxonomy: &Taxonomy,
) -> Result<Outline> {
    let source = ChangelogText::new(file, text)?;
    let front_matter = 0..source.front_matter_end();
    let fields = source.lines[front_matter.clone()].iter().map(|line| line.content);
    let mut own_release =
        releases::of_front_matter(fields).or_else(|| releases::of_file_name(file));
    let mut starts = releases::starts(&source);
    if let Some(release) = sole_release {
        starts.values_mut().for_each(|start| start.release = release.clone());
        own_release = Some(release);
    }
    let components = releases::components(&starts);
    let mut reader = Reader {
        source: &source,
        headed: starts.values().map(|start| start.release.clone()).collect(),
        starts,
        scopes: Scopes::new(taxonomy, own_release.clone().into()),
        passage: None,
        lead_in: None,
        baseline: None,
        has_sequels: false,
        is_next_shifted: false,
        topics: Topics::default(),
        skipped: SkippedList::default(),
        module_lines: 0,
        comments_end: text.rfind("-->").unwrap_or(0),
        outline: Outline { own_release, components, ..Outline::default() },
    };
    // Growing the lists by doubling would touch twice the memory.
    let bullets = source.lines.iter().filter(|line| line.content.starts_with(['-', '*'])).count();
    reader.outline.notes.entries.reserve(bullets.min(text.len() / 64));
    reader.outline.blocks.reserve(source.lines.len().min(text.len() / 64));
    let mut index = front_matter.end;
    if index > 0 {
        reader.skip(front_matter, What::FrontMatter);
    }
    while index < source.lines.len() {
        index = reader.block(index)?;
        ensure!(
            reader.outline.notes.entries.len() <= limits::NOTES_IN_A_FILE,
            "{file}:{}: the file has more than {} notes; split it",
            source.lines[index - 1].number,
            limits::NOTES_IN_A_FILE,
        );
    }
    reader.finish()
}

struct Reader<'a> {
    source: &'a ChangelogText<'a>,
    starts: HashMap<usize, Start>,
    /// The releases of those starts.
    headed: BTreeSet<Release>,
    scopes: Scopes<'a>,
    passage: Option<Passage>,
    /// The short paragraph just before the current list.
    lead_in: Option<Arc<str>>,
    /// The release that the current one has said it counts from.
    baseline: Option<Release>,
    /// A bullet of this release has had a [`Role::Sequel`].
    has_sequels: bool,
    /// See [`Item::shifts_next`].
    is_next_shifted: bool,
    topics: Topics,
    skipped: SkippedList,
    module_lines: usize,
    /// No comment that opens after this offset is closed.
    comments_end: usize,
    outline: Outline,
}

impl Reader<'_> {
    /// Reads the block that starts at line `index`, and returns the line after it.
    fn block(&mut self, index: usize) -> Result<usize> {
        let source = self.source;
        let (line, one_line) = (source.lines[index], index..index + 1);
        if line.is_blank() && !self.outline.blocks.is_empty() {
            return Ok(index + 1);
        }
        Ok(if line.is_blank() || lines::is_rule(line.content) {
            self.push(one_line, Role::Divider)
        } else if lines::link_definition(line.content).is_some() {
            self.skip(one_line, What::LinkDefinitions)
        } else if line.content.starts_with("<!--") && line.start < self.comments_end {
            let length = source.lines[index..].iter().position(|line| line.content.contains("-->"));
            let comment = index..index + length.unwrap_or(0) + 1;
            self.warn_of_hidden_note(comment.clone(), "comment");
            self.outline.prose_lines.push(line.number);
            self.skip(comment, What::Markup)
        } else if prose::is_markup(line.content)
            && self.passage.as_ref().is_none_or(Passage::is_tentative)
        {
            self.outline.prose_lines.push(line.number);
            self.skip(one_line, What::Markup)
        } else if let Some((fence, _)) = Fence::open(line.content) {
            let code = index..source.fence_end(fence, index, false).unwrap_or(index) + 1;
            if self.passage.is_none() {
                self.warn_of_hidden_note(code.clone(), "code block");
            }
            self.prose(code, What::Story)
        } else if line.item().is_some() {
            self.item(index)?
        } else if let Some((level, title)) = source.heading(index) {
            let underline = usize::from(line.heading().is_none());
            self.heading(index..index + 1 + underline, level, title)
        } else {
            self.paragraph(index)
        })
    }

    /// Adds a block, and returns the line after it.
    fn push(&mut self, lines: Range<usize>, role: Role) -> usize {
        let start = self.source.lines[lines.start].begin;
        if let Some(last) = self.outline.blocks.last_mut() {
            last.span.end = start;
        }
        self.outline.blocks.push(Block {
            span: start..self.source.text.len(),
            text_end: self.source.lines[lines.end - 1].finish,
            role,
            place: self.scopes.place.clone(),
            section: self.scopes.scope.heading,
        });
        lines.end
    }

    fn skip(&mut self, lines: Range<usize>, what: What) -> usize {
        self.skipped.add(self.source, lines.clone(), what, &self.scopes.place);
        self.push(lines, Role::Skipped(what))
    }

    fn warn_of_hidden_note(&mut self, lines: Range<usize>, within: &str) {
        let source = self.source;
        let is_note =
            |&index: &usize| source.lines[index].item().is_some() && source.is_credited(index);
        if let Some(hidden) = lines.clone().find(is_note) {
            let opened = source.lines[lines.start].number;
            let message = format!(
                "this is inside the {within} from line {opened}, so it is not read as a note"
            );
            let origin = Some(source.origin(hidden..hidden + 1));
            self.outline.notes.findings.push(Finding::at(origin, Rule::HiddenNote, message));
        }
    }

    fn paragraph(&mut self, first: usize) -> usize {
        let source = self.source;
        let (line, scope) = (source.lines[first], &self.scopes.scope);
        // Within a notice, a bold line is one of its own headings.
        let may_be_heading = scope.notice.is_none_or(|(_, level)| level == LABEL_LEVEL);
        if let Some(title) = heading::label_title(line.content, self.scopes.taxonomy)
            && may_be_heading
            && (line.content.starts_with("**") || source.opens_list(first + 1))
        {
            return self.heading(first..first + 1, LABEL_LEVEL, title);
        }
        if let Some(baseline) = releases::baseline_of(line.content) {
            self.count_from(baseline);
            self.skipped.add(source, first..first + 1, What::Heading, &self.scopes.place);
            return self.push(first..first + 1, Role::Baseline);
        }
        let may_be_note = scope.notice.is_none() && !line.content.starts_with(['|', '>']);
        let mut end = first;
        loop {
            let found = source.attribution(line.start, end);
            end += 1;
            if let Some(found) =
                found.filter(|found| may_be_note && found.strength == Strength::WithAuthor)
            {
                return self.bullet(Item::of_paragraph(source, first..end, found));
            }
            if source.lines.get(end).is_none_or(|next| next.ends_paragraph()) {
                break;
            }
        }
        if self.is_sequel(first..end) {
            return self.sequel(first..end);
        }
        let text = &source.text[line.start..source.lines[end - 1].end()];
        let is_label = end == first + 1
            && line.indent == 0
            && text.len() <= LONGEST_LEAD_IN
            && text.starts_with(char::is_uppercase)
            && !text.ends_with('.')
            && !heading::is_structural(text)
            && !prose::dates_a_release(text)
            && !marks::may_withdraw(text);
        let leads_in = is_label && source.opens_list(end) && !self.scopes.scope.is_story;
        if self.passage.is_none() {
            self.point_out(first..end, text);
        }
        let what = if !leads_in {
            self.kind_of_prose(text)
        } else if !self.stands_alone(end, text) {
            What::Heading
        } else if prose::is_bare_lead_in(text) {
            What::Prose
        } else {
            What::Story
        };
        self.prose(first..end, what);
        self.lead_in = is_label.then(|| text.into());
        end
    }

    /// What a paragraph is that leads no list.
    fn kind_of_prose(&self, text: &str) -> What {
        let is_candidate =
            self.scopes.place.release().is_some_and(|it| it.version().is_prerelease());
        let is_theme = self.scopes.scope.is_story;
        match prose::of_paragraph(text) {
            What::Story if is_candidate && !is_theme && marks::is_banner(text) => What::Prose,
            // A theme would be incomplete without its "See the guide".
            What::Prose if is_theme && self.skipped.is_telling() => What::Story,
            what => what,
        }
    }

    /// Whether the bullet after a lead-in is a credited note that does without it.
    fn stands_alone(&self, from: usize, lead_in: &str) -> bool {
        let source = self.source;
        let bullet = (from..source.lines.len()).find(|&at| !source.lines[at].is_blank());
        let words = bullet.and_then(|index| {
            let line = source.lines[index];
            let start = line.end() - line.item()?.len();
            source.text.get(start..source.attribution(start, index)?.span.start)
        });
        words.is_some_and(|words| !prose::is_needed(lead_in, words, self.scopes.scope.urgent))
    }

    /// Some projects write a PR's title as the bullet, and its note as a paragraph under it.
    fn is_sequel(&self, lines: Range<usize>) -> bool {
        let (source, outline) = (self.source, &self.outline);
        let Some(bullet) =
            outline.bullets.last().filter(|last| last.block + 1 == outline.blocks.len())
        else {
            return false;
        };
        let is_title = |Entry { text, .. }: &Entry| {
            !text.is_empty() && !text.contains('\n') && !text.ends_with('.')
        };
        let (first, last) = (source.lines[lines.start], source.lines[lines.end - 1]);
        (source.opens_list(lines.end) || self.has_sequels)
            && !bullet.has_children
            && outline.notes.entries.last().is_some_and(is_title)
            && first.content.starts_with(|c: char| c.is_alphabetic() || c == '`')
            && !last.content.ends_with(':')
            && !list::looks_like_code(first.content)
            && prose::of_paragraph(first.content) == What::Story
    }

    fn sequel(&mut self, lines: Range<usize>) -> usize {
        if let Some(entry) = self.outline.notes.entries.last_mut() {
            super::bullet::add_paragraph(entry, self.source, lines.clone());
        }
        self.has_sequels = true;
        self.push(lines, Role::Sequel)
    }

    /// Prose is no note, but some of it reads like one that an operator needs.
    fn point_out(&mut self, lines: Range<usize>, text: &str) {
        let kind = self.scopes.scope.kind.as_ref();
        let is_deprecation =
            kind.is_some_and(|kind| kind.as_str() == "deprecation") && text.ends_with('.');
        if (is_deprecation || text.starts_with("> [!")) && prose::of_paragraph(text) == What::Story
        {
            let message =
                format!("this is prose, so it is not among the notes: \"{}\"", excerpt(text, 160));
            let origin = Some(self.source.origin(lines));
            self.outline.notes.findings.push(Finding::at(origin, Rule::Prose, message));
        }
    }

    /// Text that is no bullet. It joins an open notice, and is skipped otherwise.
    fn prose(&mut self, lines: Range<usize>, what: What) -> usize {
        self.lead_in = None;
        if let Some(passage) = &mut self.passage {
            passage.add_prose(self.source, lines.clone(), what);
            return self.push(lines, Role::Notice);
        }
        self.outline.prose_lines.push(self.source.lines[lines.start].number);
        let text = self.source.lines[lines.start].content;
        let in_list = |list| if what == What::Heading { list } else { prose::under(list, text) };
        self.skip(lines, self.scopes.scope.skipped.map_or(what, in_list))
    }

    /// A second "Changes since" in one release shows where the heading of its baseline is missing.
    fn count_from(&mut self, baseline: Release) {
        let place = &self.scopes.place;
        let has_notes = self.outline.notes.entries.last().is_some_and(|last| last.place == *place);
        let missing = self.baseline.replace(baseline.clone()).filter(|last| {
            let is_headed = place.release() != self.outline.own_release.as_ref();
            let is_older = baseline < *last && !last.version().is_prerelease();
            has_notes && is_headed && is_older && !self.headed.contains(last)
        });
        if let Some(missing) = missing {
            self.close_passage();
            self.scopes.begin_release(Place::In(missing));
            self.skipped.enter(0, None);
        }
        self.outline.baselines.push(baseline);
    }

    fn heading(&mut self, lines: Range<usize>, level: usize, title: &str) -> usize {
        let (index, number) = (lines.start, self.outline.headings.len());
        self.lead_in = None;
        if let Some(baseline) = releases::baseline_of(title) {
            self.count_from(baseline);
        }
        let (purpose, parent) = self.scopes.enter(number, level, title, self.starts.get(&index));
        let starts_release = purpose.opens_release();
        if starts_release {
            (self.baseline, self.has_sequels) = (None, false);
        }
        let is_telling = matches!(purpose, Purpose::Topic | Purpose::Kind(_));
        self.skipped.enter(if starts_release { 0 } else { level }, is_telling.then_some(title));
        let (line, block) = (self.source.lines[index].number, self.outline.blocks.len());
        self.outline.headings.push(Heading {
            line,
            level,
            title: title.to_owned(),
            purpose,
            parent,
            block,
        });
        match &mut self.passage {
            Some(passage) if passage.holds(level) && self.scopes.scope.notice.is_some() => {
                passage.add_heading(level, title, lines.clone());
            }
            _ => {
                self.close_passage();
                self.passage = self.open_passage(lines.clone(), level, title);
                let (source, place) = (self.source, &self.scopes.place);
                if marks::may_withdraw(title) {
                    self.skipped.tell_title(
                        source.origin(lines.clone()),
                        heading::plain(title),
                        place,
                    );
                } else {
                    self.skipped.add(source, lines.clone(), What::Heading, place);
                }
            }
        }
        self.push(lines, Role::Heading)
    }

    fn open_passage(&self, lines: Range<usize>, level: usize, title: &str) -> Option<Passage> {
        let template = |notice| Entry {
            notice: Some(notice),
            action_required: notice == Notice::Upgrade,
            place: self.scopes.place.clone(),
            origin: Some(self.source.origin(lines)),
            ..Entry::default()
        };
        match self.scopes.scope.notice {
            Some((notice, begun)) => {
                let has_title =
                    level > begun || notice == Notice::Upgrade || title.contains("CVE-");
                Some(Passage::new(template(notice), level, has_title.then_some(title)))
            }
            None if self.scopes.scope.urgent => {
                let is_stock = is_must_read(title) || title.starts_with("Urgent Up");
                let title = if is_stock { "Before you upgrade" } else { title };
                Some(Passage::tentative(template(Notice::Upgrade), level, title))
            }
            None => None,
        }
    }

    /// Ends the open notice. What does not become an entry is listed as skipped.
    fn close_passage(&mut self) {
        let Some(passage) = self.passage.take() else { return };
        let place = passage.place().clone();
        let (entries, unused) = passage.finish(self.source);
        self.outline.notes.entries.extend(entries);
        unused
            .into_iter()
            .for_each(|lines| self.skipped.add(self.source, lines, What::Prose, &place));
    }

    fn item(&mut self, index: usize) -> Result<usize> {
        let (source, line) = (self.source, self.source.lines[index]);
        let is_shifted = std::mem::take(&mut self.is_next_shifted);
        let is_alone =
            source.lines.get(index + 1).is_none_or(|next| next.is_blank() || next.starts_block());
        // Half of all bullets are module lines, so they take no detour.
        if is_alone && line.item().is_some_and(modules::is_module_line) {
            return Ok(self.module_list(index..index + 1));
        }
        let around = Surroundings {
            links_may_credit: self.scopes.scope.notice.is_none(),
            is_urgent: self.scopes.scope.urgent,
            is_shifted,
        };
        let item = list::read(source, index, around)?;
        self.is_next_shifted = item.shifts_next;
        Ok(if item.children.is_empty() && modules::is_module_line(item.own_text(source)) {
            self.module_list(item.lines)
        } else if line.indent < 4 || item.credited() > 0 {
            self.bullet(item)
        } else {
            self.prose(item.lines, What::Story)
        })
    }

    fn module_list(&mut self, lines: Range<usize>) -> usize {
        let span = self.source.lines[lines.start].begin..self.source.lines[lines.end - 1].finish;
        let follows_modules = self
            .outline
            .blocks
            .last()
            .is_some_and(|last| last.role == Role::Skipped(What::Modules));
        match self
            .outline
            .modules
            .last_mut()
            .filter(|last| follows_modules && last.span.end + 2 >= span.start)
        {
            Some(last) => last.span.end = span.end,
            None => {
                let heading = self.scopes.scope.heading.map(|index| &self.outline.headings[index]);
                let is_removed = heading.is_some_and(|heading| heading.title == "Removed");
                self.outline.modules.push(ModuleList {
                    span,
                    place: self.scopes.place.clone(),
                    is_removed,
                });
            }
        }
        self.module_lines += lines.len();
        self.skip(lines, What::Modules)
    }

    /// What the headings and the lead-in above a bullet give to its entries.
    fn template(&self, item: &Item) -> Entry {
        let scope = &self.scopes.scope;
        let notice = scope.notice.map(|(notice, _)| notice);
        let topic =
            scope.topic.as_ref().filter(|topic| scope.level > 1 && topic.len() <= LONGEST_LEAD_IN);
        let lead_in = self.lead_in.as_ref();
        let label = if item.credited() == 0 {
            lead_in.or(topic)
        } else {
            let credit = item.attributions.first().map_or(0, |found| found.span.start);
            let words = self.source.text.get(item.start..credit).unwrap_or_default();
            let lead_in = lead_in.filter(|label| prose::is_needed(label, words, scope.urgent));
            lead_in.or(topic.filter(|label| prose::names_a_stage(label)))
        };
        Entry {
            kinds: scope.kind.iter().cloned().collect(),
            sigs: scope.sig.iter().cloned().collect(),
            action_required: scope.urgent
                || notice == Some(Notice::Upgrade)
                || lead_in.is_some_and(|it| it.ends_with(':') && heading::makes_urgent(it)),
            notice: notice.filter(|notice| *notice != Notice::Upgrade),
            place: self.scopes.place.clone(),
            group: label.cloned().or(scope.verb.map(Into::into)),
            ..Entry::default()
        }
    }

    fn bullet(&mut self, item: Item) -> usize {
        let (scope, lines, is_credited) =
            (&self.scopes.scope, item.lines.clone(), item.credited() > 0);
        if let Some(list) = scope.skipped
            && item.strength() <= Some(Strength::Bare)
        {
            let text = item.own_text(self.source);
            if !marks::has_urgent_marker(text) {
                return self.skip(lines, prose::under(list, text));
            }
        }
        if !is_credited && scope.is_story && self.passage.is_none() && self.skipped.is_telling() {
            return self.skip(lines, What::Story);
        }
        let template = self.template(&item);
        let outline = &mut self.outline;
        let first = outline.notes.entries.len();
        let mut maker = EntryMaker {
            source: self.source,
            taxonomy: self.scopes.taxonomy,
            is_sorted: scope.is_sorted,
            block: outline.blocks.len(),
            entries: &mut outline.notes.entries,
            bullets: &mut outline.bullets,
            labels: Vec::new(),
        };
        maker.add(item, &template);
        for label in maker.labels {
            self.skipped.add(self.source, label, What::Heading, &self.scopes.place);
        }
        let entries = &mut self.outline.notes.entries;
        if is_credited {
            let component = scope
                .component
                .clone()
                .filter(|title| scope.level > 1 && title.len() <= LONGEST_LEAD_IN);
            self.topics.note(component, first..entries.len());
            return self.push(lines, Role::Note);
        }
        match (prose::of_bullet(&entries[first].text), &mut self.passage) {
            (Some(what), passage) if passage.as_ref().is_none_or(Passage::is_tentative) => {
                entries.truncate(first);
                if what == What::Modules { self.module_list(lines) } else { self.skip(lines, what) }
            }
            (_, Some(passage)) => {
                passage.add_bullet(self.source, lines.clone(), entries.split_off(first));
                self.push(lines, Role::Notice)
            }
            _ => self.push(lines, Role::Note),
        }
    }

    fn finish(mut self) -> Result<Outline> {
        self.topics.label_lookalikes(&mut self.outline.notes.entries);
        self.close_passage();
        let (notes, file) = (&mut self.outline.notes, &self.source.file);
        notes.skipped = self.skipped.items;
        notes.skipped.sort_by_key(|skipped| skipped.origin.line);
        let line_of = |entry: &Entry| entry.origin.as_ref().map_or(0, |origin| origin.line);
        if !notes.entries.is_sorted_by_key(line_of) {
            notes.entries.sort_by_cached_key(line_of);
        }
        for entry in &notes.entries {
            ensure!(
                entry.text.len() <= limits::NOTE_BYTES,
                "{file}:{}: the note is longer than {}; split it",
                line_of(entry),
                limits::describe(limits::NOTE_BYTES),
            );
            if entry.text.is_empty() {
                notes.findings.push(Finding::about(
                    entry,
                    Rule::NoText,
                    "an attribution has no text before it",
                ));
            }
        }
        if let [first, second, ..] = &self.outline.components[..] {
            let message = format!(
                "{file} has releases of several components, such as `{first}` and `{second}`, and they are read as one's; give each a file"
            );
            notes.findings.push(Finding::at(None, Rule::NoRelease, message));
        }
        if self.module_lines > 0 {
            let lines = count(self.module_lines, "module line");
            let message = format!("{file}: passed over {lines}, which are not notes");
            notes.findings.push(Finding::at(None, Rule::ModuleLines, message));
        }
        Ok(self.outline)
    }
}
