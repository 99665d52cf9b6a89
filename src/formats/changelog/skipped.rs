//! Lists what is not a note. Neighbours of one sort become one item, and a story keeps its text.

use std::ops::Range;

use super::source::ChangelogText;
use crate::model::{Place, Skipped, What};

/// The level at which a story's first heading is written.
const TOP_LEVEL: usize = 3;

#[derive(Default)]
pub struct SkippedList {
    pub items: Vec<Skipped>,
    /// The line after the last item, if only blank lines have come since.
    open_until: Option<usize>,
    /// The open headings that no story has yet shown, with their levels.
    titles: Vec<(usize, String)>,
    /// The level of the outermost heading that the current story has shown.
    top_level: Option<usize>,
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
        self.top_level.take_if(|top| *top >= level);
        self.titles.extend(title.map(|title| (level, title.to_owned())));
    }

    fn tell(&mut self, source: &ChangelogText, lines: Range<usize>) {
        let Some(last) = self.items.last_mut() else { return };
        let text = last.text.get_or_insert_default();
        for (level, title) in self.titles.drain(..) {
            let depth = level - *self.top_level.get_or_insert(level);
            text.extend([&"#".repeat((TOP_LEVEL + depth).min(6)), " ", &title, "\n\n"]);
        }
        if !text.is_empty() && !text.ends_with('\n') {
            let is_adjacent = !source.lines[lines.start - 1].is_blank();
            text.push_str(if is_adjacent { "\n" } else { "\n\n" });
        }
        text.push_str(&source.definitions.inline_links(source.verbatim(lines)));
    }
}
