//! A story is what a release tells in prose under one heading. Its text opens with all the headings
//! above it, so that it makes sense alone.

use crate::text::lines;

/// The level at which a story's outermost heading is written.
const TOP_LEVEL: usize = 3;

pub struct Story<'a> {
    /// Markdown, the outermost first.
    pub titles: Vec<&'a str>,
    pub body: &'a str,
}

impl<'a> Story<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut story = Self { titles: Vec::new(), body: text.trim() };
        while let Some((line, rest)) = story.body.split_once("\n\n")
            && let Some((_, title)) = lines::heading(line)
        {
            story.titles.push(title);
            story.body = rest;
        }
        story
    }

    pub fn to_markdown(&self) -> String {
        let mut text = String::new();
        for (depth, title) in self.titles.iter().enumerate() {
            text.extend([
                &"#".repeat((TOP_LEVEL + depth).min(lines::DEEPEST_HEADING)),
                " ",
                title,
                "\n\n",
            ]);
        }
        text + self.body
    }

    /// Its markdown, with the nearest heading only.
    pub fn under_own_title(&self) -> String {
        Self { titles: self.titles.last().copied().into_iter().collect(), ..*self }.to_markdown()
    }
}
