//! Tells which of a PR's several notes a bullet is.

use foldhash::HashMap;

use super::EditFinder;
use crate::formats::maps::{self, MappedNote};
use crate::model::{Entry, PullId};

impl EditFinder<'_> {
    /// A PR's notes if each is mapped on its own, and otherwise none.
    pub(super) fn apart(&self, pull: &PullId) -> &[MappedNote<'_>] {
        let notes =
            self.notes.get(pull).filter(|notes| notes.iter().any(|note| note.one_of.is_some()));
        notes.map_or(&[], Vec::as_slice)
    }

    /// For each entry, which of its PR's notes it is. `None` is a bullet beyond those that the PR has.
    pub(super) fn places(&self, entries: &[Entry]) -> Vec<Option<usize>> {
        let mut places = vec![Some(0); entries.len()];
        let mut by_pull: HashMap<PullId, Vec<usize>> = HashMap::default();
        for (at, entry) in entries.iter().enumerate() {
            if let Some(id) = entry.id().filter(|id| !self.apart(id).is_empty()) {
                by_pull.entry(id).or_default().push(at);
            }
        }
        for (pull, own) in by_pull {
            let texts: Vec<&str> = own.iter().map(|&at| entries[at].text.as_str()).collect();
            let known: Vec<Vec<&str>> =
                self.apart(&pull).iter().map(MappedNote::wordings).collect();
            let paired = maps::pair(&texts, &known);
            // A bullet that was rewritten beyond recognition is the note that is left over.
            let mut left_over = (0..known.len()).filter(|index| !paired.contains(&Some(*index)));
            for (at, index) in own.into_iter().zip(&paired) {
                places[at] = index.or_else(|| left_over.next());
            }
        }
        places
    }

    /// The note of a further PR of a bullet that is most like that bullet.
    pub(super) fn note_like(&self, pull: PullId, entry: &Entry) -> (PullId, usize) {
        let index = maps::most_like(&entry.text, self.apart(&pull));
        (pull, index)
    }
}
