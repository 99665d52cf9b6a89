//! The window is the releases between `--since` and `--until`. Its notes are what is new to someone
//! who moves from the first version to the second, which is called the target.

mod already_had;
mod candidates;
mod gaps;
mod impact;
mod lacking;
mod standing;
mod taken_back;

use anyhow::{Result, bail, ensure};

use super::ledger::Ledger;
use crate::model::{Entry, Finding, Place, Release, Rule, Rules, Skipped};
use crate::text::count;
use lacking::NewerPatches;
use standing::Standing;

#[derive(Clone, Debug, Default)]
pub struct Window {
    pub since: Option<Release>,
    pub until: Option<Release>,
    /// The notes are an answer for an operator, and not a release to publish, so what can break the
    /// upgrade is looked for.
    pub is_upgrade: bool,
}

impl Window {
    pub fn is_set(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// Refuses a version that is not among the `known` ones. `--since` may also be one of the
    /// `baselines`, such as the v1.1.0 of "Changes since v1.1.0".
    pub fn check(&self, mut known: Vec<Release>, baselines: &[Release]) -> Result<()> {
        if let Some(since) = &self.since
            && baselines.contains(since)
        {
            known.push(since.clone());
        }
        known.sort();
        known.dedup();
        for (flag, wanted) in [("--since", &self.since), ("--until", &self.until)] {
            let Some(wanted) = wanted else { continue };
            ensure!(
                !known.is_empty(),
                "{flag} {wanted}: no release can be told from the input; give the notes a heading \
                 such as `# {wanted}`, or keep them in a folder such as `release-1.2`"
            );
            if let Err(at) = known.binary_search(wanted) {
                let nearest = &known[at.saturating_sub(2)..known.len().min(at + 2)];
                let nearest: Vec<&str> = nearest.iter().map(Release::as_str).collect();
                bail!(
                    "{flag} {wanted}: the input has no such release; the nearest are {}",
                    nearest.join(", ")
                );
            }
        }
        if let (Some(since), Some(until)) = (&self.since, &self.until) {
            ensure!(since <= until, "--since {since} is after --until {until}; swap them");
        }
        Ok(())
    }

    fn holds(&self, release: &Release) -> bool {
        self.since.as_ref().is_none_or(|since| release > since)
            && self.until.as_ref().is_none_or(|until| release <= until)
    }

    fn holds_place(&self, place: &Place) -> bool {
        match place {
            Place::In(release) => self.holds(release),
            Place::Unreleased => self.until.is_none(),
            Place::Unknown => true,
        }
    }

    /// Leaves only the window's entries and prose, less what `--since` already has. `rules` is
    /// `None` when nothing may be merged or dropped as a repeat. `later` holds the notes that an
    /// earlier run's target lacked.
    pub(super) fn open<'a>(
        &'a self,
        entries: &mut Vec<Entry>,
        later: &mut Vec<Entry>,
        skipped: &mut Vec<Skipped>,
        rules: Option<&'a Rules>,
        ledger: &mut Ledger,
    ) -> Selection<'a> {
        let mut selection = Selection {
            window: self,
            rules,
            outside: Vec::new(),
            standing: Standing::default(),
            newer_patches: NewerPatches::default(),
        };
        if !self.is_set() {
            return selection;
        }
        // Stored JSON may have been made for another target, so its later notes are judged again.
        ledger.tally.read += later.len();
        entries.append(later);
        if self.is_upgrade {
            self.read_for_target(entries, skipped, ledger);
        }
        selection.standing = Standing::among(entries);
        let is_inside = |entry: &Entry| {
            self.holds_place(&entry.place) || entry.also_in.iter().any(|other| self.holds(other))
        };
        selection.outside = entries.extract_if(.., |entry| !is_inside(entry)).collect();
        selection.outside.iter().for_each(|_| ledger.tally.count_gone("in other releases"));
        skipped.retain(|part| self.holds_place(&part.place));
        if let (Some(since), Some(rules)) = (&self.since, rules) {
            let Selection { outside, standing, .. } = &selection;
            already_had::apply(entries, outside, standing, since, rules, ledger);
        }
        entries.iter_mut().for_each(|entry| self.move_inside(entry));
        selection
    }

    /// Finds what the files lack on the way to the target, the steps in their prose, and any warning
    /// against the target.
    fn read_for_target(
        &self,
        entries: &mut Vec<Entry>,
        skipped: &mut Vec<Skipped>,
        ledger: &mut Ledger,
    ) {
        let entry_releases = || entries.iter().flat_map(Entry::releases);
        let newest =
            entry_releases().chain(skipped.iter().filter_map(|part| part.place.release())).max();
        let Some(target) = self.until.as_ref().or(newest).cloned() else { return };
        // Of the skipped parts, only a story keeps its text.
        let stories = skipped.iter().filter(|part| part.text.is_some());
        let story_releases = stories.filter_map(|story| story.place.release());
        let known_releases = entry_releases().chain(story_releases);
        // Stored JSON may name the missing releases of another window, so look again.
        ledger.findings.retain(|finding| finding.rule != Rule::MissingRelease);
        ledger.findings.extend(gaps::find(known_releases, self.since.as_ref(), &target));

        let mut passages = impact::take_stories(skipped, self, &target);
        if self.holds(&target) {
            passages.extend(impact::warning_from_outside(entries, skipped, self, &target));
        }
        ledger.tally.read += passages.len();
        entries.append(&mut passages);
        impact::mark_warnings(entries, &target);
    }

    /// Marks the notes that read like steps, removals or changes in how something works.
    pub(super) fn guess_impacts(&self, entries: &mut [Entry]) {
        if self.is_upgrade {
            impact::mark_notes(entries);
        }
    }

    /// Places a note that several releases list in the first of them that the window holds.
    fn move_inside(&self, entry: &mut Entry) {
        let Place::In(own) = &mut entry.place else { return };
        let first = entry.also_in.iter_mut().filter(|release| self.holds(release)).min();
        if !self.holds(own)
            && let Some(first) = first
        {
            std::mem::swap(own, first);
            entry.also_in.sort();
        }
    }
}

/// What the window remembers while the other steps of curation run.
pub(super) struct Selection<'a> {
    window: &'a Window,
    rules: Option<&'a Rules>,
    /// The entries of other releases, which are evidence of what the target has.
    outside: Vec<Entry>,
    /// Advice that is repeated in release after release, such as "Back up first".
    standing: Standing,
    newer_patches: NewerPatches,
}

impl Selection<'_> {
    /// Moves the notes that the target lacks to `later`, and merges those of a release candidate,
    /// such as v1.2.0-rc.1, into the final release's. This comes before other merges, or a bump
    /// that the target has would fold into one that it lacks.
    pub fn set_aside(
        &mut self,
        entries: &mut Vec<Entry>,
        later: &mut Vec<Entry>,
        ledger: &mut Ledger,
    ) {
        if let Some(target) = &self.window.until {
            (*later, self.newer_patches) = lacking::set_aside(entries, self, target, ledger);
        }
        if self.window.is_set()
            && let Some(rules) = self.rules
        {
            candidates::merge_drafts(entries, rules, ledger);
        }
    }

    /// Gives each merged note its final release, and reports the notes that have none.
    pub fn close(self, entries: &mut Vec<Entry>, ledger: &mut Ledger) {
        let window = self.window;
        if !window.is_set() {
            return;
        }
        entries.iter_mut().for_each(|entry| window.move_inside(entry));
        if let Some(rules) = self.rules {
            self.standing.merge(entries, rules, ledger);
        }
        candidates::move_to_finals(entries, window.until.as_ref());
        if window.is_upgrade {
            taken_back::tag(entries, &self.outside);
        }
        if let Some(target) = &window.until {
            self.newer_patches.mark(entries, target, ledger);
        }
        let mut unplaced = entries.iter().filter(|entry| entry.place == Place::Unknown);
        if let Some(first) = unplaced.next() {
            let message = format!(
                "no release can be told for {}, from here on; they are listed apart, at the end",
                count(1 + unplaced.count(), "note")
            );
            ledger.findings.push(Finding::about(first, Rule::NoRelease, message));
        }
    }
}
