//! What a document says of itself: the project, the versions and any filter.

use crate::model::{Entry, Impact, Notes, Place, Release, Rule, What};
use crate::text::{count, escape, lines, list_some, printable};

#[derive(Default)]
pub struct About {
    pub project: Option<String>,
    /// What was read, which is named when the project cannot be.
    pub sources: Vec<String>,
    pub since: Option<Release>,
    pub until: Option<Release>,
    /// The newest release that was read.
    pub newest: Option<Release>,
    pub filter: Option<Filtered>,
}

pub struct Filtered {
    /// The flags, as they would be typed.
    pub flags: String,
    pub hidden: usize,
    pub urgent_hidden: usize,
}

impl About {
    pub fn is_upgrade(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// The version that the reader ends up on.
    pub(super) fn target(&self) -> Option<&Release> {
        self.until
            .as_ref()
            .or(self.newest.as_ref().filter(|newest| Some(*newest) > self.since.as_ref()))
    }

    pub(super) fn target_name(&self) -> &str {
        self.target().map_or("the target", Release::as_str)
    }

    pub(super) fn holds(&self, release: &Release) -> bool {
        Some(release) > self.since.as_ref()
            && self.until.as_ref().is_none_or(|until| release <= until)
    }

    /// Plain text.
    pub fn title(&self, notes: &Notes) -> String {
        let word = |lead: &str, name: Option<&str>| {
            name.map_or(String::new(), |name| format!("{lead} {name}"))
        };
        let project = self.project.as_deref();
        if self.is_upgrade() {
            let from = word(" from", self.since.as_ref().map(Release::as_str));
            let to = word(" to", self.target().map(Release::as_str));
            return format!("Upgrading{}{from}{to}", word("", project));
        }
        let release = notes.range.as_ref().and_then(|range| range.release.as_ref());
        let subject: Vec<&str> = project.into_iter().chain(release.map(Release::as_str)).collect();
        format!(
            "Release notes{}{}",
            if subject.is_empty() { "" } else { " for " },
            subject.join(" ")
        )
    }

    /// Markdown paragraphs on what the document holds, and what it leaves out.
    pub fn summary(&self, notes: &Notes) -> Vec<String> {
        let counts = self.is_upgrade().then(|| self.counts(notes));
        let filter = self.filter.as_ref().map(|filter| {
            let has_stories = notes.skipped.iter().any(|part| part.what == What::Story);
            format!(
                "**Filtered** by {}, which hides {} ({} urgent){}.",
                code(&filter.flags),
                count(filter.hidden, "note"),
                filter.urgent_hidden,
                if has_stories { " and the highlights" } else { "" }
            )
        });
        let gaps = notes.findings.iter().filter(|finding| finding.rule == Rule::MissingRelease);
        let gaps = gaps.map(|gap| format!("**Incomplete:** {}.", escape::inline(&gap.message)));
        counts.into_iter().chain(gaps).chain(filter).collect()
    }

    fn counts(&self, notes: &Notes) -> String {
        let those = |is_counted: fn(&Entry) -> bool| {
            notes.entries.iter().filter(|entry| is_counted(entry)).count()
        };
        let dated = those(|entry| entry.place != Place::Unknown);
        let urgent = those(|entry| entry.place != Place::Unknown && entry.is_urgent());
        let mut text = count(dated, "note");
        if self.project.is_none() && !self.sources.is_empty() {
            text.extend([" from ", &list_some(self.sources.iter().map(|name| code(name)), 1)]);
        }
        text.push_str(&match urgent {
            0 => ", none marked as urgent".to_owned(),
            _ => format!(", {urgent} of them urgent"),
        });
        let guessed =
            those(|entry| entry.place != Place::Unknown && entry.impact > Some(Impact::Change));
        if guessed > 0 {
            text.push_str(&format!(" ({guessed} by the words alone)"));
        }
        match those(|entry| entry.place == Place::Unreleased) {
            0 => text.push('.'),
            unreleased => text.push_str(&format!(" and {unreleased} not released yet.")),
        }
        let mut apart = Vec::new();
        if dated < notes.entries.len() {
            apart.push(format!(
                "{} of no known release",
                count(notes.entries.len() - dated, "note")
            ));
        }
        if !notes.later.is_empty() {
            let target = escape::inline(self.target_name());
            apart.push(format!("{} that {target} lacks", count(notes.later.len(), "note")));
        }
        if !apart.is_empty() {
            text.push_str(&format!(" Listed apart, at the end: {}.", apart.join(", and ")));
        }
        text
    }
}

/// A code span that nothing in `text` can close.
fn code(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    if !text.contains('`') {
        return format!("`{text}`");
    }
    format!("{0} {text} {0}", lines::fence_around(&text))
}
