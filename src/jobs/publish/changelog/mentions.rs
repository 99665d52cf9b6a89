//! Bullets that name a PR without crediting it. An editor's remark after a credit leaves one.

use foldhash::HashMap;

use super::file::File;
use crate::model::{Entry, Origin};
use crate::text::sameness::Wording;

/// For each number, the first such bullet in the release that is being published.
pub struct Mentions<'a>(HashMap<u64, (&'a Entry, usize)>);

pub enum Mention<'a> {
    /// The note's own words come before it, so the bullet is that note.
    WithItsWords,
    At(&'a Origin),
}

impl<'a> Mentions<'a> {
    pub fn within(file: &'a File) -> Self {
        let is_plain = |entry: &&Entry| {
            entry.release() == Some(file.request.release)
                && entry.pulls.is_empty()
                && !entry.is_passage()
        };
        let mut found = HashMap::default();
        for entry in file.outline.notes.entries.iter().filter(is_plain) {
            for (span, name) in crate::text::references::pulls_in(&entry.text) {
                found.entry(name.number).or_insert((entry, span.start));
            }
        }
        Self(found)
    }

    pub fn of(&self, note: &Entry) -> Option<Mention<'a>> {
        let &(bullet, at) = self.0.get(&note.id().filter(|id| id.repo.is_none())?.number)?;
        // The check of length keeps many notes from each reading one long bullet.
        let is_same = at <= 2 * note.text.len() + 8
            && Wording::of(&bullet.text[..at]).key() == Wording::of(&note.text).key();
        if is_same { Some(Mention::WithItsWords) } else { bullet.origin.as_ref().map(Mention::At) }
    }
}
