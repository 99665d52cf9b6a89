//! Which release a commit is, or leads up to.

use anyhow::Result;

use super::tags::Tag;
use super::{Chooser, Core, Line, Point};
use crate::model::Release;
use crate::outside::git::refs::TRUNKS;

fn next_patch((major, minor, patch): Core) -> Core {
    (major, minor, patch.saturating_add(1))
}

fn next_minor((major, minor, _): Core) -> Core {
    (major, minor.saturating_add(1), 0)
}

impl Chooser<'_> {
    /// The release, and `end` under its tag's name if it is a final release.
    pub(super) fn release_at(&self, end: Point) -> Result<(Option<Release>, Point)> {
        let branch = self.branch_of(&end)?;
        let line = self.line_of(&branch);
        let here = || self.tags.versions.iter().filter(|tag| tag.point.commit == end.commit);
        let tagged = here()
            .find(|tag| tag.point.name == end.name)
            .or_else(|| here().rfind(|tag| tag.is_final()))
            .or_else(|| here().next_back());
        // A new release branch may start at the last release's tag.
        if let Some(tag) = tagged.filter(|tag| line.is_none_or(|line| line <= tag.line())) {
            let end = if tag.is_final() { tag.point.clone() } else { end };
            return Ok((Some(tag.release.clone()), end));
        }
        let core = match line {
            Some(line) => Some(self.next_in_line(line, &end)?),
            None => self.next_after(&end, TRUNKS.contains(&branch.as_str()))?,
        };
        Ok((core.map(|core| self.spelled_like_the_tags(core)), end))
    }

    fn next_in_line(&self, line: Line, end: &Point) -> Result<Core> {
        let in_line = |tag: &&Tag| tag.is_final() && tag.line() == line;
        let Some(newest) = self.tags.finals().rfind(in_line) else {
            return Ok((line.0, line.1, 0));
        };
        let reached = self.tags.reached_from(self.git, &end.commit)?;
        Ok(next_patch(reached.into_iter().rfind(in_line).unwrap_or(newest).core()))
    }

    /// The next release on a branch whose name gives no line.
    fn next_after(&self, end: &Point, mut is_trunk: bool) -> Result<Option<Core>> {
        let newest = self.tags.reached_from(self.git, &end.commit)?.pop();
        let mut is_merged_back = false;
        if let Some(tag) = newest {
            if !self.tags.finals().any(|other| other.core() == tag.core()) {
                return Ok(Some(tag.core()));
            }
            // A branch that takes a release in by a merge has more than that release's fixes.
            // After a `.0` the trunk leads to a minor anyway, which spares git a long walk.
            if !is_trunk || tag.core().2 > 0 {
                is_merged_back = self.git.came_by_merge(&tag.point.commit, &end.commit)?;
            }
            is_trunk |= is_merged_back;
            if tag.is_final() && !is_trunk && tag.core().2 > 0 {
                return Ok(Some(next_patch(tag.core())));
            }
        }
        if let Some(minor) = self.minor_cut_from(end, newest, is_trunk)? {
            return Ok(Some(next_minor(minor.core())));
        }
        Ok(newest.map(|tag| match tag.core() {
            core if !tag.is_final() => core,
            core if is_merged_back => next_minor(core),
            core @ (_, _, 0) if is_trunk => next_minor(core),
            core => next_patch(core),
        }))
    }

    /// The newest minor release that was branched off this history, and tagged on its own branch.
    fn minor_cut_from(
        &self,
        end: &Point,
        reached: Option<&Tag>,
        is_trunk: bool,
    ) -> Result<Option<&Tag>> {
        for tag in self.tags.finals().rev().filter(|tag| tag.core().2 == 0) {
            let follows = match reached {
                None => true,
                Some(reached) if tag.release <= reached.release => break,
                Some(reached) => {
                    is_trunk || self.git.leads_to(&reached.point.commit, &tag.point.commit)?
                }
            };
            if follows && !self.git.leads_to(&end.commit, &tag.point.commit)? {
                return Ok(Some(tag));
            }
        }
        Ok(None)
    }

    /// With a `v`, unless the project's tags have none.
    fn spelled_like_the_tags(&self, core: Core) -> Release {
        let release = Release::numbered(core);
        let last = self.tags.versions.last();
        let is_bare = last.is_some_and(|tag| !tag.release.as_str().starts_with(['v', 'V']));
        Release::parse(&release.as_str()[usize::from(is_bare)..]).unwrap_or(release)
    }
}
