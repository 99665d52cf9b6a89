//! How a project writes the heading of a release.

use std::ops::Range;

use crate::formats::changelog::{WrittenRelease, releases};
use crate::model::Release;
use crate::render::habits::Past;
use crate::render::habits::versions::{pattern_of, slots_of};
use crate::render::habits::vote::Vote;
use crate::render::pattern::{Pattern, Slot};
use crate::text::mentions;

/// The commonest heading among the nearest releases, and the definition of its link.
pub fn learn(past: &Past) -> (Option<Pattern>, Option<Pattern>) {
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
