//! Which PR each commit belongs to. A subject only suggests a number: a PR counts when GitHub says
//! that its merge commit is among the commits.

use anyhow::Result;
use foldhash::HashMap;

use crate::formats::description::relations;
use crate::outside::git::Commit;
use crate::outside::github::Pulls;

pub struct Merged<'a> {
    pub number: u64,
    pub commits: Vec<&'a Commit>,
}

pub struct History<'a> {
    /// In merge order.
    pub merged: Vec<Merged<'a>>,
    /// The commits that belong to no PR, oldest first.
    pub orphans: Vec<&'a Commit>,
}

pub fn number_in(commit: &Commit) -> Option<u64> {
    let subject = commit.subject();
    match subject.strip_prefix("Merge pull request #") {
        Some(rest) => rest.split(' ').next()?.parse().ok(),
        None => relations::split_number(subject).map(|(_, number)| number),
    }
}

/// Resolves several sets of commits, each newest first, in the same few requests.
pub fn resolve<'a, const N: usize>(
    sets: [&'a [Commit]; N],
    pulls: &mut Pulls,
) -> Result<[History<'a>; N]> {
    pulls.fetch(sets.iter().copied().flatten().filter_map(number_in))?;
    let unclaimed = sets.iter().flat_map(|commits| attribute(commits, pulls, false).orphans);
    let unclaimed: Vec<String> = unclaimed.map(|commit| commit.id.clone()).collect();
    pulls.fetch_commits(unclaimed.iter().cloned())?;
    let found: Vec<u64> = unclaimed.iter().flat_map(|id| pulls.of_commit(id)).copied().collect();
    pulls.fetch(found)?;
    Ok(sets.map(|commits| attribute(commits, pulls, true)))
}

fn attribute<'a>(commits: &'a [Commit], pulls: &Pulls, has_asked: bool) -> History<'a> {
    let position: HashMap<&str, usize> =
        commits.iter().enumerate().map(|(at, c)| (c.id.as_str(), at)).collect();
    let merged_at = |number: u64| match pulls.get(number)?.merge_commit.as_deref()? {
        // GitHub has no merge commit for some old PRs.
        "" => Some(None),
        id => position.get(id).map(|&at| Some(at)),
    };
    let mut merged: HashMap<u64, (usize, Vec<&Commit>)> = HashMap::default();
    let mut orphans = Vec::new();
    let mut seen = vec![false; commits.len()];
    // First parents first: what a merge's other parents then add is what that merge brought in.
    let mut stack: Vec<(usize, Option<u64>)> =
        if commits.is_empty() { Vec::new() } else { vec![(0, None)] };
    while let Some((at, brought_by)) = stack.pop() {
        if std::mem::replace(&mut seen[at], true) {
            continue;
        }
        let commit = &commits[at];
        let named = number_in(commit).filter(|&number| merged_at(number) == Some(Some(at)));
        let mut owners: Vec<u64> = named.or(brought_by).into_iter().collect();
        if owners.is_empty() && has_asked {
            owners.extend(
                pulls.of_commit(&commit.id).iter().filter(|&&number| merged_at(number).is_some()),
            );
        }
        for &number in &owners {
            merged
                .entry(number)
                .or_insert((merged_at(number).flatten().unwrap_or(at), Vec::new()))
                .1
                .push(commit);
        }
        if owners.is_empty() {
            orphans.push(at);
        }
        for (index, parent) in commit.parents.iter().enumerate().rev() {
            let owner = if index == 0 { brought_by } else { named.or(brought_by) };
            stack.extend(position.get(parent.as_str()).map(|&parent| (parent, owner)));
        }
    }
    let mut merged: Vec<_> = merged.into_iter().collect();
    merged.sort_unstable_by_key(|&(number, (at, _))| (std::cmp::Reverse(at), number));
    orphans.sort_unstable();
    History {
        merged: merged
            .into_iter()
            .map(|(number, (_, commits))| Merged { number, commits })
            .collect(),
        orphans: orphans.into_iter().rev().map(|at| &commits[at]).collect(),
    }
}
