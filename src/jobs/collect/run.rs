//! Collects the checkout that relnote runs in: finds its repository and range, and asks GitHub.

use std::path::Path;

use anyhow::Result;

use super::Request;
use crate::jobs::load::{Input, Unit};
use crate::jobs::project::Project;
use crate::model::Release;
use crate::outside::git::{self, Git};
use crate::outside::github::{CacheUse, Pulls};

/// What to collect, besides what the settings say.
pub struct Wanted {
    /// `FROM..TO`, with either end left out.
    pub range: Option<String>,
    /// Chooses the ends that `range` leaves out.
    pub release: Option<Release>,
    pub dependencies: bool,
    pub offline: bool,
    pub cache: CacheUse,
}

pub fn run(wanted: &Wanted, project: &Project) -> Result<Input> {
    let settings = &project.config.collect;
    let git = Git::open(Path::new("."))?;
    git.refuse_shallow()?;
    let location = git.project(project.config.repo.as_ref())?;
    let range = git::choose_range(
        &git,
        wanted.range.as_deref(),
        wanted.release.as_ref(),
        &settings.tag_prefix,
    )?;
    let endpoint = project.endpoint(&location.host)?;
    let host = endpoint.host.clone();
    let client = (!wanted.offline).then(|| project.sign_in(endpoint)).transpose()?;
    let span = range.from.as_ref().map_or(range.to.clone(), |from| format!("{from}..{}", range.to));
    let goal = range.release.as_ref().map_or(String::new(), |release| format!(" for {release}"));
    project.say(&format!("Collecting {} {span}{goal} ({})", location.repo, range.why));
    if let Some(tag) = &range.overlaps {
        project.warn(&format!(
            "{tag} has no final tag yet, so its PRs are included; to leave them out, give the range {tag}.."
        ));
    }

    let folder = project.surroundings.cache_folder.as_deref();
    let mut pulls = Pulls::open(client.as_ref(), &host, &location.repo, folder, wanted.cache)?;
    let request = Request {
        location: &location,
        range: &range,
        config: &project.config,
        dependencies: wanted.dependencies,
    };
    let notes = super::collect(&git, &mut pulls, &request)?;
    if *pulls.repo() != location.repo {
        project.say(&format!("{} is now called {}", location.repo, pulls.repo()));
    }
    if !notes.entries.is_empty() && notes.entries.iter().all(|entry| entry.text.is_empty()) {
        project.warn(
            "no PR here has a `release-note` block; `--note-from title` takes their titles instead",
        );
    }
    let from = range
        .from
        .as_deref()
        .and_then(|tag| Release::parse(tag.strip_prefix(&settings.tag_prefix)?));
    let releases = from.into_iter().chain(range.release).collect();
    Ok(Input { notes, releases, unit: Unit::Pulls, ..Input::default() })
}
