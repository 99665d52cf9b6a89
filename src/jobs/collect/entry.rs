//! One PR as an entry, with what a cherry-pick inherits from its parents.

use serde::Deserialize;

use super::{PICK_DEPTH, Request};
use crate::formats::description::{ACTION_LABEL, Description, Flaw, NONE_LABEL, relations, title};
use crate::model::{Action, Decision, Entry, Finding, Notes, Pull, Repo, Severity};
use crate::outside::github::{PullData, Pulls};
use crate::text::blank::Blank;
use crate::text::marker::Urgency;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum NoteFrom {
    /// The description's `release-note` block
    #[default]
    Block,
    /// The PR's title
    Title,
    /// The block, or the title where there is no block or an empty one
    BlockOrTitle,
}

pub struct Reader<'a> {
    pub pulls: &'a Pulls<'a>,
    pub request: &'a Request<'a>,
}

impl Reader<'_> {
    /// The repository's present name, and the one that the checkout knows it by.
    pub fn repos(&self) -> [&Repo; 2] {
        [self.pulls.repo(), &self.request.location.repo]
    }

    pub fn picks(&self, number: u64) -> Vec<u64> {
        let may_pick = |pull: &&PullData| {
            [&pull.title, &pull.branch, &pull.body].iter().any(|text| relations::names_pick(text))
        };
        let Some(pull) = self.pulls.get(number).filter(may_pick) else { return Vec::new() };
        // The title of a pick's revert quotes the pick's.
        let is_revert = relations::quoted_title(&pull.title).is_some();
        if is_revert && pull.branch.starts_with("revert") {
            return Vec::new();
        }
        let mut parents = relations::picks(
            if is_revert { "" } else { &pull.title },
            &pull.branch,
            &Description::read(&pull.body).visible,
            &self.repos(),
        );
        parents.retain(|parent| *parent != number);
        parents.truncate(32);
        parents
    }

    /// The PR's entry, with the decisions and findings that reading it gave.
    pub fn read(&self, number: u64) -> Notes {
        let mut notes = Notes::default();
        let entry = self.entry(number, PICK_DEPTH, &mut notes);
        notes.entries.extend(entry);
        notes
    }

    fn entry(&self, number: u64, depth: usize, log: &mut Notes) -> Option<Entry> {
        let data = self.pulls.get(number)?;
        let description = Description::read(&data.body);
        let mut entry = self.labelled_entry(data, &description);
        let is_none = entry.pulls[0].has_label(NONE_LABEL);
        if self.request.note_from != NoteFrom::Title {
            entry.action_required = description.is_urgent(entry.action_required);
            entry.text.clone_from(&description.note);
            log.findings.extend(
                warnings(&description)
                    .map(|(rule, why)| Finding::about(&entry, Severity::Warning, rule, why)),
            );
        }
        let lacks_note = |entry: &Entry| Blank::of(&entry.text) == Some(Blank::Empty) && !is_none;
        let picks = entry.pulls[0].picks.iter().filter(|_| depth > 0);
        let parents: Vec<Entry> = picks
            .filter_map(|&parent| self.entry(parent, depth - 1, &mut Notes::default()))
            .collect();
        if !parents.is_empty() {
            let takes_note = lacks_note(&entry);
            inherit(&mut entry, parents, takes_note, log);
            self.request.taxonomy.sort_kinds(&mut entry.kinds);
        }
        if self.request.note_from != NoteFrom::Block && lacks_note(&entry) {
            let note = title::read(&data.title);
            entry.text = note.text;
            entry.action_required |= note.breaking || Urgency::of(&entry.text).is_required();
            entry.kinds.extend(note.kind.filter(|_| entry.kinds.is_empty()));
            entry.areas.extend(note.area.filter(|_| entry.areas.is_empty()));
        }
        Some(entry)
    }

    fn labelled_entry(&self, data: &PullData, description: &Description) -> Entry {
        let mut pull = Pull {
            repo: Some(self.pulls.repo().clone()),
            number: data.number,
            authors: data.author.iter().cloned().collect(),
            title: Some(data.title.as_str().into()),
            commit: data.merge_commit.as_deref().filter(|id| !id.is_empty()).map(Into::into),
            labels: data.labels.clone(),
            picks: self.picks(data.number),
            ..Pull::default()
        };
        pull.set_host(&self.request.location.host);
        // Without Prow, nothing turns a description's commands into labels.
        if description.labels.iter().any(|label| label == NONE_LABEL) && !pull.has_label(NONE_LABEL)
        {
            pull.labels.push(NONE_LABEL.to_owned());
        }
        let mut entry = Entry {
            action_required: pull.has_label(ACTION_LABEL),
            release: self.request.range.release.clone(),
            documentation: description.documentation.clone(),
            pulls: vec![pull],
            ..Entry::default()
        };
        self.request.taxonomy.apply_labels(&data.labels, &mut entry);
        if entry.kinds.is_empty() {
            let mut asked = Entry::default();
            self.request.taxonomy.apply_labels(&description.labels, &mut asked);
            entry.kinds = asked.kinds;
        }
        entry
    }
}

fn warnings(description: &Description) -> impl Iterator<Item = (&'static str, &'static str)> {
    let flaws = description.flaws.iter().filter_map(|(flaw, _)| match flaw {
        Flaw::Unnamed => Some((
            "unnamed-block",
            "its note was taken from a block that is not named `release-note`",
        )),
        Flaw::Unclosed => Some((
            "unclosed-block",
            "its block is never closed, so the note was taken up to the next heading",
        )),
        Flaw::Misspelled | Flaw::Second => None,
    });
    let urgency = match Urgency::of(&description.note) {
        Urgency::Denied(_) => {
            Some(("no-action-required", "it says that no action is required, so it is not urgent"))
        }
        Urgency::Unclear(_) => Some((
            "no-action-required",
            "it is unclear whether action is required, so its label decides",
        )),
        _ => None,
    };
    flaws.chain(urgency).filter(|_| description.blank().is_none())
}

fn is_bot(login: &str) -> bool {
    login.ends_with("[bot]") || login.ends_with("-robot") || login.ends_with("-bot")
}

fn inherit(entry: &mut Entry, parents: Vec<Entry>, takes_note: bool, log: &mut Notes) {
    let before = entry.clone();
    let names: Vec<String> = parents.iter().map(Entry::name).collect();
    let mut taken = Vec::new();
    let authors: Vec<String> =
        parents.iter().flat_map(|parent| parent.pulls[0].authors.clone()).collect();
    if entry.pulls[0].authors.iter().any(|login| is_bot(login)) && !authors.is_empty() {
        let mut seen = foldhash::HashSet::default();
        entry.pulls[0].authors =
            authors.into_iter().filter(|login| seen.insert(login.clone())).collect();
        taken.push("credit");
    }
    let mut texts: Vec<&str> =
        parents.iter().map(|p| p.text.as_str()).filter(|text| Blank::of(text).is_none()).collect();
    texts.dedup();
    if takes_note {
        entry.text = if texts.is_empty() { parents[0].text.clone() } else { texts.join("\n\n") };
        let is_none = parents.iter().all(|parent| parent.pulls[0].has_label(NONE_LABEL));
        if entry.text.is_empty() && is_none {
            entry.text = "NONE".to_owned();
        }
        taken.extend((!entry.text.is_empty()).then_some("note"));
    }
    for parent in parents {
        entry.action_required |=
            parent.action_required && (takes_note || parent.text == entry.text);
        entry.kinds.extend(parent.kinds.into_iter().filter(|_| before.kinds.is_empty()));
        entry.sigs.extend(parent.sigs.into_iter().filter(|_| before.sigs.is_empty()));
        entry.areas.extend(parent.areas.into_iter().filter(|_| before.areas.is_empty()));
        entry
            .documentation
            .extend(parent.documentation.into_iter().filter(|_| before.documentation.is_empty()));
    }
    entry.settle();
    taken.extend((entry.kinds != before.kinds || entry.sigs != before.sigs).then_some("labels"));
    if !taken.is_empty() {
        let reason = format!(
            "a cherry-pick of {}, from which it takes its {}",
            names.join(", "),
            taken.join(", ")
        );
        log.decisions.push(Decision::about(&before, Action::Edited, "inherited", reason));
    }
}
