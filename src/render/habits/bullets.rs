//! How a project writes a bullet, apart from its credit, and in what order its bullets stand.

use std::sync::LazyLock;

use super::kinds::{Taker, taker_of};
use super::vote::{Vote, merge_order};
use super::{CreditHabit, Past};
use crate::formats::changelog::{Changelog, Credit, Role as BlockRole};
use crate::model::{Entry, Field, Kind, Meaning, Notice, Taxonomy};
use crate::render::pattern::{Pattern, Slot};
use crate::render::placement::sort_key;
use crate::render::{Layout, Links};
use crate::text::marks::{Marks, TagCase};
use crate::text::{capitalize, lines, split_prefix};

/// The share of bullets that must open with an area, or a kind in words, for that to be a habit.
const LEAST_SHARE_WITH_PREFIX: f32 = 0.8;
/// In fewer bullets than this, SIGs may be missing by chance.
const FEWEST_TO_LACK_SIGS: usize = 5;

#[derive(Clone, Debug)]
pub struct BulletHabit {
    /// With the space around it, as in `- ` or `  * `.
    pub marker: String,
    /// A blank line stands between two bullets.
    pub is_loose: bool,
    pub credit: CreditHabit,
    pub shows_sigs: bool,
    /// It opens with whom it is for, as in `` `[USER]` ``.
    pub shows_audience: bool,
    pub order: Order,
    /// The credit follows the note's own words, and not its last sub-bullet.
    pub credits_before_list: bool,
    pub is_learned: bool,
    /// In the order that their bullets stand in.
    tags: Vec<Tag>,
    /// How it opens with its area, and whether that has a capital.
    area: Option<(Pattern, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    Alphabetical,
    OldestFirst,
    NewestFirst,
}

/// A tag or an emoji that opens bullets.
#[derive(Clone, Debug)]
struct Tag {
    /// With the space after it.
    text: String,
    meanings: Vec<Meaning>,
    /// It is a word such as `**Feature:**`, which is read back as part of the note.
    is_in_text: bool,
    /// The kinds whose notes get it.
    takes: Vec<Kind>,
}

impl BulletHabit {
    pub fn built_in(links: Links) -> &'static Self {
        static BOTH: LazyLock<[BulletHabit; 2]> = LazyLock::new(|| {
            [Links::Inline, Links::Plain].map(|links| BulletHabit {
                marker: "- ".to_owned(),
                is_loose: false,
                credit: CreditHabit::built_in(links),
                shows_sigs: true,
                shows_audience: false,
                order: Order::Alphabetical,
                credits_before_list: false,
                is_learned: false,
                tags: Vec::new(),
                area: None,
            })
        });
        &BOTH[usize::from(links == Links::Plain)]
    }

    pub(super) fn learn(past: &Past, layout: &Layout, taxonomy: &Taxonomy, links: Links) -> Self {
        let bullets = past.bullets();
        let share = |has: &dyn Fn(&Changelog, usize) -> bool| {
            let vote: Vote<bool> =
                bullets.iter().map(|&(file, at, weight)| (has(file, at), weight)).collect();
            vote.weight_of(&true) / vote.total()
        };
        let is_tagged = share(&|file, at| !file.tag_text(at).is_empty()) >= 0.5;
        let is_worded = share(&|file, at| kind_word(&file.entry(at).text, taxonomy).is_some())
            >= LEAST_SHARE_WITH_PREFIX;
        let has_sigs = share(&|file, at| file.bullet_text(at).contains("[SIG ")) > 0.0;
        let has_audience = |file: &Changelog, at| {
            Marks::read(file.tag_text(at), taxonomy, TagCase::Capitals).audience.is_some()
        };
        let is_krels = past.listing().iter().any(|(written, _)| written.is_sorted_by_krel());
        let credit_places = bullets.iter().filter_map(|&(file, at, weight)| {
            let Credit::Behind(credit) = &file.bullet(at).credit else { return None };
            let list = file.bullet(at).span.start + lines::first_sub_bullet(file.bullet_text(at))?;
            Some((credit.start <= list, weight))
        });
        let (marker, is_loose) = marker_and_spacing(past);
        let mut credit = CreditHabit::learn(past).unwrap_or(CreditHabit::unseen(past, links));
        if layout.written.links {
            credit.set_links(layout.links);
        }
        Self {
            marker,
            is_loose,
            credit,
            shows_sigs: has_sigs || (is_krels && bullets.len() < FEWEST_TO_LACK_SIGS),
            shows_audience: share(&has_audience) >= 0.5,
            order: order(past),
            credits_before_list: credit_places
                .collect::<Vote<bool>>()
                .winner()
                .unwrap_or(!is_krels),
            is_learned: true,
            tags: tags(past, is_tagged, is_worded, taxonomy),
            area: if is_worded { None } else { area(past) },
        }
    }

    /// The tag for an entry's kinds, with its rank among the tags. A kind that the project has never
    /// tagged gets none.
    pub fn tag_of(&self, entry: &Entry) -> Option<(usize, &str)> {
        let is_security = entry.notice == Some(Notice::Security);
        let first = |fits: &dyn Fn(&Tag) -> bool| self.tags.iter().position(fits);
        // `[CHANGE/BUGFIX]` is for a note of just those kinds.
        let is_combined = |tag: &Tag| {
            let has = |kind: &Kind| tag.meanings.contains(&Meaning::Kind(kind.clone()));
            entry.kinds.len() > 1
                && tag.meanings.len() == entry.kinds.len()
                && entry.kinds.iter().all(has)
        };
        let at = first(&|tag| is_security && tag.meanings == [Meaning::Security])
            .or_else(|| first(&is_combined))
            .or_else(|| {
                entry.kinds.iter().find_map(|kind| first(&|tag| tag.takes.contains(kind)))
            })?;
        Some((at, &self.tags[at].text))
    }

    /// The tag that means just this, if the project has one.
    pub fn tag_meaning(&self, meaning: Meaning) -> Option<&str> {
        let tag = self.tags.iter().find(|tag| tag.meanings == std::slice::from_ref(&meaning))?;
        Some(&tag.text)
    }

    /// The word for its kind, or its area, if that opens the note's text in this project.
    pub fn prefix_of(&self, entry: &Entry) -> Option<String> {
        if let Some((at, word)) = self.tag_of(entry)
            && self.tags[at].is_in_text
        {
            return (!entry.text.starts_with(word)).then(|| word.to_owned());
        }
        let ((pattern, has_capital), area) = (self.area.as_ref()?, entry.areas.first()?);
        if entry.is_inferred(Field::Areas) || split_prefix(&entry.text).is_some() {
            return None;
        }
        let area = if *has_capital { capitalize(area) } else { area.to_owned() };
        pattern.fill(|_| Some(area.as_str().into()))
    }
}

/// These are learned from all bullets, with or without a credit.
fn marker_and_spacing(past: &Past) -> (String, bool) {
    let (mut markers, mut loose) = (Vote::default(), Vote::default());
    for (written, weight) in past.listing() {
        let (file, blocks) = (written.file, written.blocks());
        let share =
            weight / blocks.iter().filter(|it| it.role == BlockRole::Note).count().max(1) as f32;
        for (at, block) in blocks.iter().enumerate().filter(|(_, it)| it.role == BlockRole::Note) {
            let text = file.block_text(block);
            let marker = lines::marker_of(text);
            if marker.contains(['-', '*', '+']) {
                markers.add(marker, share);
            }
            if blocks.get(at + 1).is_some_and(|next| next.role == BlockRole::Note) {
                loose.add(file.gap_after(block) == "\n\n" && !text.contains('\n'), share);
            }
        }
    }
    (markers.winner().unwrap_or("- ").to_owned(), loose.winner() == Some(true))
}

/// The order that most pairs of neighbours are in. Alphabetical wins a tie.
fn order(past: &Past) -> Order {
    let mut vote: Vote<Order> = [(Order::Alphabetical, 0.0)].into_iter().collect();
    for pair in past.bullets().windows(2) {
        let [(file, first, weight), (other_file, second, _)] = *pair else { continue };
        if !std::ptr::eq(file, other_file)
            || file.bullet(first).block + 1 != file.bullet(second).block
            || file.tag_text(first) != file.tag_text(second)
        {
            continue;
        }
        let (a, b) = (file.entry(first), file.entry(second));
        if sort_key(&a.text) <= sort_key(&b.text) {
            vote.add(Order::Alphabetical, weight);
        }
        vote.add(if a.id() <= b.id() { Order::OldestFirst } else { Order::NewestFirst }, weight);
    }
    vote.winner().unwrap_or(Order::Alphabetical)
}

/// Unless most bullets are tagged, only a tag for urgent notes counts.
fn tags(past: &Past, is_tagged: bool, is_worded: bool, taxonomy: &Taxonomy) -> Vec<Tag> {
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
    let taker =
        |tag: &Tag| Taker::of(if kind_of(tag).is_some() { &tag.text } else { "" }, kind_of(tag));
    let takers: Vec<Taker> = tags.iter().map(taker).collect();
    for kind in taxonomy.kinds().chain(takers.iter().flat_map(|taker| &taker.own)) {
        if let Some(at) = taker_of(kind, &takers, taxonomy) {
            tags[at].takes.push(kind.clone());
        }
    }
    tags.sort_by_key(|tag| order.iter().position(|text| *text == tag.text));
    tags
}

/// The `**Feature:** ` or `[Fix] ` that opens a text, and the kind that it means.
fn kind_word<'t>(text: &'t str, taxonomy: &Taxonomy) -> Option<(&'t str, Meaning)> {
    let (name, rest) = split_prefix(text)?;
    let kind = taxonomy.meaning(&name.to_lowercase()).filter(Meaning::is_kind)?;
    Some((&text[..text.len() - rest.len()], kind))
}

fn area(past: &Past) -> Option<(Pattern, bool)> {
    let opening = |text: &str| {
        let (name, rest) = split_prefix(text)?;
        let pattern = Pattern::replacing(&text[..text.len() - rest.len()], &[(name, Slot::Area)]);
        Some((pattern, name.starts_with(char::is_uppercase)))
    };
    let bullets = past.bullets();
    let vote: Vote<_> =
        bullets.iter().map(|&(file, at, weight)| (opening(&file.entry(at).text), weight)).collect();
    let is_habit = vote.weight_of(&None) <= vote.total() * (1.0 - LEAST_SHARE_WITH_PREFIX);
    if is_habit { vote.winner()? } else { None }
}
