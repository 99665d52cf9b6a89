//! Finds what editors changed in a draft itself, which generating it again would undo.
//!
//! An example. Last week relnote wrote `- Fixed a leak. (#12)`, and recorded a digest of that text.
//! Now the draft has one of these:
//!
//! | the draft says | the PR says | so |
//! | --- | --- | --- |
//! | "Fixed a leak." | "Fixed a hang." | it matches the record: the author changed it, not an editor |
//! | "Fixed a slow leak." | "Fixed a leak." | it matches neither: an edit, to be saved as a map |
//! | nothing for #12 | "Fixed a leak." | the record has #12: an editor hid it |
//!
//! The same goes for each [`Fact`] of a note, such as its section.

mod deleted;
mod krel;
mod several;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Contents, Fact, NO_PULL, Record, SEVERAL, of_note};
use crate::formats::maps::edit::Change;
use crate::formats::maps::{Maps, Note, Sources};
use crate::model::titles::{BY_KIND, MUST_READ, SECURITY, UNCATEGORIZED, URGENT};
use crate::model::{Action, Decision, Entry, PullId, Rule, Taxonomy};
use crate::text::blank::Blank;
use crate::text::wording::say_the_same;
use crate::text::{digest, excerpt};

/// What a map's `supersedes` lists once it has saved the deletion of a bullet.
const HIDDEN: &str = "hidden";
/// How many bytes of a note a message quotes.
const MOST_QUOTED: usize = 80;

#[derive(Default)]
pub struct Edits {
    /// The changes to maps that would keep them, by PR and by the note's place among that PR's.
    pub changes: BTreeMap<(PullId, usize), Change>,
    /// Hand-written text that no map can hold.
    pub unsavable: Vec<String>,
    /// No edits: the PRs that read differently from both of krel's files.
    pub corrected: BTreeSet<PullId>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.unsavable.is_empty()
    }

    /// A line for each.
    pub fn list(&self) -> Vec<String> {
        let describe = |((pull, _), change): (&(PullId, usize), &Change)| {
            let parts = [
                change
                    .do_not_publish
                    .map(|hidden| if hidden { "hidden" } else { "shown" }.to_owned()),
                (change.kinds.is_some() || change.action_required.is_some())
                    .then(|| "moved".to_owned()),
                change.sigs.as_ref().map(|_| "other SIGs".to_owned()),
                change
                    .text
                    .as_ref()
                    .map(|text| format!("reworded to \"{}\"", excerpt(text, MOST_QUOTED))),
            ];
            format!("{pull}: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        };
        self.changes.iter().map(describe).chain(self.unsavable.iter().cloned()).collect()
    }
}

/// What relnote would make of the PRs now.
pub struct Present<'a> {
    pub contents: &'a Contents,
    /// Each PR's own note.
    pub sources: &'a Sources,
    pub decisions: &'a [Decision],
    pub maps: &'a Maps,
    pub taxonomy: &'a Taxonomy,
}

pub fn find(draft: &Contents, present: &Present) -> Edits {
    let Present { sources, maps, .. } = present;
    let is_bar = |it: &&Decision| {
        it.action == Action::Dropped
            && matches!(it.rule, Rule::Revert | Rule::AlreadyReleased | Rule::Excluded)
    };
    let finder = Finder {
        draft,
        present,
        ours: present.contents.facts(present.taxonomy),
        notes: sources.pulls().map(|id| (id.clone(), maps.notes(id, sources))).collect(),
        barred: present
            .decisions
            .iter()
            .filter(is_bar)
            .filter_map(|it| Some((it.pull.clone()?, it)))
            .collect(),
        shown: by_pull(&present.contents.stored),
        listed: by_pull(&draft.listed),
        stored: by_pull(&draft.stored),
    };
    let mut edits = Edits::default();
    // The markdown is what gets published, so where both were edited it comes last and wins.
    for entries in [&draft.stored, &draft.listed] {
        for (entry, index) in entries.iter().zip(finder.places(entries)) {
            if !entry.do_not_publish && Blank::of(&entry.text).is_none() {
                finder.compare(entry, index, &mut edits);
            }
        }
    }
    let is_corrected = |entry: &&Entry| {
        let Some(pull) = &entry.id().filter(|_| draft.record.is_none()) else { return false };
        finder.both_files_agree(pull, Fact::Text) && !holds(&finder.ours, pull, &entry.text)
    };
    edits.corrected = draft.listed.iter().filter(is_corrected).filter_map(Entry::id).collect();
    let whole_pulls = finder.hidden().into_iter().flat_map(|pull| {
        (0..finder.apart(&pull).len().max(1))
            .map(move |index| ((pull.clone(), index), HIDDEN.to_owned()))
    });
    for (note, fact) in whole_pulls.chain(finder.hidden_among_several()) {
        let change = edits.changes.entry(note).or_default();
        change.do_not_publish = Some(true);
        change.supersedes.push(fact);
    }
    for ((pull, index), change) in &mut edits.changes {
        change.among = finder.apart(pull).get(*index).and_then(Note::among);
        change.source_text = finder.last_seen(pull).filter(|_| change.among.is_none());
        change.shown_text = finder.shown.get(pull).map(|entry| entry.text.clone());
    }
    let prose = draft.prose.iter().filter(|(_, text)| !finder.is_generated(text));
    let prose = prose.map(|(line, _)| format!("line {line}: hand-written text; {MOVE_IT}"));
    edits.unsavable.extend(prose.chain(finder.new_headings()));
    edits
}

const MOVE_IT: &str = "no map can hold it, so move it above the generated part";

fn added_back(place: &str, pull: &PullId, Decision { rule, reason, .. }: &Decision) -> String {
    let way_out = match rule {
        Rule::Excluded => "change `exclude` in the settings".to_owned(),
        _ => format!("set `dedupe: {{{rule}: {{except: [{}]}}}}`", pull.number),
    };
    format!("{place}: {pull} was added, but is left out since {reason}; delete it, or {way_out}")
}

fn by_pull(entries: &[Entry]) -> HashMap<PullId, &Entry> {
    entries.iter().flat_map(|entry| entry.ids().map(move |id| (id, entry))).collect()
}

struct Finder<'a> {
    draft: &'a Contents,
    present: &'a Present<'a>,
    ours: Record,
    notes: HashMap<PullId, Vec<Note<'a>>>,
    /// The PRs that are left out for a reason that no map can overrule.
    barred: HashMap<PullId, &'a Decision>,
    shown: HashMap<PullId, &'a Entry>,
    listed: HashMap<PullId, &'a Entry>,
    stored: HashMap<PullId, &'a Entry>,
}

fn holds(record: &Record, pull: &PullId, fact: &str) -> bool {
    record.get(pull).is_some_and(|digests| digests.binary_search(&digest(fact)).is_ok())
}

impl Finder<'_> {
    /// The text of one note: its map's, or else its author's.
    fn text_of(&self, (pull, index): &(PullId, usize)) -> Option<&str> {
        self.notes.get(pull)?.get(*index).map(Note::text)
    }

    /// Whether a heading or a paragraph comes from the layout, as it was or as it is.
    fn is_generated(&self, text: &str) -> bool {
        self.draft.record.iter().chain([&self.ours]).any(|record| holds(record, &NO_PULL, text))
    }

    fn is_superseded(&self, pull: &PullId, fact: &str) -> bool {
        self.present.maps.of(pull).iter().any(|map| map.review.supersedes.contains(&digest(fact)))
    }

    /// Whether a fact is no unsaved edit: relnote wrote it last time, would write it now, or a map
    /// says that it has replaced it.
    fn is_accounted_for(&self, entry: &Entry, fact: Fact, stated: &str) -> bool {
        let pull = &entry.id().unwrap_or(NO_PULL);
        let record = self.draft.record.as_ref();
        // An editor may go back to a wording that a map once replaced. That is a new edit if the
        // maps have not changed the note since the draft was written.
        let is_new_wording = fact == Fact::Text
            && record.is_some_and(|record| record.get(pull) == self.ours.get(pull));
        holds(&self.ours, pull, stated)
            || (self.is_superseded(pull, stated) && !is_new_wording)
            || record.map_or_else(
                || self.may_be_krels(entry, fact, &digest(stated)),
                |record| holds(record, pull, stated),
            )
    }

    /// The PR's own note as the draft's editor saw it, unless a map already says that.
    fn last_seen(&self, pull: &PullId) -> Option<String> {
        let (maps, now) = (self.present.maps, self.present.sources.get(pull)?);
        if maps.of(pull).iter().any(|map| map.review.source_text.is_some()) {
            return None;
        }
        let then = self.stored.get(pull).map(|entry| &entry.text).filter(|then| {
            self.draft.record.as_ref().is_some_and(|record| holds(record, pull, then))
                && !holds(&self.ours, pull, then)
                && !say_the_same(then, now)
                && maps.of(pull).iter().all(|map| map.note.text.is_none())
        });
        Some(then.unwrap_or(now).clone())
    }

    fn new_headings(&self) -> impl Iterator<Item = String> {
        let is_new = |(_, title): &&(usize, String)| {
            let is_section =
                self.present.taxonomy.sections.iter().any(|section| section.title == *title);

            !is_section
                && ![SECURITY, URGENT, MUST_READ, BY_KIND, UNCATEGORIZED].contains(&title.as_str())
                && self.draft.record.is_some()
                && !self.is_generated(title)
        };
        self.draft.headings.iter().filter(is_new).map(|(line, title)| {
            format!("line {line}: no map can hold the heading \"{title}\"; undo it, or set it under `sections` in the settings")
        })
    }

    /// The further PRs of a bullet that relnote would give bullets of their own.
    fn joined_by_hand(&self, entry: &Entry) -> impl Iterator<Item = PullId> {
        let lead_of = |pull: &PullId| self.shown.get(pull).and_then(|ours| ours.id());
        let lead = entry.id().as_ref().and_then(lead_of);
        let further = entry.ids().skip(1);
        further.filter(move |pull| lead_of(pull).is_some_and(|own| Some(own) != lead))
    }

    /// The further PRs of a bullet that are in it because they say the same as its first.
    fn repeats(&self, entry: &Entry, lead: &(PullId, usize)) -> Vec<(PullId, usize)> {
        let further = entry.ids().skip(1).map(|pull| self.note_like(pull, entry));
        let is_repeat = |note: &(PullId, usize)| {
            self.text_of(note).zip(self.text_of(lead)).is_some_and(|(a, b)| say_the_same(a, b))
        };
        further.filter(is_repeat).collect()
    }

    /// What an entry says of a fact, if that is an editor's work.
    fn edited(&self, entry: &Entry, fact: Fact) -> Option<String> {
        let mut stated = fact.of(entry, self.present.taxonomy)?;
        let pull = &entry.id().unwrap_or(NO_PULL);
        let is_one_of_several =
            |record| holds(record, pull, SEVERAL) && holds(record, pull, &entry.text);
        if fact == Fact::Section && self.draft.record.as_ref().is_some_and(is_one_of_several) {
            stated = of_note(&stated, entry);
        }
        (!self.is_accounted_for(entry, fact, &stated)).then_some(stated)
    }

    /// `index` says which of its PR's notes the entry is.
    fn compare(&self, entry: &Entry, index: Option<usize>, edits: &mut Edits) {
        let pull = &entry.id().unwrap_or(NO_PULL);
        let was_generated = self.draft.record.as_ref().map(|record| record.contains_key(pull));
        for fact in Fact::ALL {
            let Some(stated) = self.edited(entry, fact) else { continue };
            let place = entry
                .origin
                .as_ref()
                .map_or(entry.name(), |origin| format!("line {}", origin.line));
            let Some(index) = index.filter(|_| self.notes.contains_key(pull)) else {
                if fact == Fact::Text {
                    edits.unsavable.push(format!(
                        "{place}: \"{}\" is no note of these PRs; {MOVE_IT}",
                        excerpt(&entry.text, MOST_QUOTED)
                    ));
                }
                continue;
            };
            let is_added = was_generated == Some(false) && !self.shown.contains_key(pull);
            if let Some(bar) = self.barred.get(pull).filter(|_| is_added) {
                edits.unsavable.extend((fact == Fact::Text).then(|| added_back(&place, pull, bar)));
                continue;
            }
            let note = (pull.clone(), index);
            // PRs stay in one bullet by having one text.
            let others = match fact {
                Fact::Text | Fact::Initial => self.repeats(entry, &note),
                Fact::Credit => {
                    self.joined_by_hand(entry).map(|pull| self.note_like(pull, entry)).collect()
                }
                Fact::Section | Fact::Sigs => Vec::new(),
            };
            if fact == Fact::Credit && others.is_empty() {
                // A bullet that was added or brought back has no credit on record.
                edits.unsavable.extend((was_generated == Some(true)).then(|| format!(
                    "{place}: the credit of {pull} was changed; undo it, or set `author` in its map"
                )));
                continue;
            }
            for other in others {
                edits.changes.entry(other).or_default().text = Some(entry.text.clone());
            }
            let change = edits.changes.entry(note).or_default();
            change.supersedes.push(stated);
            match fact {
                Fact::Text | Fact::Initial | Fact::Credit => change.text = Some(entry.text.clone()),
                Fact::Sigs => change.sigs = Some(entry.sigs.clone()),
                Fact::Section if entry.action_required => change.action_required = Some(true),
                Fact::Section => {
                    change.kinds = Some(entry.kinds.clone());
                    let is_demoted = was_generated.is_some()
                        && self.shown.get(pull).is_some_and(|ours| ours.action_required);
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
}
