//! Plans a release that the file does not have yet: where it goes, and what stands around its notes.

use anyhow::Result;
use foldhash::HashSet;

use super::edits::{Edit, Spacing};
use super::listed::line_keys;
use super::target::Target;
use super::{Plan, definitions};
use crate::formats::changelog::releases::{self, baseline_of};
use crate::formats::changelog::{Block, Heading, Purpose, Role, WrittenRelease};
use crate::model::{Entry, Release, What};
use crate::render::habits::{Occasion, Surroundings, start_of};
use crate::render::pattern::Pattern;
use crate::text::lines;

pub fn plan<'a>(target: &Target<'a>) -> Result<Plan<'a>> {
    let added: Vec<&Entry> = target.publication.notes.entries.iter().collect();
    let opening = Opening::of(target);
    let advice = opening.advice();
    let entries: Vec<&Entry> = advice.iter().chain(added.iter().copied()).collect();
    let written = target.write_whole(&entries, opening.level, opening.previous.as_ref())?;
    let mut edits = opening.around(&written.text);
    edits.extend(definitions::of_credits(target, &added));
    Ok(Plan { edits, added, warnings: Vec::from_iter(written.warning), ..Plan::default() })
}

/// All of a new release but its notes.
pub struct Opening<'t> {
    target: &'t Target<'t>,
    surroundings: Surroundings,
    /// The release that it counts from.
    previous: Option<Release>,
    /// The notes' range says which that is.
    is_previous_stated: bool,
    is_unheaded: bool,
    /// That of its heading.
    level: usize,
}

impl<'t> Opening<'t> {
    pub fn of(target: &'t Target<'t>) -> Self {
        let (file, release) = (target.file, target.publication.release);
        let range = target.publication.notes.range.as_ref();
        let stated = range.and_then(|it| releases::release_in(it.from.as_deref()?));
        let is_previous_stated = stated.is_some();
        let earlier = target.past.all().iter().map(|written| written.release);
        let previous = stated.or_else(|| previous_of(release, earlier));
        let mut surroundings = Surroundings::learn(&target.past).unwrap_or_default();
        // A release goes without a heading only in a file that is named for it, as its siblings are.
        let is_named = file.outline.own_release.as_ref() == Some(release);
        let is_unheaded =
            surroundings.heading.is_none() && is_named && !target.past.all().is_empty();
        if surroundings.heading.is_none() && !is_unheaded {
            surroundings = Surroundings::default();
        }
        let nearest =
            target.past.all().iter().find_map(|it| Some(it.file.heading(it.heading?).level));
        let level = nearest.unwrap_or_else(|| level_of_first(&file.outline.headings));
        Self { target, surroundings, previous, is_previous_stated, is_unheaded, level }
    }

    fn occasion(&self) -> Occasion<'_> {
        let publication = self.target.publication;
        let previous = self.previous.as_ref().map(Release::as_str);
        Occasion { release: Some(publication.release.as_str()), previous, today: publication.today }
    }

    /// The urgent bullets that every release repeats, unless the notes or the intro bring their own.
    fn advice(&self) -> Vec<Entry> {
        let publication = self.target.publication;
        let is_advice = |entry: &Entry| entry.action_required && entry.pulls.is_empty();
        if publication.options.layout.intro.is_some()
            || publication.notes.entries.iter().any(is_advice)
        {
            return Vec::new();
        }
        let texts =
            self.surroundings.advice.iter().filter_map(|pattern| self.occasion().fill(pattern));
        texts.map(|text| Entry { text, action_required: true, ..Entry::default() }).collect()
    }

    /// The edits that put the release into the file, with `body` for its notes.
    pub fn around(&self, body: &str) -> Vec<Edit> {
        let (file, publication) = (self.target.file, self.target.publication);
        let occasion = self.occasion();
        // The project's intro, or a draft's own prose, may have a standing line already.
        let written: HashSet<String> = line_keys(body).collect();
        let has_baseline = body.lines().any(|line| baseline_of(line).is_some());
        let is_wanted = |text: &String| {
            let is_second_baseline = has_baseline && baseline_of(text.trim_end()).is_some();
            !is_second_baseline && line_keys(text).any(|key| !written.contains(&key))
        };
        let fill = |patterns: &[Pattern]| {
            patterns.iter().filter_map(|it| occasion.fill(it)).filter(is_wanted).collect::<String>()
        };
        let Surroundings { file_opening, above, heading, definition, opening, closing, .. } =
            &self.surroundings;

        let mut text = if file.text.trim().is_empty() { fill(file_opening) } else { String::new() };
        text += &fill(above);
        let usual_heading = format!("{} {}\n\n", "#".repeat(self.level), publication.release);
        match heading {
            Some(heading) => text += &occasion.fill(heading).unwrap_or(usual_heading),
            None if self.is_unheaded => {}
            None => text.extend([
                usual_heading,
                self.usual_baseline().filter(is_wanted).unwrap_or_default(),
            ]),
        }
        if publication.options.layout.intro.is_none() {
            text += &fill(opening);
        }
        // Prose right under a heading is usual. Under other prose, it would join that paragraph.
        if !text.ends_with("\n\n")
            && !text.is_empty()
            && lines::heading(text.lines().last().unwrap_or_default()).is_none()
            && lines::after_marker(body.trim_start()).is_none()
        {
            text.push('\n');
        }
        text.extend([body.trim_end(), "\n\n", &fill(closing)]);
        let (at, is_divided) = position(self.target);
        if is_divided {
            text += file.block_text(file.block(at - 1));
        }
        let mut edits = vec![Edit::before(file, at, text, Spacing::Around)];
        let definition = definition.as_ref().and_then(|pattern| occasion.fill(pattern));
        edits.extend(
            definition.map(|line| definitions::of_heading(file, publication.release, line)),
        );
        edits
    }

    /// Without an example, a release says what it counts from only if that is certain.
    fn usual_baseline(&self) -> Option<String> {
        let named = self.target.file.outline.own_release.as_ref();
        let named = named.filter(|own| *own < self.target.publication.release);
        let since = if self.is_previous_stated { self.previous.as_ref() } else { named }?;
        Some(format!("{} Changelog since {since}\n\n", "#".repeat(self.level + 1)))
    }
}

/// The release that this one counts from: a final release counts from the last final one, and a
/// minor from the last minor.
fn previous_of<'a>(
    release: &Release,
    others: impl Iterator<Item = &'a Release>,
) -> Option<Release> {
    let version = release.version();
    let earlier = others.filter(|other| *other < release);
    let rank = |other: &&Release| {
        let theirs = other.version();
        let is_start = version.is_prerelease()
            || (!theirs.is_prerelease() && (version.patch > 0 || theirs.patch == 0));
        (is_start, (*other).clone())
    };
    earlier.max_by_key(rank).cloned()
}

/// A file's first release stands beside `Unreleased`, or else under its title.
fn level_of_first(headings: &[Heading]) -> usize {
    const DEEPEST: usize = 4;
    let unreleased = headings.iter().find(|heading| heading.purpose == Purpose::Unreleased);
    match (unreleased, headings.first()) {
        (Some(unreleased), _) => unreleased.level,
        (None, Some(first)) if first.purpose == Purpose::Baseline => first.level,
        (None, Some(title)) => title.level + 1,
        (None, None) => 1,
    }
    .min(DEEPEST)
}

/// The block that the new release goes before, and whether a rule divides releases there.
fn position(target: &Target) -> (usize, bool) {
    let (file, own) = (target.file, target.publication.release);
    let (headings, blocks) = (&file.outline.headings, &file.outline.blocks);
    let series = headings.iter().filter(|it| matches!(it.purpose, Purpose::Series(_))).count();
    let (mut starts, mut releases): (Vec<(usize, &Release)>, Vec<&Release>) = Default::default();
    for heading in headings {
        match &heading.purpose {
            Purpose::Release(release) => {
                starts.push((heading.block, release));
                releases.push(release);
            }
            // The only series of a file is its title.
            Purpose::Series(first)
                if series > 1 && first.version().line() != own.version().line() =>
            {
                starts.push((heading.block, first));
            }
            _ => {}
        }
    }
    // Notes that only the file's name dates keep their release below a newer one if they say
    // what they count from.
    if let Some(first) = headings.first()
        && first.purpose == Purpose::Baseline
        && starts.is_empty()
    {
        return (first.block, false);
    }
    let is_rising = releases.first() < releases.last();
    let Some(&(next, release)) = starts.iter().find(|(_, other)| (*other < own) != is_rising)
    else {
        let is_definition = |block: &&Block| block.role == Role::Skipped(What::LinkDefinitions);
        return (blocks.len() - blocks.iter().rev().take_while(is_definition).count(), false);
    };
    let at = start_of(&WrittenRelease { file, release, heading: None, span: next..next });
    let follows_rule =
        |block: usize| block > 0 && lines::is_rule(file.block_text(&blocks[block - 1]).trim());
    (at, follows_rule(at) && starts.last().is_some_and(|(last, _)| follows_rule(*last)))
}
