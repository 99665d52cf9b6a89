//! A project's sections: their headings, their order, and the notes that each takes.

mod example;
mod learn;
pub(super) mod listed;
mod order;

use serde::Serialize;

pub use listed::{key_of, section_over};

use crate::formats::changelog::{Changelog, LABEL_LEVEL};
use crate::model::titles::{KNOWN_ISSUES, SECURITY, UNCATEGORIZED};
use crate::model::{Kind, Taxonomy};
use crate::render::Layout;
use crate::text::escape;

/// What a section is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SectionRole {
    Security,
    Urgent,
    KnownIssues,
    /// One kind, SIG or area.
    Changes,
    /// The notes that have none.
    Rest,
}

impl SectionRole {
    pub const NOTICES: [Self; 3] = [Self::Security, Self::Urgent, Self::KnownIssues];

    pub fn is_notice(self) -> bool {
        Self::NOTICES.contains(&self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SectionHeading {
    pub level: usize,
    pub title: String,
    /// Its line, with the line ends after it.
    pub markdown: String,
}

impl SectionHeading {
    pub fn plain(level: usize, title: &str) -> Self {
        let level = level.min(6);
        let markdown = format!("{} {}\n\n", "#".repeat(level), escape::inline(title));
        Self { level, title: title.to_owned(), markdown }
    }

    pub(super) fn of(file: &Changelog, index: usize) -> Self {
        let heading = file.heading(index);
        let markdown = file.block_as_model(file.block(heading.block));
        Self { level: heading.level, title: heading.title.clone(), markdown }
    }

    /// Another title in the style of this heading, which may be a line such as `BUG FIXES:`.
    pub fn retitled(&self, title: &str) -> Self {
        let (own, bare) = (self.title.trim_end_matches(':'), title.trim_end_matches(':'));
        let is_shouted = self.level == LABEL_LEVEL && own == own.to_uppercase();
        let written = if is_shouted { bare.to_uppercase() } else { bare.to_owned() };
        let markdown = self.markdown.replacen(own, &written, 1);
        Self { level: self.level, title: title.to_owned(), markdown }
    }
}

#[derive(Clone, Debug)]
pub struct SectionHabit {
    pub role: SectionRole,
    pub kinds: Vec<Kind>,
    /// The headings above its own, such as `Changes by Kind`, the outermost first.
    pub parents: Vec<SectionHeading>,
    /// Absent for a list that stands right under its release.
    pub heading: Option<SectionHeading>,
    pub subtitle: Option<SectionHeading>,
}

impl SectionHabit {
    pub fn title(&self) -> &str {
        self.heading.as_ref().map_or("", |heading| &heading.title)
    }

    pub fn under(parents: &[SectionHeading], heading: SectionHeading, role: SectionRole) -> Self {
        Self {
            role,
            kinds: Vec::new(),
            parents: parents.to_vec(),
            heading: Some(heading),
            subtitle: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sections {
    /// In order. Each of [`SectionRole::NOTICES`] has one.
    pub all: Vec<SectionHabit>,
    /// The index of the one for the notes that no other takes.
    pub rest: usize,
    /// Otherwise an urgent note goes by its kind, and says itself that it is urgent.
    pub is_urgent_apart: bool,
    /// Otherwise a security fix goes by its kinds, of which `security` is the first.
    pub is_security_apart: bool,
    /// The level of the outermost headings.
    pub top_level: usize,
}

impl Sections {
    pub fn built_in(layout: &Layout, taxonomy: &Taxonomy, top_level: usize) -> Self {
        let notice = |title: &str, role| {
            SectionHabit::under(&[], SectionHeading::plain(top_level, title), role)
        };
        let mut urgent =
            notice(layout.urgent.as_deref().unwrap_or("Upgrading"), SectionRole::Urgent);
        urgent.subtitle =
            layout.urgent_subtitle.as_ref().map(|it| SectionHeading::plain(top_level + 1, it));
        let mut all = vec![
            notice(SECURITY, SectionRole::Security),
            urgent,
            notice(KNOWN_ISSUES, SectionRole::KnownIssues),
        ];
        let parents: Vec<SectionHeading> =
            layout.changes.iter().map(|it| SectionHeading::plain(top_level, it)).collect();
        let titled = |title: &str, role| {
            SectionHabit::under(
                &parents,
                SectionHeading::plain(top_level + parents.len(), title),
                role,
            )
        };
        for section in &taxonomy.sections {
            all.push(SectionHabit {
                kinds: section.kinds.clone(),
                ..titled(&section.title, SectionRole::Changes)
            });
        }
        all.push(titled(UNCATEGORIZED, SectionRole::Rest));
        Self {
            rest: all.len() - 1,
            all,
            is_urgent_apart: layout.urgent.is_some(),
            is_security_apart: taxonomy.security_section().is_none(),
            top_level,
        }
    }

    /// The index of the section for a notice.
    pub fn of_role(&self, role: SectionRole) -> usize {
        self.all.iter().position(|section| section.role == role).unwrap_or(self.rest)
    }

    /// The index of the section that a heading of a changelog opens.
    pub fn of_heading(&self, file: &Changelog, heading: usize) -> Option<usize> {
        let own = listed::habit_of(file, Some(heading));
        if own.role.is_notice() {
            return Some(self.of_role(own.role));
        }
        let same_title = self.all.iter().position(|it| key_of(it.title()) == key_of(own.title()));
        same_title.or_else(|| self.of_kind(own.kinds.first()?))
    }

    /// The index of the section that takes a kind.
    pub fn of_kind(&self, kind: &Kind) -> Option<usize> {
        self.all.iter().position(|section| section.kinds.contains(kind))
    }
}
