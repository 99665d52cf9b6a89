//! Trains the kind classifier and learns the style vocabulary from a checkout of
//! kubernetes/sig-release. `docs/classifier.md` has the method.
//!
//!     cargo run --release --example train -- CHECKOUT

#![expect(clippy::print_stdout, reason = "the figures are this tool's output")]

#[path = "../../src/curate/classify/cues.rs"]
mod cues;
mod drafts;
#[path = "../../src/curate/classify/features.rs"]
mod features;
mod fit;
#[path = "../../src/curate/classify/model.rs"]
mod model;
mod vocabulary;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use drafts::Note;
use model::{KINDS, Model};

/// The share of unseen notes that the threshold is set to place.
const COVERAGE: f64 = 0.75;
/// How many of the newest releases set the threshold, each left out in turn. As many before them
/// are then a check that nothing was tuned on.
const HELD_OUT: usize = 6;

fn main() -> Result<()> {
    let checkout: PathBuf =
        std::env::args_os().nth(1).context("name a checkout of kubernetes/sig-release")?.into();
    let notes = drafts::read(&checkout)?;
    let mut releases: Vec<u32> = notes.iter().map(|note| note.minor).collect();
    releases.dedup();
    ensure!(
        releases.len() >= 2 * HELD_OUT,
        "{} has too few release-notes-draft.json files",
        checkout.display()
    );

    let outcomes: Vec<(u32, Vec<Outcome>)> = releases[releases.len() - 2 * HELD_OUT..]
        .iter()
        .map(|&minor| (minor, left_out(&notes, minor)))
        .collect();
    let (earlier, newest) = outcomes.split_at(HELD_OUT);
    let threshold = threshold_for(&pooled(newest));
    println!("| left out | notes | placed | right |\n| --- | --- | --- | --- |");
    for trials in newest.chunks(1).chain([newest, earlier]) {
        print_row(trials, threshold);
    }

    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let bytes = fit::train(&notes.iter().collect::<Vec<_>>(), threshold);
    println!(
        "\n{} notes, threshold {:.3}, {} bytes",
        notes.len(),
        Model(&bytes).threshold(),
        bytes.len()
    );
    std::fs::write(source.join("curate/classify/kinds.bin"), bytes)?;
    std::fs::write(source.join("curate/style/vocabulary.txt"), vocabulary::learn(&notes))?;
    Ok(())
}

#[derive(Clone, Copy)]
struct Outcome<'a> {
    note: &'a Note,
    kind: &'static str,
    confidence: f32,
}

impl Outcome<'_> {
    /// `None` if the note is not placed. A guess is right if it is among the labels.
    fn is_right(&self, threshold: f32) -> Option<bool> {
        let guess =
            cues::kind(&self.note.text).or((self.confidence >= threshold).then_some(self.kind))?;
        Some(self.note.labels.iter().any(|label| label == guess))
    }
}

/// How a model that never saw a release does on it.
fn left_out<'a>(notes: &'a [Note], minor: u32) -> Vec<Outcome<'a>> {
    let (test, train): (Vec<&Note>, Vec<&Note>) =
        notes.iter().partition(|note| note.minor == minor);
    let bytes = fit::train(&train, 0.0);
    let outcome = |note: &'a Note| {
        let (kind, confidence) = Model(&bytes).predict(&note.features);
        Outcome { note, kind: KINDS[kind], confidence }
    };
    test.into_iter().map(outcome).collect()
}

/// It looks at confidences alone, never at which guesses were right.
fn threshold_for(outcomes: &[Outcome]) -> f32 {
    let mut confidences: Vec<f32> = outcomes.iter().map(|outcome| outcome.confidence).collect();
    confidences.sort_by(|a, b| b.total_cmp(a));
    (confidences[(confidences.len() as f64 * COVERAGE) as usize] * 1000.0).round() / 1000.0
}

fn pooled<'a>(trials: &[(u32, Vec<Outcome<'a>>)]) -> Vec<Outcome<'a>> {
    trials.iter().flat_map(|(_, outcomes)| outcomes).copied().collect()
}

fn print_row(trials: &[(u32, Vec<Outcome>)], threshold: f32) {
    let name = match trials {
        [(first, _), .., (last, _)] => format!("1.{first} to 1.{last}"),
        _ => format!("1.{}", trials[0].0),
    };
    let outcomes = pooled(trials);
    let placed: Vec<_> =
        outcomes.iter().filter_map(|outcome| outcome.is_right(threshold)).collect();
    let right = placed.iter().filter(|is_right| **is_right).count();
    let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    println!(
        "| {name} | {} | {:.1}% | {:.1}% |",
        outcomes.len(),
        percent(placed.len(), outcomes.len()),
        percent(right, placed.len())
    );
}
