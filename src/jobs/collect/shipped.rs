//! Which PRs the last release already has, through backports on its own branch.

use foldhash::{HashMap, HashSet};

use super::entry::Reader;
use super::history::Change;
use super::reverts::{self, Target};
use crate::model::{Entry, Finding, Notes, Rule};
use crate::text::blank::Blank;

/// For each parent, its backport in the last release.
pub struct Shipped<'a>(HashMap<u64, &'a Change<'a>>);

impl<'a> Shipped<'a> {
    /// A backport that may have been reverted there does not count.
    pub fn among(changes: &'a [Change<'a>], reader: &Reader) -> Self {
        let targets = reverts::find(changes, reader);
        let targets = || targets.iter().flat_map(|targets| targets.keys());
        let (mut undone_changes, mut undone_pulls) = (HashSet::default(), HashSet::default());
        for target in targets() {
            match *target {
                Target::Change(at) => undone_changes.insert(at),
                Target::Pull(number) => undone_pulls.insert(number),
            };
        }
        let standing = changes.iter().enumerate().filter(|(at, _)| !undone_changes.contains(at));
        let parents =
            standing.flat_map(|(_, pick)| pick.whole_parents().map(move |p| (p.number, pick)));
        Self(parents.filter(|(parent, _)| !undone_pulls.contains(parent)).collect())
    }

    /// Marks the entries of one change that have shipped.
    pub fn mark(&self, notes: &mut Notes, reader: &Reader) {
        for entry in &mut notes.entries {
            let pull = &entry.pulls[0];
            // A pick of a parent that has shipped through another pick is as old.
            let via_parents =
                pull.picks.first().filter(|_| pull.picks.iter().all(|n| self.0.contains_key(n)));
            let Some(pick) = self.0.get(&pull.number).or_else(|| self.0.get(via_parents?)) else {
                continue;
            };
            let number = pick.number.unwrap_or(pull.number);
            entry.pulls.iter_mut().for_each(|credited| credited.shipped_as = Some(number));
            notes.findings.extend(never_told(entry, pick, reader));
        }
    }
}

/// A change may have shipped through a pick that said NONE.
fn never_told(entry: &Entry, pick: &Change, reader: &Reader) -> Option<Finding> {
    let has_note = |entry: &Entry| Blank::of(&entry.text).is_none();
    let message = format!(
        "its cherry-pick {} shipped without a note, so no release has this one; to keep it, \
         set `dedupe: {{already-released: {{except: [{}]}}}}`",
        pick.name(),
        entry.id()?.number
    );
    (has_note(entry) && !reader.read(pick).entries.iter().any(has_note))
        .then(|| Finding::about(entry, Rule::AlreadyReleased, message))
}
