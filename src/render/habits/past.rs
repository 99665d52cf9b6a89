//! The releases that habits are learned from, and how much each of them counts.

use crate::formats::changelog::{Changelog, WrittenRelease};
use crate::model::Release;

const MOST_RELEASES: usize = 24;
/// A release counts this much of the nearer one of its sort.
const FADE: f32 = 0.55;
/// It also counts this much of the nearer one of any sort, since habits change with time.
const AGEING: f32 = 0.93;
/// Minors, patches and candidates are often written differently, so another sort counts this much.
const OTHER_SORT: f32 = 0.3;
/// A release that is being added to is its own best model.
const OWN_WEIGHT: f32 = 100.0;
/// A release shows its habits in this many of its bullets.
const MOST_BULLETS: usize = 64;
/// With fewer bullets than this, it counts for less.
const FEWEST_BULLETS: usize = 3;

pub struct Past<'a> {
    /// The nearest first. The release itself leads, if it is already written.
    releases: Vec<WrittenRelease<'a>>,
    /// The release that is to be written, if that is known.
    pub next: Option<&'a Release>,
}

impl<'a> Past<'a> {
    /// The releases of these files that are nearest to `next`: earlier ones, and then later ones.
    pub fn of(files: &[&'a Changelog<'a>], next: Option<&'a Release>) -> Self {
        let mut releases: Vec<_> = files.iter().flat_map(|file| file.releases()).collect();
        let is_later = |written: &WrittenRelease| next.is_some_and(|next| written.release > next);
        releases.sort_by(|a, b| match (is_later(a), is_later(b)) {
            (false, false) => b.release.cmp(a.release),
            _ => a.release.cmp(b.release),
        });
        Self { releases, next }
    }

    /// As [`Past::of`], as if `next` and all after it were not yet written.
    pub fn before(files: &[&'a Changelog<'a>], next: &'a Release) -> Self {
        let mut past = Self::of(files, Some(next));
        past.releases.retain(|written| written.release < next);
        past
    }

    /// The nearest releases that list notes, each with its weight, the heaviest first.
    pub fn listing(&self) -> Vec<(&WrittenRelease<'a>, f32)> {
        self.weighed(WrittenRelease::has_notes)
    }

    /// All of them, with or without notes, the nearest first.
    pub fn all(&self) -> &[WrittenRelease<'a>] {
        &self.releases
    }

    pub fn is_of_its_sort(&self, written: &WrittenRelease) -> bool {
        let sort = |release: &Release| {
            let version = release.version();
            (version.is_prerelease(), version.patch > 0)
        };
        self.next.is_none_or(|next| sort(next) == sort(written.release))
    }

    /// The credited bullets of the nearest releases, which share their release's weight.
    pub fn bullets(&self) -> Vec<(&'a Changelog<'a>, usize, f32)> {
        let mut all = Vec::new();
        for (written, weight) in self.listing() {
            let bullets: Vec<usize> = written.bullets().take(MOST_BULLETS).collect();
            let share = weight / bullets.len().max(FEWEST_BULLETS) as f32;
            all.extend(bullets.into_iter().map(|bullet| (written.file, bullet, share)));
        }
        all
    }

    /// As [`Past::listing`], for the releases that `counts` chooses.
    pub fn weighed(
        &self,
        counts: fn(&WrittenRelease<'a>) -> bool,
    ) -> Vec<(&WrittenRelease<'a>, f32)> {
        let (mut alike, mut other) = (1.0, OTHER_SORT);
        let mut all = Vec::new();
        for written in self.releases.iter().filter(|it| counts(it)).take(MOST_RELEASES) {
            if Some(written.release) == self.next {
                all.push((written, OWN_WEIGHT));
                continue;
            }
            let weight = if self.is_of_its_sort(written) { &mut alike } else { &mut other };
            all.push((written, *weight));
            *weight *= FADE;
            (alike, other) = (alike * AGEING, other * AGEING);
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all
    }
}
