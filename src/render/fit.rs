//! Markdown that fits a PR or release body.

use anyhow::{Context, Result};

use super::{Options, layout, markdown};
use crate::model::{Entry, Notes, Notice};
use crate::text::count;

pub const PULL_REQUEST_CHARS: usize = 65_536;
pub const RELEASE_CHARS: usize = 125_000;

pub struct Fitted {
    pub markdown: String,
    /// What is missing, if anything is, in words.
    pub left_out: Option<String>,
}

/// Keeps security and urgent notes first, then the sections in their order, then the modules.
/// `taken` characters are already spent on other text.
pub fn render(notes: &Notes, options: Options, most_chars: usize, taken: usize) -> Result<Fitted> {
    let options = Options { quiet: true, ..options };
    let mut entries: Vec<&Entry> = notes.entries.iter().collect();
    entries.sort_by_cached_key(|entry| {
        let section = options.taxonomy.section_of(&entry.kinds).unwrap_or(usize::MAX);
        let rank =
            (entry.notice != Some(Notice::Security), !entry.action_required, !entry.is_urgent());
        (rank, (!entry.is_passage()).then(|| (section, layout::sort_key(&entry.text))))
    });
    let keeping = |kept: usize| {
        let (shown, missing) = entries.split_at(kept.min(entries.len()));
        let (modules, missing_modules) = notes.dependencies.split_at(kept - shown.len());
        let left_out = describe(missing, missing_modules.len());
        let mut markdown = markdown::of_parts(shown, modules, options);
        if let Some(what) = &left_out {
            markdown.push_str(&format!(
                "\n---\n\n_Left out to fit {most_chars} characters: {what}._\n"
            ));
        }
        (markdown.chars().count() + taken <= most_chars).then_some(Fitted { markdown, left_out })
    };
    let total = entries.len() + notes.dependencies.len();
    if let Some(whole) = keeping(total) {
        return Ok(whole);
    }
    let fitting = (0..total).collect::<Vec<_>>().partition_point(|&kept| keeping(kept).is_some());
    fitting.checked_sub(1).and_then(keeping).with_context(|| {
        format!("{most_chars} characters cannot hold even the line that says what is left out; allow more")
    })
}

fn describe(missing: &[&Entry], modules: usize) -> Option<String> {
    let urgent = missing.iter().filter(|entry| entry.is_urgent()).count();
    let mut notes = count(missing.len(), "note");
    if urgent > 0 {
        notes.push_str(&format!(" ({urgent} urgent)"));
    }
    match (missing.len(), modules) {
        (0, 0) => None,
        (_, 0) => Some(notes),
        (0, _) => Some(count(modules, "dependency change")),
        _ => Some(format!("{notes} and {}", count(modules, "dependency change"))),
    }
}
