//! Finds the minor releases on the way to the target that the files have no notes of.

use std::collections::BTreeSet;

use crate::model::{Finding, Release, Rule};

const MOST_NAMED: usize = 6;
/// A major number from here on is a year, and such versions leave gaps.
const FIRST_YEAR: u64 = 2000;

/// `noted` are the releases that have a note or a story.
pub fn find<'a>(
    noted: impl Iterator<Item = &'a Release>,
    since: Option<&Release>,
    target: &Release,
) -> Option<Finding> {
    let versions = noted.map(Release::version);
    let mut lines: BTreeSet<_> = versions.filter(|it| it.patch == 0).map(|it| it.line()).collect();
    let first = since.map(|since| since.version().line()).or(lines.first().copied())?;
    let (major, minor) = target.version().line();
    if major >= FIRST_YEAR {
        return None;
    }
    lines.retain(|line| first < *line && *line <= (major, minor));
    let lines: Vec<_> =
        [first].into_iter().chain(lines).chain([(major, minor.saturating_add(1))]).collect();
    let missing = lines.windows(2).flat_map(|pair| between(pair[0], pair[1]));
    let mut names: Vec<String> =
        missing.take(MOST_NAMED + 1).map(|(major, minor)| format!("v{major}.{minor}.0")).collect();
    if names.is_empty() {
        return None;
    }
    if names.len() > MOST_NAMED {
        names[MOST_NAMED] = "and more".to_owned();
    }
    let message = format!(
        "the files have no notes of {}, so whatever came there is missing from this answer",
        names.join(", ")
    );
    Some(Finding::at(None, Rule::MissingRelease, message))
}

/// The minor lines between two. Nothing tells how many more the first one's major had.
fn between(from: (u64, u64), to: (u64, u64)) -> impl Iterator<Item = (u64, u64)> {
    let whole_majors = (from.0.saturating_add(1)..to.0).map(|major| (major, 0));
    let first_minor = if from.0 == to.0 { from.1.saturating_add(1) } else { 0 };
    whole_majors.chain((first_minor..to.1).map(move |minor| (to.0, minor)))
}
