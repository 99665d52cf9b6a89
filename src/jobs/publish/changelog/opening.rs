//! Plans a release that the file does not have yet: where it goes, and how it is headed.

use std::ops::Range;

use anyhow::Result;

use super::edits::{Edit, Spacing};
use super::file::File;
use super::late::is_closing;
use super::{Plan, sections};
use crate::formats::changelog::releases::{self, MONTHS};
use crate::formats::changelog::{Block, Heading, Purpose, Role};
use crate::model::{Place, Release, What};
use crate::text::{lines, splice};

pub fn plan(file: &File) -> Result<Plan> {
    let (release, notes) = (file.request.release, file.request.notes);
    let nearest = sections::nearest_releases(file);
    let stated = notes
        .range
        .as_ref()
        .and_then(|range| Release::parse(releases::version_in(range.from.as_deref()?)?));
    let previous =
        stated.clone().or_else(|| previous_of(release, nearest.iter().map(|(_, other)| *other)));
    let mut edits = Vec::new();
    let (mut parts, level) = match nearest.first() {
        Some(&(heading, old)) => {
            let model = Model { file, heading, old, previous: previous.as_ref() };
            edits.extend(model.link_definition());
            (
                model.opening(),
                sections::level_under(file, old)
                    .max(file.outline.headings[heading].level + 1)
                    .min(6),
            )
        }
        None => {
            let level = level_of_first(file);
            let since = stated
                .or(file.outline.own_release.clone().filter(|own| own < release))
                .map(|since| format!("{} Changelog since {since}", "#".repeat(level + 1)));
            (
                [format!("{} {release}", "#".repeat(level))].into_iter().chain(since).collect(),
                level + 1,
            )
        }
    };
    let body = sections::body(file, notes, level, previous.as_ref())?;
    // The project's intro may have its own "Changes since" line.
    if body.text.lines().any(|line| releases::baseline_of(line).is_some()) {
        parts.retain(|part| releases::baseline_of(part).is_none());
    }
    parts.push(body.text);
    let (at, is_divided) = position(file);
    if is_divided {
        parts.push(file.block_text(&file.outline.blocks[at - 1]).to_owned());
    }
    edits.insert(0, Edit::before(file, at, parts.join("\n\n"), Spacing::Around));
    let mut warnings = Vec::from_iter(body.warning);
    let ids: foldhash::HashSet<_> = notes.entries.iter().flat_map(|entry| entry.ids()).collect();
    if file
        .outline
        .notes
        .entries
        .iter()
        .any(|entry| entry.place == Place::Unreleased && entry.ids().any(|id| ids.contains(&id)))
    {
        warnings.push(format!(
            "notes of {release} also stand under Unreleased; remove them there by hand"
        ));
    }
    Ok(Plan { edits, added: notes.entries.len(), warnings })
}

/// The release that this one counts from: a final release counts from the last final one.
fn previous_of<'a>(
    release: &Release,
    others: impl Iterator<Item = &'a Release>,
) -> Option<Release> {
    let version = release.version();
    let is_start = |other: &&Release| {
        let theirs = other.version();
        version.is_prerelease()
            || (!theirs.is_prerelease() && (version.patch > 0 || theirs.patch == 0))
    };
    others.filter(|other| *other < release).filter(is_start).max().cloned()
}

/// A file's first release stands beside `Unreleased`, or else under its title.
fn level_of_first(file: &File) -> usize {
    let headings = &file.outline.headings;
    let unreleased = headings.iter().find(|heading| heading.purpose == Purpose::Unreleased);
    unreleased
        .map(|heading| heading.level)
        .or(headings
            .first()
            .map(|title| title.level + usize::from(title.purpose != Purpose::Baseline)))
        .unwrap_or(1)
        .min(4)
}

/// The block that the new release goes before, and whether a rule divides releases there.
fn position(file: &File) -> (usize, bool) {
    let (own, headings, blocks) =
        (file.request.release, &file.outline.headings, &file.outline.blocks);
    let series =
        headings.iter().filter(|heading| matches!(heading.purpose, Purpose::Series(_))).count();
    let starts: Vec<(&Heading, &Release)> = headings
        .iter()
        .filter_map(|heading| match &heading.purpose {
            Purpose::Release(release) => Some((heading, release)),
            // The only series of a file is its title, unless it is clearly a heading of the list.
            Purpose::Series(first)
                if series > 1 && first.version().line() != own.version().line() =>
            {
                Some((heading, first))
            }
            _ => None,
        })
        .collect();
    let whole: Vec<&Release> = starts
        .iter()
        .filter(|(heading, _)| matches!(heading.purpose, Purpose::Release(_)))
        .map(|(_, release)| *release)
        .collect();
    let is_rising = whole.first() < whole.last();
    // Notes that only the file's name dates keep their release below a newer one if they say
    // what they count from.
    let is_baseline = |heading: &&Heading| heading.purpose == Purpose::Baseline;
    if let Some(first) = headings.first().filter(is_baseline).filter(|_| starts.is_empty()) {
        return (first.block, false);
    }
    let Some((next, release)) = starts.iter().find(|(_, other)| (*other < own) != is_rising) else {
        let is_definition = |block: &&Block| block.role == Role::Skipped(What::LinkDefinitions);
        return (blocks.len() - blocks.iter().rev().take_while(is_definition).count(), false);
    };
    let at = next.block
        - blocks[..next.block].iter().rev().take_while(|block| opens(file, block, release)).count();
    let follows_rule =
        |block: usize| block > 0 && lines::is_rule(file.block_text(&blocks[block - 1]).trim());
    (at, follows_rule(at) && starts.last().is_some_and(|(last, _)| follows_rule(last.block)))
}

/// Whether a block just above a release's heading belongs to it, as an anchor or a marker does.
fn opens(file: &File, block: &Block, release: &Release) -> bool {
    let text = file.block_text(block).trim().to_lowercase();
    let closes = text.starts_with("</")
        || text.split(|c: char| !c.is_alphabetic()).any(|word| word == "end");
    block.role == Role::Skipped(What::Markup)
        && !closes
        && (text.starts_with("<a ") || text.contains(number(release)))
}

/// A version without its `v`, which is the file's to write or not.
pub fn number(release: &Release) -> &str {
    release.as_str().trim_start_matches(['v', 'V'])
}

/// An earlier release, whose opening lines the new one copies.
struct Model<'a> {
    file: &'a File<'a>,
    heading: usize,
    old: &'a Release,
    /// The release before the new one.
    previous: Option<&'a Release>,
}

impl Model<'_> {
    /// The heading with its anchor, then the lines that only point to downloads or name the baseline.
    fn opening(&self) -> Vec<String> {
        let (file, blocks) = (self.file, &self.file.outline.blocks);
        let at = file.outline.headings[self.heading].block;
        let anchor = blocks[..at]
            .last()
            .map(|block| file.block_text(block))
            .filter(|text| text.starts_with("<a ") && text.contains(number(self.old)));
        let anchor = anchor
            .and_then(|anchor| self.renumbered(anchor))
            .map_or(String::new(), |anchor| anchor + "\n");
        let mut parts = vec![anchor + &self.title()];
        let purpose = |block: &Block| block.section.map(|own| &file.outline.headings[own].purpose);
        let is_opening = |block: &&Block| {
            block.place.release() == Some(self.old)
                && block.role != Role::Note
                && matches!(
                    purpose(block),
                    Some(
                        Purpose::Release(_) | Purpose::Baseline | Purpose::Skipped(What::Downloads)
                    )
                )
        };
        let opening = &blocks[at + 1..][..blocks[at + 1..].iter().take_while(is_opening).count()];
        for part in opening.chunk_by(|_, next| !matches!(next.role, Role::Heading | Role::Baseline))
        {
            let copied = |block: &Block| self.renumbered(file.block_text(block).trim_end());
            // A link to the release's page can be copied; a table of checksums cannot.
            let is_pointer = |block: &Block| {
                !is_closing(block)
                    && !file.block_text(block).contains('\n')
                    && file.block_text(block).contains(number(self.old))
            };
            match (part[0].role, purpose(&part[0])) {
                (Role::Baseline, _) | (Role::Heading, Some(Purpose::Baseline)) => {
                    parts.extend(copied(&part[0]))
                }
                (Role::Heading, _) if part.len() == 2 && part.iter().all(is_pointer) => {
                    parts.extend(part.iter().filter_map(copied))
                }
                _ => {}
            }
        }
        parts
    }

    /// The model's heading with the new version and today's date, and without its code name.
    fn title(&self) -> String {
        let text = self.file.heading_text(self.heading).trim_end();
        let (line, underline) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let after_version = versions(line).last().map_or(line.len(), |span| span.end);
        let (named, rest) = line.split_at(after_version);
        let (closing, rest) = rest.split_at(rest.find(' ').unwrap_or(rest.len()));
        let rest = match dated(rest, self.file.request.today) {
            Some(dated) => dated,
            None if rest.to_lowercase().contains("release") || rest.contains("TB") => {
                rest.to_owned()
            }
            None => String::new(),
        };
        let closing = if rest.is_empty() { closing.trim_end_matches([':', ',']) } else { closing };
        let usual = || {
            format!(
                "{} {}",
                "#".repeat(self.file.outline.headings[self.heading].level),
                self.file.request.release
            )
        };
        let line = self
            .renumbered(&[named, closing].concat())
            .map(|line| [&line, &rest, &*underline.replace('\r', "")].concat());
        line.unwrap_or_else(usual)
    }

    /// `None` if the text names an earlier release, and there is none to put in its place.
    fn renumbered(&self, text: &str) -> Option<String> {
        let spans = versions(text);
        let is_baseline = releases::baseline_of(text).is_some();
        let is_own = |span: &Range<usize>| {
            Release::parse(&text[span.clone()]).as_ref() == Some(self.old) && !is_baseline
        };
        let fresh = |span: &Range<usize>| {
            Some((
                span.clone(),
                number(if is_own(span) { self.file.request.release } else { self.previous? }),
            ))
        };
        Some(splice(text, spans.iter().map(fresh).collect::<Option<Vec<_>>>()?))
    }

    /// A heading such as `## [1.2.0]` needs a definition of its link, like the model's.
    fn link_definition(&self) -> Option<Edit> {
        let file = self.file;
        let is_models = |block: &Block| {
            let label = lines::link_definition(file.block_text(block)).map(|(label, _)| label);
            block.role == Role::Skipped(What::LinkDefinitions)
                && label.and_then(Release::parse).is_some()
        };
        let at = file.outline.blocks.iter().position(is_models)?;
        let (label, _) = lines::link_definition(file.block_text(&file.outline.blocks[at]))?;
        let model = Model { old: &Release::parse(label)?, ..*self };
        let is_referred_to = self.title().contains(&format!("{}]", number(file.request.release)));
        let text = model
            .renumbered(file.block_text(&file.outline.blocks[at]))
            .filter(|_| is_referred_to)?;
        Some(Edit::before(file, at, text, Spacing::None))
    }
}

/// Where versions stand in a text, each without its `v`.
fn versions(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        let follows_word =
            text[..start].trim_end_matches(['v', 'V']).ends_with(char::is_alphanumeric);
        if follows_word || found.last().is_some_and(|last| last.end >= start) {
            continue;
        }
        let rest = text[start..].split("..").next().unwrap_or_default();
        let word = rest
            .split(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c))
            .next()
            .unwrap_or_default();
        let word = word.trim_end_matches(['.', '-']);
        // A year in front means a date written with dots, unless it is the only version.
        let is_date =
            word.find('.') == Some(4) && !found.is_empty() && text[..start].ends_with([' ', '(']);
        if Release::parse(word).is_some() && !is_date {
            found.push(start..start + word.len());
        }
    }
    found
}

/// The end of a heading with today in place of its date, if it has one.
fn dated(rest: &str, today: &str) -> Option<String> {
    let [year, month, day] = [0..4, 5..7, 8..10].map(|span| today.get(span).unwrap_or_default());
    let month_name = MONTHS.get(month.parse::<usize>().ok()?.checked_sub(1)?)?;
    let is_year = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok();
    let mut words: Vec<&str> =
        rest.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let at = words.iter().position(|word| is_year(word))?;
    let is_year_first = words.get(at + 1).is_some_and(|next| next.parse::<u8>().is_ok());
    let date = if is_year_first { at..at + 3 } else { at.checked_sub(2)?..at + 1 };
    words.get(date.clone())?;
    words = words.drain(date).collect();
    let is_named = words.iter().any(|word| word.starts_with(char::is_alphabetic));
    let fresh = |(index, word): (usize, &&str)| match word {
        _ if is_year(word) => year,
        _ if word.starts_with(char::is_alphabetic) => {
            if word.len() == 3 && *word != "May" {
                &month_name[..3]
            } else {
                month_name
            }
        }
        _ if is_named => day.trim_start_matches('0'),
        _ if index == 1 => month,
        _ => day,
    };
    let span = |word: &str| {
        let start = word.as_ptr().addr() - rest.as_ptr().addr();
        start..start + word.len()
    };
    let end = span(words[2]).end;
    let end = end + usize::from(rest[end..].starts_with([')', ']']));
    // A code name before the date is the old release's own.
    let lead = &rest[..span(words[0]).start];
    let start = lead
        .rfind(char::is_alphanumeric)
        .map_or(0, |last| lead[last..].find(' ').map_or(lead.len(), |space| last + space));
    Some(
        splice(&rest[..end], words.iter().enumerate().map(|word| (span(word.1), fresh(word))))
            [start..]
            .to_owned(),
    )
}
