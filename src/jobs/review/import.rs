//! Saves the edits that were made in a draft itself as maps.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Store;
use crate::curate::{self, Settings};
use crate::formats::draft::Draft;
use crate::formats::draft::edits::{self, Edits, Present};
use crate::formats::draft::frame::Frame;
use crate::formats::json;
use crate::formats::maps::Sources;
use crate::model::{Notes, limits};
use crate::outside::files;
use crate::render::{self, Options};

/// Reads a draft's markdown and its JSON, whichever of the two is named.
fn read_draft(path: &Path) -> Result<Draft> {
    let named = files::read(path, limits::FILE_BYTES)?.text;
    let other = |extension| {
        Ok::<_, anyhow::Error>(
            files::read_if_present(&path.with_extension(extension), limits::FILE_BYTES)?
                .map(|file| file.text),
        )
    };
    Ok(if json::is_json(&named) {
        Draft { markdown: other("md")?, json: Some(named) }
    } else {
        Draft { markdown: Some(named), json: other("json")? }
    })
}

pub fn import(
    path: &Path,
    read: Notes,
    settings: Settings,
    options: Options,
    store: &Store,
) -> Result<Edits> {
    let name = path.display().to_string();
    let draft = read_draft(path)?.contents(&name, settings.taxonomy)?;
    if draft.listed.is_empty() && draft.stored.is_empty() {
        bail!("{name} has no notes under `## Changes by Kind`; name the draft's markdown or JSON");
    }
    let sources = Sources::of(&read.entries);
    let (notes, _) = curate::curate(read, settings);
    let (ours, _) = render::draft::render(&notes, &Frame::default(), options)?;
    let ours = ours.contents(&name, settings.taxonomy)?;
    let edits = edits::find(
        &draft,
        &Present {
            contents: &ours,
            sources: &sources,
            decisions: &notes.decisions,
            maps: settings.maps,
            taxonomy: settings.taxonomy,
        },
    );
    let changes = edits.changes.iter().map(|((pull, _), change)| (pull.clone(), change.clone()));
    store.save(changes, settings.maps).context("cannot save the edits")?;
    Ok(edits)
}
