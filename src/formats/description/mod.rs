//! A PR's title, description and labels to its notes. [`read`] is the one way in.

mod blocks;
mod form;
mod reading;
pub mod relations;
pub mod title;

use std::ops::Range;

use crate::model::{DocLink, Remark};
use crate::text::blank::Blank;
use crate::text::marker::Urgency;
use crate::text::{lines, strip_prefix_any_case};

pub use form::{Form, TypeFrom};
pub use reading::{Dialect, NoteFrom, Reading, Source, read};

pub const NONE_LABEL: &str = "release-note-none";
pub const ACTION_LABEL: &str = "release-note-action-required";

#[derive(Debug, Default)]
pub struct Description {
    /// The text of the blocks, a paragraph each.
    pub note: String,
    /// Where each block's text stands in the description.
    pub blocks: Vec<Range<usize>>,
    /// What is wrong with how the blocks are written.
    pub flaws: Vec<Remark>,
    /// Where the template asks for a note.
    pub question: Option<Range<usize>>,
    pub documentation: Vec<DocLink>,
    /// The labels that `/kind`, `/sig` and `/area` lines ask for.
    pub labels: Vec<String>,
    /// The description with its comments blanked, so that offsets still hold.
    pub visible: String,
}

impl Description {
    pub fn read(body: &str) -> Self {
        let visible = blocks::without_comments(body);
        let found = blocks::find(&visible);
        let texts: Vec<String> =
            found.notes.iter().map(|span| block_text(&visible, span)).collect();
        let mut notes: Vec<&str> = texts.iter().map(String::as_str).collect();
        notes.retain(|text| Blank::of(text).is_none());
        notes.dedup();
        if notes.is_empty() {
            notes.extend(
                texts.iter().map(String::as_str).find(|text| Blank::of(text) != Some(Blank::Empty)),
            );
        }
        Self {
            note: notes.join("\n\n"),
            blocks: found.notes,
            flaws: found.flaws.into_iter().map(|(flaw, span)| flaw.remark(span)).collect(),
            question: found.question,
            documentation: found
                .docs
                .iter()
                .flat_map(|span| doc_links(&visible[span.clone()]))
                .collect(),
            labels: requested_labels(&found.prose),
            visible,
        }
    }

    /// Whether users must act, given whether the PR has Prow's label for that.
    pub fn is_urgent(&self, labelled: bool) -> bool {
        match Urgency::of(&self.note) {
            Urgency::Required | Urgency::Hyphenated(_) => true,
            Urgency::Denied(_) => false,
            Urgency::Unstated | Urgency::Unclear(_) => labelled,
        }
    }
}

/// A block's lines, less the indentation that they share.
fn block_text(body: &str, span: &Range<usize>) -> String {
    let line_start = body[..span.start].trim_end_matches([' ', '\t']).len();
    let rows = || {
        lines::with_offsets(&body[line_start..span.end])
            .map(|(_, l)| lines::split_indent(l.trim_end()))
    };
    let margin =
        rows().filter(|(_, text)| !text.is_empty()).map(|(indent, _)| indent).min().unwrap_or(0);
    let row = |(indent, text): (usize, &str)| {
        " ".repeat(if text.is_empty() { 0 } else { indent - margin }) + text
    };
    rows().map(row).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn doc_links(block: &str) -> impl Iterator<Item = DocLink> {
    lines::with_offsets(block).filter_map(|(_, line)| {
        let at = line.find("https://").or_else(|| line.find("http://"))?;
        let url =
            line[at..].split([' ', '\t', '>', ')', '`', ']']).next()?.trim_end_matches(['.', ',']);
        let description = line[..at].trim_matches([' ', '\t', '-', '*', ':', '<', '(', '`']);
        let category = if url.contains("/kubernetes/enhancements/") || url.contains("kep.k8s.io") {
            "KEP"
        } else if url.contains("kubernetes.io/docs") {
            "official"
        } else if description.contains("KEP") {
            "KEP"
        } else {
            "external"
        };
        Some(DocLink {
            description: description.to_owned(),
            url: url.to_owned(),
            category: category.to_owned(),
        })
    })
}

fn requested_labels(prose: &[&str]) -> Vec<String> {
    let mut wanted = std::collections::BTreeSet::new();
    for line in prose {
        let Some(command) = line.strip_prefix('/') else { continue };
        let removal = strip_prefix_any_case(command, "remove-");
        let mut words = removal.unwrap_or(command).split_whitespace().map(str::to_lowercase);
        let labels = match words.next() {
            Some(label) if label == NONE_LABEL => vec![label],
            Some(prefix) if ["kind", "sig", "area"].contains(&prefix.as_str()) => {
                words.map(|name| format!("{prefix}/{name}")).collect()
            }
            _ => continue,
        };
        for label in labels {
            if removal.is_some() {
                wanted.remove(&label);
            } else {
                wanted.insert(label);
            }
        }
    }
    wanted.into_iter().collect()
}
