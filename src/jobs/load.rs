//! Notes from files, stdin or a git range.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::collect;
use super::project::Project;
use crate::formats::changelog::modules::ModuleList;
use crate::formats::changelog::{self, releases};
use crate::formats::json;
use crate::model::{Entry, Notes, Place, Release, limits};
use crate::outside::files;

pub const MARKDOWN: [&str; 2] = ["md", "markdown"];

pub enum NotesFrom {
    /// Files, folders, or `-` for stdin.
    Files(Vec<PathBuf>),
    Git(collect::CollectRequest),
}

/// What the summary counts as read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Unit {
    #[default]
    Items,
    Pulls,
}

/// Notes as they were read, before any curation.
#[derive(Default)]
pub struct Input {
    pub notes: Notes,
    /// Every release that the input names, with or without notes.
    pub releases: Vec<Release>,
    /// The releases that it counts from, and has no notes of.
    pub baselines: Vec<Release>,
    pub unit: Unit,
    pub files: usize,
    /// Each changelog's text, with the lists of modules in it.
    pub modules: Vec<(String, Vec<ModuleList>)>,
}

impl Input {
    pub fn sole_release(&self) -> Option<&Release> {
        let collected = self.notes.range.as_ref().and_then(|range| range.release.as_ref());
        collected.or(self
            .releases
            .first()
            .filter(|first| self.releases.iter().all(|other| other == *first)))
    }

    /// The release that the notes are for, unless a flag gives it.
    pub fn release(&self, given: Option<&Release>) -> Result<Release> {
        given
            .or(self.sole_release())
            .cloned()
            .context("cannot tell which release the notes are for; pass --release VERSION")
    }
}

pub fn load(source: &NotesFrom, project: &Project) -> Result<Input> {
    let mut input = match source {
        NotesFrom::Files(paths) => from_files(paths, project)?,
        NotesFrom::Git(wanted) => collect::run(wanted, project)?,
    };
    // A renamed repository's PRs bear its present name, whatever the settings call it.
    let range = if input.unit == Unit::Pulls { input.notes.range.as_ref() } else { None };
    let collected = range.and_then(|range| range.repo.clone());
    input.notes.settle_home(collected.as_ref().or(project.config.repo.as_ref()));
    Ok(input)
}

fn from_files(paths: &[PathBuf], project: &Project) -> Result<Input> {
    let mut input = Input::default();
    for path in paths {
        if !path.is_dir() {
            input.add(path, files::read_or_stdin(path, limits::FILE_BYTES)?, project)?;
            continue;
        }
        let (found, before) =
            (files::walk(path, &[&MARKDOWN[..], &["json"]].concat())?, input.files);
        for path in &found {
            let is_json = files::has_extension(path, &["json"]);
            // A draft's JSON and its markdown are the same notes, and the markdown is what is published.
            if is_json && found.binary_search(&path.with_extension("md")).is_ok() {
                continue;
            }
            let file = files::read(path, limits::FILE_BYTES)?;
            if !is_json || json::holds_notes(&file.text) {
                input.add(path, file, project)?;
            }
        }
        ensure!(
            input.files > before,
            "{} holds no markdown and no notes JSON; name the files themselves",
            path.display()
        );
    }
    Ok(input)
}

impl Input {
    fn add(&mut self, path: &Path, file: files::Text, project: &Project) -> Result<()> {
        let (mut notes, mut releases) = if json::is_json(&file.text)
            || files::has_extension(path, &["json"])
        {
            let mut notes = json::read(&file.name, &file.text)?;
            let named =
                if notes.range.is_none() { releases::of_file_name(&file.name) } else { None };
            for entry in notes.entries.iter_mut().filter(|entry| entry.place == Place::Unknown) {
                entry.place = named.clone().into();
            }
            let listed = notes.entries.iter().flat_map(Entry::releases).cloned();
            let mut releases: Vec<Release> = listed.collect();
            if notes.entries.is_empty() {
                releases.extend(named);
            }
            (notes, releases)
        } else {
            let mut outline = changelog::read(&file.name, &file.text, &project.config.taxonomy)?;
            let releases = outline.releases().cloned().collect();
            self.baselines.append(&mut outline.baselines);
            self.modules.push((file.text, outline.modules));
            (outline.notes, releases)
        };
        if notes.entries.is_empty() {
            project.warn(&format!(
                "{} has no notes; a note is a bullet such as `- Fixed a leak. (#12, @login)`",
                file.name
            ));
        }
        releases.dedup();
        // Some drafts still bear the heading of the release candidate that they were made from.
        let is_draft_of = |release: &Release| match &releases[..] {
            [only] => {
                only < release
                    && only.version().core() == release.version().core()
                    && releases::of_file_name(&file.name).is_none()
            }
            named => named.is_empty(),
        };
        if let Some(release) =
            release_of_folder(path).filter(|release| notes.range.is_none() && is_draft_of(release))
        {
            let places = notes.entries.iter_mut().map(|entry| &mut entry.place);
            places
                .chain(notes.skipped.iter_mut().map(|skipped| &mut skipped.place))
                .for_each(|place| *place = Place::In(release.clone()));
            releases = vec![release];
        }
        self.releases.append(&mut releases);
        self.notes.append(notes);
        self.files += 1;
        Ok(())
    }
}

/// A draft has no version heading, but lives in a folder such as `release-1.33`.
fn release_of_folder(path: &Path) -> Option<Release> {
    if path == "-" {
        return None;
    }
    let path = std::path::absolute(path).ok()?;
    path.ancestors()
        .skip(1)
        .take(3)
        .find_map(|folder| Release::of_branch(folder.file_name()?.to_str()?))
}
