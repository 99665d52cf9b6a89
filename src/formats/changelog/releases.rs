//! Finds the releases of a changelog: in its headings, its front matter and its name.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::heading::{self, plain};
use super::source::ChangelogText;
use crate::model::{Release, Version};
use crate::text::{find_any_case, is_listed, strip_prefix_any_case};

/// Words that say that a heading is a release's, or how far along that release is.
const RELEASE_WORDS: &str =
    "release releases released notes changelog version series tbc tbd unreleased yanked lts";
/// Words that may join those to the version, as in `Release notes for` or `What's new in`.
const JOINING_WORDS: &str = "for of in what's new changes change log";
/// A version after one of these is only mentioned.
const PREPOSITIONS: &str = "to from with on by since than before after and or";
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const MOST_WORDS_IN_A_NAME: usize = 3;
const MOST_WORDS_IN_A_TITLE: usize = 16;

/// A heading that starts a release.
#[derive(Clone)]
pub struct Start {
    pub release: Release,
    /// It names a minor line, whose releases have headings of their own.
    pub is_series: bool,
    /// What the version is glued to, as `client` is in `client-v1.2.0`.
    component: String,
}

/// A heading that reads like a release's.
struct Candidate {
    release: Release,
    /// It has a patch number or a pre-release part.
    is_whole: bool,
    /// The other words before the version, which may be a product's name.
    name: String,
    component: String,
    /// Other words follow the version, which may be a code name.
    says_more: bool,
    says_release: bool,
}

/// The release that [`version_in`] finds.
pub fn release_in(word: &str) -> Option<Release> {
    Release::parse(version_in(word)?)
}

/// The version in a word such as `v1.2.0`, `(1.2.0)` or `controller-v1.2.0`.
pub fn version_in(word: &str) -> Option<&str> {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    // Of two versions for one release, as in `v1.5.0/v0.31.0`, the first counts.
    if let Some((first, _)) = word.split_once('/')
        && Release::parse(first).is_some()
    {
        return Some(first);
    }
    let starts = word.match_indices(['-', '/', '@', ':', '_']).map(|(at, _)| at + 1);
    let mut versions = [0].into_iter().chain(starts).map(|at| &word[at..]);
    word.contains('.').then(|| versions.find(|version| Release::parse(version).is_some()))?
}

/// What a version is glued to, as `client` is in `client-v1.2.0`.
pub fn component_in(word: &str) -> String {
    let at = version_in(word).and_then(|version| word.rfind(version)).unwrap_or(0);
    let name = word[..at].trim_matches(|c: char| !c.is_alphanumeric());
    let is_name = !is_listed(name, RELEASE_WORDS) && !name.contains(':');
    if is_name { name.to_lowercase() } else { String::new() }
}

/// The components whose releases a file holds, if it holds those of several. One name that gives
/// way to another for good, while the versions go on, is a project that was renamed.
pub fn components(starts: &HashMap<usize, Start>) -> Vec<String> {
    let named: BTreeMap<_, _> = starts.iter().filter(|(_, it)| !it.component.is_empty()).collect();
    let named: Vec<&Start> = named.into_values().collect();
    let names: BTreeSet<&String> = named.iter().map(|start| &start.component).collect();
    let changes = || named.windows(2).filter(|two| two[0].component != two[1].component);
    let is_rising = named.first().map(|it| &it.release) < named.last().map(|it| &it.release);
    let goes_on = |two: &[&Start]| {
        two[0].release != two[1].release && (two[0].release < two[1].release) == is_rising
    };
    let is_one = changes().count() < names.len() && changes().all(goes_on);
    if is_one { Vec::new() } else { names.into_iter().cloned().collect() }
}

/// `1.2` stands for v1.2.0.
fn release_of(version: &str) -> Option<(Release, bool)> {
    let release = Release::parse(version)?;
    let is_whole = version.matches('.').count() >= 2 || release.version().is_prerelease();
    Some((if is_whole { release } else { Release::numbered(release.version().core()) }, is_whole))
}

fn candidate(title: &str) -> Option<Candidate> {
    if !title.contains('.') {
        return None;
    }
    let plain = plain(title);
    let words: Vec<&str> = plain.split_whitespace().take(MOST_WORDS_IN_A_TITLE).collect();
    let first = words.iter().position(|word| version_in(word).is_some())?;
    let is_range = matches!(words.get(first + 1), Some(&("to" | "→" | "->")))
        && words.get(first + 2).is_some_and(|word| version_in(word).is_some());
    let at = if is_range { first + 2 } else { first };
    let (release, is_whole) = release_of(version_in(words[at])?)?;
    let bare = |word: &&'_ str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let before: Vec<String> = words[..first].iter().map(bare).collect();
    // Whatever a dash, a colon or a bracket sets off is a remark on the release.
    let is_set_off = |word: &&&str| !word.starts_with(char::is_alphabetic);
    let after = if words[at].ends_with([':', ',']) { &[] } else { &words[at + 1..] };
    let after: Vec<String> = after.iter().take_while(|word| !is_set_off(word)).map(bare).collect();
    let says_release = before.iter().chain(&after).any(|word| is_listed(word, RELEASE_WORDS))
        || before.ends_with(&["new".into(), "in".into()])
        || before == ["changes", "in"];
    let is_stock = |word: &&String| {
        word.is_empty()
            || is_listed(word, RELEASE_WORDS)
            || (says_release && is_listed(word, JOINING_WORDS))
    };
    let name: Vec<&str> =
        before.iter().filter(|word| !is_stock(word)).map(|word| &**word).collect();
    let is_mention = name.len() > MOST_WORDS_IN_A_NAME
        || name.iter().any(|word| is_listed(word, PREPOSITIONS) || is_listed(word, JOINING_WORDS));
    let is_date = |word: &&String| {
        word.len() >= 3 && MONTHS.iter().any(|month| strip_prefix_any_case(month, word).is_some())
    };
    let says_more = after.iter().any(|word| !is_stock(&word) && !is_date(&word));
    let is_aside = words[at].starts_with('(') && !name.is_empty() && !says_release;
    let is_mention = is_mention
        || is_aside
        || heading::is_a_warning(&name.join(" "))
        || (says_more && !(name.is_empty() && is_whole));
    (!is_mention).then(|| Candidate {
        release,
        is_whole,
        name: name.join(" "),
        component: component_in(words[at]),
        says_more,
        says_release,
    })
}

/// The headings that start releases, by the index of their line.
pub fn starts(source: &ChangelogText) -> HashMap<usize, Start> {
    let candidates: Vec<(usize, usize, Candidate)> = (0..source.lines.len())
        .filter_map(|index| {
            let (level, title) = source.heading(index)?;
            Some((index, level, candidate(title)?))
        })
        .collect();
    let is_sure =
        |found: &Candidate| !found.says_more && (found.name.is_empty() || found.says_release);
    let has_sure = candidates.iter().any(|(_, _, found)| is_sure(found) && found.is_whole);
    let mut uses: HashMap<(usize, &str), usize> = HashMap::default();
    let mut last_of_line = HashMap::default();
    for (index, level, found) in &candidates {
        *uses.entry((*level, &found.name)).or_default() += 1;
        if found.is_whole {
            last_of_line.insert(found.release.version().line(), *index);
        }
    }
    let mut starts = HashMap::default();
    let mut open_level = None;
    for (index, level, found) in &candidates {
        // A doubtful heading counts where it is not inside a release, and is written like others.
        let is_outside = open_level.is_none_or(|open| *level <= open);
        let is_usual = uses[&(*level, found.name.as_str())] > 1 || (!has_sure && found.is_whole);
        let counts =
            if is_sure(found) { found.is_whole || is_outside } else { is_outside && is_usual };
        if counts {
            let last = last_of_line.get(&found.release.version().line());
            let is_series = !found.is_whole && last.is_some_and(|last| last > index);
            open_level = (!is_series).then_some(*level);
            starts.insert(
                *index,
                Start {
                    release: found.release.clone(),
                    is_series,
                    component: found.component.clone(),
                },
            );
        }
    }
    starts
}

/// The `v1.1.0` of `Changelog since v1.1.0`.
pub fn baseline_of(line: &str) -> Option<Release> {
    const LONGEST: usize = 200;
    if line.len() > LONGEST {
        return None;
    }
    let at = find_any_case(line, " since ").next()?;
    let is_about_changes = find_any_case(&line[..at], "change").next().is_some();
    let rest = plain(&line[at + " since ".len()..]);
    let words: Vec<&str> = rest.split(' ').collect();
    let is_whole_line = words.len() <= 2 && line[..at].split(' ').count() <= 5;
    if !is_about_changes || !is_whole_line {
        return None;
    }
    words.into_iter().find_map(release_in)
}

/// The release that a `title:` or `version:` of front matter names.
pub fn of_front_matter<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Release> {
    let fields = lines.filter_map(|line| line.split_once([':', '=']));
    let mut named = fields.filter(|(key, _)| is_listed(key.trim(), "title version release tag"));
    named.find_map(|(_, value)| Some(candidate(value.trim_matches([' ', '"', '\'']))?.release))
}

/// The release in a name such as `v1.2.0.md`, `CHANGELOG-1.2.md` or `1.2-NOTES.md`.
pub fn of_file_name(path: &str) -> Option<Release> {
    let name = path.rsplit(['/', '\\']).next()?;
    let stem = name.rsplit_once('.').filter(|(_, end)| end.starts_with(char::is_alphabetic));
    let parts: Vec<&str> = stem.map_or(name, |(stem, _)| stem).split(['-', '_', ' ']).collect();
    let at = parts.iter().position(|part| Release::parse(part).is_some())?;
    let is_stage = |part: &&&str| {
        let word = part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        is_listed(word, Version::STAGES)
    };
    let stage = parts.get(at + 1).filter(is_stage);
    let version = stage.map_or(parts[at].to_owned(), |stage| format!("{}-{stage}", parts[at]));
    Some(release_of(&version)?.0)
}
