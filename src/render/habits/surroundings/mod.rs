//! What stands around a release's notes: its heading, the standing lines, and what opens a new
//! file. A standing line is one that release after release repeats, such as a link to the docs.

mod heading;
mod parts;
mod standing;

use std::ops::Range;

pub use parts::start_of;

use super::Past;
use crate::formats::changelog::WrittenRelease;
use crate::model::Release;
use crate::render::pattern::Pattern;
use parts::{above_heading, after_notes, before_first_release, before_notes};
use standing::{OTHERS_COMPARED, standing_advice, standing_lines};

/// Each pattern is a block, with the line ends after it.
#[derive(Default)]
pub struct Surroundings {
    /// What a file has before its first release.
    pub file_opening: Vec<Pattern>,
    /// An anchor or a marker just above the heading.
    pub above: Vec<Pattern>,
    /// Absent if only a file's name tells its release.
    pub heading: Option<Pattern>,
    /// The line that a heading such as `## [1.2.0]` refers to.
    pub definition: Option<Pattern>,
    /// The standing lines before the notes, and after them.
    pub opening: Vec<Pattern>,
    pub closing: Vec<Pattern>,
    /// The texts of the urgent bullets without a PR that every release repeats.
    pub advice: Vec<Pattern>,
}

impl Surroundings {
    /// `None` if there is no past release.
    pub fn learn(past: &Past) -> Option<Self> {
        let models = models(past);
        let nearest = models.first().copied().or(past.all().first())?;
        let compared = Vec::from_iter(models.iter().copied().skip(1).take(OTHERS_COMPARED));
        let is_same_line =
            past.next.is_none_or(|it| it.version().line() == nearest.release.version().line());
        let standing = |part: fn(&WrittenRelease) -> Range<usize>| {
            standing_lines(nearest, &compared, part, is_same_line)
        };
        let in_other_files =
            past.all().iter().filter(|it| !std::ptr::eq(it.file, past.all()[0].file));
        let other_file = Vec::from_iter(in_other_files.take(1));
        let (heading, definition) = heading::learn(past);
        Some(Self {
            file_opening: standing_lines(&past.all()[0], &other_file, before_first_release, false),
            above: standing(above_heading),
            heading,
            definition,
            opening: standing(before_notes),
            closing: if compared.is_empty() { Vec::new() } else { standing(after_notes) },
            advice: standing_advice(nearest, &compared, is_same_line),
        })
    }
}

/// The releases to imitate, the best first: those of the next one's sort, and then the others. What
/// candidates share, such as a banner, is not for a final release, nor the other way round.
fn models<'p, 'a>(past: &'p Past<'a>) -> Vec<&'p WrittenRelease<'a>> {
    let is_candidate = |release: &Release| release.version().is_prerelease();
    let mut models = Vec::from_iter(past.all());
    models.retain(|it| past.next.is_none_or(|next| is_candidate(next) == is_candidate(it.release)));
    models.sort_by_key(|it| !past.is_of_its_sort(it));
    models
}
