//! Holds the notes against the bullets that their release already has.

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::listed::{Listed, Mention, key};
use super::target::Target;
use super::{MOST_QUOTED, name_pulls};
use crate::model::{Action, Decision, Entry, Mapping, PullId};
use crate::text::blank::Blank;
use crate::text::sameness::say_the_same;
use crate::text::{excerpt, split_prefix};

#[derive(Default)]
pub struct Differences<'a> {
    /// The notes that the release lacks.
    pub missing: Vec<&'a Entry>,
    /// Each bullet that says something else now, with its note.
    pub outdated: Vec<(usize, &'a Entry)>,
    /// The bullets that none of the notes stands for.
    pub gone: Vec<usize>,
    /// Where edits are kept: the unedited bullets whose notes were dropped or merged, and why.
    pub withdrawn: Vec<(usize, String)>,
    pub warnings: Vec<String>,
}

struct Comparison<'t, 'a> {
    target: &'t Target<'a>,
    listed: &'t Listed<'t>,
    /// The bullets that a note stands for.
    claimed: HashSet<usize>,
    /// How many of each PR's bullets have been looked at by [`Comparison::claim_any`].
    passed: HashMap<PullId, usize>,
    /// The PRs that have a map, and a bullet that says something else and stays.
    overruled_maps: Vec<PullId>,
    found: Differences<'a>,
}

pub fn compare<'a>(target: &Target<'a>, listed: &Listed) -> Result<Differences<'a>> {
    let mut comparison = Comparison {
        target,
        listed,
        claimed: HashSet::default(),
        passed: HashMap::default(),
        overruled_maps: Vec::new(),
        found: Differences::default(),
    };
    // Equal texts are paired first, so that each of a PR's notes finds its own bullet.
    let mut unmatched = Vec::new();
    for entry in &target.publication.notes.entries {
        if entry.pulls.is_empty() {
            comparison.find_uncredited(entry);
        } else if !comparison.find_same(entry)? {
            unmatched.push(entry);
        }
    }
    if target.publication.keep_edits {
        unmatched.into_iter().for_each(|entry| comparison.find_edited(entry));
        comparison.withdraw_decided();
        if !comparison.overruled_maps.is_empty() {
            comparison.found.warnings.push(format!(
"the file's wording wins over the map of {}; to use a map's, delete its bullet and run this again",
name_pulls(&comparison.overruled_maps)));
        }
    } else {
        comparison.replace_and_remove(unmatched);
    }
    Ok(comparison.found)
}

impl<'a> Comparison<'_, 'a> {
    fn find_uncredited(&mut self, entry: &'a Entry) {
        if self.listed.has_text(entry) {
            return;
        }
        if self.target.publication.keep_edits && !self.target.is_first_cut {
            self.found.warnings.push(format!(
                "\"{}\" is not added: without a PR, it cannot be told from a bullet that was edited; add it by hand",
                excerpt(&entry.text, MOST_QUOTED)
            ));
        } else {
            self.found.missing.push(entry);
        }
    }

    /// Whether the release has the note as it is.
    fn find_same(&mut self, entry: &'a Entry) -> Result<bool> {
        let file = self.target.file;
        let mut same = self.listed.saying(entry);
        if same.is_empty() {
            // A template may add words of its own, or write no credit at all.
            let written = self.target.bullet_of_template(entry)?;
            let Some(written) = written.filter(|it| self.listed.has_lines(it)) else {
                return Ok(false);
            };
            same.extend(entry.ids().flat_map(|id| self.listed.crediting(&id)));
            same.retain(|&bullet| key(file.bullet_text(bullet)) == key(&written));
        }
        self.warn_if_not_urgent(entry, &same);
        let credited: HashSet<PullId> = same.iter().flat_map(|&it| file.entry(it).ids()).collect();
        let mut uncredited = entry.ids().filter(|id| !same.is_empty() && !credited.contains(id));
        if !self.target.publication.keep_edits {
            if uncredited.next().is_some() {
                return Ok(false);
            }
        } else if uncredited.any(|id| !self.listed.crediting(&id).is_empty())
            && file.entry(same[0]).id() == entry.id()
            && !file.bullet(same[0]).has_children
        {
            // Another bullet has been merged into this one, which takes over its credit.
            self.found.outdated.push((same[0], entry));
        }
        self.claimed.extend(same);
        Ok(true)
    }

    /// A note whose PR has a bullet was edited. A merged one is missing if the PR that it shows is.
    fn find_edited(&mut self, entry: &'a Entry) {
        if entry.id().is_none_or(|id| self.listed.crediting(&id).is_empty()) {
            return self.add(entry);
        }
        match self.claim_any(entry) {
            Some(bullet) => {
                self.warn_if_not_urgent(entry, &[bullet]);
                if entry.mapping == Mapping::Reworded {
                    self.overruled_maps.extend(entry.id());
                }
            }
            None => self.found.warnings.push(format!(
                "{} has a bullet, so its further note \"{}\" is not added; add it by hand",
                entry.name(),
                excerpt(&entry.text, MOST_QUOTED)
            )),
        }
    }

    /// A bullet whose note has since been dropped or merged goes, unless somebody has edited it.
    fn withdraw_decided(&mut self) {
        let file = self.target.file;
        let ends_note =
            |it: &&Decision| it.action != Action::Edited && Blank::of(&it.before).is_none();
        let decisions = self.target.publication.notes.decisions.iter().filter(ends_note);
        let by_pull: HashMap<&PullId, &Decision> =
            decisions.filter_map(|it| Some((it.pull.as_ref()?, it))).collect();
        for bullet in self.unclaimed() {
            let entry = file.entry(bullet);
            let Some(decision) = entry.ids().find_map(|id| by_pull.get(&id)) else { continue };
            let without_area = split_prefix(&entry.text).map_or(&*entry.text, |(_, rest)| rest);
            let is_unedited =
                [&*entry.text, without_area].iter().any(|it| say_the_same(it, &decision.before));
            if is_unedited && !file.bullet(bullet).has_children {
                self.found.withdrawn.push((bullet, decision.reason.clone()));
            } else {
                self.found.warnings.push(format!(
                    "{} is no longer a note of its own: {}. Its bullet was edited, so it stays; delete it by hand",
                    entry.name(),
                    decision.reason
                ));
            }
        }
    }

    fn replace_and_remove(&mut self, unmatched: Vec<&'a Entry>) {
        let (file, notes) = (self.target.file, self.target.publication.notes);
        let is_home_unclear = self.is_home_unclear();
        // Changing a bullet that others stand under would move them, so its whole block is left alone.
        let mut frozen = HashSet::default();
        for parent in self.unclaimed().into_iter().filter(|&it| file.bullet(it).has_children) {
            frozen.insert(file.bullet(parent).block);
            self.found.warnings.push(format!(
                "the bullet of {} is out of date, but others stand under it; edit them by hand",
                file.entry(parent).name()
            ));
        }
        let is_frozen = |bullet: usize| frozen.contains(&file.bullet(bullet).block);
        for entry in unmatched {
            match self.claim_any(entry) {
                Some(bullet) if is_frozen(bullet) => {}
                Some(bullet) => self.found.outdated.push((bullet, entry)),
                None => self.add(entry),
            }
        }
        let repos: HashSet<_> =
            notes.entries.iter().flat_map(Entry::ids).map(|id| id.repo).collect();
        for bullet in self.unclaimed() {
            let entry = file.entry(bullet);
            // What collecting would never give is an editor's: a notice, or another repository's PR.
            let is_editors = entry.notice.is_some()
                || Blank::of(&entry.text).is_some()
                || entry.ids().any(|id| !repos.contains(&id.repo));
            if is_editors || is_frozen(bullet) {
                continue;
            }
            if is_home_unclear && entry.pulls.iter().any(|pull| pull.repo.is_some()) {
                self.found.warnings.push(format!(
                    "{} stays, since the notes may be another repository's; to remove it, pass --repo OWNER/NAME",
                    entry.name()
                ));
            } else {
                self.found.gone.push(bullet);
            }
        }
    }

    /// Notes that name no repository are taken to be of the one that the file links, unless it
    /// links several, or lists one of these notes without a link.
    fn is_home_unclear(&self) -> bool {
        let file = self.target.file;
        let pulls = file.outline.notes.entries.iter().flat_map(|entry| &entry.pulls);
        let linked: HashSet<_> = pulls.filter_map(|pull| pull.repo.as_ref()).collect();
        let mut listed = self.claimed.iter().flat_map(|&bullet| &file.entry(bullet).pulls);
        self.target.publication.notes.home.is_none()
            && (linked.len() > 1 || listed.any(|pull| pull.repo.is_none()))
    }

    fn add(&mut self, entry: &'a Entry) {
        match self.listed.mention_of(entry) {
            Some(Mention::WithItsWords) => return,
            Some(Mention::At(origin)) => self.found.warnings.push(format!(
                "{} is added, though {origin} mentions it; if that is its note, delete one of the two",
                entry.name()
            )),
            None => {}
        }
        self.found.missing.push(entry);
    }

    /// Claims the first free bullet that credits one of a note's PRs.
    fn claim_any(&mut self, entry: &Entry) -> Option<usize> {
        for id in entry.ids() {
            let bullets = self.listed.crediting(&id);
            let passed = self.passed.entry(id).or_default();
            while let Some(&bullet) = bullets.get(*passed) {
                *passed += 1;
                if self.target.file.entry(bullet).notice == entry.notice
                    && self.claimed.insert(bullet)
                {
                    return Some(bullet);
                }
            }
        }
        None
    }

    fn unclaimed(&self) -> Vec<usize> {
        self.target.bullets().into_iter().filter(|bullet| !self.claimed.contains(bullet)).collect()
    }

    fn warn_if_not_urgent(&mut self, entry: &Entry, bullets: &[usize]) {
        let is_marked =
            bullets.iter().any(|&bullet| self.target.file.entry(bullet).action_required);
        if entry.action_required && !bullets.is_empty() && !is_marked {
            let warning =
                format!("{} is urgent, but its bullet is not; move it by hand", entry.name());
            self.found.warnings.push(warning);
        }
    }
}
