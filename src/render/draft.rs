//! The two files of a release team's draft.

use anyhow::Result;

use super::{Options, bullet, markdown};
use crate::formats::draft::Draft;
use crate::formats::draft::frame::Frame;
use crate::formats::json::krel;
use crate::model::Notes;

pub fn render(notes: &Notes, frame: &Frame, options: Options) -> Result<Draft> {
    let json = krel_json(notes, options)?;
    Draft::new(&markdown::render(notes, options), json, frame, options.taxonomy)
}

pub fn krel_json(notes: &Notes, options: Options) -> Result<String> {
    let options = Options { show_release: false, doc_links: false, ..options };
    krel::write(notes, |entry| bullet::render(entry, options))
}
