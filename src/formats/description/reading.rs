//! The one reading of a PR. `collect` adds inheritance to it and `check` adds remarks, so what
//! passes the check is what gets published.

use serde::Deserialize;

use super::{ACTION_LABEL, Description, Form, NONE_LABEL, relations, title};
use crate::model::{Entry, Pull, PullData, Repo, Taxonomy};
use crate::text::blank::Blank;
use crate::text::marker::Urgency;

/// Where a project keeps a PR's note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum NoteFrom {
    #[default]
    Block,
    Title,
    BlockOrTitle,
}

/// How a project writes its PRs.
#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub taxonomy: &'a Taxonomy,
    pub note_from: NoteFrom,
    pub form: &'a Form,
    /// The names of the PR's repository, the present one first. Empty if it is unknown.
    pub repos: &'a [&'a Repo],
}

/// Where one PR's notes come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Block,
    Title,
    /// It is a cherry-pick with no note of its own.
    Parents,
}

pub struct Reading {
    /// Never empty: a PR without a note has a blank one, which a map may yet fill.
    pub notes: Vec<Entry>,
    pub source: Source,
    /// The PRs that it is a cherry-pick of.
    pub parents: Vec<u64>,
    pub description: Description,
}

pub fn read(pull: &PullData, dialect: Dialect) -> Reading {
    let description = Description::read(&pull.body);
    let parents = relations::parents(pull, dialect.repos);
    let mut note = labelled_entry(pull, &description, dialect);
    note.pulls[0].picks.clone_from(&parents);
    if dialect.note_from != NoteFrom::Title {
        note.action_required = description.is_urgent(note.action_required);
        note.text.clone_from(&description.note);
    }
    let mut source = Source::Block;
    if Blank::of(&note.text) == Some(Blank::Empty) && !note.pulls[0].has_label(NONE_LABEL) {
        if dialect.note_from != NoteFrom::Block {
            source = Source::Title;
            take_title(&mut note, &pull.title);
        }
        if !parents.is_empty() {
            source = Source::Parents;
        }
    }
    Reading { notes: vec![note], source, parents, description }
}

fn take_title(entry: &mut Entry, title: &str) {
    let note = title::read(title);
    entry.text = note.text;
    entry.action_required |= note.breaking || Urgency::of(&entry.text).is_required();
    entry.kinds.extend(note.kind.filter(|_| entry.kinds.is_empty()));
    entry.areas.extend(note.area.filter(|_| entry.areas.is_empty()));
}

/// An entry with all that the PR says but its text.
fn labelled_entry(data: &PullData, description: &Description, dialect: Dialect) -> Entry {
    let mut pull = Pull {
        repo: dialect.repos.first().copied().cloned(),
        number: data.number,
        authors: data.author.iter().cloned().collect(),
        title: Some(data.title.as_str().into()),
        commit: data.merge_commit.as_deref().filter(|id| !id.is_empty()).map(Into::into),
        labels: data.labels.clone(),
        ..Pull::default()
    };
    // Without Prow, nothing turns a description's commands into labels.
    if description.labels.iter().any(|label| label == NONE_LABEL) && !pull.has_label(NONE_LABEL) {
        pull.labels.push(NONE_LABEL.to_owned());
    }
    let mut entry = Entry {
        action_required: pull.has_label(ACTION_LABEL),
        documentation: description.documentation.clone(),
        pulls: vec![pull],
        ..Entry::default()
    };
    dialect.taxonomy.apply_labels(&data.labels, &mut entry);
    if entry.kinds.is_empty() {
        let mut asked = Entry::default();
        dialect.taxonomy.apply_labels(&description.labels, &mut asked);
        entry.kinds = asked.kinds;
    }
    entry
}
