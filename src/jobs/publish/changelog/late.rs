//! Plans the edits to a release that the file already has. A note goes where the writer of a whole
//! release would have put it.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashSet;

use super::edits::{Edit, Spacing};
use super::listed::Listed;
use super::target::{Target, is_closing};
use super::{Plan, compare, definitions};
use crate::formats::changelog::{Block, Changelog, Purpose, Role};
use crate::model::titles::is_must_read;
use crate::model::{Entry, ModuleChange, What};
use crate::render::habits::{Habits, key_of, section_over, short_version};
use crate::render::placement::{self, Rank};
use crate::render::{GroupBy, Options, bullet, markdown, release};
use crate::text::lines;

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
    if is_empty && planner.headings.is_empty() && !found.missing.is_empty() {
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

struct Planner<'a> {
    target: &'a Target<'a>,
    file: &'a Changelog<'a>,
    habits: &'a Habits,
    options: Options<'a>,
    /// The headings of the release's sections, each with its index among the habits' sections.
    headings: Vec<(usize, usize)>,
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
        let headings = own
            .filter(|&it| section_over(file, Some(it)) == Some(it))
            .filter(|it| over_notes.contains(it) || !over_modules.contains(it))
            .filter_map(|it| Some((it, habits.sections.of_heading(file, it)?)))
            .collect();
        Self { target, file, habits, options, headings, edits: Vec::new(), warnings: Vec::new() }
    }

    /// The release's last block, but for what closes it.
    fn last_block(&self) -> usize {
        self.target.blocks().rfind(|(_, block)| !is_closing(block)).map_or(0, |(at, _)| at)
    }

    /// The last block of its notes, with a section's own prose such as "None.".
    fn end_of_notes(&self) -> usize {
        let is_section = |block: &Block| {
            block.role == Role::Heading
                && self.headings.iter().any(|(it, _)| block.section == Some(*it))
        };
        let is_listed =
            |block: &Block| matches!(block.role, Role::Note | Role::Notice) || is_section(block);
        let Some((last, _)) = self.target.blocks().rfind(|(_, block)| is_listed(block)) else {
            return self.last_block();
        };
        let after = self.file.outline.blocks[last + 1..].iter();
        last + after
            .take_while(|it| matches!(it.role, Role::Skipped(What::Prose | What::Story)))
            .count()
    }

    fn replace(&mut self, bullet: usize, entry: &Entry) -> Result<()> {
        let (file, old) = (self.file, self.file.bullet(bullet));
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
                &file.text[old.span.start..old.start],
                &bullet::render_under(&entry, heading_warns, self.options),
            ),
        };
        self.edits.push(Edit::Replace { bullet, text });
        Ok(())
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

    fn add_notes(&mut self, missing: &[&Entry]) -> Result<()> {
        let mut by_section: BTreeMap<usize, Vec<&Entry>> = BTreeMap::new();
        for entry in missing {
            let section =
                placement::section_of(entry, &self.habits.sections, self.options.taxonomy);
            by_section.entry(section).or_default().push(entry);
        }
        // At one place, bullets that join a list must come before any new heading.
        let mut new_sections = Vec::new();
        for (section, mut entries) in by_section {
            placement::sort(&mut entries, &self.habits.bullet);
            let mut own =
                self.headings.iter().filter(|(_, own)| *own == section).map(|(it, _)| *it);
            let is_untitled = self.habits.sections.all[section].heading.is_none();
            // A passage without a title would run together with one that is there.
            let needs_heading =
                entries.iter().any(|it| it.is_passage() && !it.text.starts_with('#'));
            match own.next() {
                Some(first) if !needs_heading => {
                    let all: Vec<Option<usize>> =
                        [first].into_iter().chain(own).map(Some).collect();
                    self.add_to_section(&all, entries)?;
                }
                None if is_untitled => self.add_to_section(&[None], entries)?,
                _ => new_sections.push((section, entries)),
            }
        }
        let titles = self.target.blocks().filter_map(|(_, block)| block.section);
        let mut frames: HashSet<String> =
            titles.map(|it| key_of(&self.file.heading(it).title)).collect();
        for (section, entries) in new_sections {
            self.add_section(section, &entries, &mut frames)?;
        }
        Ok(())
    }

    /// `headings` are those of one section, which a release may have more than once.
    fn add_to_section(&mut self, headings: &[Option<usize>], entries: Vec<&Entry>) -> Result<()> {
        let file = self.file;
        let (passages, notes): (Vec<&Entry>, Vec<&Entry>) =
            entries.iter().partition(|it| it.is_passage());
        let mut bullets = self.target.bullets();
        bullets.retain(|&it| headings.contains(&section_over(file, file.heading_over(it))));
        let lists = lists(file, &bullets);
        let Some(own) = headings[0].map(|heading| file.blocks_under(heading)) else {
            return match lists.is_empty() {
                true => self.append(self.end_of_untitled_list(), &notes),
                false => self.join(&lists, &notes),
            };
        };
        let blocks = &file.outline.blocks;
        let last_before = |end: usize| {
            (own.start..end).rfind(|&at| !is_closing(&blocks[at])).unwrap_or(own.start)
        };
        if lists.is_empty() {
            let is_subheading = |&at: &usize| {
                blocks[at].role == Role::Heading && !is_must_read(file.block_text(&blocks[at]))
            };
            let first_subheading = own.clone().skip(1).find(is_subheading);
            self.append(last_before(first_subheading.unwrap_or(own.end)), &notes)?;
        } else {
            self.join(&lists, &notes)?;
        }
        self.append(last_before(own.end), &passages)
    }

    /// The last block before the release's first section.
    fn end_of_untitled_list(&self) -> usize {
        let is_before =
            |block: &Block| section_over(self.file, block.section).is_none() && !is_closing(block);
        self.target
            .blocks()
            .rfind(|(_, block)| is_before(block))
            .map_or(self.last_block(), |(at, _)| at)
    }

    fn append(&mut self, block: usize, entries: &[&Entry]) -> Result<()> {
        let Some(first) = entries.first() else { return Ok(()) };
        let before = self.file.block_text(self.file.block(block));
        let goes_on = lines::after_marker(before.trim_start()).is_some()
            && !first.is_passage()
            && !self.habits.bullet.is_loose;
        let text = self.section_body(entries)?;
        self.edits.push(Edit::after(
            self.file,
            block,
            text,
            if goes_on { Spacing::None } else { Spacing::Around },
        ));
        Ok(())
    }

    /// What stands under the heading of the section of these entries.
    fn section_body(&self, entries: &[&Entry]) -> Result<String> {
        let mut text = String::new();
        let mut untemplated = Vec::new();
        for entry in entries {
            match if entry.is_passage() { None } else { self.target.bullet_of_template(entry)? } {
                Some(written) => text.extend([&written, "\n"]),
                None => untemplated.push(*entry),
            }
        }
        text.push_str(if text.is_empty() { "" } else { "\n" });
        for (at, mut section) in
            placement::sections(&untemplated, self.options).into_iter().enumerate()
        {
            if at == 0 {
                section.headings.clear();
            }
            markdown::push_section(&mut text, &section, false, self.options);
        }
        Ok(text)
    }

    /// Puts each note in the list whose heading names its area or SIG, or else in the one for the
    /// others, or else in the longest. A list that is in the project's order stays so.
    fn join(&mut self, lists: &[Vec<usize>], entries: &[&Entry]) -> Result<()> {
        let (file, habit) = (self.file, &self.habits.bullet);
        let title =
            |list: &Vec<usize>| file.heading_over(list[0]).map_or("", |it| &file.heading(it).title);
        let ranks: Vec<Vec<Rank>> = lists
            .iter()
            .map(|list| list.iter().map(|&it| Rank::of(file.entry(it), habit)).collect())
            .collect();
        let is_sorted: Vec<bool> = ranks.iter().map(|ranks| ranks.is_sorted()).collect();
        let for_others = lists.iter().position(|list| title(list) == "Other").unwrap_or(0);
        for item in entries.chunk_by(|a, b| a.group.is_some() && a.group == b.group) {
            let index = lists
                .iter()
                .position(|list| placement::names(title(list), item[0], true))
                .unwrap_or(for_others);
            let (list, ranks, rank) = (&lists[index], &ranks[index], Rank::of(item[0], habit));
            let at = if is_sorted[index] {
                ranks.partition_point(|own| *own <= rank)
            } else {
                ranks
                    .iter()
                    .rposition(|own| own.cmp_tags(&rank).is_eq())
                    .map_or(list.len(), |last| last + 1)
            };
            let neighbour = list[at.saturating_sub(1)];
            let block = file.bullet(neighbour).block;
            let first_line = file.block_text(file.block(block));
            let words = lines::after_marker(first_line.trim_start()).unwrap_or(first_line);
            let marker = &first_line[..first_line.len() - words.len()];
            // krel indents some urgent bullets by one.
            let marker = if marker.starts_with(" ")
                && !marker.starts_with("  ")
                && !habit.marker.starts_with(' ')
            {
                &marker[1..]
            } else {
                marker
            };
            let joins_group = item[0].group.is_some()
                && file.entry(neighbour).group == item[0].group
                && !file.is_at_margin(neighbour);
            let text = if self.options.template().is_some() {
                self.section_body(item)?
            } else if joins_group {
                let own = file.bullet(neighbour);
                let children = item.iter().map(|it| {
                    self.marked(
                        &file.text[own.span.start..own.start],
                        &bullet::render(it, self.options),
                    )
                });
                children.collect::<Vec<_>>().join("\n")
            } else {
                self.marked(marker, &bullet::item(item, title(list), self.options))
            };
            let spacing =
                if habit.is_loose && !joins_group { Spacing::Around } else { Spacing::None };
            self.edits.push(if at == 0 {
                Edit::before(file, block, text, spacing)
            } else {
                Edit::after(file, block, text, spacing)
            });
        }
        Ok(())
    }

    /// A new section goes before the first that follows it in the project's order, or else after the
    /// last. `frames` are the titles that the release has, to which it adds those that it writes.
    fn add_section(
        &mut self,
        section: usize,
        entries: &[&Entry],
        frames: &mut HashSet<String>,
    ) -> Result<()> {
        let (file, habit) = (self.file, &self.habits.sections.all[section]);
        let new_frames = habit.frames.iter().filter(|frame| frames.insert(key_of(&frame.title)));
        let headings = new_frames.chain(&habit.heading).chain(&habit.subtitle);
        let text = headings.map(|it| it.markdown.as_str()).collect::<String>()
            + &self.section_body(entries)?;
        let Some(&(next, _)) = self.headings.iter().find(|(_, other)| *other > section) else {
            self.edits.push(Edit::after(file, self.end_of_notes(), text, Spacing::Around));
            return Ok(());
        };
        let is_apart = |&index: &usize| {
            let heading = file.heading(index);
            heading.purpose != Purpose::Baseline
                && habit.frames.iter().all(|it| key_of(&it.title) != key_of(&heading.title))
        };
        let outermost = file.ancestry(Some(next)).take_while(is_apart).last().unwrap_or(next);
        self.edits.push(Edit::before(file, file.heading(outermost).block, text, Spacing::Around));
        Ok(())
    }
}

/// The first bullet of each block, as a list for each heading, the longest first. A lead-in or a
/// `<details>` says something of the bullets after it, so a list ends there.
fn lists(file: &Changelog, bullets: &[usize]) -> Vec<Vec<usize>> {
    let is_divided = |a: usize, b: usize| {
        let between = &file.outline.blocks[file.bullet(a).block..file.bullet(b).block];
        let mut skipped = between.iter().filter(|it| matches!(it.role, Role::Skipped(_)));
        skipped.any(|block| {
            let text = file.block_text(block).trim();
            text.ends_with(':') || text.starts_with("<details")
        })
    };
    let mut firsts = bullets.to_vec();
    firsts.dedup_by_key(|bullet| file.bullet(*bullet).block);
    firsts.retain(|&bullet| !file.bullet_text(bullet).starts_with('>'));
    let by_heading = firsts.chunk_by(|a, b| file.heading_over(*a) == file.heading_over(*b));
    let undivided = by_heading.filter_map(|list| list.chunk_by(|a, b| !is_divided(*a, *b)).next());
    let mut lists: Vec<Vec<usize>> = undivided.map(<[usize]>::to_vec).collect();
    lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
    lists
}

fn name_of(change: &ModuleChange) -> String {
    format!("{} {}", change.module, change.to.as_deref().map_or("being removed", short_version))
}
