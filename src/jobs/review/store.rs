//! Saves an editor's answers in map files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Item;
use crate::formats::maps::edit::{self, Change};
use crate::formats::maps::{self, Maps};
use crate::jobs::project::Project;
use crate::model::PullId;
use crate::model::limits;
use crate::outside::files;

pub struct Store {
    /// Never empty. They need not exist yet.
    folders: Vec<PathBuf>,
}

/// The places that a review was told of, or can infer.
pub struct Folders<'a> {
    pub given: &'a [PathBuf],
    /// The folder of maps in the checkout that keeps the draft.
    pub in_checkout: Option<PathBuf>,
    pub imported_draft: Option<&'a Path>,
    pub first_input: Option<&'a Path>,
}

impl Store {
    pub fn new(places: Folders, project: &Project) -> Self {
        let (mut folders, own) = (places.given.to_vec(), project.maps_folder());
        if let Some(in_checkout) = places.in_checkout {
            if folders.is_empty() && own.exists() {
                folders.push(own.clone());
            }
            folders.insert(0, in_checkout);
        }
        if folders.is_empty() {
            let beside = |path: &Path| path.with_file_name("maps");
            let beside_input = places.first_input.map(beside).filter(|folder| folder.is_dir());
            let nearby = places.imported_draft.map(beside).or(beside_input);
            folders.push(nearby.filter(|_| project.config.maps.is_none()).unwrap_or(own));
        }
        Self { folders }
    }

    /// Where new maps go.
    pub fn folder(&self) -> &Path {
        self.folders.last().map_or(Path::new("."), PathBuf::as_path)
    }

    pub fn maps(&self, project: &Project) -> Result<Maps> {
        let existing: Vec<PathBuf> =
            self.folders.iter().filter(|folder| folder.exists()).cloned().collect();
        if existing.is_empty() { Ok(Maps::default()) } else { project.maps(&existing) }
    }

    /// Saves a model's wordings as maps that still wait for review, and counts them. A note that
    /// an editor has answered before is passed over, so that no model replaces an editor's words.
    pub fn save_suggestions(
        &self,
        model: &str,
        suggestions: &[(&Item, &str)],
        maps: &Maps,
    ) -> Result<usize> {
        let (mut changes, mut saved) = (BTreeMap::new(), 0);
        for (item, text) in suggestions.iter().filter(|(item, _)| item.changed.is_none()) {
            saved += 1;
            for source in item.sources.iter().filter(|source| source.says_the_same) {
                let change = Change {
                    text: Some((*text).to_owned()),
                    source_text: source.text.clone(),
                    model: Some(model.to_owned()),
                    ..Change::default()
                };
                changes.insert(source.pull.clone(), change);
            }
        }
        self.save(&changes, maps).map(|()| saved)
    }

    /// Each change goes to the file that has the PR's last map, or to a new one. Nothing is
    /// written unless all of them can be made.
    pub fn save(&self, changes: &BTreeMap<PullId, Change>, maps: &Maps) -> Result<()> {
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
