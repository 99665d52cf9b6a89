//! Finds the range of a release: where it ends, which release that leads up to, and where it starts.

mod branches;
mod end;
mod start;
mod tags;
mod upcoming;

pub use branches::BranchPattern;

use anyhow::{Context, Result, ensure};

use super::refs::{Point, Refs};
use super::{Git, Remote};
use crate::model::Release;
use tags::Tags;

/// A version's major, minor and patch number.
type Core = (u64, u64, u64);
/// A version's major and minor number.
type Line = (u64, u64);

/// What the user has said about the range.
#[derive(Clone, Copy)]
pub struct RangeRequest<'a> {
    /// `FROM..TO`, with either end left out, or `FROM` alone.
    pub range: Option<&'a str>,
    /// Chooses the ends that `range` leaves out.
    pub release: Option<&'a Release>,
    /// A pre-release may start the range.
    pub incremental: bool,
    pub tag_prefix: &'a str,
    pub release_branch: Option<&'a BranchPattern>,
}

#[derive(Debug)]
pub struct ChosenRange {
    /// Absent for a first release.
    pub from: Option<Point>,
    pub to: Point,
    pub release: Option<Release>,
    pub why: &'static str,
    /// Why the range may not be the one that was meant.
    pub warnings: Vec<String>,
    /// The commits at the tip of the local and the remote trunk.
    pub trunk: Vec<String>,
}

/// All that the choice goes by.
struct Chooser<'a> {
    git: &'a Git,
    refs: Refs<'a>,
    tags: Tags,
    asked: RangeRequest<'a>,
}

pub fn choose_range(git: &Git, remotes: &[Remote], asked: RangeRequest) -> Result<ChosenRange> {
    let range = asked.range.unwrap_or("..");
    ensure!(!range.contains("..."), "`{range}`: write the range with two dots, as FROM..TO");
    let (from, to) = range.split_once("..").unwrap_or((range, ""));
    ensure!(
        from.is_empty() || !asked.incremental,
        "--incremental chooses where the range starts; leave it or `{from}` out"
    );
    let refs = Refs::read(git, remotes)?;
    let chooser = Chooser { git, tags: Tags::of(&refs, asked.tag_prefix), refs, asked };

    let mut warnings = Vec::new();
    let end = match asked.release {
        _ if !to.is_empty() => chooser.refs.resolve(git, to)?,
        Some(release) => chooser.end_of(release, &mut warnings)?,
        None => chooser.head()?,
    };
    let (release, to) = match asked.release {
        Some(release) => (Some(release.clone()), end),
        None => chooser.release_at(end)?,
    };
    let (from, why) = if from.is_empty() {
        chooser.start_of(release.as_ref(), &to, &mut warnings)?
    } else {
        (Some(chooser.refs.resolve(git, from)?), "as given")
    };
    let trunk = chooser.refs.trunk().into_iter().map(|tip| tip.commit).collect();
    Ok(ChosenRange { from, to, release, why, warnings, trunk })
}

impl Chooser<'_> {
    fn head(&self) -> Result<Point> {
        self.refs.head().context("this repository has no commits yet; check out a release branch")
    }

    /// The name of the branch that `point` stands for, or nothing.
    fn branch_of(&self, point: &Point) -> Result<String> {
        let name = match point.name.as_str() {
            "HEAD" => self.git.answer(&["symbolic-ref", "--quiet", "HEAD"])?.unwrap_or_default(),
            name if self.refs.is_tag(name) => String::new(),
            name => name.to_owned(),
        };
        Ok(self.refs.short_name(&name).to_owned())
    }

    fn line_of(&self, branch: &str) -> Option<Line> {
        branches::line_of(branch, self.asked.release_branch)
    }
}
