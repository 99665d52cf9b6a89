//! The answer to "what changes if I upgrade?". Markdown and the page share its outline.

mod about;
pub mod markdown;
pub(super) mod stories;

pub use about::{About, Filtered};

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{GroupBy, Options, placement};
use crate::model::titles::{KNOWN_ISSUES, SECURITY, URGENT};
use crate::model::{Entry, Impact, Notes, Notice, Place, Release};
use crate::text::list_some;

/// How many releases a remark names before it counts the rest.
const MOST_RELEASES_NAMED: usize = 3;

pub(super) const HIGHLIGHTS: &str = "Highlights";
const REMOVED: &str = "Removed or no longer supported";
const ALTERED: &str = "Works differently now";
const GUESSED: &str =
    "These are picked by their words, so the list may have too much or too little.";

/// A run of notes, or a story, with the headings that open it.
#[derive(Default)]
pub(super) struct Part<'a> {
    /// Each with its level. The document's title is level 1.
    pub headings: Vec<(usize, String)>,
    /// Markdown that stands between the headings and the notes.
    pub lead: Option<&'static str>,
    pub role: Role,
    pub entries: Vec<&'a Entry>,
    /// A story is what a release tells of itself in prose.
    pub story: Option<&'a str>,
    /// The story's own headings, as markdown, each with its level.
    pub titles: Vec<(usize, &'a str)>,
    pub place: Place,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Role {
    /// Notes of several releases, so that each names its own.
    #[default]
    Changes,
    /// What one release has, under that release's heading.
    Dated,
    Undated,
    /// Notes that the target lacks.
    Later,
}

/// What a document is made of. To fit a size, some of it may have been left out.
pub(super) struct Contents<'a> {
    pub entries: Vec<&'a Entry>,
    pub stories: BTreeMap<Place, Vec<&'a str>>,
    later: &'a [Entry],
}

impl<'a> Contents<'a> {
    pub fn of(notes: &'a Notes, about: &About) -> Self {
        // A story has no SIG or kind to match a filter with.
        let stories =
            if about.filter.is_none() { stories::to_tell(notes, about) } else { BTreeMap::new() };
        Self { entries: notes.entries.iter().collect(), stories, later: &notes.later }
    }

    /// The parts before the list of modules: the to-do list, the highlights and the changes.
    pub fn body(&self, about: &About, options: Options) -> Vec<Part<'a>> {
        let [mut warnings, mut steps, mut removals, mut security, mut issues] =
            [const { Vec::new() }; 5];
        let [mut altered, mut highlights, mut changes] = [const { Vec::new() }; 3];
        for &entry in self.entries.iter().filter(|entry| entry.place != Place::Unknown) {
            match (entry.impact, entry.notice) {
                (Some(Impact::Warning), _) => warnings.push(entry),
                _ if entry.action_required => steps.push(entry),
                (Some(Impact::Removal), _) => removals.push(entry),
                (Some(Impact::Step), _) | (_, Some(Notice::Upgrade)) => steps.push(entry),
                (_, Some(Notice::Security)) => security.push(entry),
                (_, Some(Notice::KnownIssue)) => issues.push(entry),
                (Some(Impact::Change), _) => altered.push(entry),
                _ if stories::is_highlight(entry) => highlights.push(entry),
                _ => changes.push(entry),
            }
        }
        let mut parts = Vec::new();
        if !warnings.is_empty() {
            let headings = vec![(2, format!("Warning against {}", about.target_name()))];
            parts.push(Part {
                headings,
                entries: in_upgrade_order(warnings),
                role: Role::Dated,
                ..Part::default()
            });
        }
        for (title, lead, entries) in [
            (URGENT, None, steps),
            (REMOVED, Some(GUESSED), removals),
            (SECURITY, None, security),
            (KNOWN_ISSUES, None, issues),
            (ALTERED, Some(GUESSED), altered),
        ] {
            if !entries.is_empty() {
                parts.push(Part { lead, ..titled(2, title) });
            }
            parts.extend(
                by_place(entries).map(|(place, entries)| Part { entries, ..dated(place, 3) }),
            );
        }
        parts.extend(self.highlights(highlights));
        if options.group_by != GroupBy::Release {
            parts.extend(sections(&changes, options));
            return parts;
        }
        for (place, entries) in by_place(changes) {
            parts.push(dated(place, 2));
            for mut part in sections(&entries, Options { group_by: GroupBy::Kind, ..options }) {
                part.headings.retain(|(level, _)| *level > 2);
                parts.push(Part { role: Role::Dated, ..part });
            }
        }
        parts
    }

    /// Each release's bullets that are highlights, and then its stories.
    fn highlights(&self, bullets: Vec<&'a Entry>) -> Vec<Part<'a>> {
        let mut told: BTreeMap<&Place, Vec<Part>> = BTreeMap::new();
        for (place, entries) in by_place(bullets) {
            told.insert(place, vec![Part { entries, ..dated(place, 3) }]);
        }
        for (place, texts) in self.stories.iter().filter(|(place, _)| **place != Place::Unknown) {
            let parts = told.entry(place).or_insert_with(|| vec![dated(place, 3)]);
            parts.extend(stories::parts(texts, place, 4));
        }
        if told.is_empty() {
            return Vec::new();
        }
        [titled(2, HIGHLIGHTS)].into_iter().chain(told.into_values().flatten()).collect()
    }

    /// The parts that the upgrade does not promise: notes of no known release, and later ones.
    pub fn closing(&self, about: &About) -> Vec<Part<'a>> {
        let undated = self.entries.iter().copied().filter(|entry| entry.place == Place::Unknown);
        let undated = in_upgrade_order(undated.collect());
        let texts = self.stories.get(&Place::Unknown).map_or(&[][..], Vec::as_slice);
        let mut parts = Vec::new();
        if !undated.is_empty() || !texts.is_empty() {
            parts.push(Part {
                lead: Some(
                    "The files do not say which release has these, so they may be no part of this upgrade.",
                ),
                role: Role::Undated,
                entries: undated,
                ..titled(2, Place::Unknown.title())
            });
            parts.extend(stories::parts(texts, &Place::Unknown, 3));
        }
        for (place, entries) in by_place(self.later.iter().collect()) {
            let title = format!("Not in {} yet; arrives in {}", about.target_name(), place.title());
            parts.push(Part { role: Role::Later, entries, ..titled(2, &title) });
        }
        parts
    }
}

/// A heading with nothing under it yet.
pub(super) fn titled<'a>(level: usize, title: &str) -> Part<'a> {
    Part { headings: vec![(level, title.to_owned())], ..Part::default() }
}

fn dated<'a>(place: &Place, level: usize) -> Part<'a> {
    Part { role: Role::Dated, place: place.clone(), ..titled(level, place.title()) }
}

fn sections<'a>(entries: &[&'a Entry], options: Options) -> Vec<Part<'a>> {
    let part = |section: placement::Section<'a>| Part {
        headings: section.headings.into_iter().map(|it| (it.level, it.title)).collect(),
        entries: in_upgrade_order(section.entries),
        ..Part::default()
    };
    placement::unsorted(entries, options).into_iter().map(part).collect()
}

fn by_place(entries: Vec<&Entry>) -> impl Iterator<Item = (&Place, Vec<&Entry>)> {
    let mut places: BTreeMap<&Place, Vec<&Entry>> = BTreeMap::new();
    for entry in in_upgrade_order(entries) {
        places.entry(&entry.place).or_default().push(entry);
    }
    places.into_iter()
}

/// Oldest release first, and within one the source's order, so that the last word is last. The
/// notes of one group stay together. A passage with a title comes after the bullets, which would
/// otherwise read as that title's.
fn in_upgrade_order(entries: Vec<&Entry>) -> Vec<&Entry> {
    let mut group_starts = HashMap::default();
    let mut keyed: Vec<_> = (entries.into_iter().enumerate())
        .map(|(at, entry)| {
            let group = entry.group.as_deref().map(|group| (entry.place.title(), group));
            let start = group.map_or(at, |group| *group_starts.entry(group).or_insert(at));
            ((&entry.place, entry.is_passage() && entry.text.starts_with('#'), start), entry)
        })
        .collect();
    keyed.sort_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, entry)| entry).collect()
}

impl Part<'_> {
    /// A note's group, unless the heading above it says the same.
    pub fn group<'e>(&self, entry: &'e Entry) -> Option<&'e str> {
        let is_said_above = self.role == Role::Dated && stories::is_highlight(entry);
        if is_said_above { None } else { entry.group.as_deref() }
    }

    /// What the document adds to a note's own tags.
    pub fn remarks(&self, entry: &Entry, about: &About) -> Vec<String> {
        let mut remarks = Vec::new();
        if matches!(self.role, Role::Undated | Role::Later) && entry.is_urgent() {
            let is_security = entry.notice == Some(Notice::Security);
            remarks.push(if is_security { "security" } else { "urgent" }.to_owned());
        }
        if self.role == Role::Dated && entry.impact == Some(Impact::Step) && !entry.is_passage() {
            remarks.push("urgent by its words".to_owned());
        }
        let finals = entry.also_in.iter().filter(|other| !other.version().is_prerelease());
        match self.role {
            Role::Undated => remarks.push("release unknown".to_owned()),
            Role::Later => {
                let is_had = |release: &&Release| {
                    about.since.as_ref().is_some_and(|since| {
                        *release <= since && release.version().line() == since.version().line()
                    })
                };
                remarks.extend(match entry.also_in.iter().find(is_had) {
                    Some(had) => Some(format!("you have it from {had}, and would lose it")),
                    None => named("already in", finals.collect()),
                });
            }
            // Someone who upgrades a minor at a time must take such a step each time.
            Role::Dated if entry.is_urgent() && entry.pulls.is_empty() => {
                remarks
                    .extend(named("also for", finals.filter(|other| about.holds(other)).collect()));
            }
            Role::Dated | Role::Changes => {}
        }
        remarks
    }
}

fn named(lead: &str, releases: Vec<&Release>) -> Option<String> {
    if releases.is_empty() {
        return None;
    }
    Some(format!("{lead} {}", list_some(releases, MOST_RELEASES_NAMED)))
}
