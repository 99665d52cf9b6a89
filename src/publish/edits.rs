//! Finds what editors changed in a draft itself, which generating it again would undo.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::draft::{Contents, Fact, NO_PULL, Record};
use crate::maps::Maps;
use crate::maps::edit::Change;
use crate::model::{Entry, Taxonomy};
use crate::text::blank::Blank;
use crate::text::{digest, excerpt, marker};

/// The fact that a map supersedes when it takes over a draft's hiding of a note.
const HIDDEN: &str = "hidden";

#[derive(Default)]
pub struct Edits {
    /// The maps that would keep them.
    pub changes: BTreeMap<u64, Change>,
    /// Hand-written text that no map can hold.
    pub unsavable: Vec<String>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.unsavable.is_empty()
    }

    /// A line for each.
    pub fn list(&self) -> Vec<String> {
        let describe = |(pull, change): (&u64, &Change)| {
            let parts = [
                change
                    .do_not_publish
                    .map(|hidden| if hidden { "hidden" } else { "shown" }.to_owned()),
                (change.kinds.is_some() || change.action_required.is_some())
                    .then(|| "moved".to_owned()),
                change.sigs.as_ref().map(|_| "other SIGs".to_owned()),
                change.text.as_ref().map(|text| format!("reworded to \"{}\"", excerpt(text, 80))),
            ];
            format!("#{pull}: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        };
        self.changes.iter().map(describe).chain(self.unsavable.iter().cloned()).collect()
    }
}

/// What relnote would make of the PRs now.
pub struct Present<'a> {
    pub contents: &'a Contents,
    /// Each PR's own note.
    pub sources: &'a HashMap<u64, String>,
    pub maps: &'a Maps,
    pub taxonomy: &'a Taxonomy,
}

pub fn find(draft: &Contents, present: &Present) -> Edits {
    let finder = Finder {
        draft,
        present,
        ours: present.contents.facts(present.taxonomy),
        shown: by_pull(&present.contents.stored),
    };
    let mut edits = Edits::default();
    // The markdown is what gets published, so where both were edited it comes last and wins.
    for entry in draft
        .stored
        .iter()
        .chain(&draft.listed)
        .filter(|entry| !entry.do_not_publish && Blank::of(&entry.text).is_none())
    {
        finder.compare(entry, &mut edits);
    }
    for pull in finder.hidden() {
        let change = edits.changes.entry(pull).or_default();
        change.do_not_publish = Some(true);
        change.supersedes.push(HIDDEN.to_owned());
    }
    for (pull, change) in &mut edits.changes {
        change.source_text = present.sources.get(pull).cloned();
    }
    let prose =
        draft.prose_lines.iter().map(|line| format!("line {line}: hand-written text; {MOVE_IT}"));
    edits.unsavable.extend(prose);
    edits
}

const MOVE_IT: &str = "no map can hold it, so move it above the generated part";

fn by_pull(entries: &[Entry]) -> HashMap<u64, &Entry> {
    entries
        .iter()
        .flat_map(|entry| entry.pulls.iter().map(move |pull| (pull.number, entry)))
        .collect()
}

struct Finder<'a> {
    draft: &'a Contents,
    present: &'a Present<'a>,
    ours: Record,
    shown: HashMap<u64, &'a Entry>,
}

impl Finder<'_> {
    fn is_superseded(&self, pull: u64, fact: &str) -> bool {
        self.present.maps.of(pull).iter().any(|map| map.review.supersedes.contains(&digest(fact)))
    }

    /// Whether a fact was generated, then or now, or a map has taken it over.
    fn is_accounted_for(&self, entry: &Entry, fact: Fact, stated: &str) -> bool {
        let pull = entry.number().unwrap_or(NO_PULL);
        let wanted = digest(stated);
        let holds = |record: &Record| {
            record.get(&pull).is_some_and(|digests| digests.binary_search(&wanted).is_ok())
        };
        holds(&self.ours)
            || self.is_superseded(pull, stated)
            || self
                .draft
                .record
                .as_ref()
                .map_or_else(|| self.may_be_krels(entry, fact, &wanted), holds)
    }

    /// With no record to go by, whatever krel could have made of the PR and its maps is no edit.
    fn may_be_krels(&self, entry: &Entry, fact: Fact, wanted: &str) -> bool {
        let Some(pull) = entry.number() else { return false };
        let maps = self.present.maps.of(pull);
        let ours = self.shown.get(&pull);
        match fact {
            Fact::Text => {
                let in_maps =
                    maps.iter().flat_map(|map| [&map.note.text, &map.review.source_text]).flatten();
                in_maps.chain(self.present.sources.get(&pull)).any(|text| digest(text) == wanted)
            }
            Fact::Section if entry.action_required => {
                ours.is_none()
                    || maps.iter().any(|map| map.note.action_required.is_some())
                    || marker::Urgency::of(&entry.text) != marker::Urgency::Unstated
            }
            Fact::Section => {
                let section = self.present.taxonomy.section_of(&entry.kinds);
                let fits = |ours: &&Entry| {
                    ours.kinds
                        .chunks(1)
                        .any(|kind| self.present.taxonomy.section_of(kind) == section)
                };
                ours.is_none_or(fits) || maps.iter().any(|map| map.note.kinds.is_some())
            }
            Fact::Sigs => {
                ours.is_none_or(|ours| ours.pulls.len() > 1)
                    || maps.iter().any(|map| map.note.sigs.is_some())
            }
        }
    }

    fn compare(&self, entry: &Entry, edits: &mut Edits) {
        let pull = entry.number().unwrap_or(NO_PULL);
        let was_generated = self.draft.record.as_ref().map(|record| record.contains_key(&pull));
        for fact in Fact::ALL {
            let stated = fact.of(entry, self.present.taxonomy);
            let Some(stated) = stated.filter(|stated| !self.is_accounted_for(entry, fact, stated))
            else {
                continue;
            };
            if !self.present.sources.contains_key(&pull) {
                let place = entry
                    .origin
                    .as_ref()
                    .map_or(entry.name(), |origin| format!("line {}", origin.line));
                if fact == Fact::Text {
                    edits.unsavable.push(format!(
                        "{place}: \"{}\" is from no PR of these notes; {MOVE_IT}",
                        excerpt(&entry.text, 60)
                    ));
                }
                continue;
            }
            let change = edits.changes.entry(pull).or_default();
            change.supersedes.push(stated);
            match fact {
                Fact::Text => change.text = Some(entry.text.clone()),
                Fact::Sigs => change.sigs = Some(entry.sigs.clone()),
                Fact::Section if entry.action_required => change.action_required = Some(true),
                Fact::Section => {
                    change.kinds = Some(entry.kinds.clone());
                    let is_demoted = was_generated.is_some()
                        && self.shown.get(&pull).is_some_and(|ours| ours.action_required);
                    change.action_required = is_demoted.then_some(false);
                }
            }
            let is_hidden =
                self.present.maps.of(pull).iter().any(|map| map.note.do_not_publish == Some(true));
            if was_generated == Some(false) && is_hidden {
                change.do_not_publish = Some(false);
            }
        }
    }

    /// The PRs that would be published, though an editor took them out of the draft.
    fn hidden(&self) -> BTreeSet<u64> {
        let Contents { listed, stored, record, .. } = self.draft;
        let (in_markdown, in_json) = (by_pull(listed), by_pull(stored));
        let had_note = |entry: &&Entry| Blank::of(&entry.text).is_none();
        let generated: HashSet<u64> = match record {
            Some(record) => record.keys().copied().collect(),
            None => stored.iter().filter(had_note).filter_map(Entry::number).collect(),
        };
        let is_removed = |pull: &u64| {
            let is_missing =
                |entries: &HashMap<u64, &Entry>| !entries.is_empty() && !entries.contains_key(pull);
            is_missing(&in_markdown)
                || is_missing(&in_json)
                || in_json.get(pull).is_some_and(|entry| entry.do_not_publish)
        };
        // A note that is now merged into another is no longer a bullet to take out.
        let is_bullet =
            |pull: &u64| self.shown.get(pull).is_some_and(|entry| entry.number() == Some(*pull));
        let hidden = generated
            .into_iter()
            .filter(is_removed)
            .filter(is_bullet)
            .filter(|&pull| !self.is_superseded(pull, HIDDEN));
        let with_twins = |pull: u64| self.shown[&pull].pulls.iter().map(|pull| pull.number);
        hidden
            .flat_map(with_twins)
            .filter(|pull| !in_markdown.contains_key(pull) || is_removed(pull))
            .collect()
    }
}
