//! Which PR each commit belongs to. A subject only suggests a number: a PR counts when its source
//! says that its merge commit is among the commits.

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashMap;

use super::source::PullSource;
use crate::formats::description::relations::number_in_subject;
use crate::outside::git::Commit;

/// What landed on a branch in one step: a PR, or commits that were pushed without one.
pub struct Change<'a> {
    pub number: Option<u64>,
    /// Never empty.
    pub commits: Vec<&'a Commit>,
    /// The PRs that it is a backport of, once they have been looked for.
    pub parents: Vec<Parent>,
    /// The PR that squashed the feature branch which this one was merged into.
    pub carrier: Option<u64>,
}

#[derive(Clone)]
pub struct Parent {
    pub number: u64,
    pub evidence: Evidence,
    /// The ids of the parent's commits that were copied, as far as git tells.
    pub copied: Vec<String>,
    /// The parent has commits that were not copied.
    pub is_partial: bool,
}

impl Parent {
    pub fn whole(number: u64, evidence: Evidence) -> Self {
        Self { number, evidence, copied: Vec::new(), is_partial: false }
    }
}

/// What shows that one change is a copy of another.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Statement,
    Title,
    Trailer,
    SameCommit,
}

impl Evidence {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Statement => "it says so",
            Self::Title => "the same title, with that number",
            Self::Trailer => "a `cherry picked from` trailer",
            Self::SameCommit => "the same author, date and subject",
        }
    }
}

impl<'a> Change<'a> {
    pub fn new(number: Option<u64>, commits: Vec<&'a Commit>) -> Self {
        Self { number, commits, parents: Vec::new(), carrier: None }
    }

    /// The parents that it copies whole.
    pub fn whole_parents(&self) -> impl Iterator<Item = &Parent> {
        self.parents.iter().filter(|parent| !parent.is_partial)
    }

    /// The commits that change something themselves.
    pub fn own_commits(&self) -> impl Iterator<Item = &Commit> {
        self.commits.iter().copied().filter(|commit| !commit.is_merge())
    }

    /// Whether it has no commit besides those that it copies.
    pub fn only_copies(&self) -> bool {
        let copies: usize = self.parents.iter().map(|parent| parent.copied.len().max(1)).sum();
        copies >= self.own_commits().count()
    }

    /// Whether these are all of its commits, or the merge that brought them in.
    pub fn is_covered_by(&self, has: impl Fn(&str) -> bool) -> bool {
        self.commits.iter().any(|commit| commit.is_merge() && has(&commit.id))
            || self.own_commits().all(|commit| has(&commit.id))
    }

    /// `#12` or `commit 0123456789ab`.
    pub fn name(&self) -> String {
        match self.number {
            Some(number) => format!("#{number}"),
            None => format!("commit {}", self.commits[0].short_id()),
        }
    }
}

/// The changes in each set of commits, found with the same few requests.
pub fn resolve<'a, const N: usize>(
    sets: [&'a [Commit]; N],
    pulls: &mut PullSource,
) -> Result<[Vec<Change<'a>>; N]> {
    pulls.fetch(sets.iter().copied().flatten().filter_map(|c| number_in_subject(c.subject())))?;
    let by_subject = sets.map(|commits| attribute(commits, pulls, |_| false));
    let unclaimed = by_subject.iter().flatten().filter(|change| change.number.is_none());
    let unclaimed: Vec<&str> = unclaimed.map(|change| change.commits[0].id.as_str()).collect();
    if unclaimed.is_empty() {
        return Ok(by_subject);
    }
    pulls.fetch_commits(&unclaimed)?;
    Ok(sets.map(|commits| attribute(commits, pulls, |_| true)))
}

/// The changes, oldest first, of commits that are listed newest first. `was_asked` tells the
/// commits that GitHub has been asked about.
pub fn attribute<'a>(
    commits: &'a [Commit],
    pulls: &PullSource,
    was_asked: impl Fn(&str) -> bool,
) -> Vec<Change<'a>> {
    let position: HashMap<&str, usize> =
        commits.iter().enumerate().map(|(at, c)| (c.id.as_str(), at)).collect();
    let merged_at = |number: u64| match pulls.get(number)?.merge_commit.as_deref()? {
        // GitHub has no merge commit for some old PRs.
        "" => Some(None),
        id => position.get(id).map(|&at| Some(at)),
    };
    let mut merged: HashMap<u64, (usize, Vec<&Commit>)> = HashMap::default();
    let mut changes = Vec::new();
    let mut seen = vec![false; commits.len()];
    // First parents first: what a merge's other parents then add is what that merge brought in.
    let mut stack: Vec<(usize, Option<u64>)> =
        (0..commits.len()).rev().map(|at| (at, None)).collect();
    while let Some((at, brought_by)) = stack.pop() {
        if std::mem::replace(&mut seen[at], true) {
            continue;
        }
        let commit = &commits[at];
        let named = number_in_subject(commit.subject()).filter(|&n| merged_at(n) == Some(Some(at)));
        let mut owners: Vec<u64> = named.or(brought_by).into_iter().collect();
        if owners.is_empty() && was_asked(&commit.id) {
            owners.extend(
                pulls.of_commit(&commit.id).iter().filter(|&&number| merged_at(number).is_some()),
            );
        }
        for &number in &owners {
            let landed = merged_at(number).flatten().unwrap_or(at);
            merged.entry(number).or_insert((landed, Vec::new())).1.push(commit);
        }
        if owners.is_empty() {
            changes.push((at, Change::new(None, vec![commit])));
        }
        for (index, parent) in commit.parents.iter().enumerate().rev() {
            let owner = if index == 0 { brought_by } else { named.or(brought_by) };
            stack.extend(position.get(parent.as_str()).map(|&parent| (parent, owner)));
        }
    }
    changes.extend(
        merged.into_iter().map(|(number, (at, commits))| (at, Change::new(Some(number), commits))),
    );
    changes.sort_unstable_by_key(|(at, change)| (Reverse(*at), change.number));
    changes.into_iter().map(|(_, change)| change).collect()
}
