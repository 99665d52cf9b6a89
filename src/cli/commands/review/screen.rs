//! How a waiting note is shown.

use std::fmt::Write;

use console::style;
use similar::{ChangeTag, TextDiff};

use crate::jobs::review::Item;
use crate::model::{Field, Pull, Taxonomy};
use crate::text::{excerpt, printable};

pub const KEYS: &str =
    "[a]ccept  [k]eep  [e]dit  [c]hange kind  [u]rgent  [h]ide  [s]kip  [b]ack  [q]uit";

pub fn listing(item: &Item) -> String {
    let state = if item.changed.is_some() { "changed" } else { "new" };
    let marks = [
        (item.entry.action_required, ", urgent"),
        (!item.doubts.is_empty(), ", doubtful"),
        (item.is_hidden, ", not published"),
    ];
    let marks: String = marks.iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| *mark).collect();
    let mut line =
        format!("{} ({state}{marks}): {}\n", item.entry.name(), excerpt(&item.entry.text, 120));
    if let Some((before, now)) = &item.changed {
        let _ = writeln!(
            line,
            "    its PR said: {}\n    it now says: {}",
            excerpt(before, 400),
            excerpt(now, 400)
        );
    }
    line
}

pub fn page(
    item: &Item,
    position: usize,
    total: usize,
    taxonomy: &Taxonomy,
    columns: usize,
) -> String {
    let entry = &item.entry;
    let section = match taxonomy.section_title(&entry.kinds) {
        _ if item.is_hidden => "not published".to_owned(),
        title if entry.action_required => format!("URGENT, {title}"),
        title if entry.is_inferred(Field::Kinds) => format!("{title} (guessed)"),
        title => title.to_owned(),
    };
    let mut out =
        format!("{}  {}\n", style(format!("{position} of {total}")).bold(), printable(&section));
    for pull in &entry.pulls {
        let _ = writeln!(out, "{}", style(printable(&credit(pull))).dim());
    }
    let mut part = |title: &str, text: &str| {
        let _ = writeln!(out, "\n{}\n{}", style(title).bold(), indented(text, columns));
    };
    if let Some((before, now)) = &item.changed {
        part("At the last review, the PR said", &printable(before));
        part("It now says", &printable(now));
    }
    part("Note", &printable(if entry.text.is_empty() { "(none)" } else { &entry.text }));
    if item.suggestion != entry.text {
        part("Suggestion", &word_diff(&printable(&entry.text), &printable(&item.suggestion)));
    }
    if !item.doubts.is_empty() || !item.remarks.is_empty() {
        let findings: Vec<String> = item
            .doubts
            .iter()
            .chain(&item.remarks)
            .map(|finding| format!("- {}", printable(finding)))
            .collect();
        part("Findings", &findings.join("\n"));
    }
    out
}

/// Wrapped at spaces only, so that a flag or a link stays whole.
fn indented(text: &str, columns: usize) -> String {
    let options = textwrap::Options::new(columns)
        .initial_indent("  ")
        .subsequent_indent("  ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(text, options)
}

fn credit(pull: &Pull) -> String {
    let link = pull.url().unwrap_or_else(|| format!("#{}", pull.number));
    let authors: String = pull.authors.iter().flat_map(|login| ["  @", login]).collect();
    format!("{link}{authors}  {}", pull.title.as_deref().unwrap_or_default())
}

/// As `git diff --word-diff` marks it, so that it reads without colour too.
fn word_diff(old: &str, new: &str) -> String {
    let mut runs: Vec<(ChangeTag, String)> = Vec::new();
    for change in TextDiff::from_words(old, new).iter_all_changes() {
        match runs.last_mut().filter(|(tag, _)| *tag == change.tag()) {
            Some((_, run)) => run.push_str(change.value()),
            None => runs.push((change.tag(), change.value().to_owned())),
        }
    }
    let marked = |(tag, run): (ChangeTag, String)| match tag {
        ChangeTag::Equal => run,
        ChangeTag::Delete => style(format!("[-{run}-]")).red().to_string(),
        ChangeTag::Insert => style(format!("{{+{run}+}}")).green().to_string(),
    };
    runs.into_iter().map(marked).collect()
}
