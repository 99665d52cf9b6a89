//! Placement: the section that each entry goes in, and its place there. Every output and the
//! publisher ask here.

use std::borrow::Cow;

use std::collections::BTreeMap;

use super::habits::{
    BulletHabit, Order, SectionHabit, SectionHeading, SectionRole, Sections, key_of,
};
use super::{GroupBy, Options, subgroups};
use crate::model::{Entry, Field, Kind, Notice, Place, Sig, Taxonomy, slug};
use crate::text::{lines, parallel};

#[derive(Clone)]
pub struct Section<'a> {
    pub title: String,
    pub role: SectionRole,
    /// The headings that open it. A parent heading that the section before it has opened is not among them.
    pub headings: Vec<SectionHeading>,
    /// The level of its own heading.
    pub level: usize,
    pub entries: Vec<&'a Entry>,
}

/// The sections that have entries, each with its passages first and then its bullets in order.
pub fn sections<'a>(entries: &[&'a Entry], options: Options) -> Vec<Section<'a>> {
    let mut sections = unsorted(entries, options);
    sections.iter_mut().for_each(|section| sort(&mut section.entries, options.bullet_habit()));
    sections
}

/// As [`sections`], with the entries in the order that they are given in.
pub fn unsorted<'a>(entries: &[&'a Entry], options: Options) -> Vec<Section<'a>> {
    if options.group_by != GroupBy::Release {
        return of_one_release(entries, options);
    }
    let mut places: BTreeMap<&Place, Vec<&Entry>> = BTreeMap::new();
    for entry in entries {
        places.entry(&entry.place).or_default().push(entry);
    }
    let unknown = places.remove_entry(&Place::Unknown);
    let mut all = Vec::new();
    for (place, entries) in places.into_iter().rev().chain(unknown) {
        let mut sections = of_one_release(&entries, options);
        if let Some(first) = sections.first_mut() {
            first.headings.insert(0, SectionHeading::plain(1, place.title()));
        }
        all.append(&mut sections);
    }
    all
}

/// The index of an entry's section.
pub fn section_of(entry: &Entry, sections: &Sections, taxonomy: &Taxonomy) -> usize {
    if entry.action_required && sections.is_urgent_apart {
        return sections.of_role(SectionRole::Urgent);
    }
    match entry.notice {
        Some(Notice::Security) if sections.is_security_apart || entry.is_passage() => {
            sections.of_role(SectionRole::Security)
        }
        Some(Notice::Upgrade) => sections.of_role(SectionRole::Urgent),
        Some(Notice::KnownIssue) => sections.of_role(SectionRole::KnownIssues),
        _ => {
            let is_security_fix = entry.notice == Some(Notice::Security);
            let for_security =
                if is_security_fix { sections.of_kind(&Kind::new("security")) } else { None };
            let rank = |kind: &&Kind| taxonomy.section_of_kind(kind).unwrap_or(usize::MAX);
            let by_kind = || sections.of_kind(entry.kinds.iter().min_by_key(rank)?);
            let by_name = || sections.all.iter().position(|section| is_named_for(section, entry));
            for_security.or_else(by_name).or_else(by_kind).unwrap_or(sections.rest)
        }
    }
}

/// Whether the section's title is the entry's group, such as `Removed`. A section that takes no
/// kind also matches the entry's SIG or stated area.
fn is_named_for(section: &SectionHabit, entry: &Entry) -> bool {
    let is_topic = section.role == SectionRole::Changes && section.kinds.is_empty();
    entry.group.as_deref() == Some(section.title())
        || (is_topic && names(section.title(), entry, !entry.is_inferred(Field::Areas)))
}

/// Whether a title is that of one of an entry's SIGs or, if `with_areas`, of its areas.
pub fn names(title: &str, entry: &Entry, with_areas: bool) -> bool {
    let name = slug(&key_of(title));
    let sig = name.strip_prefix("sig-");
    (with_areas && entry.areas.contains(&name))
        || entry.sigs.iter().any(|it| Some(it.as_str()) == sig)
}

fn of_one_release<'a>(entries: &[&'a Entry], options: Options) -> Vec<Section<'a>> {
    let mut habits = options.section_habits();
    // By SIG or area, notices and security fixes keep their sections. The rest is grouped anew.
    let is_by_label = matches!(options.group_by, GroupBy::Sig | GroupBy::Area);
    if is_by_label {
        habits.to_mut().is_security_apart = true;
    }
    let mut lists: Vec<Vec<&Entry>> = vec![Vec::new(); habits.all.len()];
    for &entry in entries {
        lists[section_of(entry, &habits, options.taxonomy)].push(entry);
    }
    let listed = habits.all.iter().map(Cow::Borrowed).zip(lists);
    let mut listed: Vec<_> = listed.filter(|(_, entries)| !entries.is_empty()).collect();
    if is_by_label {
        let is_change =
            |it: &&&Entry| !habits.all[section_of(it, &habits, options.taxonomy)].role.is_notice();
        listed.retain(|(habit, _)| habit.role.is_notice());
        listed.extend(by_label(entries.iter().filter(is_change).copied(), options));
    }
    let (mut sections, mut open_parents) = (Vec::new(), Vec::new());
    for (habit, entries) in listed {
        let shared_parents = habit
            .parents
            .iter()
            .zip(&open_parents)
            .take_while(|(own, open): &(_, &SectionHeading)| own.title == open.title)
            .count();
        let headings =
            habit.parents[shared_parents..].iter().chain(&habit.heading).chain(&habit.subtitle);
        let section = Section {
            title: habit.title().to_owned(),
            role: habit.role,
            headings: headings.cloned().collect(),
            level: habit.heading.as_ref().map_or(habits.top_level, |heading| heading.level),
            entries,
        };
        sections.extend(subgroups::split(section, options));
        open_parents = habit.parents.iter().chain(&habit.heading).cloned().collect();
    }
    sections
}

/// A section for each SIG or area. A note that has two is listed under both.
fn by_label<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    options: Options,
) -> Vec<(Cow<'static, SectionHabit>, Vec<&'a Entry>)> {
    let is_by_sig = options.group_by == GroupBy::Sig;
    let (mut lists, mut rest) = (BTreeMap::<&str, Vec<&Entry>>::new(), Vec::new());
    for entry in entries {
        let sigs = entry.sigs.iter().map(Sig::as_str);
        let labels: Vec<&str> = if is_by_sig {
            sigs.collect()
        } else {
            entry.areas.iter().map(String::as_str).collect()
        };
        if labels.is_empty() {
            rest.push(entry);
        }
        labels.into_iter().for_each(|label| lists.entry(label).or_default().push(entry));
    }
    let (parent, none) =
        if is_by_sig { ("Changes by SIG", "No SIG") } else { ("Changes by Area", "No area") };
    let parents =
        Vec::from_iter(options.layout.changes.as_ref().map(|_| SectionHeading::plain(2, parent)));
    let section = |title: &str, role| {
        Cow::Owned(SectionHabit::under(
            &parents,
            SectionHeading::plain(2 + parents.len(), title),
            role,
        ))
    };
    let mut all = Vec::new();
    for (label, entries) in lists {
        let title =
            if is_by_sig { format!("SIG {}", Sig::new(label).title()) } else { label.to_owned() };
        all.push((section(&title, SectionRole::Changes), entries));
    }
    if !rest.is_empty() {
        all.push((section(none, SectionRole::Rest), rest));
    }
    all
}

/// Passages stay first, in their order. So do the notes of one group, since they may be steps.
pub fn sort(entries: &mut [&Entry], habit: &BulletHabit) {
    let mut keyed = parallel::map(&*entries, |&entry| (Rank::of(entry, habit), entry));
    keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
    entries.iter_mut().zip(keyed).for_each(|(slot, (_, entry))| *slot = entry);
}

/// Where a bullet stands in its list: by its tag, then the urgent ones first, and then in the
/// project's order. Fields sort in the order written, and no tag is `usize::MAX`, so last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank<'a> {
    Passage,
    Advice,
    Bullet { tag: usize, is_calm: bool, number: i64, words: SortKey, text: &'a str },
}

impl<'a> Rank<'a> {
    pub fn of(entry: &'a Entry, habit: &BulletHabit) -> Self {
        if entry.is_passage() {
            return Self::Passage;
        }
        // Advice that has no PR is for every reader, and comes before the changes. The
        // built-in layout sorts it with the other urgent bullets.
        if entry.action_required
            && entry.pulls.is_empty()
            && entry.group.is_none()
            && habit.is_learned
        {
            return Self::Advice;
        }
        if let Some(group) = &entry.group {
            return Self::Bullet {
                tag: usize::MAX,
                is_calm: !entry.action_required,
                number: 0,
                words: sort_key(group),
                text: group,
            };
        }
        let number = entry.pulls.first().map_or(0, |pull| pull.number as i64);
        let number = match habit.order {
            Order::Alphabetical => 0,
            Order::OldestFirst => number,
            Order::NewestFirst => number.saturating_neg(),
        };
        let is_calm = !entry.action_required;
        let tag = habit.tag_of(entry).map_or(usize::MAX, |(rank, _)| rank);
        Self::Bullet { tag, is_calm, number, words: sort_key(&entry.text), text: &entry.text }
    }

    /// Whether both have the same tag. A passage or advice matches anything.
    pub fn has_tag_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bullet { tag: a, .. }, Self::Bullet { tag: b, .. }) => a == b,
            _ => true,
        }
    }
}

/// The start of a text, which is enough to tell most bullets apart and needs no allocation.
type SortKey = [u8; 48];

/// Bullets sort as words do, whatever marker, backticks, quotes or capitals they start with.
pub fn sort_key(text: &str) -> SortKey {
    let text = lines::after_marker(text).map_or(text, str::trim_start);
    let mut key: SortKey = [0; _];
    let letters =
        text.bytes().filter(|byte| !matches!(byte, b'`' | b'"' | b'\'' | b'*' | b'[' | b'\\'));
    key.iter_mut().zip(letters).for_each(|(slot, letter)| *slot = letter.to_ascii_lowercase());
    key
}

#[test]
fn a_note_that_opens_with_a_marker_sorts_by_its_words() {
    assert!(sort_key("Add a cog") < sort_key("- Oil it") && sort_key("- Oil it") < sort_key("Wax"));
}
