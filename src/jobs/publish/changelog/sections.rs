//! Writes headings and lists in the way that a file's other releases have them.

use std::collections::BTreeMap;

use anyhow::Result;

use super::credit::Writer;
use super::edits::Spacing;
use super::file::{File, Section};
use crate::formats::changelog::{LABEL_LEVEL, Purpose};
use crate::model::titles::MUST_READ;
use crate::model::{Entry, ModuleChange, Notes, Notice, Release};
use crate::render::layout::sort_key;
use crate::render::release::{self, Written};
use crate::render::{Layout, Options, bullet, markdown};
use crate::text::lines::{self, lower_headings};

/// How many releases show a file's present habits.
const RECENT_RELEASES: usize = 12;
/// Fewer bullets than this do not show that a project lists its notes without sections.
const FEWEST_TO_BE_FLAT: usize = 5;

/// The file's releases with the nearest to the published one first, and those of its sort (a
/// pre-release, a minor or a patch) before others. Each comes with its heading.
pub fn nearest_releases<'a>(file: &'a File) -> Vec<(usize, &'a Release)> {
    let own = file.request.release;
    let sort = |release: &Release| (release.version().is_prerelease(), release.version().patch > 0);
    let headings = file.outline.headings.iter().enumerate();
    let mut releases: Vec<_> = headings
        .filter_map(|(index, heading)| {
            if let Purpose::Release(release) = &heading.purpose {
                Some((index, release))
            } else {
                None
            }
        })
        .filter(|(_, release)| *release != own)
        .collect();
    releases.sort_by(|(_, a), (_, b)| if *a < own && *b < own { b.cmp(a) } else { a.cmp(b) });
    releases.truncate(RECENT_RELEASES);
    releases.sort_by_key(|(_, release)| sort(release) != sort(own));
    releases
}

/// The bullets of the nearest release that has any, and of further ones until they are enough to
/// show a habit.
fn nearest_bullets(file: &File) -> Vec<usize> {
    let mut bullets = Vec::new();
    for (_, release) in nearest_releases(file) {
        if bullets.len() < FEWEST_TO_BE_FLAT {
            bullets.extend(
                file.bullets_of(release).into_iter().filter(|&bullet| file.is_at_margin(bullet)),
            );
        }
    }
    bullets
}

pub fn nearest_bullet(file: &File) -> Option<usize> {
    nearest_bullets(file).first().copied()
}

/// The outermost heading over this one that is still one of a release's sections.
pub fn outermost(file: &File, heading: usize) -> usize {
    let is_part = |index: &usize| file.outline.headings[*index].purpose != Purpose::Baseline;
    file.ancestry(Some(heading)).take_while(is_part).last().unwrap_or(heading)
}

/// The level of a release's top sections.
pub fn level_under(file: &File, release: &Release) -> usize {
    let headings = &file.outline.headings;
    let top =
        file.sections_of(release).first().map(|&(first, _)| headings[outermost(file, first)].level);
    let own = headings
        .iter()
        .find(|heading| matches!(&heading.purpose, Purpose::Release(own) if own == release));
    top.filter(|level| *level < LABEL_LEVEL)
        .or(own.map(|heading| heading.level + 1))
        .unwrap_or(2)
        .min(6)
}

/// Ranks sections as the nearby release with the most of them does, and the rest as usual.
pub fn order(file: &File) -> impl Fn(Section) -> (usize, Section) {
    let lists =
        nearest_releases(file).into_iter().rev().map(|(_, release)| file.sections_of(release));
    let kinds = |list: Vec<(usize, Section)>| {
        list.into_iter().map(|(_, own)| own).filter(|own| !own.is_notice()).collect::<Vec<_>>()
    };
    let fullest = lists.map(kinds).max_by_key(Vec::len).unwrap_or_default();
    move |section| {
        let follows = || fullest.iter().position(|own| *own > section).unwrap_or(fullest.len()) + 1;
        let rank = fullest.iter().position(|own| *own == section).map(|at| at + 1);
        (if section.is_notice() { 0 } else { rank.unwrap_or_else(follows) }, section)
    }
}

/// A list under its section's title, as the file calls that elsewhere, at the level of `model`.
pub fn titled(file: &File, section: Section, model: usize, list: &str) -> String {
    let (headings, blocks) = (&file.outline.headings, &file.outline.blocks);
    let nearby =
        nearest_releases(file).into_iter().flat_map(|(_, release)| file.sections_of(release));
    let is_example = |&(index, own): &(usize, Section)| {
        own == section && !headings[index].title.contains("CVE-")
    };
    let example = nearby.into_iter().find(is_example).map(|(index, _)| index);
    let title = example
        .map_or(section.usual_title(file.request.options.taxonomy), |index| &headings[index].title);
    let heading = &blocks[headings[model].block];
    let is_tight = lines::with_offsets(&file.text[heading.span.clone()]).count() == 1
        && file.sections[model].is_some();
    let mut text = file.heading_like(model, title) + if is_tight { "\n" } else { "\n\n" };
    let has_subtitle = example
        .and_then(|index| headings.get(index + 1))
        .is_some_and(|next| next.title == MUST_READ);
    if has_subtitle && headings[model].level < 6 {
        text.push_str(&format!("{} {MUST_READ}\n\n", "#".repeat(headings[model].level + 1)));
    }
    text + list
}

/// Whether a list has blank lines between its bullets.
pub fn spacing(file: &File, list: &[usize]) -> Spacing {
    let [first, second, ..] = list else { return Spacing::None };
    let (first, second) = (file.bullet(*first), file.bullet(*second));
    let between = &file.text[file.outline.blocks[first.block].text_end..second.span.start];
    let is_loose = second.block == first.block + 1 && lines::with_offsets(between).count() > 1;
    if is_loose && !file.text[first.span.clone()].contains('\n') {
        Spacing::Around
    } else {
        Spacing::None
    }
}

/// Bullets like `neighbour`. `is_marked` says whether their heading tells their urgency.
pub fn list(
    file: &File,
    writer: &Writer,
    entries: &[&Entry],
    neighbour: Option<usize>,
    is_marked: bool,
) -> Result<String> {
    let write = |entry: &&Entry| match neighbour {
        Some(neighbour) => writer.write(entry, neighbour, is_marked),
        None => Ok(format!(
            "- {}",
            bullet::render(
                &Entry { text: entry.whole_text(), ..(*entry).clone() },
                file.request.options
            )
        )),
    };
    Ok(entries.iter().map(write).collect::<Result<Vec<_>>>()?.join("\n"))
}

/// Notes and modules in the usual layout, with their top headings at `level`.
pub fn usual(file: &File, entries: &[&Entry], modules: &[ModuleChange], level: usize) -> String {
    let entries =
        entries.iter().map(|&entry| Entry { place: Default::default(), ..entry.clone() }).collect();
    let notes = Notes { entries, dependencies: modules.to_vec(), ..Notes::default() };
    let text = markdown::render(&notes, Options { toc: false, ..file.request.options });
    lower_headings(text.trim_end(), level)
}

/// All that stands under a release's heading. It follows the project's layout if one is set,
/// else the releases before it, else the usual layout, whose top sections are then at `level`.
pub fn body(
    file: &File,
    notes: &Notes,
    level: usize,
    previous: Option<&Release>,
) -> Result<Written> {
    let options =
        Options { toc: false, previous: previous.map(Release::as_str), ..file.request.options };
    let bullets = nearest_bullets(file);
    let model = bullets.iter().find_map(|&bullet| {
        file.ancestry(file.heading_over(bullet))
            .find(|&index| file.sections[index].is_some_and(|own| !own.is_notice()))
    });
    let model = model.filter(|_| file.is_sectioned(&bullets));
    if notes.entries.is_empty() && notes.dependencies.is_empty() {
        return Ok(Written { text: String::new(), warning: None });
    }
    let Layout { urgent, changes, intro, .. } = options.layout;
    let usual_layout = Layout::standard();
    let is_set = options.template().is_some()
        || intro.is_some()
        || (urgent, changes) != (&usual_layout.urgent, &usual_layout.changes);
    if is_set || (model.is_none() && bullets.len() < FEWEST_TO_BE_FLAT) {
        let written = release::render(notes, options)?;
        return Ok(Written { text: lower_headings(written.text.trim_end(), level), ..written });
    }
    let has_steps = notes
        .entries
        .iter()
        .any(|entry| entry.is_passage() && entry.notice == Some(Notice::Upgrade));
    let (mut notices, mut by_section) = (Vec::new(), BTreeMap::<_, Vec<&Entry>>::new());
    let order = order(file);
    for entry in &notes.entries {
        if entry.is_passage() || (has_steps && entry.action_required) {
            notices.push(entry);
        } else {
            by_section.entry(order(Section::of(entry, options.taxonomy))).or_default().push(entry);
        }
    }
    by_section
        .values_mut()
        .for_each(|entries| entries.sort_by_cached_key(|entry| sort_key(&entry.text)));
    let writer = Writer::new(file, &bullets);
    let top = model
        .map(|model| file.outline.headings[outermost(file, model)].level)
        .filter(|top| *top < LABEL_LEVEL);
    let mut parts = Vec::new();
    if let Some(model) = model {
        let frames = file
            .ancestry(Some(model))
            .skip(1)
            .filter(|&index| file.outline.headings[index].purpose == Purpose::Structure);
        let mut frames: Vec<usize> = frames.collect();
        for ((_, section), entries) in by_section {
            let peer = if section.is_notice() { outermost(file, model) } else { model };
            if !section.is_notice() {
                parts.extend(
                    frames
                        .drain(..)
                        .rev()
                        .map(|frame| file.heading_text(frame).trim_end().to_owned()),
                );
            }
            parts.push(titled(
                file,
                section,
                peer,
                &list(file, &writer, &entries, Some(bullets[0]), true)?,
            ));
        }
    } else {
        let frame = file
            .heading_over(bullets[0])
            .filter(|&index| file.outline.headings[index].purpose == Purpose::Structure);
        parts.extend(frame.map(|frame| file.heading_text(frame).trim_end().to_owned()));
        parts.push(list(
            file,
            &writer,
            &by_section.into_values().flatten().collect::<Vec<_>>(),
            Some(bullets[0]),
            false,
        )?);
    }
    // A notice runs on to the next heading of its level, so without one it must come last.
    let at = if top.is_some() { 0 } else { parts.len() };
    parts.insert(at, usual(file, &notices, &[], top.unwrap_or(level)));
    parts.push(usual(file, &[], &notes.dependencies, top.unwrap_or(level)));
    parts.retain(|part| !part.is_empty());
    Ok(Written { text: parts.join("\n\n"), warning: None })
}
