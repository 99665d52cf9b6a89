//! Works out which PRs each PR reverts, from its title, its description and its commits.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::entry::Reader;
use super::history::{History, Merged};
use crate::formats::description::{Description, relations};
use crate::model::Revert;
use crate::text::mentions;

/// For each merged PR in order, what it reverts.
pub fn find(history: &History, reader: &Reader) -> Vec<Vec<Revert>> {
    let mut titles: HashMap<&str, u64> = HashMap::default();
    let mut owners: BTreeMap<&str, &Merged> = BTreeMap::new();
    let mut all = Vec::new();
    for merged in &history.merged {
        all.push(of_one(merged, reader, &titles, &owners));
        titles
            .extend(reader.pulls.get(merged.number).map(|pull| (pull.title.trim(), merged.number)));
        owners.extend(merged.commits.iter().map(|commit| (commit.id.as_str(), merged)));
    }
    all
}

/// `titles` and `owners` know the PRs that were merged before this one.
fn of_one(
    merged: &Merged,
    reader: &Reader,
    titles: &HashMap<&str, u64>,
    owners: &BTreeMap<&str, &Merged>,
) -> Vec<Revert> {
    let Some(pull) = reader.pulls.get(merged.number) else { return Vec::new() };
    let messages = merged.commits.iter().map(|commit| &commit.message);
    if ![&pull.title, &pull.body]
        .into_iter()
        .chain(messages)
        .any(|text| mentions(text, &["revert"]))
    {
        return Vec::new();
    }
    let body = Description::read(&pull.body).visible;
    let said = relations::reverts(&pull.title, &body, &reader.repos());
    let own: Vec<_> = merged.commits.iter().filter(|commit| !commit.is_merge()).collect();
    let in_commits: Vec<_> =
        own.iter().map(|commit| relations::reverts("", &commit.message, &[]).commits).collect();
    // A PR that reverts in one commit and does more in another may be putting the change back.
    let says_so = said.title.is_some() || !said.commits.is_empty();
    let does_more = in_commits.iter().any(Vec::is_empty)
        || !own.iter().all(|commit| mentions(commit.subject(), &["revert"]));

    let mut undone: BTreeMap<u64, (&Merged, Vec<&str>)> = BTreeMap::new();
    for &prefix in said.commits.iter().chain(in_commits.iter().flatten()) {
        if let Some((id, target)) =
            owners.range(prefix..).next().filter(|(id, _)| id.starts_with(prefix))
        {
            undone.entry(target.number).or_insert((target, Vec::new())).1.push(id);
        }
    }
    // Each source overrules those before it: the title, the commits, then a plain statement.
    let mut doubts: BTreeMap<u64, bool> =
        said.pulls.iter().map(|revert| (revert.pull, true)).collect();
    let stated: Vec<u64> =
        said.pulls.iter().filter(|revert| !revert.doubtful).map(|revert| revert.pull).collect();
    let quoted = said.title.filter(|_| stated.is_empty()).and_then(|title| {
        let merge = title
            .strip_prefix("Merge pull request #")
            .and_then(|rest| rest.split(' ').next()?.parse().ok());
        titles
            .get(title)
            .copied()
            .or(merge)
            .or(relations::split_number(title).map(|(_, number)| number))
    });
    doubts.extend(quoted.map(|number| (number, false)));
    for (number, (target, ids)) in undone {
        let is_undone = |commit: &&&crate::outside::git::Commit| ids.contains(&commit.id.as_str());
        let is_whole = target.commits.iter().filter(is_undone).any(|commit| commit.is_merge())
            || target.commits.iter().all(|commit| commit.is_merge() || is_undone(&commit));
        doubts.insert(number, !is_whole || (does_more && !says_so));
    }
    doubts.extend(stated.into_iter().map(|number| (number, false)));
    doubts.remove(&merged.number);
    doubts
        .into_iter()
        .map(|(pull, doubtful)| Revert { pull, doubtful: doubtful || said.partial })
        .collect()
}
