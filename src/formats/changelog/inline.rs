//! Credits inside a note's own words, as in `Fix [a hang](URL of the PR) on restart`.

use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem;

use crate::model::{Pull, Repo};
use crate::text::splice;

/// No link's words or address are longer than this.
const LONGEST: usize = 512;

/// The repository whose PRs a file credits in this way, if it does so more often than by number.
/// Elsewhere such a link is only a reference.
pub fn convention(text: &str) -> Option<Repo> {
    let mut by_number = memmem::find_iter(text.as_bytes(), "(#").count();
    let mut worded: HashMap<Repo, usize> = HashMap::default();
    for at in memmem::find_iter(text.as_bytes(), "/pull/") {
        let near = &text.as_bytes()[at.saturating_sub(LONGEST)..at];
        let open = memchr::memrchr2(b'(', b' ', near).map_or(0, |open| at - near.len() + open);
        let label = text[..open].strip_suffix(']').map(|label| label.trim_end_matches([']', '`']));
        // Most labels end in the PR's number, which is quicker to see than to parse.
        let is_numbered = |label: &str| {
            label.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(['#', '['])
        };
        match label.filter(|label| !is_numbered(label)).and_then(|_| worded_link(text, open - 1)) {
            Some(Link { pull: Pull { repo: Some(repo), .. }, .. }) => {
                *worded.entry(repo).or_default() += 1
            }
            _ => by_number += 1,
        }
    }
    let (repo, count) = worded.into_iter().max_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)))?;
    (count > by_number).then_some(repo)
}

struct Link {
    span: Range<usize>,
    words: Range<usize>,
    pull: Pull,
}

/// The link whose `](` is at `joint`, if it leads to a PR and its words are not just that PR.
fn worded_link(text: &str, joint: usize) -> Option<Link> {
    let target = text[joint..].strip_prefix("](")?;
    let end = target.bytes().take(LONGEST).position(|byte| byte == b')')?;
    let pull = Pull::from_url(&target[..end])?;
    let mut depth = 1;
    let back = text[..joint].bytes().rev().take(LONGEST).position(|byte| {
        depth += i32::from(byte == b']') - i32::from(byte == b'[');
        depth == 0
    })?;
    let words = joint - back..joint;
    let is_reference = text[words.clone()].contains(&pull.number.to_string());
    (!is_reference).then(|| Link { span: words.start - 1..joint + end + 3, words, pull })
}

fn links<'a>(text: &'a str, repo: &'a Repo) -> impl Iterator<Item = Link> {
    let mut end = 0;
    let found = text.match_indices("](http").filter_map(|(joint, _)| worded_link(text, joint));
    found.filter(move |link| {
        link.pull.repo.as_ref() == Some(repo)
            && link.span.start >= std::mem::replace(&mut end, link.span.end)
    })
}

pub fn pulls(text: &str, repo: &Repo) -> Vec<Pull> {
    let mut seen = foldhash::HashSet::default();
    links(text, repo).map(|link| link.pull).filter(|pull| seen.insert(pull.number)).collect()
}

/// The text with only the words of its links to these PRs.
pub fn unlinked(text: &str, pulls: &[Pull]) -> String {
    let Some(repo) = pulls.first().and_then(|pull| pull.repo.as_ref()) else {
        return text.to_owned();
    };
    let credited: foldhash::HashSet<u64> = pulls.iter().map(|pull| pull.number).collect();
    let own = links(text, repo).filter(|link| credited.contains(&link.pull.number));
    splice(text, own.map(|link| (link.span, &text[link.words])))
}
