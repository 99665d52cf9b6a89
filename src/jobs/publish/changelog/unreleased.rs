//! The Unreleased section: moving its notes into a release, and its link on to the next one.

use std::ops::Range;

use anyhow::Result;
use foldhash::HashMap;

use super::edits::{self, Edit};
use super::new_release::NewRelease;
use super::target::{Target, is_closing};
use crate::formats::changelog::{Block, Changelog, Purpose, Role, releases};
use crate::model::{Notes, Place, PullId, Release, What};
use crate::render::habits::without_v;
use crate::text::{lines, splice};

/// The file and the notes after a promotion. The usual edits follow it.
pub struct Promotion {
    pub text: String,
    pub notes: Notes,
    pub moved: usize,
}

/// `None` if there is nothing to move. Unreleased holds the next release, and never an older one.
pub fn promote(target: &Target) -> Result<Option<Promotion>> {
    if !is_newest(target.file, target.publication.release) {
        Ok(None)
    } else if target.has_release() {
        Ok(move_late_notes(target))
    } else {
        move_all(target)
    }
}

fn is_newest(file: &Changelog, release: &Release) -> bool {
    file.outline.releases().all(|other| other <= release)
}

/// All that stands under the heading moves as it is written. A comment at its top stays.
fn move_all(target: &Target) -> Result<Option<Promotion>> {
    let (file, publication) = (target.file, target.publication);
    let Some(heading) = file.outline.headings.iter().find(|it| it.purpose == Purpose::Unreleased)
    else {
        return Ok(None);
    };
    let below = &file.outline.blocks[heading.block + 1..];
    let own = &below[..below.iter().take_while(|block| block.place == Place::Unreleased).count()];
    let own = &own[own.iter().take_while(|block| is_closing(block)).count()..];
    let own = &own[..own.len() - own.iter().rev().take_while(|block| is_closing(block)).count()];
    let moved =
        file.outline.notes.entries.iter().filter(|it| it.place == Place::Unreleased).count();
    let (Some(first), Some(last), 1..) = (own.first(), own.last(), moved) else { return Ok(None) };

    let level = |block: &Block| block.section.map_or(0, |own| file.heading(own).level);
    let is_empty_heading = |at: usize| {
        let ends = |next: &Block| next.role == Role::Heading && level(next) <= level(&own[at]);
        own[at].role == Role::Heading && own.get(at + 1).is_none_or(ends)
    };
    let written = |at: usize| &file.text[own[at].span.clone()];
    let body: String = (0..own.len()).filter(|&at| !is_empty_heading(at)).map(written).collect();
    // A project that keeps empty headings there wants all of them for next time.
    let keeps_headings = (0..own.len()).any(is_empty_heading);
    let headings = own.iter().filter(|block| keeps_headings && block.role == Role::Heading);
    let gap = lines::ending(file.text).repeat(2);
    let skeleton: String = headings.flat_map(|block| [file.block_text(block), &gap]).collect();

    let emptied = splice(file.text, [(first.span.start..last.span.end, skeleton.as_str())]);
    let emptied = publication.read(&emptied)?;
    let body: Vec<&str> = lines::with_offsets(&body).map(|(_, line)| line).collect();
    let edits = NewRelease::of(&Target::new(&emptied, publication)).around(&body.join("\n"));
    Ok(Some(Promotion {
        text: edits::apply(&emptied, &edits),
        notes: publication.notes.clone(),
        moved,
    }))
}

/// On a later cut, only the bullets of the release's own PRs move. They lend the notes their words.
fn move_late_notes(target: &Target) -> Option<Promotion> {
    let file = target.file;
    let mut notes = target.publication.notes.clone();
    let listed: foldhash::HashSet<PullId> =
        target.bullets().iter().flat_map(|&it| file.entry(it).ids()).collect();
    let late = notes.entries.iter().enumerate().filter_map(|(at, entry)| Some((entry.id()?, at)));
    let mut late: HashMap<PullId, usize> = late.filter(|(id, _)| !listed.contains(id)).collect();
    let mut removals = Vec::new();
    for bullet in 0..file.outline.bullets.len() {
        let entry = file.entry(bullet);
        if entry.place == Place::Unreleased
            && !file.bullet(bullet).has_children
            && let [pull] = &entry.pulls[..]
            && let Some(at) = late.remove(&pull.id())
        {
            notes.entries[at].reword(entry.text.clone());
            removals.push(Edit::Remove { bullet });
        }
    }
    let moved = removals.len();
    (moved > 0).then(|| Promotion { text: edits::apply(file, &removals), notes, moved })
}

/// The file with its `[Unreleased]` link comparing from `release`, if that is its newest.
pub fn with_link_moved_on(file: &Changelog, release: &Release) -> String {
    let is_link = |block: &&Block| match block.role {
        Role::Heading => {
            block.section.is_some_and(|it| file.heading(it).purpose == Purpose::Unreleased)
        }
        Role::Skipped(What::LinkDefinitions) => {
            file.block_text(block).to_lowercase().starts_with("[unreleased]")
        }
        _ => false,
    };
    let start_of_range = |block: &Block| -> Option<Range<usize>> {
        let before = file.block_text(block).split_once("..")?.0;
        let version = without_v(releases::version_in(before.rsplit('/').next()?)?);
        let start = block.span.start + before.rfind(version)?;
        Some(start..start + version.len())
    };
    if !is_newest(file, release) {
        return file.text.to_owned();
    }
    let spans = file.outline.blocks.iter().filter(is_link).filter_map(start_of_range);
    splice(file.text, spans.map(|span| (span, without_v(release.as_str()))))
}
