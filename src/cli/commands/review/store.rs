//! Saves an editor's answers in map files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::project::{self, Project};
use crate::formats::maps::edit::{self, Change};
use crate::formats::maps::{self, Maps};
use crate::model::limits;
use crate::outside::files;

pub struct Store {
    /// Never empty. They need not exist yet.
    folders: Vec<PathBuf>,
}

impl Store {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders }
    }

    /// Where new maps go.
    pub fn folder(&self) -> &Path {
        self.folders.last().map_or(Path::new("."), PathBuf::as_path)
    }

    pub fn maps(&self, project: &Project) -> Result<Maps> {
        let existing: Vec<PathBuf> =
            self.folders.iter().filter(|folder| folder.exists()).cloned().collect();
        if existing.is_empty() {
            Ok(Maps::default())
        } else {
            project::read_maps(&project.map_files(&existing)?)
        }
    }

    /// Each change goes to the file that has the PR's last map, or to a new one. Nothing is
    /// written unless all of them can be made.
    pub fn save<'a>(
        &self,
        changes: impl Iterator<Item = (u64, &'a Change)>,
        maps: &Maps,
    ) -> Result<()> {
        let mut changed = BTreeMap::new();
        for (pull, change) in changes {
            let path = maps.of(pull).last().map_or_else(
                || self.folder().join(maps::file_name(pull)),
                |map| PathBuf::from(&*map.origin.file),
            );
            let mut file = match changed.remove(&path) {
                Some(file) => file,
                None => {
                    files::read_if_present(&path, limits::SMALL_FILE_BYTES)?.unwrap_or_default()
                }
            };
            file.text = edit::apply(&path.display().to_string(), &file.text, pull, change)?;
            changed.insert(path, file);
        }
        changed
            .iter()
            .try_for_each(|(path, file)| files::create(path, &file.encoding.encode(&file.text)))
    }
}
