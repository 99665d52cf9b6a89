//! The tags or emoji that open a project's bullets, such as `[BUGFIX]`, and the notes that get each.

use super::Past;
use super::kinds::{KindLabel, label_for};
use super::vote::{Vote, merge_order};
use crate::model::{Entry, Kind, Meaning, Notice, Taxonomy};
use crate::text::marks::{Marks, TagCase};
use crate::text::split_prefix;

#[derive(Clone, Debug)]
pub struct Tag {
    /// With the space after it.
    pub text: String,
    pub meanings: Vec<Meaning>,
    /// It is a word such as `**Feature:**`, which is read back as part of the note.
    pub is_in_text: bool,
    /// The kinds whose notes get it.
    takes: Vec<Kind>,
}

/// The index of the tag that an entry gets.
pub fn position_for(entry: &Entry, tags: &[Tag]) -> Option<usize> {
    let is_security = entry.notice == Some(Notice::Security);
    let first = |fits: &dyn Fn(&Tag) -> bool| tags.iter().position(fits);
    // `[CHANGE/BUGFIX]` is for a note of just those kinds.
    let is_combined = |tag: &Tag| {
        let has = |kind: &Kind| tag.meanings.contains(&Meaning::Kind(kind.clone()));
        entry.kinds.len() > 1
            && tag.meanings.len() == entry.kinds.len()
            && entry.kinds.iter().all(has)
    };
    first(&|tag| is_security && tag.meanings == [Meaning::Security])
        .or_else(|| first(&is_combined))
        .or_else(|| entry.kinds.iter().find_map(|kind| first(&|tag| tag.takes.contains(kind))))
}

/// The tags in the order that their bullets stand in. `is_tagged` tells that most bullets have one,
/// and `is_worded` that they name their kind in a word instead. Otherwise only a tag for urgent notes
/// counts.
pub fn learn(past: &Past, is_tagged: bool, is_worded: bool, taxonomy: &Taxonomy) -> Vec<Tag> {
    const MOST_TAGS: usize = 32;
    let (mut uses, mut order) = (Vote::default(), Vec::new());
    for (written, weight) in past.listing() {
        let mut texts: Vec<&str> = Vec::new();
        for at in written.bullets() {
            let word = kind_word(&written.file.entry(at).text, taxonomy);
            let text = match word {
                Some((word, _)) if is_worded => word,
                _ => written.file.tag_text(at),
            };
            if !text.is_empty() && !texts.contains(&text) && texts.len() < MOST_TAGS {
                texts.push(text);
                uses.add(text, weight);
            }
        }
        merge_order(&mut order, &texts);
    }
    let read = |(text, _): (&str, f32)| {
        let meanings = match kind_word(text, taxonomy) {
            Some((_, kind)) if is_worded => vec![kind],
            _ => Marks::read(text, taxonomy, TagCase::Capitals).meanings,
        };
        Tag { text: text.to_owned(), meanings, is_in_text: is_worded, takes: Vec::new() }
    };
    let mut tags: Vec<Tag> = uses.ranking().into_iter().map(read).collect();
    tags.retain(|tag| {
        !tag.meanings.is_empty() && (is_tagged || is_worded || tag.meanings == [Meaning::Urgent])
    });
    // `[FEATURE]` and `[ENHANCEMENT]` may mean one kind. The one that bears its name wins.
    let kind_of = |tag: &Tag| match &tag.meanings[..] {
        [Meaning::Kind(kind)] => Some(kind.clone()),
        _ => None,
    };
    tags.sort_by_key(|tag| {
        kind_of(tag).is_none_or(|kind| !tag.text.to_lowercase().contains(kind.as_str()))
    });
    let label = |tag: &Tag| {
        KindLabel::of(if kind_of(tag).is_some() { &tag.text } else { "" }, kind_of(tag))
    };
    let labels: Vec<KindLabel> = tags.iter().map(label).collect();
    for kind in taxonomy.kinds().chain(labels.iter().flat_map(|label| &label.own)) {
        if let Some(at) = label_for(kind, &labels, taxonomy) {
            tags[at].takes.push(kind.clone());
        }
    }
    tags.sort_by_key(|tag| order.iter().position(|text| *text == tag.text));
    tags
}

/// The `**Feature:** ` or `[Fix] ` that opens a text, and the kind that it means.
pub fn kind_word<'t>(text: &'t str, taxonomy: &Taxonomy) -> Option<(&'t str, Meaning)> {
    let (name, rest) = split_prefix(text)?;
    let kind = taxonomy.meaning(&name.to_lowercase()).filter(Meaning::is_kind)?;
    Some((&text[..text.len() - rest.len()], kind))
}
