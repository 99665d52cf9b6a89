//! Which section each entry goes in, and in what order. Markdown and HTML share this.

use std::collections::BTreeMap;

use super::{GroupBy, Options};
use crate::model::titles::{BY_KIND, MUST_READ, SECURITY, UNCATEGORIZED, URGENT};
use crate::model::{Entry, Notice, Place};

pub struct Section<'a> {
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
        let title = match place {
            Place::In(release) => release.as_str(),
            Place::Unreleased => "Unreleased",
            Place::Unknown => "Release unknown",
        };
        let mut sections = of_one_release(&entries, options);
        if let Some(first) = sections.first_mut() {
            first.headings.insert(0, (1, title.to_owned()));
        }
        all.append(&mut sections);
    }
    all
}

fn of_one_release<'a>(entries: &[&'a Entry], options: Options) -> Vec<Section<'a>> {
    let section = |headings: &[(usize, &str)]| Section {
        headings: headings.iter().map(|&(level, title)| (level, title.to_owned())).collect(),
        entries: Vec::new(),
    };
    let mut sections = vec![
        section(&[(2, SECURITY)]),
        section(&[(2, URGENT), (3, MUST_READ)]),
        section(&[(2, "Known Issues")]),
    ];
    let mut groups: BTreeMap<(usize, &str), Vec<&Entry>> = BTreeMap::new();
    for &entry in entries {
        match entry.notice {
            _ if entry.action_required => sections[1].entries.push(entry),
            Some(Notice::Security) => sections[0].entries.push(entry),
            Some(Notice::Upgrade) => sections[1].entries.push(entry),
            Some(Notice::KnownIssue) => sections[2].entries.push(entry),
            None => groups_of(entry, options)
                .into_iter()
                .for_each(|group| groups.entry(group).or_default().push(entry)),
        }
    }
    sections.retain(|section| !section.entries.is_empty());
    let mut parent = Some(match options.group_by {
        GroupBy::Kind | GroupBy::Release => BY_KIND,
        GroupBy::Sig => "Changes by SIG",
        GroupBy::Area => "Changes by Area",
    });
    for ((rank, name), entries) in groups {
        let title = match options.group_by {
            GroupBy::Sig if rank == 0 => format!("SIG {}", crate::model::Sig::new(name).title()),
            _ => name.to_owned(),
        };
        let headings =
            parent.take().map(|parent| (2, parent.to_owned())).into_iter().chain([(3, title)]);
        sections.push(Section { headings: headings.collect(), entries });
    }
    sections
}

/// The rank and name of each group that lists an entry. A SIG's readers look only at their own.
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
