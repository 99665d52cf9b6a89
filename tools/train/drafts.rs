//! The published, labelled notes of each release's JSON draft.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::features;
use crate::model::KINDS;

pub struct Note {
    /// The `36` of release 1.36.
    pub minor: u32,
    pub text: String,
    pub features: Vec<u32>,
    /// Which of [`KINDS`] it is labelled with.
    pub kinds: [bool; KINDS.len()],
    pub labels: Vec<String>,
}

#[derive(Deserialize)]
struct Stored {
    text: String,
    kinds: Option<Vec<String>>,
    #[serde(default)]
    do_not_publish: bool,
}

/// Oldest release first. A note that two drafts list counts for the first alone, so that leaving
/// a release out leaves all of its PRs out.
pub fn read(checkout: &Path) -> Result<Vec<Note>> {
    let mut seen = std::collections::BTreeSet::new();
    let mut notes = Vec::new();
    for minor in 0..200 {
        let folder = checkout.join(format!("releases/release-1.{minor}"));
        let paths = ["release-notes/release-notes-draft.json", "release-notes-draft.json"]
            .map(|name| folder.join(name));
        let Some(path) = paths.iter().find(|path| path.exists()) else { continue };
        let draft: BTreeMap<String, Stored> = serde_json::from_slice(&std::fs::read(path)?)
            .with_context(|| format!("cannot read {}", path.display()))?;
        for (pull, Stored { text, kinds, do_not_publish }) in draft {
            let labels: Vec<String> = kinds.into_iter().flatten().map(section).collect();
            let is_note = text.split_whitespace().count() > 1;
            if !do_not_publish && is_note && !labels.is_empty() && seen.insert(pull) {
                let mut found = Vec::new();
                features::extract(&text, &mut found);
                let kinds = KINDS.map(|kind| labels.iter().any(|label| label == kind));
                notes.push(Note { minor, text, features: found, kinds, labels });
            }
        }
    }
    Ok(notes)
}

fn section(label: String) -> String {
    match label.as_str() {
        "regression" => "bug".to_owned(),
        "flake" => "cleanup".to_owned(),
        _ => label,
    }
}
