//! The page's parts when it is no upgrade: the markdown's sections, and the highlights.

use std::collections::BTreeMap;

use crate::model::{Entry, Notes, Place};
use crate::render::placement::{self, Section};
use crate::render::upgrade::{About, Contents, HIGHLIGHTS, Part, stories, titled};
use crate::render::{GroupBy, Options};

pub fn parts<'a>(notes: &'a Notes, about: &About, options: Options) -> Vec<Part<'a>> {
    let contents = Contents::of(notes, about);
    let told: Vec<_> = newest_first(contents.stories.iter()).collect();
    if options.group_by != GroupBy::Release {
        return sections(&contents.entries, &told, 0, options);
    }
    let mut places: BTreeMap<&Place, Vec<&Entry>> =
        contents.stories.keys().map(|place| (place, Vec::new())).collect();
    for entry in &contents.entries {
        places.entry(&entry.place).or_default().push(entry);
    }
    let by_kind = Options { group_by: GroupBy::Kind, ..options };
    let mut parts = Vec::new();
    for (place, entries) in newest_first(places.into_iter()) {
        parts.push(titled(2, place.title()));
        parts.extend(sections(
            &entries,
            contents.stories.get_key_value(place).as_slice(),
            1,
            by_kind,
        ));
    }
    parts
}

/// What has no release comes last.
fn newest_first<'p, T>(
    sorted: impl DoubleEndedIterator<Item = (&'p Place, T)>,
) -> impl Iterator<Item = (&'p Place, T)> {
    let mut places: Vec<_> = sorted.rev().collect();
    places.sort_by_key(|(place, _)| **place == Place::Unknown);
    places.into_iter()
}

/// The urgent sections, the highlights and the changes, with headings `shift` levels down.
fn sections<'a>(
    entries: &[&'a Entry],
    told: &[(&Place, &Vec<&'a str>)],
    shift: usize,
    options: Options,
) -> Vec<Part<'a>> {
    let (mut parts, mut changes) = (Vec::new(), Vec::new());
    for Section { headings, entries, role, .. } in placement::sections(entries, options) {
        let headings = headings.into_iter().map(|it| (it.level + shift, it.title)).collect();
        let list = if role.is_notice() { &mut parts } else { &mut changes };
        list.push(Part { headings, entries, ..Part::default() });
    }
    if !told.is_empty() {
        parts.push(titled(2 + shift, HIGHLIGHTS));
    }
    for (place, texts) in told {
        // Under a release's own heading, or with no release to name, one more would say nothing.
        let is_named = shift == 0 && (told.len() > 1 || **place != Place::Unknown);
        if is_named {
            parts.push(titled(3, place.title()));
        }
        parts.extend(stories::parts(texts, place, 3 + shift + usize::from(is_named)));
    }
    parts.append(&mut changes);
    parts
}
