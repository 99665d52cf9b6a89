//! Finds the parents of each backport, with a few requests for all of them together.

use anyhow::Result;
use foldhash::HashMap;

use super::history::{Change, Evidence, Parent};
use super::log::Log;
use super::originals::Originals;
use super::source::PullSource;
use crate::formats::description::relations::{self, MOST_PARENTS, number_in_subject, split_number};
use crate::formats::description::without_comments;
use crate::model::{PullData, Repo};
use crate::outside::git::Commit;

/// A pick of a pick of a pick is as far as inheritance goes.
pub const PICK_DEPTH: usize = 3;

/// Fills in the parents of the changes, and fetches those PRs and their own parents.
pub fn follow<'a>(
    log: &'a Log,
    sets: [&mut Vec<Change<'a>>; 2],
    pulls: &mut PullSource,
    repos: &[&Repo],
) -> Result<()> {
    let mut suggested = Vec::new();
    let [range, released] = sets;
    for change in range.iter_mut().chain(released.iter_mut()) {
        let pull = change.number.and_then(|number| pulls.get(number));
        let stated = pull.map(|pull| relations::parents(pull, repos)).unwrap_or_default();
        suggested.extend(&stated);
        suggested.extend(titles(change, pull).filter_map(|title| named_in(title, change.number)));
        change.parents =
            stated.into_iter().map(|number| Parent::whole(number, Evidence::Statement)).collect();
    }
    pulls.fetch(suggested)?;
    let originals = Originals::find(log, [range, released], pulls)?;

    let mut parents = Vec::new();
    for changes in [range, released] {
        for change in changes.iter_mut() {
            add_parents(change, &originals, pulls);
        }
        join_pushed_picks(changes);
        for change in changes.iter_mut() {
            for parent in &mut change.parents {
                let is_of_commits =
                    matches!(parent.evidence, Evidence::Trailer | Evidence::SameCommit);
                parent.is_partial |=
                    is_of_commits && originals.has_more(parent.number, &parent.copied, pulls);
                parents.push(parent.number);
            }
        }
    }
    for _ in 1..PICK_DEPTH {
        parents.sort_unstable();
        parents.dedup();
        let known = parents.iter().filter_map(|&number| pulls.get(number));
        parents = known.flat_map(|pull| relations::parents(pull, repos)).collect();
        pulls.fetch(parents.iter().copied())?;
    }
    Ok(())
}

/// A change's title, and the subjects of its commits.
fn titles<'a>(change: &'a Change, pull: Option<&'a PullData>) -> impl Iterator<Item = &'a str> {
    pull.map(|pull| pull.title.as_str())
        .into_iter()
        .chain(change.own_commits().map(Commit::subject))
}

/// The 7 of `Title (#7)`, or of `Title (#7) (#20)` if 20 is the change's `own` number.
fn named_in(title: &str, own: Option<u64>) -> Option<u64> {
    let title =
        split_number(title).filter(|(_, last)| Some(*last) == own).map_or(title, |(rest, _)| rest);
    number_in_subject(title).filter(|&number| Some(number) != own)
}

fn add_parents(change: &mut Change, originals: &Originals, pulls: &PullSource) {
    let pull = change.number.and_then(|number| pulls.get(number));
    let by_title = |title: &str| {
        let parent = pulls.get(named_in(title, change.number)?)?;
        let landed = originals.commit(parent.merge_commit.as_deref()?).map(Commit::subject);
        let key = relations::title_key(title);
        let is_same =
            landed.into_iter().chain([&*parent.title]).any(|own| relations::title_key(own) == key);
        is_same.then(|| Parent::whole(parent.number, Evidence::Title))
    };
    let mut found: Vec<Parent> = pull.and_then(|pull| by_title(&pull.title)).into_iter().collect();
    for commit in change.own_commits().collect::<Vec<_>>().into_iter().rev() {
        found.extend(by_title(commit.subject()));
        found.extend(originals.of(commit).map(|(id, number, evidence)| Parent {
            copied: vec![id.to_owned()],
            ..Parent::whole(number, evidence)
        }));
    }
    found.retain(|parent| {
        Some(parent.number) != change.number && pulls.get(parent.number).is_some()
    });
    if found.is_empty() {
        return;
    }
    let is_partial = pull.is_some_and(|pull| {
        relations::says_pick_is_partial(&pull.title, &without_comments(&pull.body))
    });
    for parent in found {
        if let Some(known) = change.parents.iter_mut().find(|known| known.number == parent.number) {
            known.copied.extend(parent.copied);
        } else if change.parents.len() < MOST_PARENTS {
            change.parents.push(Parent { is_partial, ..parent });
        }
    }
}

/// Makes one change of the commits that were pushed one by one from the same parent. A commit that
/// is picked a second time starts a new change.
fn join_pushed_picks(changes: &mut Vec<Change>) {
    let mut last_of: HashMap<u64, usize> = HashMap::default();
    for change in std::mem::take(changes) {
        if let (None, [parent]) = (change.number, &change.parents[..]) {
            let earlier = last_of.get(&parent.number).map(|&at| &mut changes[at]);
            let adds_to = |earlier: &&mut Change| {
                let copied = &earlier.parents[0].copied;
                parent.copied.first().is_some_and(|id| !copied.is_empty() && !copied.contains(id))
            };
            if let Some(earlier) = earlier.filter(adds_to) {
                earlier.parents[0].copied.extend_from_slice(&parent.copied);
                earlier.commits.extend(change.commits);
                continue;
            }
            last_of.insert(parent.number, changes.len());
        }
        changes.push(change);
    }
}
