//! How weights do on a release or a project that they never saw.

use std::fmt;

use crate::curate::classify::guess::{self, head_of_family};
use crate::curate::classify::weights::Weights;
use crate::examples::{Example, Origin, section};
use crate::fit;
use crate::text::mentions;

/// A longer note says more than a version.
const LONGEST_BUMP: usize = 200;

pub struct Figures {
    notes: usize,
    /// A percentage of the notes.
    placed: f64,
    /// A percentage of the placed ones, as is `swapped`.
    right: f64,
    swapped: f64,
}

pub fn left_out(examples: &[Example], origin: &Origin) -> Figures {
    let (unseen, seen): (Vec<&Example>, Vec<&Example>) =
        examples.iter().partition(|example| example.origin == *origin);
    let bytes = fit::train(&seen);
    let (mut placed, mut right, mut swapped) = (0, 0, 0);
    for example in &unseen {
        if let Some(kind) = guess::best(&example.text, None, Weights(&bytes)) {
            placed += 1;
            right += usize::from(is_right(kind, example));
            swapped += usize::from(is_swapped(kind, example));
        }
    }
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    Figures {
        notes: unseen.len(),
        placed: percent(placed, unseen.len()),
        right: percent(right, placed),
        swapped: percent(swapped, placed),
    }
}

/// Projects label bumps in every way, so `dependency` is right for any note that looks like one.
fn is_right(kind: &str, Example { text, labels, .. }: &Example) -> bool {
    let has_version =
        text.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b'.', b'0'..=b'9']));
    let looks_like_bump = text.len() <= LONGEST_BUMP
        && has_version
        && mentions(text, &["bump", "updat", "upgrad", "built with", "built using"]);
    labels.iter().any(|label| label == section(kind)) || (kind == "dependency" && looks_like_bump)
}

/// Whether a fix was taken for a feature, or the other way round.
fn is_swapped(kind: &str, example: &Example) -> bool {
    let has = |head| example.labels.iter().any(|label| head_of_family(label) == Some(head));
    match head_of_family(kind) {
        Some("bug") => has("feature") && !has("bug"),
        Some("feature") => has("bug") && !has("feature"),
        _ => false,
    }
}

impl Figures {
    /// Each row counts the same, however many notes it has.
    pub fn mean(rows: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> f64| rows.iter().map(of).sum::<f64>() / rows.len() as f64;
        Self {
            notes: rows.iter().map(|row| row.notes).sum(),
            placed: mean(|row| row.placed),
            right: mean(|row| row.right),
            swapped: mean(|row| row.swapped),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { notes, placed, right, swapped } = self;
        write!(f, "{notes} | {placed:.1}% | {right:.1}% | {swapped:.1}%")
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(minor) => write!(f, "Kubernetes 1.{minor}"),
            Self::Project(name) => f.write_str(name),
            Self::Invented => f.write_str("invented"),
        }
    }
}
