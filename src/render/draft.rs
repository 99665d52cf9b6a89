//! The two files of a release team's draft.

use anyhow::Result;

use super::{Options, bullet, release};
use crate::formats::draft::Draft;
use crate::formats::draft::frame::Frame;
use crate::formats::json::krel;
use crate::model::Notes;

/// The draft in the project's layout, and a warning if its template leaves notes out.
pub fn render(notes: &Notes, frame: &Frame, options: Options) -> Result<(Draft, Option<String>)> {
    let written = release::render(notes, options)?;
    let draft = Draft::new(&written.text, krel_json(notes, options)?, frame, options.taxonomy)?;
    Ok((draft, written.warning))
}

pub fn krel_json(notes: &Notes, options: Options) -> Result<String> {
    let options = Options { show_release: false, doc_links: false, ..options };
    krel::write(notes, |entry| bullet::render(entry, options))
}
