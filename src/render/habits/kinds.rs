//! Which of a project's headings, or of its tags, takes the notes of each kind.

use crate::formats::changelog::kind_in_words;
use crate::model::{Kind, Taxonomy};

/// A heading or a tag that the project has used, by the kind that it stands for.
pub struct KindLabel {
    /// What it means in the project's own taxonomy.
    pub own: Option<Kind>,
    /// What it, or one of its words, usually means.
    pub usual: Option<Kind>,
}

impl KindLabel {
    pub fn of(title: &str, own: Option<Kind>) -> Self {
        Self { own, usual: kind_in_words(title) }
    }
}

/// The index of the label for a kind, among labels that come the most used first. It means that
/// kind, or else one that shares its section.
pub fn label_for(kind: &Kind, labels: &[KindLabel], taxonomy: &Taxonomy) -> Option<usize> {
    let section = |kind: &Kind| taxonomy.section_of_kind(kind);
    let is_akin = |other: &Kind| section(kind).is_some() && section(other) == section(kind);
    let first = |fits: &dyn Fn(&KindLabel) -> bool| labels.iter().position(fits);
    first(&|label| label.own.as_ref() == Some(kind))
        .or_else(|| first(&|label| label.usual.as_ref() == Some(kind)))
        .or_else(|| first(&|label| label.own.iter().chain(&label.usual).any(is_akin)))
}
