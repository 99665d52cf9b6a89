//! Reads the edited file back, and refuses it if anything changed that the edits did not name.

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};

use super::Request;
use super::edits::Edit;
use super::file::File;
use super::late::is_closing;
use super::mentions::{Mention, Mentions};
use crate::formats::changelog::{Block, Role};
use crate::model::{Entry, Origin};
use crate::text::lines::LineIndex;

pub fn nothing_else_changed(old: &File, edits: &[Edit], new: &File) -> Result<()> {
    let named: HashSet<usize> = edits.iter().filter_map(Edit::bullet).collect();
    let line = changed_block(old, &named, new).map(|at| LineIndex::new(old.text).line_at(at));
    let origin = line.map(|line| Origin::new(old.request.name, line));
    if let Some(origin) = origin.or_else(|| changed_note(old, &named, new)?.origin.clone()) {
        bail!(
            "{origin}: publishing would change how this is read, so nothing was written; close any \
             open code block or comment near it, and give its release and its section a heading"
        );
    }
    let Request { name, release, notes, options, keep_edits, .. } = new.request;
    let listed: HashSet<_> =
        new.bullets_of(release).into_iter().flat_map(|bullet| new.entry(bullet).ids()).collect();
    // A template may write no credit, and names what it leaves out itself.
    let mut wanted = notes.entries.iter().filter(|_| options.template().is_none());
    let is_missing = |entry: &&Entry| {
        let mut ids = entry.ids().map(|id| listed.contains(&id));
        !entry.pulls.is_empty()
            && if keep_edits {
                !ids.any(|is_listed| is_listed)
            } else {
                !ids.all(|is_listed| is_listed)
            }
    };
    let mentions = Mentions::within(new);
    let is_uncredited = |entry| matches!(mentions.of(entry), Some(Mention::WithItsWords));
    if let Some(entry) = wanted.find(|entry| is_missing(entry) && !is_uncredited(*entry)) {
        bail!(
            "{name}: {} would not read back as a note of {release}, so nothing was written; close \
             any open code block or comment, and give the release a heading",
            entry.name()
        );
    }
    Ok(())
}

/// The offset of the first old block that the new file does not have, in order and in its release.
fn changed_block(old: &File, named: &HashSet<usize>, new: &File) -> Option<usize> {
    let edited: HashSet<usize> = named.iter().map(|&bullet| old.bullet(bullet).block).collect();
    // Whether a paragraph counts as a lead-in or a story depends on what follows it.
    let is_text = |role| matches!(role, Role::Skipped(_) | Role::Sequel);
    let mut remaining = new.outline.blocks.iter();
    let mut is_kept = |block: &Block| {
        remaining.any(|other| {
            (other.role == block.role || is_text(other.role) && is_text(block.role))
                && (other.place == block.place || is_closing(block))
                && new.block_text(other) == old.block_text(block)
        })
    };
    let blocks = old.outline.blocks.iter().enumerate();
    let mut others = blocks.filter(|(index, block)| {
        !edited.contains(index) && !old.block_text(block).trim().is_empty()
    });
    others.find(|(_, block)| !is_kept(block)).map(|(_, block)| block.span.start)
}

/// The first old entry that the new file does not have with the same meaning.
fn changed_note<'a>(old: &'a File, named: &HashSet<usize>, new: &File) -> Option<&'a Entry> {
    // A credited entry's text is in its block, which is compared as it is written.
    let meaning = |entry: &Entry| {
        let text = entry.pulls.is_empty().then(|| entry.text.clone());
        let release = entry.release().map(|release| release.version().clone());
        let numbers: Vec<u64> = entry.pulls.iter().map(|pull| pull.number).collect();
        (release, numbers, text, entry.kinds.clone(), entry.action_required, entry.notice)
    };
    let mut counts: HashMap<_, isize> = HashMap::default();
    new.outline
        .notes
        .entries
        .iter()
        .for_each(|entry| *counts.entry(meaning(entry)).or_default() += 1);
    let credited = (0..old.outline.bullets.len())
        .filter(|index| !named.contains(index))
        .map(|index| old.entry(index));
    let uncredited = old.outline.notes.entries.iter().filter(|entry| entry.pulls.is_empty());
    credited.chain(uncredited).find(|entry| {
        let count = counts.entry(meaning(entry)).or_default();
        *count -= 1;
        *count < 0
    })
}
