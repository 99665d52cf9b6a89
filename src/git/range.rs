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

/// `range` is `FROM..TO`, with either end left out or only `FROM` given.
pub fn choose_range(git: &Git, range: Option<&str>, prefix: &str) -> Result<Chosen> {
    let range = range.unwrap_or("..");
    ensure!(!range.contains("..."), "`{range}`: write the range with two dots, as FROM..TO");
    let (from, to) = range.split_once("..").unwrap_or((range, ""));
    let to = if to.is_empty() { "HEAD" } else { to };
    ensure!(
        to != "HEAD" || git.find_commit(to).is_some(),
        "this repository has no commits yet; check out a release branch"
    );
    let end = git.commit(to)?;
    let tags = |filter: &[&str]| version_tags(git, prefix, filter);
    let all = tags(&[])?;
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
    let target = match released {
        Some(tag) => Some(tag.core()),
        None => upcoming(git, &all, &tags(&["--merged", &end])?, branch_line, &branch, &end),
    };
    let release = released.map(|tag| tag.release.clone()).or(target.map(Release::numbered));
    let to = released.filter(|tag| tag.is_final()).map_or(to, |tag| &tag.name).to_owned();
    if !from.is_empty() {
        git.commit(from)?;
        return Ok(Chosen { from: Some(from.to_owned()), to, release, why: "as given" });
    }
    let Some((tag, why)) = target.and_then(|target| previous(&all, target)) else {
        refuse_other_prefix(git, prefix, &all)?;
        return Ok(Chosen {
            from: None,
            to,
            release,
            why: "all history, as no earlier release is tagged",
        });
    };
    Ok(Chosen { from: Some(tag.name.clone()), to, release, why })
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
    let other =
        names.lines().find_map(own_prefix).filter(|_| prefix.is_empty() && matching.is_empty());
    ensure!(
        other.is_none(),
        "the version tags here have a prefix; pass --tag-prefix {}, or a range as FROM..TO",
        other.unwrap_or_default()
    );
    Ok(())
}
