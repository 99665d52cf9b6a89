//! The `collect` settings: defaults for the flags of the same names.

use serde::Deserialize;

use crate::formats::description::NoteFrom;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Collect {
    pub note_from: NoteFrom,
    pub tag_prefix: String,
    pub paths: Vec<String>,
    pub require_labels: Vec<String>,
}
