//! Turns a line about one release into a line about another: its versions and its date become the
//! slots of a [`Pattern`], which [`ReleaseValues`] fills.

use std::borrow::Cow;
use std::ops::Range;

use super::dates;
use crate::formats::changelog::releases::{self, baseline_of};
use crate::model::Release;
use crate::render::pattern::{Pattern, Slot, spans_of};
use crate::text::{lines, mentions};

/// As in `### January 2, 2030`.
const MOST_WORDS_OF_A_DATE_LINE: usize = 4;

/// What fills the slots of a release's lines.
#[derive(Clone, Copy, Default)]
pub struct ReleaseValues<'a> {
    pub release: Option<&'a str>,
    pub previous: Option<&'a str>,
    /// As `2030-01-02`.
    pub today: &'a str,
}

impl<'a> ReleaseValues<'a> {
    /// `None` if the pattern needs something that is not known.
    pub fn fill(self, pattern: &Pattern) -> Option<String> {
        pattern.fill(|slot| self.value(slot))
    }

    fn value(self, slot: Slot) -> Option<Cow<'a, str>> {
        let minor = |back: u64| {
            let (major, minor) = Release::parse(self.release?)?.version().line();
            Some(format!("{major}.{}", minor.checked_sub(back)?))
        };
        Some(match slot {
            Slot::Release => self.release?.into(),
            Slot::PreviousRelease => self.previous?.into(),
            Slot::Version => without_v(self.release?).into(),
            Slot::PreviousVersion => without_v(self.previous?).into(),
            Slot::Minor => minor(0)?.into(),
            Slot::PreviousMinor => minor(1)?.into(),
            Slot::Date(part) => dates::value(part, self.today)?.into(),
            _ => return None,
        })
    }
}

/// The name of the file for `release`, beside one that is named for another.
pub fn file_name_like(sibling: &str, release: &Release) -> Option<String> {
    let pattern =
        Pattern::with_slots(sibling, version_slots(sibling, &releases::of_file_name(sibling)?));
    ReleaseValues { release: Some(release.as_str()), ..ReleaseValues::default() }.fill(&pattern)
}

pub fn without_v(release: &str) -> &str {
    release.trim_start_matches(['v', 'V'])
}

pub fn pattern_of(text: &str, release: &Release) -> Pattern {
    // Elsewhere a date is more likely a deadline than the day of the release.
    let is_dated = text.starts_with(['-', '+']) && lines::after_marker(text).is_none()
        || text.split_whitespace().count() <= MOST_WORDS_OF_A_DATE_LINE && !text.contains("://")
        || mentions(text, &["release date", "released"]);
    Pattern::with_slots(text, slots_of(text, release, is_dated))
}

pub fn slots_of(text: &str, release: &Release, is_dated: bool) -> Vec<(Range<usize>, Slot)> {
    let mut slots = version_slots(text, release);
    if is_dated {
        slots.extend(dates::slots(text, &slots));
    }
    slots
}

fn version_slots(text: &str, release: &Release) -> Vec<(Range<usize>, Slot)> {
    let (major, minor) = release.version().line();
    let own_line = format!("{major}.{minor}");
    let line_before =
        minor.checked_sub(1).map_or(String::new(), |minor| format!("{major}.{minor}"));
    let values = [
        (earlier_version(text, release).unwrap_or_default(), Slot::PreviousVersion),
        (without_v(release.as_str()), Slot::Version),
        (&own_line, Slot::Minor),
        (&line_before, Slot::PreviousMinor),
    ];
    spans_of(text, &values)
}

/// The version that a line such as `Changes since v1.1.0`, or a comparison, counts from.
fn earlier_version<'t>(text: &'t str, release: &Release) -> Option<&'t str> {
    let is_line = !text.trim_end().contains('\n');
    let counts_from = baseline_of(text.trim_end()).is_some()
        || text.contains("..")
        || (text.starts_with('#') && text.contains(" to "));
    let words = text.split("..").flat_map(|part| part.split([' ', '/', '(', ')', '[', ']']));
    let mut versions = words.filter_map(releases::version_in);
    let earlier =
        versions.find(|version| Release::parse(version).is_some_and(|it| it < *release))?;
    (is_line && counts_from).then(|| without_v(earlier))
}
