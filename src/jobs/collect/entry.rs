//! One change as entries, with what a backport inherits from its parents.

use super::CollectScope;
use super::history::{Change, Evidence, Parent};
use super::picks::PICK_DEPTH;
use crate::formats::description::{self, Description, NONE_LABEL, Reading, Source};
use crate::model::{Action, Decision, Entry, Finding, Notes, Pull, Repo, Rule};
use crate::outside::github::Pulls;
use crate::settings::collect::PickNumbers;
use crate::text::blank::Blank;
use crate::text::marker::Urgency;

pub struct ChangeReader<'a> {
    pub pulls: &'a Pulls<'a>,
    pub scope: &'a CollectScope<'a>,
}

/// One of a parent's notes, and what shows that it is a parent.
struct ParentNote {
    entry: Entry,
    evidence: Evidence,
}

impl ChangeReader<'_> {
    /// The repository's present name, and the one that the checkout knows it by.
    pub fn repos(&self) -> [&Repo; 2] {
        [self.pulls.repo(), &self.scope.location.repo]
    }

    /// The change's entries, with the decisions and findings that reading it gave. A pushed commit
    /// has none, unless it is a backport.
    pub fn read(&self, change: &Change) -> Notes {
        let mut notes = match change.number {
            Some(number) => self.read_pull(number, Some(change), PICK_DEPTH),
            None => self.read_pushed(change),
        };
        let has_note = |entries: &[Entry]| entries.iter().any(|e| Blank::of(&e.text).is_none());
        for parent in change.parents.iter().filter(|parent| parent.is_partial) {
            if !has_note(&notes.entries)
                && !notes.entries.iter().any(is_declined)
                && has_note(&self.read_own(parent.number))
            {
                let message = format!(
                    "{} copies only a part of #{}, so that PR's note is not taken; if the note holds \
                     here too, add it",
                    change.name(),
                    parent.number
                );
                notes.findings.push(note_not_taken(change, message));
            }
        }
        let unknown = change.parents.iter().filter(|it| self.pulls.get(it.number).is_none());
        for Parent { number, .. } in unknown {
            if change.number.is_some_and(|own| has_note(&self.read_own(own))) {
                break;
            }
            let message = format!(
                "it says that it copies #{number}, which is no PR here, so no note comes from that; check the number"
            );
            notes.findings.push(note_not_taken(change, message));
        }
        notes
    }

    /// A PR's own notes, with nothing inherited.
    pub fn read_own(&self, number: u64) -> Vec<Entry> {
        self.read_pull(number, None, 0).entries
    }

    /// The notes of a pushed backport's parents, under their own numbers.
    fn read_pushed(&self, change: &Change) -> Notes {
        let mut notes = Notes::default();
        for ParentNote { mut entry, evidence } in self.notes_of(change.whole_parents(), PICK_DEPTH)
        {
            let pull = &mut entry.pulls[0];
            pull.picks = vec![pull.number];
            pull.commit = Some(change.commits[0].id.as_str().into());
            let reason = format!(
                "{}, which has no PR, is a cherry-pick of it ({})",
                change.name(),
                evidence.describe()
            );
            notes.decisions.push(Decision::about(&entry, Action::Edited, Rule::Inherited, reason));
            notes.entries.push(entry);
        }
        notes
    }

    fn notes_of<'p>(
        &self,
        parents: impl Iterator<Item = &'p Parent>,
        depth: usize,
    ) -> Vec<ParentNote> {
        const MANY_PARENTS: usize = 16;
        if depth == 0 {
            return Vec::new();
        }
        let parents: Vec<&Parent> = parents.collect();
        // Batches of batches of batches would take too long, so a batch counts as two steps.
        let steps = if parents.len() > MANY_PARENTS { 2 } else { 1 };
        let mut notes = Vec::new();
        for &Parent { number, evidence, .. } in parents {
            let entries = self.read_pull(number, None, depth.saturating_sub(steps)).entries;
            notes.extend(entries.into_iter().map(|entry| ParentNote { entry, evidence }));
        }
        notes
    }

    /// Without its `change`, a PR has only the parents that it states.
    fn read_pull(&self, number: u64, change: Option<&Change>, depth: usize) -> Notes {
        let mut log = Notes::default();
        let Some(data) = self.pulls.get(number) else { return log };
        let CollectScope { config, range, location, .. } = self.scope;
        let Reading { mut notes, source, parents, description, .. } =
            description::read(data, config.dialect(&self.repos()));
        for entry in &mut notes {
            entry.place = range.release.clone().into();
            entry.pulls[0].set_host(&location.host);
        }
        if let Some(entry) =
            notes.iter().find(|entry| source == Source::Block && Blank::of(&entry.text).is_none())
        {
            log.findings
                .extend(warnings(&description).map(|(rule, why)| Finding::about(entry, rule, why)));
        }

        let is_unwritten = |entry: &Entry| {
            Blank::of(&entry.text) == Some(Blank::Empty) && !entry.pulls[0].has_label(NONE_LABEL)
        };
        let takes_notes = source != Source::Block || notes.iter().all(is_unwritten);
        let parents: Vec<Parent> = match change {
            None => parents
                .into_iter()
                .map(|number| Parent::whole(number, Evidence::Statement))
                .collect(),
            // The note of a PR that copies some commits and adds others may be about those others.
            Some(change) => {
                let is_copy = takes_notes || change.only_copies();
                let counts = |parent: &&Parent| is_copy || parent.evidence == Evidence::Statement;
                change.whole_parents().filter(counts).cloned().collect()
            }
        };
        if parents.is_empty() {
            log.entries = notes;
            return log;
        }
        for entry in &mut notes {
            entry.pulls[0].picks = parents.iter().map(|parent| parent.number).collect();
        }
        let theirs = self.notes_of(parents.iter(), depth);
        if takes_notes && !theirs.is_empty() {
            take_notes(&notes[0], &theirs, &mut log);
        } else {
            notes.into_iter().for_each(|entry| keep_note(entry, &theirs, &mut log));
        }
        for entry in &mut log.entries {
            config.taxonomy.sort_kinds(&mut entry.kinds);
        }
        if change.is_some() {
            show_numbers(config.collect.pick_numbers, &theirs, &mut log);
        }
        log
    }
}

fn note_not_taken(change: &Change, why: String) -> Finding {
    Finding { pull: change.number.map(Into::into), ..Finding::at(None, Rule::NoNote, why) }
}

/// The flaws after which the note may not be what its author meant.
fn warnings(description: &Description) -> impl Iterator<Item = (Rule, &'static str)> {
    let flaws = description.flaws.iter().filter_map(|flaw| match flaw.rule {
        Rule::UnnamedBlock => {
            Some((flaw.rule, "its note was taken from a block that is not named `release-note`"))
        }
        Rule::UnclosedBlock => Some((
            flaw.rule,
            "its block is never closed, so the note was taken up to the next heading",
        )),
        _ => None,
    });
    let urgency = match Urgency::of(&description.note) {
        Urgency::Denied(_) => Some("it says that no action is required, so it is not urgent"),
        Urgency::Unclear(_) => {
            Some("it is unclear whether action is required, so its label decides")
        }
        _ => None,
    };
    flaws.chain(urgency.map(|why| (Rule::NoActionRequired, why)))
}

fn is_bot(login: &str) -> bool {
    login.ends_with("[bot]") || login.ends_with("-robot") || login.ends_with("-bot")
}

fn inherited(pick: &Entry, parents: &[&ParentNote], what: &str) -> Decision {
    let name =
        |parent: &&ParentNote| format!("{} ({})", parent.entry.name(), parent.evidence.describe());
    let mut names: Vec<String> = parents.iter().map(name).collect();
    names.dedup();
    let reason = format!("a cherry-pick of {}, {what}", names.join(", "));
    Decision::about(pick, Action::Edited, Rule::Inherited, reason)
}

/// A pick without a note of its own gives one entry for each note of its parents.
fn take_notes(pick: &Entry, parents: &[ParentNote], log: &mut Notes) {
    let (mut noted, mut blank): (Vec<_>, Vec<_>) =
        parents.iter().partition(|parent| Blank::of(&parent.entry.text).is_none());
    if noted.is_empty() {
        // One entry stands for them all. A note that is missing matters more than a NONE.
        let missing = blank.iter().position(|parent| !is_declined(&parent.entry));
        noted.push(blank.remove(missing.unwrap_or(0)));
    }
    let is_sole = pick.pulls[0].picks.len() == 1;
    for parent in noted {
        let theirs = &parent.entry;
        let mut entry = Entry { pulls: pick.pulls.clone(), ..theirs.clone() };
        if entry.text.is_empty() && is_declined(theirs) {
            entry.text = "NONE".to_owned();
        }
        let (pull, original) = (&mut entry.pulls[0], &theirs.pulls[0]);
        if Blank::of(&entry.text).is_none() {
            pull.picks = vec![original.number];
        }
        if !original.authors.is_empty() {
            pull.authors.clone_from(&original.authors);
        }
        let new_labels = original.labels.iter().filter(|label| !pick.pulls[0].has_label(label));
        pull.labels.extend(new_labels.cloned());
        // The labels of a pick of several cannot say which of them they are about.
        if is_sole {
            entry.action_required |= pick.action_required;
            fill_labels(&mut entry, [pick]);
        }
        let what = if entry.text.is_empty() {
            "which has no note"
        } else {
            "from which it takes its note, labels and credit"
        };
        log.decisions.push(inherited(pick, &[parent], what));
        log.entries.push(entry);
    }
    if !blank.is_empty() {
        log.decisions.push(inherited(pick, &blank, "where there is no note to take"));
    }
}

fn is_declined(entry: &Entry) -> bool {
    match Blank::of(&entry.text) {
        Some(Blank::Empty) => entry.pulls[0].has_label(NONE_LABEL),
        blank => matches!(blank, Some(Blank::None | Blank::NotApplicable | Blank::NoneInWords)),
    }
}

/// A pick with a note of its own takes only the labels that it lacks, and a bot's takes the credit.
fn keep_note(mut entry: Entry, parents: &[ParentNote], log: &mut Notes) {
    let before = entry.clone();
    // Where the note is a copy of one parent's, it is that parent's alone.
    let mut parents: Vec<&ParentNote> = parents.iter().collect();
    if Blank::of(&entry.text).is_none()
        && parents.iter().any(|parent| parent.entry.text == entry.text)
    {
        parents.retain(|parent| parent.entry.text == entry.text);
        entry.action_required |= parents.iter().any(|parent| parent.entry.action_required);
    }
    let mut taken = Vec::new();
    let authors: Vec<String> =
        parents.iter().flat_map(|parent| parent.entry.pulls[0].authors.clone()).collect();
    if entry.pulls[0].authors.iter().any(|login| is_bot(login)) && !authors.is_empty() {
        entry.pulls[0].authors = authors;
        taken.push("credit");
    }
    fill_labels(&mut entry, parents.iter().map(|parent| &parent.entry));
    if entry.kinds != before.kinds || entry.sigs != before.sigs {
        taken.push("labels");
    }
    if !taken.is_empty() {
        let what = format!("from which it takes its {}", taken.join(" and "));
        log.decisions.push(inherited(&before, &parents, &what));
    }
    log.entries.push(entry);
}

/// Fills each field that the entry has nothing in.
fn fill_labels<'e>(entry: &mut Entry, from: impl IntoIterator<Item = &'e Entry>) {
    fn fill<T: Clone>(field: &mut Vec<T>, from: &[&Entry], of: impl Fn(&Entry) -> &Vec<T>) {
        if field.is_empty() {
            field.extend(from.iter().flat_map(|entry| of(entry)).cloned());
        }
    }
    let from: Vec<&Entry> = from.into_iter().collect();
    fill(&mut entry.kinds, &from, |entry| &entry.kinds);
    fill(&mut entry.sigs, &from, |entry| &entry.sigs);
    fill(&mut entry.areas, &from, |entry| &entry.areas);
    fill(&mut entry.documentation, &from, |entry| &entry.documentation);
    entry.settle();
}

/// Credits a pick's parents after it, or in its place.
fn show_numbers(numbers: PickNumbers, parents: &[ParentNote], log: &mut Notes) {
    if numbers == PickNumbers::Own {
        return;
    }
    for entry in log.entries.iter_mut().filter(|entry| Blank::of(&entry.text).is_none()) {
        let pick = entry.pulls[0].clone();
        let of_number =
            |number: &u64| parents.iter().map(|p| &p.entry.pulls[0]).find(|p| p.number == *number);
        let credit = |parent: &Pull| Pull { picks: Vec::new(), ..parent.clone() };
        let mut shown: Vec<Pull> = pick.picks.iter().filter_map(of_number).map(credit).collect();
        if numbers == PickNumbers::Both {
            entry.pulls.append(&mut shown);
        } else if let Some(first) = shown.first_mut() {
            let reason =
                format!("it is shown as its parent #{}, as `pick_numbers` says", first.number);
            let decision = Decision::about(entry, Action::Edited, Rule::Inherited, reason);
            log.decisions.push(Decision { into: Some(first.id()), ..decision });
            (first.picks, first.commit) = (pick.picks, pick.commit);
            entry.pulls = shown;
        }
    }
}
