//! Drops the notes that someone on `--since` has already.

use foldhash::{HashMap, HashSet};

use super::standing::Standing;
use crate::curate::dedupe;
use crate::curate::ledger::Ledger;
use crate::model::{Entry, PullId, Release, Rule, Rules};
use crate::text::wording::Wording;

/// How many of a much-merged note's PRs are followed to their later wordings.
const MOST_PULLS_FOLLOWED: usize = 32;
/// Two notes of one PR that share this much of their words are one note, reworded.
const REWORDED: f32 = 0.6;

/// Someone on `since` has its own minor line up to there. An older line's patches may be newer
/// than `since`, so they prove nothing.
pub fn apply(
    entries: &mut Vec<Entry>,
    outside: &[Entry],
    standing: &Standing,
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
    // A change that the window undoes and makes again is news, though `since` had the same words.
    let mut news: HashMap<u64, HashSet<u64>> = HashMap::default();
    for entry in entries.iter() {
        let wording = Wording::of(&entry.text);
        news.entry(dedupe::topic(entry, &wording))
            .or_default()
            .insert(dedupe::key(entry, &wording));
    }
    // The first pass goes by text. The second follows those PRs to where an editor reworded them.
    for by_wording in [true, false] {
        let mut notes_of: HashMap<_, usize> = HashMap::default();
        let place = |entry: &Entry| (entry.id(), entry.release().map(|r| r.version().clone()));
        entries.iter().for_each(|entry| *notes_of.entry(place(entry)).or_default() += 1);
        let mut followed = Vec::new();
        entries.retain(|entry| {
            let Some(own) =
                entry.release().filter(|_| entry.notice.is_none() && !standing.has(entry))
            else {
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
                        && news
                            .get(&dedupe::topic(entry, &wording))
                            .is_none_or(|keys| keys.len() == 1)
                };
                by_text
                    .get(&dedupe::key(entry, &wording))
                    .filter(|(had, numbers)| is_repeat(had, numbers))
                    .map(|(release, _)| release)
            } else {
                let earlier = entry.id().and_then(|number| by_pull.get(&number));
                let is_reworded = |old: &Wording| {
                    notes_of[&place(entry)] == 1 && old.likeness(&wording) >= REWORDED
                };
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
