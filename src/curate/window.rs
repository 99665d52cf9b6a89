//! `--since` and `--until`: what is new to someone who moves from one release to another.

use anyhow::{Result, bail, ensure};
use foldhash::{HashMap, HashSet};

use super::dedupe;
use super::ledger::Ledger;
use crate::model::{Entry, Finding, Place, PullId, Release, Rule, Rules};
use crate::text::count;
use crate::text::wording::Wording;

/// How many of a much-merged note's PRs are followed to their later wordings.
const MOST_PULLS_FOLLOWED: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Window {
    pub since: Option<Release>,
    pub until: Option<Release>,
}

impl Window {
    pub fn is_set(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// Refuses a version that is not among the `known` ones. `--since` may also be one of the
    /// `baselines` that the input counts from.
    pub fn check(&self, mut known: Vec<Release>, baselines: &[Release]) -> Result<()> {
        known.extend(self.since.clone().filter(|since| baselines.contains(since)));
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

    pub(super) fn select(
        &self,
        entries: &mut Vec<Entry>,
        rules: Option<&Rules>,
        ledger: &mut Ledger,
    ) {
        if !self.is_set() {
            return;
        }
        let is_inside = |entry: &Entry| match entry.place {
            Place::Unknown => true,
            Place::Unreleased => self.until.is_none(),
            Place::In(_) => entry.releases().any(|release| self.holds(release)),
        };
        let (inside, outside): (Vec<Entry>, Vec<Entry>) =
            std::mem::take(entries).into_iter().partition(is_inside);
        *entries = inside;
        outside.iter().for_each(|_| ledger.tally.count_gone("in other releases"));
        if let (Some(since), Some(rules)) = (&self.since, rules) {
            drop_already_had(entries, &outside, since, rules, ledger);
        }
        for entry in
            entries.iter_mut().filter(|entry| entry.release().is_some_and(|r| !self.holds(r)))
        {
            let first = entry.also_in.iter().filter(|release| self.holds(release)).min().cloned();
            entry.also_in.retain(|release| Some(release) != first.as_ref());
            entry.place = first.into();
        }
        let mut unplaced = entries.iter().filter(|entry| entry.place == Place::Unknown);
        if let Some(first) = unplaced.next() {
            let message = format!(
                "no release can be told for {}, from here on; they are kept",
                count(1 + unplaced.count(), "note")
            );
            ledger.findings.push(Finding::about(first, Rule::NoRelease, message));
        }
    }
}

/// Someone on `since` has its own minor line up to there. An older line's patches may be newer
/// than `since`, so they prove nothing.
fn drop_already_had(
    entries: &mut Vec<Entry>,
    outside: &[Entry],
    since: &Release,
    rules: &Rules,
    ledger: &mut Ledger,
) {
    let line = since.version().line();
    let had_in = |entry: &Entry| {
        entry.releases().filter(|r| *r <= since && r.version().line() == line).min().cloned()
    };
    let mut by_text: HashMap<u64, (Release, Vec<PullId>)> = HashMap::default();
    let mut by_pull: HashMap<PullId, (Release, Wording)> = HashMap::default();
    for entry in outside.iter().chain(entries.iter()).filter(|entry| entry.notice.is_none()) {
        let Some(release) = had_in(entry) else { continue };
        let wording = Wording::of(&entry.text);
        let numbers = entry.pulls.iter().flat_map(|pull| {
            pull.picks.iter().chain([&pull.number]).map(|&number| pull.sibling(number))
        });
        by_text
            .entry(dedupe::key(entry, &wording))
            .or_insert((release.clone(), Vec::new()))
            .1
            .extend(numbers.clone());
        by_pull.extend(
            numbers
                .take(MOST_PULLS_FOLLOWED)
                .map(|number| (number, (release.clone(), wording.clone()))),
        );
    }
    let key = |entry: &Entry| dedupe::key(entry, &Wording::of(&entry.text));
    let news: HashSet<u64> = entries.iter().map(key).collect();
    // The first pass goes by text. The second follows those PRs to where an editor reworded them.
    for by_wording in [true, false] {
        let mut notes_of: HashMap<_, usize> = HashMap::default();
        let place = |entry: &Entry| (entry.id(), entry.release().map(|r| r.version().clone()));
        entries.iter().for_each(|entry| *notes_of.entry(place(entry)).or_default() += 1);
        let mut followed = Vec::new();
        entries.retain(|entry| {
            let Some(own) = entry.release().filter(|_| entry.notice.is_none()) else {
                return true;
            };
            let wording = Wording::of(&entry.text);
            let had = if by_wording {
                // Under a new PR, the same words are a second fix, unless the first was a backport:
                // it came in a patch, or was opened after this one.
                let is_repeat = |had: &Release, numbers: &[PullId]| {
                    let is_parent = |number: &PullId| {
                        own.version().line() != line
                            && (had.version().patch > 0
                                || numbers.first().is_none_or(|first| number < first))
                    };
                    entry.id().is_none_or(|n| numbers.contains(&n) || is_parent(&n))
                        && !dedupe::opposite_key(entry).is_some_and(|key| news.contains(&key))
                };
                by_text
                    .get(&dedupe::key(entry, &wording))
                    .filter(|(had, numbers)| is_repeat(had, numbers))
                    .map(|(release, _)| release)
            } else {
                let earlier = entry.id().and_then(|number| by_pull.get(&number));
                let is_reworded =
                    |old: &Wording| notes_of[&place(entry)] == 1 && old.likeness(&wording) >= 0.6;
                earlier.filter(|(_, old)| is_reworded(old)).map(|(release, _)| release)
            };
            let Some(release) = had.filter(|_| rules.allow(Rule::AlreadyReleased, entry)) else {
                return true;
            };
            ledger.dropped(entry, Rule::AlreadyReleased, format!("{release} already brought it"));
            followed.extend(entry.id().map(|number| (number, (release.clone(), wording))));
            false
        });
        by_pull.extend(followed);
    }
}
