//! Notes from files, stdin or a git range.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::collect;
use super::project::Project;
use crate::formats::{changelog, json};
use crate::model::{Notes, Place, Release, limits};
use crate::outside::files;

pub const MARKDOWN: [&str; 2] = ["md", "markdown"];

pub enum Source {
    /// Files, folders, or `-` for stdin.
    Files(Vec<PathBuf>),
    Git(collect::Wanted),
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

pub fn load(source: &Source, project: &Project) -> Result<Input> {
    let mut input = match source {
        Source::Files(paths) => from_files(paths, project)?,
        Source::Git(wanted) => collect::run(wanted, project)?,
    };
    // A renamed repository's PRs bear its present name, whatever the settings call it.
    let range = input.notes.range.as_ref().filter(|_| input.unit == Unit::Pulls);
    let collected = range.map(|range| range.repo.clone());
    input.notes.settle_home(collected.as_ref().or(project.config.repo.as_ref()));
    Ok(input)
}

fn from_files(paths: &[PathBuf], project: &Project) -> Result<Input> {
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() { files::walk(path, &MARKDOWN)? } else { vec![path.clone()] };
        ensure!(
            !found.is_empty(),
            "{} holds no markdown files; name the files themselves",
            path.display()
        );
        files.extend(found);
    }
    let mut input = Input::default();
    for path in &files {
        let file = files::read_or_stdin(path, limits::FILE_BYTES)?;
        let (mut notes, mut releases) = if json::is_json(&file.text)
            || files::has_extension(path, &["json"])
        {
            (json::read(&file.name, &file.text)?, Vec::new())
        } else {
            let read = changelog::read(&file.name, &file.text, &project.config.taxonomy)?;
            input.baselines.extend(read.baselines);
            (read.notes, read.headings.into_iter().filter_map(|heading| heading.release).collect())
        };
        if notes.entries.is_empty() {
            project.warn(&format!(
                "{} has no notes; a note is a bullet such as `- Fixed a leak. (#12, @login)`",
                file.name
            ));
        }
        releases.extend(notes.entries.iter().flat_map(|entry| entry.releases()).cloned());
        // Some drafts still bear the heading of the release candidate that they were made from.
        let is_draft_of = |release: &Release| {
            releases.iter().all(|own| {
                own < release
                    && own.version().core() == release.version().core()
                    && *own == releases[0]
            })
        };
        if let Some(release) =
            release_of_folder(path).filter(|release| notes.range.is_none() && is_draft_of(release))
        {
            notes.entries.iter_mut().for_each(|entry| entry.place = Place::In(release.clone()));
            releases = vec![release];
        }
        releases.dedup();
        input.releases.append(&mut releases);
        input.notes.append(notes);
    }

    Ok(input)
}

/// A draft has no version heading, but lives in a folder such as `release-1.33`.
fn release_of_folder(path: &Path) -> Option<Release> {
    let path = std::path::absolute(path).ok().filter(|_| path != "-")?;
    path.ancestors()
        .skip(1)
        .take(3)
        .find_map(|folder| Release::of_branch(folder.file_name()?.to_str()?))
}
