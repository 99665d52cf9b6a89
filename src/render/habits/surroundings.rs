//! What stands around a release's notes: its heading, the standing lines that the last releases
//! share, what opens a new file, and that file's name.

use std::borrow::Cow;
use std::ops::Range;

use super::sections::listed::sections_of;
use super::vote::Vote;
use super::{Past, dates};
use crate::formats::changelog::releases::{self, baseline_of};
use crate::formats::changelog::{Block, Changelog, Purpose, Role, WrittenRelease};
use crate::model::{Release, What};
use crate::render::pattern::{Pattern, Slot, spans_of};
use crate::text::blank::Blank;
use crate::text::marks::has_version;
use crate::text::{lines, mentions};

/// A standing line is one that the nearest release shares with one of this many before it.
const OTHERS_COMPARED: usize = 2;
/// No more blocks than this are taken for standing lines in one place.
const MOST_STANDING: usize = 200;

/// As in `### January 2, 2030`.
const MOST_WORDS_OF_A_DATE_LINE: usize = 4;

/// What fills the slots of a release's lines.
#[derive(Clone, Copy, Default)]
pub struct Occasion<'a> {
    pub release: Option<&'a str>,
    pub previous: Option<&'a str>,
    /// As `2030-01-02`.
    pub today: &'a str,
}

impl<'a> Occasion<'a> {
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

/// Each pattern is a block, with the line ends after it.
#[derive(Default)]
pub struct Surroundings {
    /// What a file has before its first release.
    pub file_opening: Vec<Pattern>,
    /// An anchor or a marker just above the heading.
    pub above: Vec<Pattern>,
    /// Absent if only a file's name tells its release.
    pub heading: Option<Pattern>,
    /// The line that a heading such as `## [1.2.0]` refers to.
    pub definition: Option<Pattern>,
    /// The standing lines before the notes, and after them.
    pub opening: Vec<Pattern>,
    pub closing: Vec<Pattern>,
    /// The texts of the urgent bullets without a PR that every release repeats.
    pub advice: Vec<Pattern>,
}

impl Surroundings {
    /// `None` if there is no past release.
    pub fn learn(past: &Past) -> Option<Self> {
        let (alike, others): (Vec<_>, Vec<_>) =
            past.all().iter().partition(|it| past.is_of_its_sort(it));
        let is_candidate = |release: &Release| release.version().is_prerelease();
        let mut models = alike;
        // What candidates share, such as a banner, is not for their final release.
        let is_as_final = |it: &&WrittenRelease| {
            past.next.is_none_or(|next| is_candidate(next) == is_candidate(it.release))
        };
        models.extend(others.iter().copied().filter(is_as_final));
        let nearest = models.first().or(others.first()).copied()?;
        let compared = &models[models.len().min(1)..models.len().min(1 + OTHERS_COMPARED)];
        let is_same_line =
            past.next.is_none_or(|it| it.version().line() == nearest.release.version().line());
        let standing = |part: fn(&WrittenRelease) -> Range<usize>| {
            standing_lines(nearest, compared, part, is_same_line)
        };
        let in_other_files =
            past.all().iter().filter(|it| !std::ptr::eq(it.file, past.all()[0].file));
        let other_file = Vec::from_iter(in_other_files.take(1));
        let (heading, definition) = heading(past);
        Some(Self {
            file_opening: standing_lines(&past.all()[0], &other_file, before_first_release, false),
            above: standing(|written| start_of(written)..written.span.start),
            heading,
            definition,
            opening: standing(before_notes),
            closing: if compared.is_empty() { Vec::new() } else { standing(after_notes) },
            advice: standing_advice(nearest, compared, is_same_line),
        })
    }
}

/// The name of the file for `release`, beside one that is named for another.
pub fn file_name_like(sibling: &str, release: &Release) -> Option<String> {
    let pattern =
        Pattern::with_slots(sibling, version_slots(sibling, &releases::of_file_name(sibling)?));
    Occasion { release: Some(release.as_str()), ..Occasion::default() }.fill(&pattern)
}

/// The first block of a release, with any anchor or marker that stands just above its heading.
pub fn start_of(written: &WrittenRelease) -> usize {
    let file = written.file;
    let opens = |block: &&Block| {
        let text = file.block_text(block).trim().to_lowercase();
        let closes = text.starts_with("</")
            || text.split(|c: char| !c.is_alphabetic()).any(|word| word == "end");
        block.role == Role::Skipped(What::Markup)
            && !closes
            && (text.starts_with("<a ") || text.contains(without_v(written.release.as_str())))
    };
    let above = &file.outline.blocks[..written.span.start];
    above.len() - above.iter().rev().take_while(opens).count()
}

pub fn without_v(release: &str) -> &str {
    release.trim_start_matches(['v', 'V'])
}

fn before_first_release(written: &WrittenRelease) -> Range<usize> {
    let outline = &written.file.outline;
    let first = outline.headings.iter().find(|it| matches!(it.purpose, Purpose::Release(_)));
    0..first.map_or(0, |heading| {
        start_of(&WrittenRelease { span: heading.block..heading.block, ..written.clone() })
    })
}

/// The blocks from a release's first heading over notes or modules to the last of those.
fn notes_of(written: &WrittenRelease) -> Range<usize> {
    let (file, blocks) = (written.file, &written.file.outline.blocks);
    let modules =
        written.span.clone().filter(|&at| blocks[at].role == Role::Skipped(What::Modules));
    let listed: Vec<usize> =
        sections_of(written).into_iter().flat_map(|it| it.blocks).chain(modules).collect();
    let (Some(&first), Some(&last)) = (listed.iter().min(), listed.iter().max()) else {
        return written.span.end..written.span.end;
    };
    let headings = file.ancestry(blocks[first].section).map(|index| file.heading(index));
    let outermost = headings.filter(|heading| heading.purpose != Purpose::Baseline).last();
    outermost.map_or(first, |heading| heading.block).max(written.span.start)..last + 1
}

fn before_notes(written: &WrittenRelease) -> Range<usize> {
    let start = written.span.start + usize::from(written.heading.is_some());
    start..notes_of(written).start.max(start)
}

fn after_notes(written: &WrittenRelease) -> Range<usize> {
    notes_of(written).end..written.span.end
}

/// The blocks in one part of `nearest` that `others` have there too. With no others to compare,
/// only what plainly tells of no change stays. A line that names a version, such as a supported
/// one, holds only within its minor line.
fn standing_lines(
    nearest: &WrittenRelease,
    others: &[&WrittenRelease],
    part: fn(&WrittenRelease) -> Range<usize>,
    is_same_line: bool,
) -> Vec<Pattern> {
    let blocks_of = |written: &WrittenRelease| part(written).take(MOST_STANDING);
    let key = |written: &WrittenRelease, at: usize| {
        let text = written.file.block_as_model(written.file.block(at));
        pattern_of(text.trim_end(), written.release)
    };
    let shared: Vec<Pattern> =
        others.iter().flat_map(|other| blocks_of(other).map(|at| key(other, at))).collect();
    let file = nearest.file;
    let mut lines = Vec::new();
    // The level of the next block that stays.
    let (mut level_below, mut is_next_kept) = (0, true);
    // Backwards, since a heading or a lead-in stays only if something under it does.
    for at in blocks_of(nearest).collect::<Vec<_>>().into_iter().rev() {
        let (block, own) = (file.block(at), key(nearest, at));
        let text = file.block_text(block);
        let level = level_of(file, block);
        let has_point = match level {
            Some(level) => level < level_below || own.has_date() || is_title(file, block),
            None => is_next_kept || !text.ends_with(':'),
        };
        let is_outdated = !is_same_line && own.literals().any(has_version);
        is_next_kept = if baseline_of(text).is_some() && own.has(Slot::PreviousVersion) {
            true
        } else if !has_point || !may_stand(block, text) || is_outdated {
            false
        } else if others.is_empty() {
            tells_of_no_change(block, text, &own, part(nearest).start == 0)
        } else {
            shared.contains(&own)
        };
        if is_next_kept {
            lines.push(pattern_of(&file.block_as_model(block), nearest.release));
        }
        level_below = match level {
            Some(level) if is_next_kept => level,
            Some(level) => level.min(level_below),
            // A link to the comparison is the release's, whatever heading it stands under.
            None if is_next_kept && !own.has(Slot::PreviousVersion) => usize::MAX,
            None => level_below,
        };
    }
    lines.reverse();
    lines
}

fn tells_of_no_change(block: &Block, text: &str, own: &Pattern, opens_file: bool) -> bool {
    if text.starts_with("<!--") {
        return opens_file && !own.has(Slot::Version);
    }
    let is_pointer = own.has(Slot::Version) && !text.contains('\n') && text.contains(['[', '<']);
    is_pointer
        || matches!(block.role, Role::Heading | Role::Skipped(What::Prose | What::FrontMatter))
}

/// A candidate repeats the notes of the one before it, which makes them no advice.
fn standing_advice(
    nearest: &WrittenRelease,
    others: &[&WrittenRelease],
    is_same_line: bool,
) -> Vec<Pattern> {
    let advice_of = |written: &WrittenRelease| -> Vec<Pattern> {
        let own = written
            .file
            .outline
            .notes
            .entries
            .iter()
            .filter(|it| it.release() == Some(written.release));
        let urgent =
            own.filter(|it| it.action_required && it.pulls.is_empty() && it.notice.is_none());
        urgent.take(MOST_STANDING).map(|entry| pattern_of(&entry.text, written.release)).collect()
    };
    let mut advice = advice_of(nearest);
    let repeated: Vec<Vec<Pattern>> = others.iter().map(|other| advice_of(other)).collect();
    let may_stand = others.len() == OTHERS_COMPARED && !nearest.release.version().is_prerelease();
    advice.retain(|own| {
        may_stand
            && repeated.iter().all(|it| it.contains(own))
            && (is_same_line || !own.literals().any(has_version))
    });
    advice
}

fn level_of(file: &Changelog, block: &Block) -> Option<usize> {
    if block.role == Role::Heading { Some(file.heading(block.section?).level) } else { None }
}

fn is_title(file: &Changelog, heading: &Block) -> bool {
    heading.section == Some(0) && level_of(file, heading) == Some(1) || heading.span.start == 0
}

/// Counts, lists and a "None." are each release's own, even where two releases happen to agree.
fn may_stand(block: &Block, text: &str) -> bool {
    let is_own = matches!(
        block.role,
        Role::Divider
            | Role::Skipped(
                What::Statistics | What::Contents | What::LinkDefinitions | What::Modules
            )
    );
    !is_own && Blank::of(text) != Some(Blank::None)
}

/// The commonest heading among the nearest releases, and the definition of its link.
fn heading(past: &Past) -> (Option<Pattern>, Option<Pattern>) {
    let text_of = |written: &WrittenRelease| {
        written.heading.map(|_| written.file.block_as_model(&written.blocks()[0]))
    };
    let weighed = past.weighed(|_| true);
    let whole = |written: &WrittenRelease| {
        Some(heading_pattern(text_of(written)?.trim_end(), written.release, past))
    };
    let uses: Vote<_> = weighed.iter().map(|(written, _)| (whole(written), 1.0)).collect();
    let (mut headings, mut gaps) = (Vote::default(), Vote::default());
    for (written, weight) in &weighed {
        let Some(text) = text_of(written) else {
            headings.add(None, *weight);
            continue;
        };
        let is_shared = uses.weight_of(&whole(written)) > 1.0;
        let line = if is_shared {
            text.trim_end().to_owned()
        } else {
            without_code_name(text.trim_end(), written.release)
        };
        headings.add(Some(heading_pattern(&line, written.release, past)), *weight);
        if written.span.len() > 1 {
            gaps.add(written.file.gap_after(&written.blocks()[0]), *weight);
        }
    }
    let Some(Some(heading)) = headings.winner() else { return (None, None) };
    let definition = weighed.iter().find_map(|(written, _)| {
        let text = text_of(written)?;
        let (label, after) = text.split_once('[')?.1.split_once(']')?;
        let target =
            if after.starts_with('(') { None } else { written.file.definitions.get(label) };
        Some(pattern_of(&format!("[{label}]: {}", target?), written.release))
    });
    let is_referred_to =
        heading.literals().any(|text| text.starts_with(']') && !text.starts_with("]("));
    (
        Some(heading.followed_by(gaps.winner().unwrap_or("\n\n"))),
        if is_referred_to { definition } else { None },
    )
}

/// `## v1.2` heads v1.2.0, but cannot head a patch or a candidate.
fn heading_pattern(text: &str, release: &Release, past: &Past) -> Pattern {
    let mut slots = slots_of(text, release, true);
    let is_minor =
        past.next.is_none_or(|next| next.version().patch == 0 && !next.version().is_prerelease());
    if !is_minor && slots.iter().all(|(_, slot)| *slot != Slot::Version) {
        slots
            .iter_mut()
            .filter(|(_, slot)| *slot == Slot::Minor)
            .for_each(|it| it.1 = Slot::Version);
    }
    Pattern::with_slots(text, slots)
}

/// A heading without the words that are its release's own: a code name, a remark or a second version.
fn without_code_name(heading: &str, release: &Release) -> String {
    let (line, underline) = heading.split_at(heading.find('\n').unwrap_or(heading.len()));
    let slots = slots_of(line, release, true);
    let is_date = |(_, slot): &&(Range<usize>, Slot)| matches!(slot, Slot::Date(_));
    let versions = slots.iter().filter(|it| !is_date(it)).map(|(span, _)| span.end);
    let Some(version_end) = versions.max() else { return heading.to_owned() };
    let word_end = line[version_end..].find(' ').map_or(line.len(), |at| version_end + at);
    let closing = &line[version_end..word_end];
    let closing = if releases::version_in(closing).is_some() { "" } else { closing };
    let dates =
        || slots.iter().filter(is_date).map(|(span, _)| span).filter(|it| it.start >= word_end);
    let tail = match (dates().map(|it| it.start).min(), dates().map(|it| it.end).max()) {
        (Some(start), Some(end)) => {
            let lead = &line[word_end..start];
            let after_name = lead
                .rfind(char::is_alphanumeric)
                .and_then(|last| Some(last + lead[last..].find(' ')?));
            let start = if mentions(lead, &["release"]) { 0 } else { after_name.unwrap_or(0) };
            let closers =
                line[end..].len() - line[end..].trim_start_matches([')', ']', '*', '_']).len();
            &line[word_end + start..end + closers]
        }
        _ if mentions(&line[word_end..], &[" release", "changelog"]) => &line[word_end..],
        _ => "",
    };
    let closing = if tail.is_empty() { closing.trim_end_matches([':', ',']) } else { closing };
    [&line[..version_end], closing, tail, underline].concat()
}

fn pattern_of(text: &str, release: &Release) -> Pattern {
    // Elsewhere a date is more likely a deadline than the day of the release.
    let is_dated = text.starts_with(['-', '+']) && lines::after_marker(text).is_none()
        || text.split_whitespace().count() <= MOST_WORDS_OF_A_DATE_LINE && !text.contains("://")
        || mentions(text, &["release date", "released"]);
    Pattern::with_slots(text, slots_of(text, release, is_dated))
}

fn slots_of(text: &str, release: &Release, is_dated: bool) -> Vec<(Range<usize>, Slot)> {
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
