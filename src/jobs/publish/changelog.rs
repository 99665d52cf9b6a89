//! Puts one release into a changelog, and keeps every other byte.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use crate::formats::changelog::{self, Changelog, Heading, Role};
use crate::formats::draft::frame::Frame;
use crate::model::{Entry, Notes, Release};
use crate::render::{Options, markdown, toc};
use crate::text::lines::{self, Fences, LineIndex};
use crate::text::{escape, splice};

/// The comments around a table of contents: those of Kubernetes, then of mdtoc and markdown-toc.
const CONTENTS: [(&str, &str); 3] = [
    ("<!-- BEGIN MUNGE: GENERATED_TOC -->", "<!-- END MUNGE: GENERATED_TOC -->"),
    ("<!-- toc -->", "<!-- /toc -->"),
    ("<!-- toc -->", "<!-- tocstop -->"),
];

pub struct Updated {
    pub text: String,
    /// The notes that the release had in the file.
    pub replaced: Vec<Entry>,
    /// The first line of each paragraph that stood among those notes, and went with them.
    pub lost_prose: Vec<String>,
}

pub fn update(
    file: &str,
    text: &str,
    release: &Release,
    notes: &Notes,
    options: Options,
) -> Result<Updated> {
    let read = changelog::read(file, text, options.taxonomy)?;
    let index = LineIndex::new(text);
    let start_of = |heading: &Heading| index.start_of(heading.line).unwrap_or(text.len());
    let releases: Vec<(&Heading, &Release)> =
        read.headings.iter().filter_map(|h| Some((h, h.release.as_ref()?))).collect();
    let existing =
        releases.iter().find(|(_, other)| *other == release).map(|(heading, _)| *heading);
    let level = existing
        .or(releases.first().map(|(heading, _)| *heading))
        .map_or(1, |heading| heading.level.min(3));
    let end_of = |heading: &Heading| {
        let ends = |next: &&Heading| {
            next.release.is_some()
                || next.level < heading.level.min(2)
                || (next.is_topic && next.level <= heading.level)
        };
        let end = read
            .headings
            .iter()
            .filter(|next| next.line > heading.line)
            .find(ends)
            .map_or(text.len(), start_of);
        before_definitions(text, start_of(heading)..end)
    };
    let (span, opening) = match existing {
        Some(heading) => {
            let own = start_of(heading)..end_of(heading);
            // The heading stays, and so do the downloads and introduction before a generated part.
            let title_lines = if lines::heading(&text[own.clone()]).is_some() { 1 } else { 2 };
            let title_end =
                index.start_of(heading.line + title_lines).unwrap_or(text.len()).min(own.end);
            let lead = &text[title_end..own.end];
            let is_kept = |frame: &Frame| {
                changelog::read(file, frame.above, options.taxonomy)
                    .is_ok_and(|lead| lead.notes.entries.iter().all(|e| e.pulls.is_empty()))
            };
            let listed = notes_within(&read, &index, title_end..own.end, notes);
            let generated =
                Frame::find(lead).filter(is_kept).map(|frame| title_end + frame.above.len());
            let start = generated.unwrap_or(listed.start);
            (start..before_definitions(text, start..listed.end.max(start)), String::new())
        }
        None => {
            let is_rising =
                releases.first().zip(releases.last()).is_some_and(|(first, last)| first.1 < last.1);
            let next = releases.iter().find(|(_, other)| (*other < release) != is_rising);
            let at = match (next, releases.last()) {
                (Some((heading, _)), _) => start_of(heading),
                (None, Some((last, _))) => end_of(last),
                (None, None) => before_definitions(text, 0..text.len()),
            };
            let since =
                notes.range.as_ref().and_then(|range| Release::parse(range.from.as_deref()?));
            let since = since.map_or(String::new(), |since| {
                format!("{} Changelog since {since}\n\n", "#".repeat(level + 1))
            });
            (at..at, format!("{} {release}\n\n{since}", "#".repeat(level)))
        }
    };
    let prose = read.prose_lines.iter().filter_map(|&line| index.start_of(line));
    let lost_prose = prose
        .filter(|at| span.contains(at))
        .filter_map(|at| Some(text[at..].lines().next()?.trim().to_owned()))
        .filter(|line| line != changelog::NO_MODULES)
        .collect();
    let replaced = read.notes.entries.into_iter().filter(|entry| {
        entry
            .origin
            .as_ref()
            .and_then(|origin| index.start_of(origin.line))
            .is_some_and(|at| span.contains(&at))
    });
    let replaced: Vec<Entry> = replaced.collect();
    let section = opening + &demoted(&with_notices(notes, &replaced, options), level - 1);
    let ending = lines::ending(text);
    let section = [
        gap_after(&text[..span.start], ending),
        section.trim_end(),
        if span.end < text.len() { "\n\n" } else { "\n" },
    ]
    .concat();
    let text = splice(text, [(span, section.replace('\n', ending).as_str())]);
    Ok(Updated { text: with_fresh_contents(text, ending), replaced, lost_prose })
}

/// The part of a release that lists its notes, without the introduction before them, or the thanks
/// and links after them. The modules are part of it only if `fresh` brings its own.
fn notes_within(
    read: &Changelog,
    index: &LineIndex,
    body: Range<usize>,
    fresh: &Notes,
) -> Range<usize> {
    let inside = |line: usize| index.start_of(line).filter(|at| body.contains(at));
    let prose: Vec<usize> = read.prose_lines.iter().filter_map(|&line| inside(line)).collect();
    let headings: Vec<(usize, Role)> = read
        .headings
        .iter()
        .filter_map(|heading| Some((inside(heading.line)?, heading.role)))
        .collect();
    let starts_of =
        |wanted: Role| headings.iter().filter(move |(_, role)| *role == wanted).map(|(at, _)| *at);
    let modules = starts_of(Role::Modules).filter(|_| !fresh.dependencies.is_empty());
    let notes = read.notes.entries.iter().filter_map(|entry| inside(entry.origin.as_ref()?.line));
    let listed: BTreeSet<usize> = notes.chain(starts_of(Role::Notes)).chain(modules).collect();
    let (Some(&first), Some(&last)) = (listed.first(), listed.last()) else {
        return body.end..body.end;
    };
    // A heading with nothing but notes under it goes with them.
    let kept =
        prose.iter().copied().chain(starts_of(Role::Baseline)).filter(|&at| at < first).max();
    let starts = || headings.iter().map(|(at, _)| *at);
    let start = starts().find(|&at| Some(at) > kept).map_or(first, |at| at.min(first));
    let ends_in_modules = starts_of(Role::Modules).any(|at| at == last);
    let after = starts().chain(prose.iter().copied().filter(|_| !ends_in_modules));
    start..after.filter(|&at| at > last).min().unwrap_or(body.end)
}

/// The notes as markdown. Known issues and other notices are written by hand, so those that the
/// file has stay, unless the notes bring one that starts the same.
fn with_notices(notes: &Notes, old: &[Entry], options: Options) -> String {
    let options = Options { toc: false, ..options };
    let fresh = markdown::render(notes, options);
    let is_missing = |entry: &&Entry| {
        !fresh.contains(&escape::html(entry.text.lines().next().unwrap_or_default().to_owned()))
    };
    let notices = old
        .iter()
        .filter(|entry| entry.is_passage())
        .filter(is_missing)
        .map(|entry| Entry { place: crate::model::Place::Unknown, ..entry.clone() });
    markdown::render(
        &Notes { entries: notices.chain(notes.entries.iter().cloned()).collect(), ..notes.clone() },
        options,
    )
}

/// What must follow `before` for a blank line to end it.
fn gap_after(before: &str, ending: &str) -> &'static str {
    match before.strip_suffix(ending) {
        _ if before.is_empty() => "",
        Some(rest) if rest.trim_end_matches(' ').ends_with(ending) => "",
        Some(_) => "\n",
        None => "\n\n",
    }
}

/// Where a section ends, less the link definitions that close it and serve the whole file.
fn before_definitions(text: &str, section: Range<usize>) -> usize {
    let rows: Vec<(usize, &str)> = lines::with_offsets(&text[section.clone()])
        .filter(|(_, line)| !line.trim().is_empty())
        .collect();
    let definitions =
        rows.iter().rev().take_while(|(_, line)| lines::link_definition(line).is_some());
    definitions.last().map_or(section.end, |(at, _)| section.start + at)
}

fn demoted(markdown: &str, levels: usize) -> String {
    let mut fences = Fences::default();
    let extra = "#".repeat(levels);
    let fits = |line: &str| lines::heading(line).is_some_and(|(level, _)| level + levels <= 6);
    let headings =
        lines::with_offsets(markdown).filter(|(_, line)| !fences.is_code(line) && fits(line));
    splice(markdown, headings.map(|(at, _)| (at..at, extra.as_str())))
}

fn with_fresh_contents(text: String, ending: &str) -> String {
    let between = CONTENTS.iter().find_map(|(begin, end)| {
        let start = text.find(begin)? + begin.len();
        Some(start..start + text[start..].find(end)?)
    });
    let Some(between) = between else { return text };
    let contents = format!("\n\n{}\n", toc::render(&text[between.end..])).replace('\n', ending);
    splice(&text, [(between, contents.as_str())])
}
