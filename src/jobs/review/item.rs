//! An item: one note as an editor is shown it, with all that an answer about it needs.

use crate::formats::maps::edit::{Among, Change};
use crate::model::{Entry, PullId};

#[derive(Clone)]
pub struct Item {
    /// The note as it would be published now, but for a model's text. It may be blank.
    pub entry: Entry,
    pub is_hidden: bool,
    pub sources: Vec<Source>,
    /// The note that an editor last saw, and what the PR says now.
    pub changed: Option<(String, String)>,
    /// What accepting it would publish.
    pub suggestion: String,
    /// The model that wrote the suggestion. Without one, it is only the safe style fixes.
    pub model: Option<String>,
    pub doubts: Vec<String>,
    /// Style remarks that have no safe fix.
    pub remarks: Vec<String>,
    /// The PR's description, where it has no note.
    pub description: Option<String>,
}

/// One of the PRs of a note.
#[derive(Clone)]
pub struct Source {
    pub pull: PullId,
    /// Its own note, where that is known.
    pub text: Option<String>,
    pub among: Option<Among>,
    pub is_reviewed: bool,
    /// It says what the shown note says. An earlier bump does not, so it must not get that text.
    pub says_the_same: bool,
}

impl Item {
    /// The words that a model is asked to rewrite, and that its answer is cached under.
    pub fn text_to_rewrite(&self) -> &str {
        self.changed.as_ref().map_or(&self.entry.text, |(_, now)| now)
    }

    pub fn is_reviewed(&self) -> bool {
        self.changed.is_none() && self.sources.iter().all(|source| source.is_reviewed)
    }

    /// Offers a model's wording in place of the style fixes.
    pub fn offer(&mut self, model: String, text: String) {
        (self.model, self.suggestion) = (Some(model), text);
        self.remarks.clear();
    }

    /// An answer as a change for each PR. Any that was left out would come back as a note of its own.
    pub(super) fn changes(&self, answer: &Change) -> Vec<(PullId, Change)> {
        let for_source = |source: &Source| {
            let change = Change {
                text: answer.text.clone().filter(|_| source.says_the_same),
                source_text: source.text.clone(),
                shown_text: Some(self.entry.text.clone()),
                among: source.among.clone(),
                ..answer.clone()
            };
            (source.pull.clone(), change)
        };
        self.sources.iter().map(for_source).collect()
    }
}
