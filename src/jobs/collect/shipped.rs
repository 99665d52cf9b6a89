//! Which PRs the last release already has, through backports on its own branch.

use foldhash::{HashMap, HashSet};

use super::entry::Reader;
use super::history::Change;
use super::reverts::{self, Target};
use crate::model::{Entry, Finding, Notes, Rule};
use crate::text::blank::Blank;
use crate::text::facts;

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
            // A pick of a parent that has shipped through another pick is as old, unless it says more.
            let via_parents =
                pull.picks.first().filter(|_| pull.picks.iter().all(|n| self.0.contains_key(n)));
            let sibling = || {
                let sibling = self.0.get(via_parents?)?;
                (!says_more(entry, sibling, reader)).then_some(sibling)
            };
            let Some(pick) = self.0.get(&pull.number).or_else(sibling) else { continue };
            let number = pick.number.unwrap_or(pull.number);
            entry.pulls.iter_mut().for_each(|credited| credited.shipped_as = Some(number));
            notes.findings.extend(never_told(entry, pick, reader));
        }
    }
}

/// Whether a pick has a note of its own with a fact or an urgency that the shipped pick's lacks.
fn says_more(entry: &Entry, shipped: &Change, reader: &Reader) -> bool {
    let told = reader.read(shipped).entries;
    let parents = entry.pulls[0].picks.iter().flat_map(|&parent| reader.read_own(parent));
    let covers = |other: Entry| {
        facts::lost(&entry.text, &other.text).is_none()
            && other.action_required >= entry.action_required
    };
    Blank::of(&entry.text).is_none() && !told.into_iter().chain(parents).any(covers)
}

/// A change may have shipped through a pick that said NONE, or that did not say it was urgent.
fn never_told(entry: &Entry, pick: &Change, reader: &Reader) -> Option<Finding> {
    let has_note = |entry: &Entry| Blank::of(&entry.text).is_none();
    let told = has_note(entry).then(|| reader.read(pick).entries)?;
    let lacking = if !told.iter().any(has_note) {
        "a note"
    } else if entry.action_required && !told.iter().any(|told| told.action_required) {
        "an urgent note"
    } else {
        return None;
    };
    let message = format!(
        "its cherry-pick {} shipped without {lacking}, so no release has this one; to keep it, \
         set `dedupe: {{already-released: {{except: [{}]}}}}`",
        pick.name(),
        entry.id()?.number
    );
    Some(Finding::about(entry, Rule::AlreadyReleased, message))
}
