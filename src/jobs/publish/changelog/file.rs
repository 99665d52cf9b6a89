//! The changelog that is being published to, and the questions that publishing asks of it.

use std::ops::Range;

use anyhow::Result;

use super::Request;
use crate::formats::changelog::{
    self, Block, Bullet, Heading, LABEL_LEVEL, Outline, Purpose, Role,
};
use crate::model::titles::{SECURITY, UNCATEGORIZED, URGENT};
use crate::model::{Entry, Kind, Notice, Release, Taxonomy, What};

/// The section that a note belongs in, whatever a file calls it. They stand in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Section {
    Security,
    Urgent,
    KnownIssues,
    /// An index into the taxonomy's sections.
    Kind(usize),
    Other,
}

impl Section {
    pub fn of(entry: &Entry, taxonomy: &Taxonomy) -> Self {
        match entry.notice {
            _ if entry.action_required => Self::Urgent,
            Some(Notice::Upgrade) => Self::Urgent,
            Some(Notice::Security) => Self::Security,
            Some(Notice::KnownIssue) => Self::KnownIssues,
            None => taxonomy.section_of(&entry.kinds).map_or(Self::Other, Self::Kind),
        }
    }

    /// Whether it stands before the changes, at the level of their common heading.
    pub fn is_notice(self) -> bool {
        self < Self::Kind(0)
    }

    pub fn usual_title(self, taxonomy: &Taxonomy) -> &str {
        match self {
            Self::Security => SECURITY,
            Self::Urgent => URGENT,
            Self::KnownIssues => "Known Issues",
            Self::Kind(index) => &taxonomy.sections[index].title,
            Self::Other => UNCATEGORIZED,
        }
    }
}

pub struct File<'a> {
    pub text: &'a str,
    pub outline: Outline,
    pub request: Request<'a>,
    /// The entry of each bullet, as an index.
    entries: Vec<usize>,
    /// The section that each heading opens, if it opens one.
    pub sections: Vec<Option<Section>>,
}

impl<'a> File<'a> {
    pub fn read(text: &'a str, request: Request<'a>) -> Result<Self> {
        let taxonomy = request.options.taxonomy;
        let mut outline = changelog::read(request.name, text, taxonomy)?;
        outline.notes.settle_home(request.notes.home.as_ref());
        let credited =
            outline.notes.entries.iter().enumerate().filter(|(_, entry)| !entry.pulls.is_empty());
        let entries = credited.map(|(index, _)| index).collect();
        let mut sections: Vec<_> =
            outline.headings.iter().map(|heading| section_of(heading, taxonomy)).collect();
        // A heading over lists of modules takes no notes, though it is called Dependencies.
        for block in
            outline.blocks.iter().filter(|block| block.role == Role::Skipped(What::Modules))
        {
            let parent = block.section.and_then(|own| outline.headings[own].parent);
            let is_listed_apart = block.section.is_some_and(|own| sections[own].is_none());
            parent
                .filter(|_| is_listed_apart)
                .into_iter()
                .for_each(|parent| sections[parent] = None);
        }
        Ok(Self { text, outline, request, entries, sections })
    }

    pub fn bullet(&self, index: usize) -> &Bullet {
        &self.outline.bullets[index]
    }

    pub fn entry(&self, bullet: usize) -> &Entry {
        &self.outline.notes.entries[self.entries[bullet]]
    }

    pub fn bullet_text(&self, index: usize) -> &'a str {
        &self.text[self.bullet(index).span.clone()]
    }

    pub fn block_text(&self, block: &Block) -> &'a str {
        &self.text[block.span.start..block.text_end]
    }

    pub fn heading_text(&self, index: usize) -> &'a str {
        self.block_text(&self.outline.blocks[self.outline.headings[index].block])
    }

    /// Whether the file has a heading or a note of the release that is being published.
    pub fn has_release(&self) -> bool {
        let release = self.request.release;
        let is_its_heading =
            |heading: &Heading| matches!(&heading.purpose, Purpose::Release(own) if own == release);
        self.outline.headings.iter().any(is_its_heading)
            || self
                .blocks_of(release)
                .any(|(_, block)| matches!(block.role, Role::Note | Role::Notice))
    }

    pub fn blocks_of(&self, release: &Release) -> impl DoubleEndedIterator<Item = (usize, &Block)> {
        let blocks = self.outline.blocks.iter().enumerate();
        blocks.filter(move |(_, block)| block.place.release() == Some(release))
    }

    pub fn bullets_of(&self, release: &Release) -> Vec<usize> {
        let place = |index: &usize| &self.outline.blocks[self.bullet(*index).block].place;
        (0..self.entries.len()).filter(|index| place(index).release() == Some(release)).collect()
    }

    /// The headings of a release that open sections.
    pub fn sections_of(&self, release: &Release) -> Vec<(usize, Section)> {
        let headings = self.blocks_of(release).filter(|(_, block)| block.role == Role::Heading);
        headings
            .filter_map(|(_, block)| Some((block.section?, self.sections[block.section?]?)))
            .collect()
    }

    /// A heading, then those that it stands under.
    pub fn ancestry(&self, heading: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(heading, |&index| self.outline.headings[index].parent)
    }

    /// The nearest heading over a bullet.
    pub fn heading_over(&self, bullet: usize) -> Option<usize> {
        self.outline.blocks[self.bullet(bullet).block].section
    }

    /// The section that the headings over a bullet put it in.
    pub fn section_over(&self, bullet: usize) -> Option<Section> {
        self.ancestry(self.heading_over(bullet)).filter_map(|index| self.sections[index]).min()
    }

    /// Whether a bullet is no sub-bullet and no quotation, so that another can stand beside it.
    pub fn is_at_margin(&self, index: usize) -> bool {
        let bullet = self.bullet(index);
        bullet.span.start == self.outline.blocks[bullet.block].span.start
            && !self.bullet_text(index).starts_with('>')
    }

    /// Whether these bullets are listed by kind. Projects that list by component, or not at all,
    /// often still set their dependencies apart.
    pub fn is_sectioned(&self, bullets: &[usize]) -> bool {
        let dependencies =
            self.request.options.taxonomy.section_of(&[Kind::new("dependency")]).map(Section::Kind);
        let sections = bullets.iter().map(|&bullet| self.section_over(bullet));
        let sections = sections
            .filter(|own| own.is_none_or(|own| !own.is_notice() && Some(own) != dependencies));
        let (sorted, loose): (Vec<_>, Vec<_>) = sections.partition(Option::is_some);
        sorted.len() * 2 >= loose.len()
    }

    /// The blocks of a heading and of those under it.
    pub fn blocks_under(&self, heading: usize) -> Range<usize> {
        let first = self.outline.headings[heading].block;
        let is_under = |block: &&Block| self.ancestry(block.section).any(|own| own == heading);
        first..first + self.outline.blocks[first..].iter().take_while(is_under).count()
    }

    /// A title written in the manner of an existing heading.
    pub fn heading_like(&self, model: usize, title: &str) -> String {
        let heading = &self.outline.headings[model];
        if heading.level < LABEL_LEVEL {
            return format!("{} {title}", "#".repeat(heading.level));
        }
        let (own, title) = (heading.title.trim_end_matches(':'), title.trim_end_matches(':'));
        let title = if own == own.to_uppercase() { title.to_uppercase() } else { title.to_owned() };
        self.heading_text(model).replacen(own, &title, 1)
    }
}

fn section_of(heading: &Heading, taxonomy: &Taxonomy) -> Option<Section> {
    match &heading.purpose {
        Purpose::Kind(kind) => taxonomy.section_of(std::slice::from_ref(kind)).map(Section::Kind),
        Purpose::Urgent => Some(Section::Urgent),
        Purpose::Notice(Notice::Security) => Some(Section::Security),
        Purpose::Notice(Notice::KnownIssue) => Some(Section::KnownIssues),
        Purpose::Structure => {
            let words = changelog::plain(&heading.title).to_lowercase();
            matches!(&*words, "uncategorized" | "other" | "others" | "other changes" | "misc")
                .then_some(Section::Other)
        }
        _ => None,
    }
}
