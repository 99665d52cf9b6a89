//! Trains the kind classifier and learns the style vocabulary, from a checkout of
//! kubernetes/sig-release and a folder of changelogs for each other project.
//! `docs/classifier.md` has the method.
//!
//!     cargo run --release --example train -- CHECKOUT FOLDER...

#![expect(clippy::print_stdout, reason = "the figures are this tool's output")]

mod examples;
mod fit;
mod trial;
mod vocabulary;

/// The library keeps its layers private. They are compiled here too, so that the figures are those
/// of the very code that reads changelogs and guesses.
#[allow(unused, reason = "the trainer needs little of them")]
#[path = "../../src"]
mod layers {
    pub mod curate;
    pub mod formats;
    pub mod model;
    pub mod text;
}

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use examples::{Example, Origin};
use layers::{curate, formats, model, text};
use trial::Figures;

/// How many of the newest releases are left out in turn. As many before them are then a check
/// that nothing was tuned on.
const RELEASES_LEFT_OUT: usize = 6;

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let (checkout, folders) = paths
        .split_first()
        .context("name a checkout of kubernetes/sig-release, then each project's folder")?;
    let mut examples = examples::of_drafts(checkout)?;
    let releases = origins(&examples);
    ensure!(
        releases.len() >= 2 * RELEASES_LEFT_OUT,
        "{} has too few release-notes-draft.json files",
        checkout.display()
    );
    let vocabulary = vocabulary::learn(&examples);
    for folder in folders {
        let of_project = examples::of_project(folder)?;
        ensure!(!of_project.is_empty(), "{} has no notes with a kind", folder.display());
        examples.extend(of_project);
    }
    let projects = &origins(&examples)[releases.len()..];
    examples.extend(examples::invented());

    let (earlier, newest) =
        releases[releases.len() - 2 * RELEASES_LEFT_OUT..].split_at(RELEASES_LEFT_OUT);
    println!("| left out | notes | placed | right | fix and feature swapped |");
    println!("| --- | --- | --- | --- | --- |");
    for group in [newest, earlier, projects] {
        let mut rows = Vec::new();
        for origin in group {
            let figures = trial::left_out(&examples, origin);
            println!("| {origin} | {figures} |");
            rows.push(figures);
        }
        if !rows.is_empty() {
            println!("| mean | {} |", Figures::mean(&rows));
        }
    }

    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let weights = fit::train(&examples.iter().collect::<Vec<_>>());
    println!("\n{} notes, {} bytes", examples.len(), weights.len());
    std::fs::write(source.join("curate/classify/kinds.bin"), weights)?;
    std::fs::write(source.join("curate/style/vocabulary.txt"), vocabulary)?;
    Ok(())
}

fn origins(examples: &[Example]) -> Vec<Origin> {
    let mut origins: Vec<Origin> = examples.iter().map(|example| example.origin.clone()).collect();
    origins.dedup();
    origins
}
