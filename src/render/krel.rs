//! krel's JSON, which has each note's bullet beside its fields.

use anyhow::Result;

use super::{Options, bullet};
use crate::formats::json::krel;
use crate::model::Notes;

pub fn render(notes: &Notes, options: Options) -> Result<String> {
    let options = Options { show_release: false, doc_links: false, ..options };
    krel::write(notes, |entry| bullet::render(entry, options))
}
