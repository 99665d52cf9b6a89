//! Finds the notes that an editor took out of a draft.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::{Finder, HIDDEN, holds};
use crate::formats::draft::{Contents, SEVERAL, UNLISTED, of_note};
use crate::model::{Entry, PullId};
use crate::text::blank::Blank;

impl Finder<'_> {
    /// The PRs that would be published, though an editor took them out of the draft.
    pub(super) fn hidden(&self) -> BTreeSet<PullId> {
        let Contents { stored, record, .. } = self.draft;
        let (in_markdown, in_json) = (&self.listed, &self.stored);
        let had_note = |entry: &&Entry| Blank::of(&entry.text).is_none();
        let generated: HashSet<PullId> = match record {
            Some(record) => record.keys().cloned().collect(),
            None => stored.iter().filter(had_note).filter_map(Entry::id).collect(),
        };
        let is_removed = |pull: &PullId| {
            let is_missing = |entries: &HashMap<PullId, &Entry>| {
                !entries.is_empty() && !entries.contains_key(pull)
            };
            // krel's JSON marks a PR whose only note is a map's, though its markdown lists it.
            let is_marked = in_json.get(pull).is_some_and(|entry| entry.do_not_publish)
                && (record.is_some() || !in_markdown.contains_key(pull));
            let was_listed = record.as_ref().is_none_or(|record| !holds(record, pull, UNLISTED));
            (was_listed && is_missing(in_markdown)) || is_missing(in_json) || is_marked
        };
        // A note that is now merged into another is no longer a bullet to take out.
        let is_bullet = |pull: &PullId| {
            self.shown.get(pull).is_some_and(|entry| entry.id().as_ref() == Some(pull))
        };
        let hidden = generated
            .into_iter()
            .filter(is_removed)
            .filter(is_bullet)
            .filter(|pull| !self.is_superseded(pull, HIDDEN));
        let with_repeats = |pull: PullId| self.shown[&pull].ids();
        hidden
            .flat_map(with_repeats)
            .filter(|pull| !in_markdown.contains_key(pull) || is_removed(pull))
            .collect()
    }

    /// The notes that an editor took out of the markdown, of PRs that still have a bullet there.
    /// Each comes with what its map is to supersede.
    pub(super) fn hidden_among_several(&self) -> Vec<((PullId, usize), String)> {
        let Some(record) = &self.draft.record else { return Vec::new() };
        let placed = |entries: &'_ [Entry]| -> Vec<Option<(PullId, usize)>> {
            entries.iter().zip(self.places(entries)).map(|(entry, at)| entry.id().zip(at)).collect()
        };
        let kept: HashSet<_> = placed(&self.draft.listed).into_iter().flatten().collect();
        let ours = &self.present.contents.listed;
        let deleted = |(entry, note): (&Entry, Option<(PullId, usize)>)| {
            let (pull, _) = note.as_ref().filter(|note| !kept.contains(*note))?;
            let fact = of_note(HIDDEN, entry);
            let is_deleted = holds(record, pull, SEVERAL)
                && holds(record, pull, &entry.text)
                && self.listed.contains_key(pull)
                && !self.is_superseded(pull, &fact);
            note.filter(|_| is_deleted).zip(Some(fact))
        };
        ours.iter().zip(placed(ours)).filter_map(deleted).collect()
    }
}
