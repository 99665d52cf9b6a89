//! Joins git, GitHub and the descriptions into notes: an entry for every PR of a range.

mod entry;
mod go_mod;
mod history;
mod reverts;

mod run;

pub use run::{Wanted, run};

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};

use crate::model::{Action, Decision, Entry, Finding, Notes, Provenance, Range, Rule};
use crate::outside::git::{Chosen, Commit, Git, Location};
use crate::outside::github::Pulls;
use crate::settings::Config;
use crate::text::blank::Blank;
use entry::Reader;
use history::{History, Merged};

/// A pick of a pick of a pick is as far as inheritance goes.
const PICK_DEPTH: usize = 3;

pub struct Request<'a> {
    pub location: &'a Location,
    pub range: &'a Chosen,
    pub config: &'a Config,
    pub dependencies: bool,
}

fn collect(git: &Git, pulls: &mut Pulls, request: &Request) -> Result<Notes> {
    let from = request.range.from.as_deref().map(|from| git.commit(from)).transpose()?;
    let (from, to) = (from.as_deref(), git.commit(&request.range.to)?);
    for path in &request.config.collect.paths {
        ensure!(
            git.has_path(&to, path)?,
            "--path {path}: no commit has touched it; give it from the repository's root"
        );
    }
    let commits = git.commits(from, &to)?;
    // What the last release got on its own branch, which may be picks of PRs in the range.
    let released = from.map_or(Ok(Vec::new()), |from| git.commits(Some(&to), from))?;
    ensure!(
        !commits.is_empty() || released.is_empty(),
        "the range ends before it starts; write it as OLDER..NEWER"
    );
    let [history, shipped] = history::resolve([&commits, &released], pulls)?;

    let mut parents: Vec<u64> = history.merged.iter().map(|merged| merged.number).collect();
    for _ in 0..PICK_DEPTH {
        let reader = Reader { pulls, request };
        parents = parents.iter().flat_map(|&number| reader.picks(number)).collect();
        pulls.fetch(parents.iter().copied())?;
    }
    let reader = Reader { pulls, request };
    let range = Range {
        repo: pulls.repo().clone(),
        from: request.range.from.clone(),
        to: request.range.to.clone(),
        commit: to.clone(),
        release: request.range.release.clone(),
    };
    let mut notes = Notes { range: Some(range), ..Notes::default() };
    let touching = (!request.config.collect.paths.is_empty())
        .then(|| git.commits_touching(from, &to, &request.config.collect.paths))
        .transpose()?;
    let touching: Option<HashSet<String>> = touching.map(HashSet::from_iter);
    let touches = |commit: &&Commit| touching.as_ref().is_none_or(|ids| ids.contains(&commit.id));
    let shipped_as = shipped_picks(&shipped, &reader);
    let reverts = reverts::find(&history, &reader);
    for (order, (merged, reverts)) in (0..).zip(history.merged.iter().zip(reverts)) {
        let mut found = reader.read(merged.number);
        for pull in found.entries.iter_mut().flat_map(|entry| &mut entry.pulls) {
            pull.provenance = Provenance::History(order);
            pull.reverts.clone_from(&reverts);
            // A pick of a parent that has shipped through another pick is as old.
            let via_parents = pull
                .picks
                .iter()
                .map(|parent| shipped_as.get(parent).copied())
                .collect::<Option<Vec<_>>>();
            pull.shipped_as = shipped_as
                .get(&pull.number)
                .copied()
                .or(via_parents.and_then(|picks| picks.first().copied()));
        }
        found.findings.extend(found.entries.first().and_then(|entry| never_told(entry, &reader)));
        match found
            .entries
            .first()
            .and_then(|entry| Some((entry, why_not_selected(entry, merged, touches, request)?)))
        {
            Some((entry, why)) => notes.decisions.push(Decision::about(
                entry,
                Action::Dropped,
                Rule::NotSelected,
                why,
            )),
            None => notes.append(found),
        }
    }
    notes.decisions.extend(
        history.orphans.iter().copied().filter(touches).map(|commit| orphan(commit, pulls)),
    );
    if request.dependencies {
        notes.dependencies = go_mod::changes(git, from, &to, &request.config.collect.paths)?;
    }
    Ok(notes)
}

fn why_not_selected(
    entry: &Entry,
    merged: &Merged,
    touches: impl Fn(&&Commit) -> bool,
    request: &Request,
) -> Option<String> {
    let has_label = |label: &String| entry.pulls.iter().any(|pull| pull.has_label(label));
    if !merged.commits.iter().any(touches) {
        Some(format!("it changes nothing under {}", request.config.collect.paths.join(" or ")))
    } else if !request.config.collect.require_labels.is_empty()
        && !request.config.collect.require_labels.iter().any(has_label)
    {
        Some(format!("it is not labelled {}", request.config.collect.require_labels.join(" or ")))
    } else {
        None
    }
}

/// For each parent, its pick in the last release, unless that was reverted there.
fn shipped_picks(shipped: &History, reader: &Reader) -> HashMap<u64, u64> {
    let reverted: HashSet<u64> =
        reverts::find(shipped, reader).iter().flatten().map(|revert| revert.pull).collect();
    let picks =
        shipped.merged.iter().map(|merged| merged.number).filter(|pick| !reverted.contains(pick));
    let parents =
        picks.flat_map(|pick| reader.picks(pick).into_iter().map(move |parent| (parent, pick)));
    parents.filter(|(parent, _)| !reverted.contains(parent)).collect()
}

/// A change may have shipped through a pick that said NONE.
fn never_told(entry: &Entry, reader: &Reader) -> Option<Finding> {
    let pick = entry.pulls.first()?.shipped_as?;
    let has_note = |entry: &Entry| Blank::of(&entry.text).is_none();
    let message = format!(
        "its cherry-pick #{pick} shipped without a note, so no release has this one; to keep it, \
         set `dedupe: {{already-released: {{except: [{}]}}}}`",
        entry.id()?.number
    );
    (has_note(entry) && !reader.read(pick).entries.iter().any(has_note))
        .then(|| Finding::about(entry, Rule::AlreadyReleased, message))
}

fn orphan(commit: &Commit, pulls: &Pulls) -> Decision {
    let why = match history::number_in(commit) {
        Some(number) if pulls.get(number).is_some() => {
            format!("; it names #{number}, which was not merged by it")
        }
        Some(number) => format!("; it names #{number}, which is no PR here"),
        None => String::new(),
    };
    Decision {
        repo: Some(pulls.repo().clone()),
        pull: None,
        action: Action::Dropped,
        rule: Rule::NoPull,
        reason: format!("commit {} has no PR{why}", &commit.id[..commit.id.len().min(12)]),
        before: commit.subject().to_owned(),
        into: None,
        origin: None,
    }
}
