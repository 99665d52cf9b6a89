//! Notes from files, stdin or a git range.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::flags::{Collecting, RepoFlag, Source};
use super::project::Project;
use super::{environment, output, progress};
use crate::formats::changelog;
use crate::formats::json;
use crate::jobs::collect::{self, Request};
use crate::model::limits;
use crate::model::{Notes, Release, Repo};
use crate::outside::files::{self, Text};
use crate::outside::git::{self, Git};
use crate::outside::github::{CacheUse, Pulls};

pub const MARKDOWN: [&str; 2] = ["md", "markdown"];
pub const STDIN: &str = "<stdin>";

#[derive(Default)]
pub struct Input {
    pub notes: Notes,
    /// Every release that the input names, with or without notes.
    pub releases: Vec<Release>,
    /// The releases that it counts from, and has no notes of.
    pub baselines: Vec<Release>,
    /// What the summary calls the things that were read.
    pub noun: &'static str,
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

impl RepoFlag {
    pub fn or_setting<'a>(&'a self, project: &'a Project) -> Option<&'a Repo> {
        self.repo.as_ref().or(project.config.repo.as_ref())
    }
}

impl Collecting {
    pub fn tag_prefix<'a>(&'a self, project: &'a Project) -> &'a str {
        self.tag_prefix.as_ref().unwrap_or(&project.config.collect.tag_prefix)
    }
}

impl Source {
    /// `release` chooses the range, where none is given.
    pub fn read(&self, release: Option<&Release>, project: &Project) -> Result<Input> {
        if self.paths.is_empty() {
            from_git(self.range.as_deref(), release, &self.collecting, &self.repo, project)
        } else {
            from_files(&self.paths, &self.repo, project)
        }
    }
}

/// A file, or stdin for `-`.
pub fn text(path: &Path, limit: usize) -> Result<Text> {
    if path == "-" {
        files::read_from(STDIN.to_owned(), io::stdin().lock(), 0, limit)
    } else {
        files::read(path, limit)
    }
}

pub fn from_files(paths: &[PathBuf], repo: &RepoFlag, project: &Project) -> Result<Input> {
    ensure!(
        !paths.is_empty() || !io::stdin().is_terminal(),
        "name a file or a folder to read, or pipe one in"
    );
    let mut files = if paths.is_empty() { vec![PathBuf::from("-")] } else { Vec::new() };
    for path in paths {
        let found = if path.is_dir() { files::walk(path, &MARKDOWN)? } else { vec![path.clone()] };
        ensure!(
            !found.is_empty(),
            "{} holds no markdown files; name the files themselves",
            path.display()
        );
        files.extend(found);
    }
    let mut input = Input { noun: "item", ..Input::default() };
    for path in &files {
        let file = text(path, limits::FILE_BYTES)?;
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
            output::warn(&format!(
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
            notes.entries.iter_mut().for_each(|entry| entry.release = Some(release.clone()));
            releases = vec![release];
        }
        releases.dedup();
        input.releases.append(&mut releases);
        input.notes.append(notes);
    }
    if let Some(repo) = repo.or_setting(project) {
        input.notes.assume_repo(repo);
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

pub fn from_git(
    range: Option<&str>,
    release: Option<&Release>,
    flags: &Collecting,
    repo: &RepoFlag,
    project: &Project,
) -> Result<Input> {
    let settings = &project.config.collect;
    let git = Git::open(Path::new("."))?;
    git.refuse_shallow()?;
    let location = git.project(repo.or_setting(project))?;
    let range = git::choose_range(&git, range, release, flags.tag_prefix(project))?;
    let endpoint = environment::endpoint(&location.host)?;
    let (host, report) = (endpoint.host.clone(), progress::reporter());
    let client = (!flags.offline).then(|| environment::sign_in(endpoint, &report)).transpose()?;
    let span = range.from.as_ref().map_or(range.to.clone(), |from| format!("{from}..{}", range.to));
    let goal = range.release.as_ref().map_or(String::new(), |release| format!(" for {release}"));
    output::say(&format!("Collecting {} {span}{goal} ({})", location.repo, range.why));
    if let Some(tag) = &range.overlaps {
        output::warn(&format!(
            "{tag} has no final tag yet, so its PRs are included; to leave them out, give the range {tag}.."
        ));
    }

    let usage = if flags.refresh { CacheUse::Ignore } else { CacheUse::Check };
    let mut pulls = Pulls::open(
        client.as_ref(),
        &host,
        &location.repo,
        environment::cache_folder().as_deref(),
        usage,
    )?;
    let request = Request {
        location: &location,
        range: &range,
        note_from: flags.note_from.unwrap_or(settings.note_from),
        paths: if flags.changed_paths.is_empty() { &settings.paths } else { &flags.changed_paths },
        labels: if flags.require_label.is_empty() {
            &settings.require_labels
        } else {
            &flags.require_label
        },
        dependencies: flags.dependencies,
        taxonomy: &project.config.taxonomy,
    };
    let notes = collect::collect(&git, &mut pulls, &request)?;
    if *pulls.repo() != location.repo {
        output::say(&format!("{} is now called {}", location.repo, pulls.repo()));
    }
    if !notes.entries.is_empty() && notes.entries.iter().all(|entry| entry.text.is_empty()) {
        output::warn(
            "no PR here has a `release-note` block; `--note-from title` takes their titles instead",
        );
    }
    let from = range
        .from
        .as_deref()
        .and_then(|tag| Release::parse(tag.strip_prefix(flags.tag_prefix(project))?));
    let releases = from.into_iter().chain(range.release).collect();
    Ok(Input { notes, releases, baselines: Vec::new(), noun: "PR" })
}
