//! Plans the edits to a release that the file already has. A note goes where the writer of a whole
//! release would have put it.

mod lists;
mod sections;

use anyhow::Result;
use foldhash::HashSet;

use super::edits::{Edit, Spacing};
use super::listed::Listed;
use super::target::{Target, is_closing};
use super::{Plan, compare, definitions};
use crate::formats::changelog::{Block, Changelog, Purpose, Role};
use crate::model::{Entry, ModuleChange, What};
use crate::render::habits::{Habits, section_over, short_version};
use crate::render::{GroupBy, Options, bullet, markdown, release};

pub fn plan<'a>(target: &Target<'a>) -> Result<Plan<'a>> {
    let Options { layout, taxonomy, links, .. } = target.publication.options;
    let level = target.level().unwrap_or(1);
    let built_in = Habits::built_in(layout, taxonomy, links, level + 1);
    let habits = target.habits.as_ref().unwrap_or(&built_in);
    let mut options = Options { habits: Some(habits), ..target.options() };
    if !options.group_by.is_by_kind() {
        options.group_by = GroupBy::Kind;
    }
    let listed = Listed::new(target.file, target.publication.release, &habits.bullet);
    let found = compare::compare(target, &listed)?;
    let mut planner = Planner::new(target, habits, options);
    planner.warnings = found.warnings;
    for &(bullet, entry) in &found.outdated {
        planner.replace(bullet, entry)?;
    }
    planner.edits.extend(found.gone.into_iter().map(|bullet| Edit::Remove { bullet }));
    let is_empty = !target
        .blocks()
        .any(|(_, it)| matches!(it.role, Role::Note | Role::Notice | Role::Skipped(What::Modules)));
    if is_empty && planner.sections.is_empty() && !found.missing.is_empty() {
        let written = target.write_whole(&found.missing, level, None)?;
        planner.warnings.extend(written.warning);
        planner.edits.push(Edit::after(
            target.file,
            planner.last_block(),
            written.text,
            Spacing::Around,
        ));
    } else {
        planner.add_stories(&listed);
        planner.add_notes(&found.missing)?;
        planner.add_modules();
    }
    let written: Vec<&Entry> =
        found.outdated.iter().map(|it| it.1).chain(found.missing.clone()).collect();
    planner.edits.extend(definitions::of_credits(target, &written));
    Ok(Plan {
        edits: planner.edits,
        added: found.missing,
        withdrawn: found.withdrawn,
        warnings: planner.warnings,
    })
}

/// A section that the release has.
struct WrittenSection {
    /// An index into the file's headings.
    heading: usize,
    /// An index into the habits' sections.
    habit: usize,
}

struct Planner<'a> {
    target: &'a Target<'a>,
    file: &'a Changelog<'a>,
    habits: &'a Habits,
    options: Options<'a>,
    sections: Vec<WrittenSection>,
    edits: Vec<Edit>,
    warnings: Vec<String>,
}

impl<'a> Planner<'a> {
    fn new(target: &'a Target<'a>, habits: &'a Habits, options: Options<'a>) -> Self {
        let file = target.file;
        // A heading over lists of modules takes no notes, though it is called Dependencies.
        let over_modules: HashSet<usize> = target
            .blocks()
            .filter(|(_, block)| block.role == Role::Skipped(What::Modules))
            .flat_map(|(_, block)| file.ancestry(block.section))
            .collect();
        let over_notes: HashSet<usize> =
            target.bullets().iter().filter_map(|&it| file.heading_over(it)).collect();
        let own = target
            .blocks()
            .filter(|(_, block)| block.role == Role::Heading)
            .filter_map(|(_, it)| it.section);
        let sections = own
            .filter(|&it| section_over(file, Some(it)) == Some(it))
            .filter(|it| over_notes.contains(it) || !over_modules.contains(it))
            .filter_map(|it| {
                Some(WrittenSection { heading: it, habit: habits.sections.of_heading(file, it)? })
            })
            .collect();
        Self { target, file, habits, options, sections, edits: Vec::new(), warnings: Vec::new() }
    }

    /// The release's last block, but for what closes it.
    fn last_block(&self) -> usize {
        self.target.blocks().rfind(|(_, block)| !is_closing(block)).map_or(0, |(at, _)| at)
    }

    fn replace(&mut self, bullet: usize, entry: &Entry) -> Result<()> {
        let file = self.file;
        let over = section_over(file, file.heading_over(bullet));
        let heading_warns = over.is_some_and(|it| file.heading(it).purpose == Purpose::Urgent);
        // A bullet under its group's label does not repeat that.
        let words = if file.entry(bullet).group.is_some() {
            entry.text.clone()
        } else {
            entry.whole_text()
        };
        let entry = Entry { text: words, group: None, ..entry.clone() };
        let text = match self.target.bullet_of_template(&entry)? {
            Some(written) => written,
            None => self.marked(
                self.marker_of(bullet),
                &bullet::render_under(&entry, heading_warns, self.options),
            ),
        };
        self.edits.push(Edit::Replace { bullet, text });
        Ok(())
    }

    /// The indent and marker that a bullet of the file has.
    fn marker_of(&self, bullet: usize) -> &'a str {
        let bullet = self.file.bullet(bullet);
        &self.file.text[bullet.span.start..bullet.start]
    }

    /// A bullet with a neighbour's marker, or else the usual one.
    fn marked(&self, marker: &str, bullet: &str) -> String {
        let mut text = String::new();
        let marker = if marker.trim().is_empty() { &self.habits.bullet.marker } else { marker };
        bullet::push_with_marker(&mut text, marker, bullet);
        text
    }

    /// A release that has prose of its own keeps that alone.
    fn add_stories(&mut self, listed: &Listed) {
        let text = release::stories(self.options);
        let has_story =
            self.target.blocks().any(|(_, block)| block.role == Role::Skipped(What::Story));
        if listed.has_lines(&text) || has_story {
            return;
        }
        if self.target.publication.keep_edits && !self.target.is_first_cut {
            return self.warnings.push("the notes' opening prose is not added, as it may have been deleted; add it by hand".to_owned());
        }
        let is_opening = |block: &Block| {
            let purpose = block.section.map(|it| &self.file.heading(it).purpose);
            block.role != Role::Note
                && purpose.is_none_or(|it| {
                    it.opens_release() || matches!(it, Purpose::Baseline | Purpose::Skipped(_))
                })
        };
        let first = self.target.blocks().find(|(_, block)| !is_opening(block)).map(|(at, _)| at);
        self.edits.push(Edit::before(
            self.file,
            first.unwrap_or(self.last_block() + 1),
            text,
            Spacing::Around,
        ));
    }

    fn add_modules(&mut self) {
        let (file, publication) = (self.file, self.target.publication);
        let wanted = &publication.notes.dependencies;
        let lists = file
            .outline
            .modules
            .iter()
            .filter(|list| list.place.release() == Some(publication.release));
        let listed: HashSet<String> =
            lists.clone().flat_map(|it| it.changes(file.text)).map(|it| name_of(&it)).collect();
        if lists.count() > 0 {
            if let Some(change) = wanted.iter().find(|change| !listed.contains(&name_of(change))) {
                self.warnings.push(format!(
                    "the list of modules lacks {}; edit it, or delete it and run this again without --keep-edits",
                    name_of(change)
                ));
            }
        } else if !wanted.is_empty() && (!publication.keep_edits || self.target.is_first_cut) {
            let text = markdown::modules(wanted, self.options);
            self.edits.push(Edit::after(file, self.last_block(), text, Spacing::Around));
        }
    }
}

fn name_of(change: &ModuleChange) -> String {
    format!("{} {}", change.module, change.to.as_deref().map_or("being removed", short_version))
}
