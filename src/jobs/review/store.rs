//! Reads the maps for a review, and saves its answers in them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checkout::Checkout;
use super::{Item, earlier};
use crate::formats::maps::edit::{self, Change};
use crate::formats::maps::{self, Maps, Sources, seen};
use crate::jobs::project::Project;
use crate::model::{PullId, limits};
use crate::outside::files::{self, Text};

pub struct Store {
    /// Never empty. They need not exist yet.
    folders: Vec<PathBuf>,
    /// Its maps are the first folder.
    checkout: Option<Checkout>,
    known: RefCell<BTreeMap<PathBuf, Known>>,
}

/// A map file as this review last read or wrote it.
#[derive(Clone, Default)]
struct Known {
    on_disk: String,
    /// The same, unless the PR's branch has a newer version.
    newest: Text,
}

/// The places that a review was told of, or can infer.
pub struct Folders<'a> {
    pub given: &'a [PathBuf],
    /// The checkout that keeps the draft.
    pub in_checkout: Option<Checkout>,
    pub imported_draft: Option<&'a Path>,
    pub first_input: Option<&'a Path>,
}

/// Somebody has changed a map since the review read it.
#[derive(Debug)]
pub struct ChangedOnDisk(PathBuf);

impl fmt::Display for ChangedOnDisk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has changed since it was read; run this again to see it", self.0.display())
    }
}

impl std::error::Error for ChangedOnDisk {}

impl Store {
    pub fn new(places: Folders, project: &Project) -> Self {
        let (mut folders, own) = (places.given.to_vec(), project.maps_folder());
        if let Some(checkout) = &places.in_checkout {
            if folders.is_empty() && own.exists() {
                folders.push(own.clone());
            }
            let in_checkout = checkout.maps_folder();
            folders.retain(|folder| !folder.canonicalize().is_ok_and(|same| same == in_checkout));
            folders.insert(0, in_checkout);
        }
        if folders.is_empty() {
            let beside = |path: &Path| path.with_file_name("maps");
            let beside_input = places.first_input.map(beside).filter(|folder| folder.is_dir());
            let nearby = places.imported_draft.map(beside).or(beside_input);
            folders.push(nearby.filter(|_| project.config.maps.is_none()).unwrap_or(own));
        }
        Self { folders, checkout: places.in_checkout, known: RefCell::default() }
    }

    #[cfg(test)]
    pub(super) fn in_folder(folder: PathBuf) -> Self {
        Self { folders: vec![folder], checkout: None, known: RefCell::default() }
    }

    /// Where new maps go.
    pub fn folder(&self) -> &Path {
        self.folders.last().map_or(Path::new("."), PathBuf::as_path)
    }

    /// Reads the maps. [`Store::save`] later refuses to write over any that has changed since.
    pub fn maps(&self, project: &Project) -> Result<Maps> {
        self.read(|folder| project.map_files(&[folder.to_owned()]))
    }

    pub(super) fn read(&self, files_in: impl Fn(&Path) -> Result<Vec<PathBuf>>) -> Result<Maps> {
        let mut known = self.known.borrow_mut();
        let mut texts: Vec<(PathBuf, Result<Text>)> = Vec::new();
        if let Some(checkout) = &self.checkout {
            let local = checkout.local_maps()?;
            for (name, bytes) in &local {
                let on_disk = files::decode(name.clone(), bytes)?.text;
                known.insert(checkout.path_of(name), Known { on_disk, ..Known::default() });
            }
            for (name, bytes) in checkout.maps_for_review(local)? {
                let path = checkout.path_of(&name);
                let file = files::decode(path.display().to_string(), &bytes);
                texts.push((path, file));
            }
        }
        let plain_folders = &self.folders[usize::from(self.checkout.is_some())..];
        for folder in plain_folders.iter().filter(|folder| folder.exists()) {
            for path in files_in(folder)? {
                let file = files::read(&path, limits::SMALL_FILE_BYTES);
                let on_disk = file.as_ref().map(|file| file.text.clone()).unwrap_or_default();
                known.insert(path.clone(), Known { on_disk, ..Known::default() });
                texts.push((path, file));
            }
        }
        let mut maps = Maps::read(texts.into_iter().map(|(path, file)| {
            let file = file?;
            known.entry(path).or_default().newest = file.clone();
            Ok((file.name, file.text))
        }))?;
        if let Some(checkout) = &self.checkout {
            let ends = checkout.last_fetched().map_or(Vec::new(), Vec::from);
            checkout.add_earlier_reviews(&mut maps, &ends)?;
        }
        plain_folders.iter().try_for_each(|folder| earlier::add_from_folder(&mut maps, folder))?;
        Ok(maps)
    }

    /// Records what the PRs say now, where their maps do not. In a checkout, `publish pr` does that.
    pub fn note_seen(&self, maps: &Maps, sources: &Sources) -> Result<()> {
        let is_ours = self.checkout.is_none() && !self.folder().is_file();
        let Some(text) = maps.seen_file(sources)?.filter(|_| is_ours) else { return Ok(()) };
        let path = self.folder().join(seen::FILE_NAME);
        let is_current = std::fs::read(&path).is_ok_and(|old| old == text.as_bytes());
        if is_current { Ok(()) } else { files::create(&path, text.as_bytes()) }
    }

    /// Saves a model's wordings as maps that still wait for review, and counts them. A note that
    /// an editor has answered before is passed over, so that no model replaces an editor's words.
    pub fn save_suggestions(
        &self,
        model: &str,
        suggestions: &[(&Item, &str)],
        maps: &Maps,
    ) -> Result<usize> {
        let (mut changes, mut saved) = (Vec::new(), 0);
        for (item, text) in suggestions {
            if item.sources.iter().all(|source| !source.is_reviewed) {
                let (text, model) = (Some((*text).to_owned()), Some(model.to_owned()));
                changes.append(&mut item.changes(&Change { text, model, ..Change::default() }));
                saved += 1;
            }
        }
        changes.retain(|(_, change)| change.text.is_some());
        self.save(changes, maps).map(|()| saved)
    }

    /// Each change goes to the file that has the PR's last map, or to a new one. Nothing is
    /// written unless all of them can be made.
    pub fn save(
        &self,
        changes: impl IntoIterator<Item = (PullId, Change)>,
        maps: &Maps,
    ) -> Result<()> {
        let _lock = files::lock(&self.folder().join("any"))?;
        // Each file as it is now, and as it will be.
        let mut edited: BTreeMap<PathBuf, (Text, Text)> = BTreeMap::new();
        for (pull, change) in changes {
            let path = maps.of(&pull).last().map_or_else(
                || self.folder().join(maps::file_name(&pull)),
                |map| PathBuf::from(&*map.origin.file),
            );
            let old = self.read_unchanged(&path, &pull)?;
            let name = path.display().to_string();
            let (_, new) = edited.entry(path).or_insert_with(|| (old.clone(), old));
            new.text = edit::apply(&name, &new.text, &pull, &change)?;
        }
        for (path, (old, new)) in edited {
            let [old_bytes, new_bytes] = [&old, &new].map(|file| file.encoding.encode(&file.text));
            files::create(&path, &new_bytes)?;
            if let Some(checkout) = &self.checkout {
                checkout.note_answer(&path, &old_bytes, &new_bytes)?;
            }
            let mut known = self.known.borrow_mut();
            let known = known.entry(path).or_default();
            // If somebody has changed another PR's map in this file, that one stays guarded.
            if known.newest.text == old.text {
                *known = Known { on_disk: new.text.clone(), newest: new };
            }
        }
        Ok(())
    }

    /// The newest text of a file, unless somebody has changed the map of `pull` in it meanwhile.
    fn read_unchanged(&self, path: &Path, pull: &PullId) -> Result<Text> {
        let known = self.known.borrow().get(path).cloned().unwrap_or_default();
        let now = files::read_if_present(path, limits::SMALL_FILE_BYTES)?.unwrap_or_default();
        if now.text == known.on_disk {
            return Ok(known.newest);
        }
        let map_in = |text: &str| edit::map_in("", text, pull).ok();
        ensure!(
            known.on_disk == known.newest.text && map_in(&now.text) == map_in(&known.on_disk),
            ChangedOnDisk(path.to_owned())
        );
        Ok(now)
    }
}
