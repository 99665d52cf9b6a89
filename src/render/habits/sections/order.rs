//! Puts a project's sections in order.

use super::example::PastRelease;
use super::{SectionHabit, SectionRole, Sections, key_of};
use crate::render::habits::vote::merge_order;

/// As the nearest releases order them. Those that no release has had go where the built-in layout
/// has them. `has_headings` tells that the sections of changes have real headings.
pub fn in_order(
    sections: Vec<SectionHabit>,
    examples: &[PastRelease],
    built_in: &Sections,
    has_headings: bool,
) -> Vec<SectionHabit> {
    let position = |other: &SectionHabit| sections.iter().position(|own| is_same(own, other));
    let mut order: Vec<usize> = Vec::new();
    for example in examples {
        merge_order(
            &mut order,
            &Vec::from_iter(example.sections.iter().filter_map(|it| position(&it.habit))),
        );
    }
    let with_kinds = |stock: &SectionHabit| {
        let takes_them =
            |own: &SectionHabit| stock.kinds.iter().any(|kind| own.kinds.contains(kind));
        sections.iter().position(|own| own.role == SectionRole::Changes && takes_them(own))
    };
    merge_order(&mut order, &Vec::from_iter(built_in.all.iter().filter_map(with_kinds)));
    // A notice runs on to the next heading of its level, so without such headings it comes last.
    let may_lead = |it: &&SectionHabit| {
        it.role.is_notice() && (has_headings || it.role == SectionRole::Urgent)
    };
    let notices = built_in.all.iter().filter(may_lead).filter_map(position);
    let first_change = order.iter().find(|&&at| !sections[at].role.is_notice()).copied();
    merge_order(&mut order, &Vec::from_iter(notices.chain(first_change)));
    let mut placed: Vec<(usize, SectionHabit)> = sections.into_iter().enumerate().collect();
    placed.sort_by_key(|(at, section)| {
        // A list without a heading would seem to belong to any section before it.
        (section.heading.is_some(), order.iter().position(|own| own == at).unwrap_or(usize::MAX))
    });
    placed.into_iter().map(|(_, section)| section).collect()
}

fn is_same(own: &SectionHabit, other: &SectionHabit) -> bool {
    if other.role.is_notice() {
        own.role == other.role
    } else {
        key_of(own.title()) == key_of(other.title())
    }
}
