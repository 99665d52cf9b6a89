//! Finds the range of a release. The previous tag usually sits on a branch of its own and is no
//! ancestor of HEAD, so it is chosen by version.

use anyhow::{Result, ensure};

use super::Git;
use crate::model::Release;

#[derive(Debug)]
pub struct Chosen {
    /// A revision, as the user knows it. Absent for a first release.
    pub from: Option<String>,
    pub to: String,
    pub release: Option<Release>,
    pub why: &'static str,
    /// The pre-release of another minor that the range takes in, for want of its final tag.
    pub overlaps: Option<String>,
}

#[derive(Clone)]
struct Tag {
    name: String,
    release: Release,
}

type Core = (u64, u64, u64);

impl Tag {
    fn core(&self) -> Core {
        self.release.version().core()
    }

    fn full_name(&self) -> String {
        format!("refs/tags/{}", self.name)
    }

    fn is_final(&self) -> bool {
        !self.release.version().is_prerelease()
    }
}

fn tag_names(git: &Git, filter: &[&str]) -> Result<String> {
    git.text(&[&["for-each-ref", "--format=%(refname:strip=2)"], filter, &["refs/tags"]].concat())
}

/// Lowest version first.
fn version_tags(git: &Git, prefix: &str, filter: &[&str]) -> Result<Vec<Tag>> {
    let tag = |name: &str| {
        Some(Tag { name: name.to_owned(), release: Release::parse(name.strip_prefix(prefix)?)? })
    };
    let mut tags: Vec<Tag> = tag_names(git, filter)?.lines().filter_map(tag).collect();
    tags.sort_by(|a, b| a.release.cmp(&b.release));
    Ok(tags)
}

impl Git {
    pub fn tagged_releases(&self, prefix: &str) -> Result<Vec<Release>> {
        Ok(version_tags(self, prefix, &[])?.into_iter().map(|tag| tag.release).collect())
    }
}

/// `range` is `FROM..TO`, with either end left out or only `FROM` given. The ends that are left out
/// are those of the `wanted` release, if there is one.
pub fn choose_range(
    git: &Git,
    range: Option<&str>,
    wanted: Option<&Release>,
    prefix: &str,
) -> Result<Chosen> {
    let range = range.unwrap_or("..");
    ensure!(!range.contains("..."), "`{range}`: write the range with two dots, as FROM..TO");
    let (from, to) = range.split_once("..").unwrap_or((range, ""));
    let tags = |filter: &[&str]| version_tags(git, prefix, filter);
    let all = tags(&[])?;
    let wanted_tag = all.iter().find(|tag| Some(&tag.release) == wanted);
    let to = if to.is_empty() { wanted_tag.map_or("HEAD", |tag| &tag.name) } else { to };
    ensure!(
        to != "HEAD" || git.find_commit(to).is_some(),
        "this repository has no commits yet; check out a release branch"
    );
    let end = git.commit(to)?;
    let at_end = tags(&["--points-at", &end])?;
    let named = at_end.iter().find(|tag| tag.name == to);
    let released = named.or_else(|| at_end.iter().rfind(|tag| tag.is_final())).or(at_end.last());
    let branch = git
        .text(&["rev-parse", "--verify", "--quiet", "--abbrev-ref", "--end-of-options", to])
        .unwrap_or_default();
    let branch_line = branch.rfind("release").and_then(|at| Release::of_branch(&branch[at..]));
    // A new release branch may start at the last release's tag.
    let released = released.filter(|tag| {
        branch_line
            .as_ref()
            .is_none_or(|line| line.version().line() <= tag.release.version().line())
    });
    let known = wanted.or(released.map(|tag| &tag.release));
    let target = match known {
        Some(release) => Some(release.version().core()),
        None => upcoming(git, &all, &tags(&["--merged", &end])?, branch_line, &branch, &end),
    };
    let release = known.cloned().or_else(|| spelled_like(all.last(), target?));
    let to = released.filter(|tag| tag.is_final()).map_or(to, |tag| &tag.name).to_owned();
    let chosen = Chosen { from: None, to, release, why: "as given", overlaps: None };
    if !from.is_empty() {
        git.commit(from)?;
        return Ok(Chosen { from: Some(from.to_owned()), ..chosen });
    }
    let Some((tag, why)) = target.and_then(|target| previous(&all, target)) else {
        refuse_other_prefix(git, prefix, &all)?;
        return Ok(Chosen { why: "all history, as no earlier release is tagged", ..chosen });
    };
    let is_between = |other: &&Tag| {
        other.release.version().line() > tag.release.version().line()
            && target
                .is_some_and(|(major, minor, _)| other.release.version().line() < (major, minor))
    };
    let overlaps = all.iter().rfind(is_between).map(|other| other.name.clone());
    Ok(Chosen { from: Some(tag.name.clone()), why, overlaps, ..chosen })
}

/// With a `v`, unless the project's tags have none.
fn spelled_like(tag: Option<&Tag>, core: Core) -> Option<Release> {
    let release = Release::numbered(core);
    let is_bare = tag.is_some_and(|tag| !tag.release.as_str().starts_with(['v', 'V']));
    if is_bare { Release::parse(&release.as_str()[1..]) } else { Some(release) }
}

/// The release that an untagged commit leads up to.
fn upcoming(
    git: &Git,
    all: &[Tag],
    reached: &[Tag],
    branch_line: Option<Release>,
    branch: &str,
    end: &str,
) -> Option<Core> {
    let next_patch = |(major, minor, patch): Core| (major, minor, patch.saturating_add(1));
    if let Some(line) = branch_line.map(|release| release.version().line()) {
        let in_line = |tag: &&Tag| tag.is_final() && tag.release.version().line() == line;
        let last = reached.iter().rfind(in_line).or_else(|| all.iter().rfind(in_line));
        return Some(last.map_or((line.0, line.1, 0), |tag| next_patch(tag.core())));
    }
    let newest = reached.last();
    let is_released =
        |tag: &Tag| all.iter().any(|other| other.is_final() && other.core() == tag.core());
    let is_trunk =
        matches!(branch.rsplit('/').next(), Some("main" | "master" | "trunk" | "develop"));
    let next_minor = |(major, minor, _): Core| (major, minor.saturating_add(1), 0);
    let is_ancestor =
        |older: &str, newer: &str| git.text(&["merge-base", "--is-ancestor", older, newer]).is_ok();
    // A minor release that was branched off this history, and tagged on its own branch.
    let was_cut_here = |tag: &&Tag| {
        let follows = |reached: &Tag| {
            tag.release > reached.release
                && (is_trunk || is_ancestor(&reached.full_name(), &tag.full_name()))
        };
        tag.is_final()
            && tag.core().2 == 0
            && newest.is_none_or(follows)
            && !is_ancestor(end, &tag.full_name())
    };
    match (newest, all.iter().rev().find(was_cut_here)) {
        (Some(tag), _) if !is_released(tag) => Some(tag.core()),
        (Some(tag), _) if tag.is_final() && !is_trunk && tag.core().2 > 0 => {
            Some(next_patch(tag.core()))
        }
        (_, Some(cut)) => Some(next_minor(cut.core())),
        (Some(tag), None) if tag.is_final() && is_trunk && tag.core().2 == 0 => {
            Some(next_minor(tag.core()))
        }
        (Some(tag), None) if tag.is_final() => Some(next_patch(tag.core())),
        (tag, None) => tag.map(Tag::core),
    }
}

fn previous(all: &[Tag], target: Core) -> Option<(&Tag, &'static str)> {
    let mut earlier = all.iter().rev().filter(|tag| tag.is_final() && tag.core() < target);
    let last = earlier.clone().next()?;
    if target.2 > 0 {
        return Some((last, "since the last release"));
    }
    let line = last.release.version().line();
    let opening = earlier.find(|tag| tag.core() == (line.0, line.1, 0));
    Some(
        opening.map_or((last, "since the last release"), |tag| {
            (tag, "since the previous minor release")
        }),
    )
}

/// Where every version tag has some other prefix, all history is surely not what is wanted.
fn refuse_other_prefix(git: &Git, prefix: &str, matching: &[Tag]) -> Result<()> {
    let names = tag_names(git, &[])?;
    let own_prefix = |name: &str| {
        let mut starts = name.match_indices(['/', '-', '_', '@']).map(|(at, _)| at + 1);
        starts.find(|&at| Release::parse(&name[at..]).is_some()).map(|at| name[..at].to_owned())
    };
    // A prefix that merely lacks its `/` is a slip. Any other may be a new component's.
    let is_meant = |own: &String| prefix.is_empty() || own[..own.len() - 1] == *prefix;
    let other = names.lines().filter_map(own_prefix).find(is_meant).filter(|_| matching.is_empty());
    ensure!(
        other.is_none(),
        "the version tags here have a prefix; pass --tag-prefix {}, or a range as FROM..TO",
        other.unwrap_or_default()
    );
    Ok(())
}
