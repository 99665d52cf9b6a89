//! The page's segments when it is no upgrade: the markdown's sections, and the highlights.

use std::collections::BTreeMap;

use crate::model::{Entry, Notes, Place};
use crate::render::placement::{self, Section};
use crate::render::upgrade::{About, Document, HIGHLIGHTS, Segment, stories, titled};
use crate::render::{GroupBy, Options};

pub fn segments<'a>(notes: &'a Notes, about: &About, options: Options) -> Vec<Segment<'a>> {
    let document = Document::of(notes, about);
    let told: Vec<_> = newest_first(document.stories.iter()).collect();
    if options.group_by != GroupBy::Release {
        return sections(&document.entries, &told, 0, options);
    }
    let mut places: BTreeMap<&Place, Vec<&Entry>> =
        document.stories.keys().map(|place| (place, Vec::new())).collect();
    for entry in &document.entries {
        places.entry(&entry.place).or_default().push(entry);
    }
    let by_kind = Options { group_by: GroupBy::Kind, ..options };
    let mut segments = Vec::new();
    for (place, entries) in newest_first(places.into_iter()) {
        segments.push(titled(2, place.title()));
        segments.extend(sections(
            &entries,
            document.stories.get_key_value(place).as_slice(),
            1,
            by_kind,
        ));
    }
    segments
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
) -> Vec<Segment<'a>> {
    let (mut segments, mut changes) = (Vec::new(), Vec::new());
    for Section { headings, entries, role, .. } in placement::sections(entries, options) {
        let headings = headings.into_iter().map(|it| (it.level + shift, it.title)).collect();
        let list = if role.is_notice() { &mut segments } else { &mut changes };
        list.push(Segment { headings, entries, ..Segment::default() });
    }
    if !told.is_empty() {
        segments.push(titled(2 + shift, HIGHLIGHTS));
    }
    for (place, texts) in told {
        // Under a release's own heading, or with no release to name, one more would say nothing.
        let is_named = shift == 0 && (told.len() > 1 || **place != Place::Unknown);
        if is_named {
            segments.push(titled(3, place.title()));
        }
        segments.extend(stories::segments(texts, place, 3 + shift + usize::from(is_named)));
    }
    segments.append(&mut changes);
    segments
}
