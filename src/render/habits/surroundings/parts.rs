//! The parts of a file around a release's notes, each as a range of blocks.

use std::ops::Range;

use crate::formats::changelog::{Block, Changelog, Purpose, Role, WrittenRelease};
use crate::model::{Release, What};
use crate::render::habits::sections::listed::sections_of;
use crate::render::habits::without_v;

/// The first block of a release whose heading is the block `heading`: any anchor or marker that
/// stands just above that belongs to it.
pub fn start_of(file: &Changelog, release: &Release, heading: usize) -> usize {
    let opens = |block: &&Block| {
        let text = file.block_text(block).trim().to_lowercase();
        let closes = text.starts_with("</")
            || text.split(|c: char| !c.is_alphabetic()).any(|word| word == "end");
        block.role == Role::Skipped(What::Markup)
            && !closes
            && (text.starts_with("<a ") || text.contains(without_v(release.as_str())))
    };
    let above = &file.outline.blocks[..heading];
    above.len() - above.iter().rev().take_while(opens).count()
}

pub fn above_heading(written: &WrittenRelease) -> Range<usize> {
    start_of(written.file, written.release, written.span.start)..written.span.start
}

pub fn before_first_release(written: &WrittenRelease) -> Range<usize> {
    let outline = &written.file.outline;
    let first = outline.headings.iter().find(|it| matches!(it.purpose, Purpose::Release(_)));
    0..first.map_or(0, |heading| start_of(written.file, written.release, heading.block))
}

/// The blocks from a release's first heading over notes or modules to the last of those.
fn notes_of(written: &WrittenRelease) -> Range<usize> {
    let (file, blocks) = (written.file, &written.file.outline.blocks);
    let modules =
        written.span.clone().filter(|&at| blocks[at].role == Role::Skipped(What::Modules));
    let listed: Vec<usize> =
        sections_of(written).into_iter().flat_map(|it| it.blocks).chain(modules).collect();
    let (Some(&first), Some(&last)) = (listed.iter().min(), listed.iter().max()) else {
        return written.span.end..written.span.end;
    };
    let headings = file.ancestry(blocks[first].section).map(|index| file.heading(index));
    let outermost = headings.filter(|heading| heading.purpose != Purpose::Baseline).last();
    outermost.map_or(first, |heading| heading.block).max(written.span.start)..last + 1
}

pub fn before_notes(written: &WrittenRelease) -> Range<usize> {
    let start = written.span.start + usize::from(written.heading.is_some());
    start..notes_of(written).start.max(start)
}

pub fn after_notes(written: &WrittenRelease) -> Range<usize> {
    notes_of(written).end..written.span.end
}
