//! Reads the edited file back, and refuses it if anything changed that the edits did not name.

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};

use super::Publication;
use super::edits::Edit;
use super::listed::{Listed, Mention};
use super::target::{Target, is_closing};
use crate::formats::changelog::{Block, Changelog, Role};
use crate::model::{Entry, Origin};
use crate::text::lines::LineIndex;

pub fn nothing_else_changed(target: &Target, edits: &[Edit], new: &Changelog) -> Result<()> {
    let old = target.file;
    let named: HashSet<usize> = edits.iter().filter_map(Edit::bullet).collect();
    let line = changed_block(old, &named, new).map(|at| LineIndex::new(old.text).line_at(at));
    let origin = line.map(|line| Origin::new(old.name, line));
    if let Some(origin) = origin.or_else(|| changed_note(old, &named, new)?.origin.clone()) {
        bail!(
            "{origin}: publishing would change how this is read, so nothing was written; close any \
             open code block or comment near it, and give its release and its section a heading"
        );
    }
    let (Publication { name, release, notes, keep_edits, .. }, options) =
        (target.publication, target.options());
    // A template may write no credit, and names what it leaves out itself.
    if options.template().is_some() {
        return Ok(());
    }
    let listed = Listed::new(new, release, options.bullet_habit());
    let is_missing = |entry: &&Entry| {
        let credited = entry.ids().filter(|id| !listed.crediting(id).is_empty()).count();
        let wanted = if keep_edits { entry.pulls.len().min(1) } else { entry.pulls.len() };
        credited < wanted && !matches!(listed.mention_of(entry), Some(Mention::WithItsWords))
    };
    if let Some(entry) = notes.entries.iter().find(is_missing) {
        bail!(
            "{name}: {} would not read back as a note of {release}, so nothing was written; close \
             any open code block or comment, and give the release a heading",
            entry.name()
        );
    }
    Ok(())
}

/// The offset of the first old block that the new file does not have, in order and in its release.
fn changed_block(old: &Changelog, named: &HashSet<usize>, new: &Changelog) -> Option<usize> {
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
fn changed_note<'a>(
    old: &'a Changelog,
    named: &HashSet<usize>,
    new: &Changelog,
) -> Option<&'a Entry> {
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
