//! Lists what is not a note. Neighbours of one sort become one item, and a story keeps its text.

use std::ops::Range;

use super::Story;
use super::source::ChangelogText;
use crate::model::{Origin, Place, Skipped, What};
use crate::text::excerpt;

/// Each story repeats the titles above it, so a huge one is cut.
const LONGEST_TITLE: usize = 300;

#[derive(Default)]
pub struct SkippedList {
    pub items: Vec<Skipped>,
    /// The line after the last item, if only blank lines have come since.
    open_until: Option<usize>,
    /// The open headings that a story needs, with their levels.
    titles: Vec<(usize, String)>,
}

impl SkippedList {
    pub fn add(&mut self, source: &ChangelogText, lines: Range<usize>, what: What, place: &Place) {
        let is_next = |until: usize| {
            until <= lines.start
                && source.lines[until..lines.start].iter().all(|line| line.is_blank())
        };
        let is_next = self.open_until.replace(lines.end).is_some_and(is_next);
        match self
            .items
            .last_mut()
            .filter(|last| is_next && last.what == what && last.place == *place)
        {
            Some(last) => last.origin.end_line = Some(source.lines[lines.end - 1].number),
            None => self.items.push(Skipped {
                origin: source.origin(lines.clone()),
                what,
                place: place.clone(),
                text: None,
            }),
        }
        if what == What::Story {
            self.tell(source, lines);
        }
    }

    /// Whether the last thing read was part of a story.
    pub fn is_telling(&self) -> bool {
        self.items.last().is_some_and(|last| last.what == What::Story)
    }

    /// Notes a heading. `title` is absent if a story under it would not need it.
    pub fn enter(&mut self, level: usize, title: Option<&str>) {
        self.titles.retain(|(open, _)| *open < level);
        self.titles.extend(title.map(|title| (level, excerpt(title, LONGEST_TITLE))));
    }

    /// Lists a heading whose words are news, such as `v1.2.0 [YANKED]`, as a story of its own.
    pub fn tell_title(&mut self, origin: Origin, title: String, place: &Place) {
        self.open_until = None;
        self.items.push(Skipped {
            origin,
            what: What::Story,
            place: place.clone(),
            text: Some(title),
        });
    }

    fn tell(&mut self, source: &ChangelogText, lines: Range<usize>) {
        let Some(last) = self.items.last_mut() else { return };
        let text = last.text.get_or_insert_with(|| {
            let titles = self.titles.iter().map(|(_, title)| title.as_str()).collect();
            Story { titles, body: "" }.to_markdown()
        });
        if !text.is_empty() && !text.ends_with('\n') {
            let is_adjacent = !source.lines[lines.start - 1].is_blank();
            text.push_str(if is_adjacent { "\n" } else { "\n\n" });
        }
        text.push_str(&source.definitions.inline_links(source.verbatim(lines)));
    }
}
