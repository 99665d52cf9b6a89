//! What each past release shows of a project's sections.

use super::listed::{ListedSection, key_of};
use super::{SectionHabit, SectionHeading, SectionRole};
use crate::formats::changelog::{LABEL_LEVEL, WrittenRelease};
use crate::render::habits::vote::Vote;

/// One past release, with its sections.
pub struct PastRelease<'a> {
    pub written: &'a WrittenRelease<'a>,
    pub sections: Vec<ListedSection>,
    pub weight: f32,
}

/// How the sections of changes are headed: under which parent headings, and like which heading.
#[derive(Clone)]
pub struct HeadingStyle {
    pub parents: Vec<SectionHeading>,
    pub model: Option<SectionHeading>,
}

impl PastRelease<'_> {
    pub fn changes(&self) -> impl Iterator<Item = &ListedSection> {
        self.sections.iter().filter(|section| !section.habit.role.is_notice())
    }

    /// Whether a third of its notes are sorted by kind. `None` if it has nothing to sort.
    pub fn is_sectioned(&self) -> Option<bool> {
        let is_telling = |it: &&ListedSection| it.sorts_by_kind() || it.habit.kinds.is_empty();
        let all: usize = self.changes().filter(is_telling).map(|it| it.blocks.len()).sum();
        let sorted = self.changes().filter(|it| it.sorts_by_kind());
        let has_rest =
            self.changes().any(|it| it.habit.role == SectionRole::Rest && it.heading.is_some());
        let sorted: usize = sorted.map(|it| it.blocks.len()).sum();
        (all > 0).then_some(sorted * 3 >= all || (sorted > 0 && has_rest))
    }

    pub fn style(&self) -> Option<HeadingStyle> {
        let main = self.changes().max_by_key(|it| (it.sorts_by_kind(), it.blocks.len()))?;
        Some(HeadingStyle {
            parents: main.habit.parents.clone(),
            model: main.habit.heading.clone(),
        })
    }
}

impl HeadingStyle {
    /// Equal for two styles that differ only in their model's title.
    pub fn key(&self) -> (Vec<SectionHeading>, Option<SectionHeading>) {
        (
            self.parents.clone(),
            self.model
                .as_ref()
                .map(|model| model.retitled("title"))
                .map(|it| SectionHeading { markdown: it.markdown.to_lowercase(), ..it }),
        )
    }

    /// The level of its outermost heading, unless that is only a label.
    pub fn top_level(&self) -> Option<usize> {
        self.parents
            .first()
            .or(self.model.as_ref())
            .map(|it| it.level)
            .filter(|it| *it < LABEL_LEVEL)
    }

    pub fn section(&self, title: &str, role: SectionRole, top_level: usize) -> SectionHabit {
        if role.is_notice() {
            // Only urgent notes are bullets. Other notices may have headings of their own.
            let can_head =
                |it: &&SectionHeading| it.level < LABEL_LEVEL || role == SectionRole::Urgent;
            let model = self.parents.first().or(self.model.as_ref()).filter(can_head);
            let heading =
                model.map_or(SectionHeading::plain(top_level, title), |it| it.retitled(title));
            return SectionHabit::under(&[], heading, role);
        }
        let heading = self
            .model
            .as_ref()
            .map_or(SectionHeading::plain(top_level, title), |it| it.retitled(title));
        SectionHabit::under(&self.parents, heading, role)
    }
}

/// Each section that the examples have, once, the most used first. One from a release of another
/// style keeps only its title.
pub fn seen_sections(
    examples: &[PastRelease],
    style: &HeadingStyle,
    top_level: usize,
) -> Vec<SectionHabit> {
    let (mut uses, mut spellings) = (Vote::default(), Vote::default());
    for example in examples {
        let notes: usize = example.sections.iter().map(|it| it.blocks.len()).sum();
        for section in &example.sections {
            // Of two headings for one kind in one release, the fuller wins.
            let fullness = section.blocks.len() as f32 / notes as f32;
            uses.add(section.key(), example.weight * (1.0 + fullness));
            spellings.add(section.habit.title(), example.weight);
        }
    }
    let spellings = spellings.ranking();
    let habit_of = |(key, _): (String, f32)| {
        let (title, _) = spellings.iter().find(|(title, _)| key_of(title) == key)?;
        let (example, section) = examples.iter().find_map(|example| {
            Some((example, example.sections.iter().find(|it| it.habit.title() == *title)?))
        })?;
        let SectionHabit { role, kinds, subtitle, heading, .. } = section.habit.clone();
        if heading.is_none() || example.style().is_none_or(|own| own.key() == style.key()) {
            return Some(section.habit.clone());
        }
        let subtitle = subtitle.map(|it| SectionHeading::plain(top_level + 1, &it.title));
        Some(SectionHabit { kinds, subtitle, ..style.section(title, role, top_level) })
    };
    let mut sections: Vec<SectionHabit> = uses.ranking().into_iter().filter_map(habit_of).collect();
    // An advisory's own title is no heading for the next one.
    sections.retain(|section| !section.title().contains("CVE-"));
    sections
}
