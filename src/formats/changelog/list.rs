//! Finds where a bullet ends and how its sub-bullets nest. Real changelogs break CommonMark's
//! rules for both, so attributions decide where indentation cannot.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::attribution::{self, Attribution, Position, Strength};
use super::source::{ChangelogText, Line};
use super::{heading, inline, prose};
use crate::model::{Repo, limits};
use crate::text::lines::{self, Fence};

#[derive(Debug)]
pub struct Item {
    /// Its lines, those of its sub-bullets included.
    pub lines: Range<usize>,
    /// The offset of its text, after the marker.
    pub start: usize,
    indent: usize,
    /// The indentation of its continuation lines.
    pub column: usize,
    pub attributions: Vec<Attribution>,
    pub children: Vec<Item>,
    /// The next bullet is a note of its own, though it is indented like a sub-bullet.
    pub shifts_next: bool,
}

/// What the lines above a bullet say about how to read it.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// In a notice, a link is never a credit.
    pub links_may_credit: bool,
    /// krel indents the bullets of its urgent section by 0, 1 or 2 spaces at will.
    pub is_urgent: bool,
    /// See [`Item::shifts_next`].
    pub is_shifted: bool,
}

impl Item {
    fn open(source: &ChangelogText, index: usize, is_top: bool) -> Self {
        let line = source.lines[index];
        let marker = line.item().map_or(0, |text| line.content.len() - text.len());
        // krel indents later urgent bullets by one, and their continuations as if it had not.
        let indent = if is_top && line.indent == 1 { 0 } else { line.indent };
        Self {
            lines: index..index + 1,
            start: line.start + marker,
            indent,
            column: indent + marker.min(4),
            attributions: Vec::new(),
            children: Vec::new(),
            shifts_next: false,
        }
    }

    /// A paragraph that ends in an attribution, though its bullet was cut away.
    pub fn of_paragraph(source: &ChangelogText, lines: Range<usize>, found: Attribution) -> Self {
        Self {
            attributions: vec![found],
            lines: lines.clone(),
            ..Self::open(source, lines.start, true)
        }
    }

    fn note_attribution(&mut self, source: &ChangelogText, index: usize) -> bool {
        let floor = self.children.last().map_or(self.start, |_| source.lines[index].start);
        let Some(found) = source.attribution(floor, index) else { return false };
        while self.attributions.pop_if(|earlier| earlier.span.end > found.span.start).is_some() {}
        let finishes = found.strength > Strength::Bare;
        self.attributions.push(found);
        finishes
    }

    pub fn strength(&self) -> Option<Strength> {
        let own = self.attributions.iter().map(|found| found.strength).max();
        self.children.iter().map(Item::strength).fold(own, Ord::max)
    }

    /// Drops the weak attributions that turn out to be references, and looks for misplaced ones.
    fn settle(&mut self, source: &ChangelogText, strongest: Option<Strength>) {
        let own = self.attributions.iter().map(|found| found.strength).max();
        self.attributions.retain(|found| Some(found.strength) == own);
        if own == Some(Strength::Bare) {
            let keep = usize::from(strongest == own);
            self.attributions.drain(..self.attributions.len() - keep);
        }
        let text = self.own_text(source);
        let ends_in_child = self.children.last().is_some_and(|last| last.strength().is_some());
        // After a credit in front, a number at the end is an issue's or an older PR's.
        let front = attribution::opening(text, &source.definitions).filter(|front| {
            own < Some(Strength::WithAuthor) || front.strength == Strength::WithAuthor
        });
        let may_be_within = self.attributions.is_empty() && !ends_in_child;
        let within =
            if may_be_within { attribution::within(text, &source.definitions) } else { None };
        if let Some(mut found) = within.or(front) {
            if found.position == Position::Front && found.strength == Strength::WithAuthor {
                self.children.iter_mut().for_each(Item::forget_credits);
            }
            found.shift(self.start);
            self.attributions = vec![found];
        }
        if self.attributions.is_empty() {
            self.adopt_credits(source);
        }
        for child in &mut self.children {
            child.settle(source, strongest);
        }
    }

    /// Sub-bullets that are nothing but links to PRs credit their parent.
    fn adopt_credits(&mut self, source: &ChangelogText) {
        let credit_of = |child: &Item| {
            let found = attribution::alone(child.own_text(source), &source.definitions)?;
            let span = source.lines[child.lines.start].start..child.start + found.span.end;
            child.children.is_empty().then_some(Attribution { span, ..found })
        };
        let credits: Vec<Option<Attribution>> = self.children.iter().map(credit_of).collect();
        let mut children = self.children.iter().zip(&credits);
        if children.any(|(child, credit)| credit.is_none() && child.strength().is_some()) {
            return;
        }
        for (child, credit) in std::mem::take(&mut self.children).into_iter().zip(credits) {
            match credit {
                Some(credit) => self.attributions.push(credit),
                None => self.children.push(child),
            }
        }
    }

    pub fn own_text<'a>(&self, source: &ChangelogText<'a>) -> &'a str {
        let own_end = self.children.first().map_or(self.lines.end, |child| child.lines.start);
        &source.text[self.start..source.lines[own_end - 1].end().max(self.start)]
    }

    fn forget_credits(&mut self) {
        self.attributions.retain(|found| found.strength == Strength::WithAuthor);
        self.children.iter_mut().for_each(Item::forget_credits);
    }

    /// Credits the outermost items whose own words link to PRs.
    fn credit_links(&mut self, source: &ChangelogText, repo: &Repo) {
        if !self.attributions.is_empty() {
            return;
        }
        let pulls = inline::pulls(self.own_text(source), repo);
        if pulls.is_empty() {
            self.children.iter_mut().for_each(|child| child.credit_links(source, repo));
        } else {
            let (span, position) = (self.start..self.start, Position::Inside);
            self.attributions.push(Attribution { span, position, pulls, ..Attribution::default() });
        }
    }

    /// How many of it and its descendants have an attribution.
    pub fn credited(&self) -> usize {
        usize::from(!self.attributions.is_empty())
            + self.children.iter().map(Item::credited).sum::<usize>()
    }
}

/// Reads the bullet that starts at line `first`.
pub fn read(source: &ChangelogText, first: usize, around: Surroundings) -> Result<Item> {
    let mut top = Item::open(source, first, true);
    if around.is_shifted {
        (top.column, top.indent) = (top.column - top.indent, 0);
    }
    let mut reader = Reader { source, top, nested: Vec::new(), finished: false, absorb_until: 0 };
    let mut index = reader.take(first);
    while let Some(next) = (index..source.lines.len()).find(|&i| !source.lines[i].is_blank()) {
        reader.top.shifts_next = around.is_urgent && reader.is_next_note(next);
        if reader.top.shifts_next || !reader.admit(next, next > index) {
            break;
        }
        let (file, number) = (&source.file, source.lines[next].number);
        ensure!(
            reader.nested.len() < limits::BULLET_NESTING,
            "{file}:{number}: bullets are nested more than {} deep; flatten the list",
            limits::BULLET_NESTING,
        );
        index = reader.take(next);
    }
    reader.close_until(|_| false);
    let mut item = reader.top;
    item.settle(source, item.strength());
    if around.links_may_credit
        && let Some(repo) = &source.inline_repo
    {
        item.credit_links(source, repo);
    }
    Ok(item)
}

struct Reader<'a> {
    source: &'a ChangelogText<'a>,
    top: Item,
    /// The open sub-bullets, outermost first.
    nested: Vec<Item>,
    /// The last line ended in an attribution.
    finished: bool,
    /// Unindented lines up to this one belong to the bullet, since its attribution ends them.
    absorb_until: usize,
}

impl Reader<'_> {
    fn innermost(&mut self) -> &mut Item {
        self.nested.last_mut().unwrap_or(&mut self.top)
    }

    fn close_until(&mut self, holds: impl Fn(&Item) -> bool) {
        while let Some(item) = self.nested.pop_if(|item| !holds(item)) {
            self.innermost().children.push(item);
        }
    }

    /// Gives a line, or the code block that it opens, to the innermost item. Returns the next line.
    fn take(&mut self, index: usize) -> usize {
        let source = self.source;
        let line = source.lines[index];
        let fence = Fence::open(line.item().unwrap_or(line.content));
        let last =
            fence.and_then(|(fence, _)| source.fence_end(fence, index, true)).unwrap_or(index);
        self.finished = self.innermost().note_attribution(source, last);
        for item in self.nested.iter_mut().chain([&mut self.top]) {
            item.lines.end = last + 1;
        }
        last + 1
    }

    /// Whether a line belongs to the bullet. If so, its item becomes the innermost.
    fn admit(&mut self, index: usize, after_blank: bool) -> bool {
        let line = self.source.lines[index];
        let is_inside = line.indent >= self.top.indent + 2;
        let is_structure = line.heading().is_some()
            || lines::is_rule(line.content)
            || lines::link_definition(line.content).is_some()
            || line.content.starts_with("<!--")
            || (self.finished && heading::looks_like_label(line.content))
            || (prose::is_markup(line.content)
                && index > self.absorb_until
                && self.attribution_ahead(index).is_none());
        if !is_inside && (is_structure || line.item().is_some() && !self.is_stray_child(line)) {
            return false;
        }
        if line.item().is_some() {
            let is_far_in = line.indent >= self.innermost().column + 6;
            if self.finished && after_blank && is_far_in && !self.source.has_author(index) {
                return false;
            }
            self.close_until(|item| line.indent >= item.indent + 2);
            self.nested.push(Item::open(self.source, index, false));
            return true;
        }
        if self.finished && !self.continues_finished(line, index, after_blank) {
            return false;
        }
        if after_blank && is_inside {
            self.close_until(|item| line.indent >= item.indent + 2);
        } else if after_blank && index > self.absorb_until {
            let Some(end) = self.attribution_ahead(index) else { return false };
            self.absorb_until = end;
        }
        true
    }

    /// Whether a full credit has just ended the note, and this sub-bullet opens one with its own.
    fn is_next_note(&self, index: usize) -> bool {
        const MOST_WORDS_IN_A_LABEL: usize = 4;
        let (source, line) = (self.source, self.source.lines[index]);
        if !self.finished
            || !self.is_credited()
            || line.item().is_none()
            || line.indent != 2
            || self.top.indent > 0
        {
            return false;
        }
        // A bullet at the margin may only label notes, if it is short or its first child is one.
        let first = source.lines[self.top.lines.start];
        let is_short = first.content.split(' ').nth(MOST_WORDS_IN_A_LABEL + 1).is_none();
        let first_child = self.top.children.first().or(self.nested.first());
        let may_be_label = self.top.attributions.is_empty()
            && first.indent == 0
            && (is_short || first_child.is_some_and(|child| child.strength().is_some()));
        let mut ahead =
            (index..source.lines.len()).take_while(|&at| !source.lines[at].starts_block());
        !may_be_label && ahead.any(|at| source.has_author(at))
    }

    fn is_credited(&self) -> bool {
        let has_author = |item: &Item| {
            item.attributions.last().is_some_and(|found| found.strength == Strength::WithAuthor)
        };
        self.nested.iter().chain([&self.top]).any(has_author)
    }

    /// Old tools left a note's own list unindented, but its other marker gives it away.
    fn is_stray_child(&self, line: Line) -> bool {
        let first = self.source.lines[self.top.lines.start];
        let has_other_marker = line.content.bytes().next() != first.content.bytes().next()
            && !first.content.starts_with(|c: char| c.is_ascii_digit());
        let has_own_list =
            self.nested.first().is_some_and(|child| child.indent >= self.top.indent + 2);
        has_other_marker
            && !has_own_list
            && first.content.ends_with(':')
            && !self.finished
            && !self.is_credited()
    }

    /// After an attribution, only a stacked one or a plain continuation is still the note's.
    fn continues_finished(&mut self, line: Line, index: usize, after_blank: bool) -> bool {
        let is_only_attribution =
            self.source.attribution(line.start, index).map(|a| a.span.start == line.start);
        let is_indented = (self.top.indent + 2..self.innermost().column + 4).contains(&line.indent);
        match is_only_attribution {
            Some(true) => !after_blank,
            Some(false) => is_indented,
            // A colon after the credit announces what follows, even code.
            None if line.indent >= self.top.indent + 2
                && self.source.lines[self.top.lines.end - 1].content.ends_with(':') =>
            {
                true
            }
            None if Fence::open(line.content).is_some() => is_indented || !after_blank,
            None => (is_indented || !after_blank) && !looks_like_code(line.content),
        }
    }

    /// The line whose attribution ends the unindented paragraphs from `index` on.
    fn attribution_ahead(&self, mut index: usize) -> Option<usize> {
        let source = self.source;
        let is_whole = self.finished
            || self.is_credited()
            || attribution::opening(
                &source.text
                    [self.top.start..source.lines[self.top.lines.start].end().max(self.top.start)],
                &source.definitions,
            )
            .is_some();
        if is_whole || source.lines[self.top.lines.end - 1].content.ends_with("...") {
            return None;
        }
        while let Some(line) = source.lines.get(index).filter(|line| !line.starts_block()) {
            if let Some((fence, _)) = Fence::open(line.content) {
                index = source.fence_end(fence, index, true).unwrap_or(index);
            }
            if source.is_credited(index) {
                return Some(index);
            }
            index += 1;
        }
        None
    }
}

pub fn looks_like_code(line: &str) -> bool {
    let prose: String = line.split('`').step_by(2).collect();
    let is_yaml = line.split_once(':').is_some_and(|(key, value)| {
        key.starts_with(|c: char| c.is_ascii_lowercase())
            && !key.contains(' ')
            && !value.starts_with('/')
            && value.split_whitespace().count() <= 1
    });
    is_yaml
        || prose.ends_with(['{', '}', ';', '('])
        || ["//", "/*", "#include", "import ", "def ", "func ", "fn ", "return ", "<"]
            .iter()
            .any(|start| line.starts_with(start))
        || [" = ", ":=", "=>", "==", "()"].iter().any(|operator| prose.contains(operator))
}
