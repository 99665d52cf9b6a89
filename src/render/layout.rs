//! Which section each entry goes in, and in what order. Markdown and HTML share this.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{GroupBy, Options};
use crate::model::titles::{SECURITY, UNCATEGORIZED};
use crate::model::{Entry, Notice, Place};

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Security,
    Urgent,
    KnownIssues,
    /// One kind, SIG or area.
    Changes,
    /// The notes that have none.
    Rest,
}

pub struct Section<'a> {
    pub title: String,
    pub role: Role,
    /// The headings that open it, with their levels.
    pub headings: Vec<(usize, String)>,
    pub entries: Vec<&'a Entry>,
}

pub fn sections<'a>(entries: &[&'a Entry], options: Options) -> Vec<Section<'a>> {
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
            first.headings.insert(0, (1, place.title().to_owned()));
        }
        all.append(&mut sections);
    }
    all
}

fn of_one_release<'a>(entries: &[&'a Entry], options: Options) -> Vec<Section<'a>> {
    let layout = options.layout;
    let section = |title: &str, role| Section {
        title: title.to_owned(),
        role,
        headings: vec![(2, title.to_owned())],
        entries: Vec::new(),
    };
    let mut security = section(SECURITY, Role::Security);
    let mut urgent = section(layout.urgent.as_deref().unwrap_or("Upgrading"), Role::Urgent);
    urgent.headings.extend(layout.urgent_subtitle.clone().map(|title| (3, title)));
    let mut known_issues = section("Known Issues", Role::KnownIssues);
    let is_by_kind = matches!(options.group_by, GroupBy::Kind | GroupBy::Release);
    let own_security = options.taxonomy.security_section().filter(|_| is_by_kind);
    let mut groups: BTreeMap<(usize, &str), Vec<&Entry>> = BTreeMap::new();
    for &entry in entries {
        match (entry.notice, own_security) {
            _ if entry.action_required && layout.urgent.is_some() => urgent.entries.push(entry),
            (Some(Notice::Security), Some(at)) if !entry.is_passage() => {
                groups.entry((at, &options.taxonomy.sections[at].title)).or_default().push(entry)
            }
            (Some(Notice::Security), _) => security.entries.push(entry),
            (Some(Notice::Upgrade), _) => urgent.entries.push(entry),
            (Some(Notice::KnownIssue), _) => known_issues.entries.push(entry),
            (None, _) => groups_of(entry, options)
                .into_iter()
                .for_each(|group| groups.entry(group).or_default().push(entry)),
        }
    }
    let mut sections = vec![security, urgent, known_issues];
    sections.retain(|section| !section.entries.is_empty());
    let mut parent = layout.changes.as_deref().map(|title| match options.group_by {
        GroupBy::Kind | GroupBy::Release => title,
        GroupBy::Sig => "Changes by SIG",
        GroupBy::Area => "Changes by Area",
    });
    let level = if parent.is_some() { 3 } else { 2 };
    for ((rank, name), entries) in groups {
        let title = match options.group_by {
            GroupBy::Sig if rank == 0 => format!("SIG {}", crate::model::Sig::new(name).title()),
            _ => name.to_owned(),
        };
        let mut headings: Vec<_> = parent.take().map(|it| (2, it.to_owned())).into_iter().collect();
        headings.push((level, title.clone()));
        let role = if rank == usize::MAX { Role::Rest } else { Role::Changes };
        sections.push(Section { title, role, headings, entries });
    }
    sections
}

/// The rank and name of each group that lists an entry. A note of two SIGs is listed under both.
fn groups_of<'a>(entry: &'a Entry, options: Options<'a>) -> Vec<(usize, &'a str)> {
    let taxonomy = options.taxonomy;
    let (groups, rest): (Vec<_>, _) = match options.group_by {
        GroupBy::Sig => (entry.sigs.iter().map(|sig| (0, sig.as_str())).collect(), "No SIG"),
        GroupBy::Area => (entry.areas.iter().map(|area| (0, area.as_str())).collect(), "No area"),
        GroupBy::Kind | GroupBy::Release => {
            let section = taxonomy.section_of(&entry.kinds);
            (
                section.map(|at| (at, taxonomy.sections[at].title.as_str())).into_iter().collect(),
                UNCATEGORIZED,
            )
        }
    };
    if groups.is_empty() { vec![(usize::MAX, rest)] } else { groups }
}

/// Bullets sort as words do, whatever backticks, quotes or capitals they start with.
pub fn sort_key(text: &str) -> [u8; 48] {
    let mut key = [0; 48];
    let letters = text.bytes().filter(|byte| !b"`\"'*[\\".contains(byte));
    key.iter_mut().zip(letters).for_each(|(slot, letter)| *slot = letter.to_ascii_lowercase());
    key
}
