//! Which of a project's headings, or of its tags, takes the notes of each kind.

use crate::formats::changelog::kind_in_words;
use crate::model::{Kind, Taxonomy};

/// A heading or a tag that the project has used.
pub struct Taker {
    /// What it means in the project's own taxonomy.
    pub own: Option<Kind>,
    /// What it, or one of its words, usually means.
    pub usual: Option<Kind>,
}

impl Taker {
    pub fn of(title: &str, own: Option<Kind>) -> Self {
        Self { own, usual: kind_in_words(title) }
    }
}

/// The index of the taker for a kind, given the most used first. It means that kind, or else one
/// that shares its section.
pub fn taker_of(kind: &Kind, takers: &[Taker], taxonomy: &Taxonomy) -> Option<usize> {
    let section = |kind: &Kind| taxonomy.section_of_kind(kind);
    let is_akin = |other: &Kind| section(kind).is_some() && section(other) == section(kind);
    let first = |fits: &dyn Fn(&Taker) -> bool| takers.iter().position(fits);
    first(&|taker| taker.own.as_ref() == Some(kind))
        .or_else(|| first(&|taker| taker.usual.as_ref() == Some(kind)))
        .or_else(|| first(&|taker| taker.own.iter().chain(&taker.usual).any(is_akin)))
}
