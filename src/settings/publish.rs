use std::path::{Component, Path};

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::model::Release;

/// Where a release's files live, with `{minor}` (1.2) and `{release}` (v1.2.0) filled in.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Layout {
    pub draft: String,
    pub json: String,
    pub maps: String,
    pub branch: String,
    /// As if `publish changelog` were always given `--keep-edits`.
    pub keep_edits: bool,
}

impl Default for Layout {
    fn default() -> Self {
        let in_folder = |name| format!("releases/release-{{minor}}/release-notes/{name}");
        Self {
            draft: in_folder("release-notes-draft.md"),
            json: in_folder("release-notes-draft.json"),
            maps: in_folder("maps"),
            branch: "release-notes-draft-{minor}".to_owned(),
            keep_edits: false,
        }
    }
}

impl Layout {
    pub fn for_release(&self, release: &Release) -> Result<Self> {
        let (major, minor) = release.version().line();
        let fill = |pattern: &String| {
            let path = pattern
                .replace("{minor}", &format!("{major}.{minor}"))
                .replace("{release}", release.as_str());
            let path = path.trim_start_matches("./").trim_end_matches('/').to_owned();
            let is_inside =
                Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(
                is_inside && !path.is_empty(),
                "the `publish` setting `{pattern}` leaves the checkout; give a path within it"
            );
            Ok(path)
        };
        Ok(Self {
            draft: fill(&self.draft)?,
            json: fill(&self.json)?,
            maps: fill(&self.maps)?,
            branch: fill(&self.branch)?,
            keep_edits: self.keep_edits,
        })
    }
}
