//! Which notes wait for an editor.

use foldhash::{HashMap, HashSet};

use crate::curate::style;
use crate::curate::{self, Settings};
use crate::formats::maps::{Maps, Sources};
use crate::model::{Entry, Field, Notes, PullId, Rule};
use crate::text::blank::Blank;
use crate::text::marker;
use crate::text::wording::say_the_same;

#[derive(Clone)]
pub struct Item {
    /// The note as it would be published now. Its text may be a map's, or blank.
    pub entry: Entry,
    pub is_hidden: bool,
    pub sources: Vec<Source>,
    /// The note that an editor last saw, and what the PR says now.
    pub changed: Option<(String, String)>,
    pub suggestion: String,
    pub doubts: Vec<String>,
    /// Style remarks that have no safe fix.
    pub remarks: Vec<String>,
}

impl Item {
    /// The words that a model is asked to rewrite, and that its answer is cached under.
    pub fn text_to_rewrite(&self) -> &str {
        self.changed.as_ref().map_or(&self.entry.text, |(_, now)| now)
    }
}

/// One of the PRs of a note.
#[derive(Clone)]
pub struct Source {
    pub pull: PullId,
    /// Its own note, where that is known.
    pub text: Option<String>,
    /// It says what the shown note says. An earlier bump does not, so it must not get that text.
    pub says_the_same: bool,
}

/// The notes that are new, or whose source has changed since their map was made. Urgent and
/// doubtful ones come first.
pub fn waiting(read: Notes, settings: Settings) -> Vec<Item> {
    let Settings { style, rules, .. } = settings;
    let sources = curate::sources(&read.entries);
    let unpublished = read.entries.clone();
    let (notes, _) = curate::curate(read, Settings { polish: false, ..settings });
    let mut doubts: HashMap<PullId, Vec<String>> = HashMap::default();
    for finding in notes.findings.iter().filter(|finding| finding.rule != Rule::StaleMap) {
        finding
            .pull
            .iter()
            .for_each(|pull| doubts.entry(pull.clone()).or_default().push(finding.message.clone()));
    }
    let shown: HashSet<PullId> = notes.entries.iter().flat_map(Entry::ids).collect();
    let is_absent = |decision: &&crate::model::Decision| {
        matches!(decision.rule, Rule::None | Rule::NoNote | Rule::Placeholder | Rule::DoNotPublish)
    };
    let absent: HashSet<PullId> = notes
        .decisions
        .iter()
        .filter(is_absent)
        .filter_map(|decision| decision.pull.clone())
        .collect();
    // A PR that is not published needs a look only if something about it is in doubt.
    let needs_look = |number: PullId| {
        absent.contains(&number)
            && !shown.contains(&number)
            && (doubts.contains_key(&number)
                || change_of(&number, &sources, settings.maps).is_some())
    };
    let unpublished = unpublished.into_iter().filter(|entry| entry.id().is_some_and(needs_look));
    let mut items: Vec<Item> = Vec::new();
    for (mut entry, is_hidden) in joined(notes.entries)
        .map(|entry| (entry, false))
        .chain(unpublished.map(|entry| (entry, true)))
    {
        let changed =
            entry.pulls.iter().find_map(|pull| change_of(&pull.id(), &sources, settings.maps));
        // When one PR of a merged note has changed, the answer is not about the others.
        if let Some((_, now)) = &changed {
            entry
                .pulls
                .retain(|pull| sources.get(&pull.id()).is_some_and(|own| say_the_same(own, now)));
        }
        let numbers = || entry.ids();
        let note_of = |pull: &PullId| settings.maps.note_of(pull, &sources);
        let shown = entry.id().as_ref().and_then(note_of).unwrap_or_default();
        let source = |pull: PullId| Source {
            text: sources.get(&pull).cloned(),
            says_the_same: changed.is_some()
                || note_of(&pull).is_none_or(|own| say_the_same(own, shown)),
            pull,
        };
        let is_reviewed = |pull: PullId| {
            settings.maps.of(&pull).last().is_some_and(|map| map.review.model.is_none())
        };
        if changed.is_none() && numbers().all(is_reviewed) {
            continue;
        }
        let basis = changed.as_ref().map_or(&entry.text, |(_, now)| now);
        let basis = marker::strip(basis).unwrap_or_else(|| basis.clone());
        let is_note = Blank::of(&basis).is_none();
        let suggestion = if is_note {
            style::polish(&basis, entry.action_required, style, rules).0
        } else {
            basis
        };
        let remarks = if is_note {
            style::check(&suggestion, entry.action_required, style, rules)
        } else {
            Vec::new()
        };
        items.push(Item {
            is_hidden,
            sources: numbers().map(source).collect(),
            doubts: numbers().filter_map(|number| doubts.get(&number)).flatten().cloned().collect(),
            remarks: remarks.into_iter().map(|remark| remark.message).collect(),
            changed,
            suggestion,
            entry,
        });
    }
    items.sort_by_key(|item| {
        let is_placed = !item.entry.kinds.is_empty() && !item.entry.is_inferred(Field::Kinds);
        (
            !item.entry.action_required,
            item.changed.is_none(),
            item.doubts.is_empty(),
            is_placed,
            item.entry.id(),
        )
    });
    items
}

fn change_of(id: &PullId, sources: &Sources, maps: &Maps) -> Option<(String, String)> {
    let (map, now) = (maps.of(id).last()?, sources.get(id)?);
    map.review.source_text.clone().filter(|_| map.is_stale(now)).map(|before| (before, now.clone()))
}

/// A map speaks for a whole PR, so a PR's several notes are reviewed as one.
fn joined(entries: Vec<Entry>) -> impl Iterator<Item = Entry> {
    let mut by_pull: HashMap<PullId, Entry> = HashMap::default();
    for entry in entries {
        let Some(number) = entry.id() else { continue };
        match by_pull.get_mut(&number) {
            Some(first) => first.join(entry),
            None => drop(by_pull.insert(number, entry)),
        }
    }
    by_pull.into_values().map(|mut entry| {
        entry.settle();
        entry
    })
}
