//! How a project writes a bullet, apart from its credit, and in what order its bullets stand.

use std::sync::LazyLock;

use super::tags::{self, Tag, kind_word};
use super::vote::Vote;
use super::{CreditHabit, Past};
use crate::formats::changelog::{Changelog, Credit, Role};
use crate::model::{Entry, Field, Meaning, Taxonomy};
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
            tags: tags::learn(past, is_tagged, is_worded, taxonomy),
            area: if is_worded { None } else { area(past) },
        }
    }

    /// The tag for an entry's kinds, with its rank among the tags. A kind that the project has never
    /// tagged gets none.
    pub fn tag_of(&self, entry: &Entry) -> Option<(usize, &str)> {
        let at = tags::position_for(entry, &self.tags)?;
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
        let share = weight / blocks.iter().filter(|it| it.role == Role::Note).count().max(1) as f32;
        for (at, block) in blocks.iter().enumerate().filter(|(_, it)| it.role == Role::Note) {
            let text = file.block_text(block);
            let marker = lines::marker_of(text);
            if marker.contains(['-', '*', '+']) {
                markers.add(marker, share);
            }
            if blocks.get(at + 1).is_some_and(|next| next.role == Role::Note) {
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
