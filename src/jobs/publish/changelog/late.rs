//! Plans the edits to a release that the file already has.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashMap;

use super::credit::Writer;
use super::edits::{Edit, Spacing};
use super::file::{File, Section};
use super::{Plan, compare, sections};
use crate::formats::changelog::{Block, Purpose, Role, plain};
use crate::model::{Entry, Notes, What, slug};
use crate::render::layout::sort_key;

pub fn plan(file: &File) -> Result<Plan> {
    let bullets = file.bullets_of(file.request.release);
    let differences = compare::compare(file, &bullets)?;
    let (edits, added) = (Vec::new(), differences.missing.len());
    let mut planner = Planner { file, writer: Writer::new(file, &bullets), bullets, edits };
    for (bullet, entry) in differences.outdated {
        let is_marked = file.section_over(bullet) == Some(Section::Urgent);
        let group = entry.group.clone().filter(|_| file.entry(bullet).group.is_none());
        let text = planner.writer.write(&Entry { group, ..entry.clone() }, bullet, is_marked)?;
        planner.edits.push(Edit::Replace { bullet, text });
    }
    planner.edits.extend(differences.gone.into_iter().map(|bullet| Edit::Remove { bullet }));
    planner.insert(differences.missing)?;
    Ok(Plan { edits: planner.edits, added, warnings: differences.warnings })
}

struct Planner<'a> {
    file: &'a File<'a>,
    writer: Writer<'a>,
    bullets: Vec<usize>,
    edits: Vec<Edit>,
}

/// What is written after a release's notes, or between two releases.
pub fn is_closing(block: &Block) -> bool {
    matches!(
        block.role,
        Role::Divider | Role::Skipped(What::LinkDefinitions | What::Markup | What::Contributors)
    )
}

impl Planner<'_> {
    fn insert(&mut self, missing: Vec<&Entry>) -> Result<()> {
        let (file, request) = (self.file, self.file.request);
        let headings = file.sections_of(request.release);
        let has_modules = file
            .blocks_of(request.release)
            .any(|(_, block)| block.role == Role::Skipped(What::Modules));
        let modules =
            if has_modules || request.keep_edits { &[][..] } else { &request.notes.dependencies };
        let mut last = file.blocks_of(request.release).rev().map(|(index, _)| index);
        let last = last.find(|&index| !is_closing(&file.outline.blocks[index])).unwrap_or_default();
        let level = sections::level_under(file, request.release);
        let at_end = |text| Edit::after(file, last, text, Spacing::Around);
        if self.bullets.is_empty() && headings.is_empty() {
            let notes = Notes {
                entries: missing.into_iter().cloned().collect(),
                dependencies: modules.to_vec(),
                ..Notes::default()
            };
            let text = sections::body(file, &notes, level, None)?.text;
            self.edits.extend((!text.is_empty()).then(|| at_end(text)));
            return Ok(());
        }
        let (passages, notes): (Vec<&Entry>, Vec<&Entry>) =
            missing.into_iter().partition(|entry| entry.is_passage());
        let top = headings.first().map(|&(first, _)| sections::outermost(file, first));
        let (notices, modules) = (
            sections::usual(file, &passages, &[], level),
            sections::usual(file, &[], modules, level),
        );
        let mut closing = vec![modules];
        match top.map(|top| &file.outline.headings[top]).filter(|top| top.level <= level) {
            Some(top) if !notices.is_empty() => {
                self.edits.push(Edit::before(file, top.block, notices, Spacing::Around))
            }
            _ => closing.insert(0, notices),
        }
        let mut by_section: BTreeMap<Section, Vec<&Entry>> = BTreeMap::new();
        notes.into_iter().for_each(|entry| {
            by_section.entry(Section::of(entry, request.options.taxonomy)).or_default().push(entry)
        });
        let mut under_new_headings = Vec::new();
        for (section, entries) in by_section {
            under_new_headings.extend(self.insert_into(section, entries, &headings)?);
        }
        // At one place, bullets that join a list must come before any new heading.
        self.edits.append(&mut under_new_headings);
        self.edits.extend(closing.into_iter().filter(|text| !text.is_empty()).map(at_end));
        Ok(())
    }

    /// Adds notes to the list that means their section. Returns the edit, if it needs a new heading.
    fn insert_into(
        &mut self,
        section: Section,
        mut entries: Vec<&Entry>,
        headings: &[(usize, Section)],
    ) -> Result<Option<Edit>> {
        let file = self.file;
        entries.sort_by_cached_key(|entry| sort_key(&entry.text));
        let at_margin: Vec<usize> =
            self.bullets.iter().copied().filter(|&bullet| file.is_at_margin(bullet)).collect();
        let own_heading =
            headings.iter().find(|(_, own)| *own == section).map(|(heading, _)| *heading);
        let is_flat = !file.is_sectioned(&self.bullets) && own_heading.is_none();
        let has_section = |&bullet: &usize| match file.section_over(bullet) {
            Some(own) => own == section,
            None => self.writer.is_tagged_for(bullet, section),
        };
        let mut lists = self.lists(at_margin.iter().copied().filter(has_section));
        if lists.is_empty() && is_flat {
            lists = self.lists(at_margin.iter().copied().filter(|&bullet| {
                file.section_over(bullet).is_none_or(|own| own == Section::Other)
            }));
        }
        if !lists.is_empty() {
            self.join(&lists, &entries)?;
            return Ok(None);
        }
        let neighbour = at_margin.last().copied().or(sections::nearest_bullet(file));
        let list = sections::list(file, &self.writer, &entries, neighbour, true)?;
        let Some(heading) = own_heading else {
            return Ok(Some(self.with_new_heading(section, &list, headings)));
        };
        let blocks = &file.outline.blocks;
        let own = file.blocks_under(heading);
        let is_stock = |index: &usize| file.block_text(&blocks[*index]).contains("No, really");
        let end = own
            .clone()
            .skip(1)
            .find(|index| blocks[*index].role == Role::Heading && !is_stock(index))
            .unwrap_or(own.end);
        let last =
            (own.start..end).rfind(|&index| !is_closing(&blocks[index])).unwrap_or(own.start);
        let ends_in_list =
            crate::text::lines::after_marker(file.block_text(&blocks[last])).is_some();
        self.edits.push(Edit::after(
            file,
            last,
            list,
            if ends_in_list { Spacing::None } else { Spacing::Around },
        ));
        Ok(None)
    }

    /// The bullets under each heading, the longest list first. A lead-in or a `<details>` among them
    /// says something of those that follow, so a list ends there.
    fn lists(&self, bullets: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let file = self.file;
        let is_divided = |a: usize, b: usize| {
            let between = &file.outline.blocks[file.bullet(a).block..file.bullet(b).block];
            let mut skipped = between.iter().filter(|it| matches!(it.role, Role::Skipped(_)));
            skipped.any(|block| {
                let text = file.block_text(block).trim();
                text.ends_with(':') || text.starts_with("<details")
            })
        };
        let bullets: Vec<usize> = bullets.collect();
        let lists =
            bullets.chunk_by(|a, b| self.file.heading_over(*a) == self.file.heading_over(*b));
        let mut lists: Vec<Vec<usize>> = lists
            .flat_map(|list| list.chunk_by(|a, b| !is_divided(*a, *b)).next())
            .map(<[usize]>::to_vec)
            .collect();
        lists.sort_by_key(|list| std::cmp::Reverse(list.len()));
        lists
    }

    /// Puts each note in the list whose heading names its area or SIG, or else in the first. A list
    /// that is in alphabetical order stays so.
    fn join(&mut self, lists: &[Vec<usize>], entries: &[&Entry]) -> Result<()> {
        const FEWEST_TO_BE_SORTED: usize = 4;
        let file = self.file;
        let title = |list: &Vec<usize>| {
            Some(slug(&plain(&file.outline.headings[file.heading_over(list[0])?].title)))
        };
        let by_title: HashMap<String, usize> = lists
            .iter()
            .enumerate()
            .filter_map(|(index, list)| Some((title(list)?, index)))
            .collect();
        let keys: Vec<Vec<_>> = lists
            .iter()
            .map(|list| list.iter().map(|&bullet| sort_key(&file.entry(bullet).text)).collect())
            .collect();
        let are_sorted: Vec<bool> =
            keys.iter().map(|keys| keys.len() >= FEWEST_TO_BE_SORTED && keys.is_sorted()).collect();
        for entry in entries {
            let mut names = entry
                .areas
                .iter()
                .cloned()
                .chain(entry.sigs.iter().map(|sig| format!("sig-{}", sig.as_str())));
            let index = names.find_map(|name| by_title.get(&name).copied()).unwrap_or(0);
            let (list, key) = (&lists[index], sort_key(&entry.text));
            let at = if are_sorted[index] {
                keys[index].partition_point(|own| *own <= key)
            } else {
                list.len()
            };
            let neighbour = list[at.saturating_sub(1)];
            let is_marked = file.section_over(neighbour) == Some(Section::Urgent);
            let text = self.writer.write(entry, neighbour, is_marked)?;
            let (spacing, block) = (sections::spacing(file, list), file.bullet(neighbour).block);
            self.edits.push(if at == 0 {
                Edit::before(file, block, text, spacing)
            } else {
                Edit::after(file, block, text, spacing)
            });
        }
        Ok(())
    }

    /// A new section goes before the first that usually follows it, or else after the last.
    fn with_new_heading(
        &self,
        section: Section,
        list: &str,
        headings: &[(usize, Section)],
    ) -> Edit {
        let (file, release) = (self.file, self.file.request.release);
        let order = sections::order(file);
        let peers: Vec<(usize, Section)> = headings
            .iter()
            .filter(|(_, own)| section.is_notice() || !own.is_notice())
            .map(|&(heading, own)| {
                (
                    if section.is_notice() { sections::outermost(file, heading) } else { heading },
                    own,
                )
            })
            .collect();
        let next = peers.iter().find(|(_, own)| order(*own) > order(section));
        let text = match next.or(peers.last()) {
            Some(&(model, _)) => sections::titled(file, section, model, list),
            None => {
                let level = "#".repeat(sections::level_under(file, release));
                format!("{level} {}\n\n{list}", section.usual_title(file.request.options.taxonomy))
            }
        };
        if let Some(&(next, _)) = next {
            return Edit::before(file, file.outline.headings[next].block, text, Spacing::Around);
        }
        let is_listed = |block: &Block| {
            matches!(block.role, Role::Note | Role::Notice)
                || block.section.is_some_and(|own| {
                    block.role == Role::Heading
                        && (file.sections[own].is_some()
                            || matches!(file.outline.headings[own].purpose, Purpose::Release(_)))
                })
        };
        let last = file
            .blocks_of(release)
            .rfind(|(_, block)| is_listed(block))
            .map_or(0, |(index, _)| index);
        // A section's own prose, such as "None.", stays with it.
        let rest = file.outline.blocks[last + 1..]
            .iter()
            .take_while(|block| matches!(block.role, Role::Skipped(What::Prose | What::Story)));
        Edit::after(file, last + rest.count(), text, Spacing::Around)
    }
}
