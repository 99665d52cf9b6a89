//! The `description` settings: the form in which a project's contributors write a note.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::model::Meaning;

/// Where a note says what sort of change it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum TypeFrom {
    /// A `/kind` line or a label. It may be missing.
    #[default]
    Kind,
    /// A label. It may be missing, since few contributors can set one.
    Label,
    /// The block's name, as in `release-note:bug`.
    Fence,
    /// A tag in front of each line of the block, as in `[BUGFIX]`.
    Line,
    /// An emoji or a prefix in front of the PR's title.
    Title,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Form {
    /// The name of the block that `check` asks for.
    pub block: String,
    pub type_from: TypeFrom,
    /// The types that `check` offers, as they are written. The first is its example.
    pub types: Vec<String>,
    /// With these, a block is named `TYPE AUDIENCE`.
    pub audiences: Vec<String>,
    /// What a ticked box means, by its words up to any explanation.
    pub boxes: BTreeMap<String, Meaning>,
    /// Whether a PR without a block declines a note, as NONE does.
    pub optional: bool,
    /// Whether Prow labels the project's PRs.
    pub prow: bool,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            block: "release-note".to_owned(),
            type_from: TypeFrom::Kind,
            types: Vec::new(),
            audiences: Vec::new(),
            boxes: BTreeMap::new(),
            optional: false,
            prow: true,
        }
    }
}
