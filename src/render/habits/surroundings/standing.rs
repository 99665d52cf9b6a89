//! Tells the lines that release after release repeats from those that are one release's own.

use std::ops::Range;

use crate::formats::changelog::releases::baseline_of;
use crate::formats::changelog::{Block, Changelog, Role, WrittenRelease};
use crate::model::What;
use crate::render::habits::versions::pattern_of;
use crate::render::pattern::{Pattern, Slot};
use crate::text::blank::Blank;
use crate::text::marks::has_version;
use crate::text::references::pulls_in;

/// A standing line is one that the nearest release shares with one of this many before it.
pub const OTHERS_COMPARED: usize = 2;
/// No more blocks than this are taken for standing lines in one place.
const MOST_STANDING: usize = 200;

/// The blocks in one part of `nearest` that `others` have there too. With no others to compare,
/// only what plainly tells of no change stays. A line that names a version, such as a supported
/// one, holds only within its minor line.
pub fn standing_lines(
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

/// The urgent bullets without a PR that `nearest` and all `others` have. A candidate gives none, since
/// it repeats all notes of the one before it.
pub fn standing_advice(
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

/// Counts, lists, a "None." and a line that cites a PR are each release's own, even where two
/// releases happen to agree.
fn may_stand(block: &Block, text: &str) -> bool {
    let is_own = matches!(
        block.role,
        Role::Divider
            | Role::Skipped(
                What::Statistics | What::Contents | What::LinkDefinitions | What::Modules
            )
    );
    !is_own && Blank::of(text) != Some(Blank::None) && pulls_in(text).next().is_none()
}
