//! The sections that one written release has.

use super::{SectionHabit, SectionHeading, SectionRole};
use crate::formats::changelog::{self, Changelog, Purpose, Role, WrittenRelease};
use crate::model::titles::is_must_read;
use crate::model::{Kind, Notice};
use crate::render::habits::kinds::KindLabel;
use crate::text::references::pulls_in;

/// No real release has more.
const MOST_SECTIONS: usize = 64;

pub struct ListedSection {
    /// Its `kinds` are those that its heading means.
    pub habit: SectionHabit,
    /// The index of its heading, unless its list stands right under the release.
    pub heading: Option<usize>,
    /// The indexes of the blocks that hold its notes.
    pub blocks: Vec<usize>,
}

impl ListedSection {
    pub fn key(&self) -> String {
        key_of(self.habit.title())
    }

    pub fn label(&self) -> KindLabel {
        let title = if self.habit.role == SectionRole::Changes { self.habit.title() } else { "" };
        KindLabel::of(title, self.habit.kinds.first().cloned())
    }

    /// Whether it sorts notes by kind. Projects that do not often still set dependencies apart.
    pub fn sorts_by_kind(&self) -> bool {
        let KindLabel { own, usual } = self.label();
        own.or(usual).is_some_and(|kind| kind != Kind::new("dependency"))
    }
}

/// Equal for two spellings of one title.
pub fn key_of(title: &str) -> String {
    changelog::plain(title).to_lowercase()
}

/// The heading of the section that something under `nearest` is in: the outermost that warns, or
/// else the nearest that tells a kind or the lack of one, or else `nearest` itself.
pub fn section_over(file: &Changelog, nearest: Option<usize>) -> Option<usize> {
    let purpose = |index: &usize| &file.heading(*index).purpose;
    let above: Vec<usize> =
        file.ancestry(nearest).filter(|it| *purpose(it) != Purpose::Baseline).collect();
    let warning =
        above.iter().rfind(|it| matches!(purpose(it), Purpose::Urgent | Purpose::Notice(_)));
    let tells_kind = |index: &&usize| {
        matches!(purpose(index), Purpose::Kind(_)) || is_for_the_rest(&file.heading(**index).title)
    };
    warning.or(above.iter().find(tells_kind)).or(above.first()).copied()
}

fn is_for_the_rest(title: &str) -> bool {
    let key = key_of(title);
    key == "uncategorized" || key.starts_with("other") || key.starts_with("misc")
}

pub fn sections_of(written: &WrittenRelease) -> Vec<ListedSection> {
    let file = written.file;
    let has_credits = !written.bullets().is_empty();
    let mut all: Vec<ListedSection> = Vec::new();
    for index in written.span.clone() {
        let block = file.block(index);
        if !matches!(block.role, Role::Note | Role::Notice | Role::Sequel) {
            continue;
        }
        let heading = section_over(file, block.section);
        if let Some(section) = all.last_mut().filter(|last| last.heading == heading) {
            section.blocks.push(index);
        } else if all.len() < MOST_SECTIONS {
            all.push(ListedSection {
                habit: habit_of(file, heading),
                heading,
                blocks: vec![index],
            });
        }
    }
    // Among credited notes, bullets such as the supported versions are standing lines.
    all.retain(|section| {
        let is_credited = |&block: &usize| !file.bullets_in(&(block..block + 1)).is_empty();
        let is_pointer = |&block: &usize| {
            let text = file.block_text(file.block(block));
            text.contains("://") && !text.trim().contains(char::is_whitespace)
        };
        let is_known = section.habit.role.is_notice() || !section.habit.kinds.is_empty();
        let is_known = is_known && !section.blocks.iter().all(is_pointer);
        !has_credits || is_known || section.blocks.iter().any(is_credited)
    });
    all
}

pub fn habit_of(file: &Changelog, index: Option<usize>) -> SectionHabit {
    let headings = &file.outline.headings;
    let above =
        file.ancestry(index).skip(1).filter(|&it| headings[it].purpose != Purpose::Baseline);
    let mut parents: Vec<SectionHeading> =
        above.map(|parent| SectionHeading::of(file, parent)).collect();
    parents.reverse();
    let (role, kinds) = match index.map(|index| &headings[index].purpose) {
        Some(Purpose::Urgent | Purpose::Notice(Notice::Upgrade)) => {
            (SectionRole::Urgent, Vec::new())
        }
        Some(Purpose::Notice(Notice::Security)) => (SectionRole::Security, Vec::new()),
        Some(Purpose::Notice(Notice::KnownIssue)) => (SectionRole::KnownIssues, Vec::new()),
        Some(Purpose::Kind(kind)) => (SectionRole::Changes, vec![kind.clone()]),
        Some(Purpose::Topic) if !index.is_some_and(|it| is_for_the_rest(&headings[it].title)) => {
            (SectionRole::Changes, Vec::new())
        }
        _ => (SectionRole::Rest, Vec::new()),
    };
    let heading = index.map(|index| SectionHeading::of(file, index));
    SectionHabit {
        role,
        kinds,
        parents,
        heading,
        subtitle: index.and_then(|it| subtitle_of(file, it)),
    }
}

/// krel's "(No, really, …)", as a heading or as a line of prose.
fn subtitle_of(file: &Changelog, index: usize) -> Option<SectionHeading> {
    let heading = file.heading(index);
    let next = file.outline.blocks.get(heading.block + 1)?;
    let text = file.block_text(next);
    if !is_must_read(text) || text.contains('\n') {
        return None;
    }
    let is_note = next.role == Role::Note || pulls_in(text).next().is_some();
    if is_note {
        return None;
    }
    Some(SectionHeading {
        level: heading.level + 1,
        title: changelog::plain(text.trim_start_matches('#')),
        markdown: file.block_as_model(next),
    })
}
