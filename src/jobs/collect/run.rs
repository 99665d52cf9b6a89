//! Collects the checkout that relnote runs in: finds its repository and range, and asks GitHub.

use std::net::IpAddr;
use std::path::{Component, Path};
use std::thread::{self, ScopedJoinHandle};

use anyhow::{Context, Result};

use super::log::Log;
use super::{CollectScope, go_mod};
use crate::jobs::load::{Input, Unit};
use crate::jobs::project::Project;
use crate::jobs::pull_template::TemplateLines;
use crate::model::{GITHUB_HOST, Range, Release};
use crate::outside::git::{self, ChosenRange, Git, Location, RangeRequest};
use crate::outside::github::{CacheUse, Endpoint, Pulls};

/// What to collect, besides what the settings say.
pub struct CollectRequest {
    /// `FROM..TO`, with either end left out.
    pub range: Option<String>,
    /// Chooses the ends that `range` leaves out.
    pub release: Option<Release>,
    /// A pre-release may start the range.
    pub incremental: bool,
    /// In place of the `paths` setting, as they were typed.
    pub paths: Vec<String>,
    pub offline: bool,
    pub cache: CacheUse,
}

pub fn run(wanted: &CollectRequest, project: &Project) -> Result<Input> {
    let config = &project.config;
    let git = Git::open(Path::new("."))?;
    git.refuse_shallow()?;
    let paths = if wanted.paths.is_empty() {
        config.collect.paths.clone()
    } else {
        wanted.paths.iter().map(|path| from_root(path)).collect::<Result<_>>()?
    };
    let remotes = git.remotes()?;
    let mut location = git.project_among(&remotes, config.repo.as_ref())?;
    let endpoint = project.endpoint(&location.host)?;
    let api_host = endpoint.host.clone();
    let mut on_the_web = remotes.iter().filter(|r| r.is_web).flat_map(|remote| &remote.location);
    let may_be_alias = on_the_web.all(|web| web.host != location.host);
    if may_be_alias && is_web_host(&endpoint) {
        location.host.clone_from(&api_host);
    }
    let asked = RangeRequest {
        range: wanted.range.as_deref(),
        release: wanted.release.as_ref(),
        incremental: wanted.incremental,
        tag_prefix: &config.collect.tag_prefix,
        release_branch: config.collect.release_branch.as_ref(),
    };

    // git and the cache are read in other threads, while this one signs in and waits for GitHub.
    let folder = project.surroundings.cache_folder.as_deref();
    let (range, cache, client) = thread::scope(|scope| {
        let range = scope.spawn(|| git::choose_range(&git, &remotes, asked));
        let cache = scope.spawn(|| Pulls::load(&api_host, &location.repo, folder, wanted.cache));
        let client = (!wanted.offline).then(|| project.sign_in(endpoint)).transpose();
        (finish(range), finish(cache), client)
    });
    let (range, client) = (range?, client?);
    announce(&location, &range, project);
    let (log, pulls) = thread::scope(|scope| {
        let log = scope.spawn(|| Log::read(&git, &range, &paths));
        let pulls = Pulls::check(cache, client.as_ref());
        (finish(log), pulls)
    });
    let (log, mut pulls) = (log?, pulls?);

    let template = TemplateLines::of_project(&git.root);
    let scope = CollectScope {
        git: &git,
        template: &template,
        location: &location,
        range: &range,
        paths: &paths,
        config,
    };
    let mut notes = super::collect(&log, &mut pulls, &scope)?;
    if config.collect.dependencies {
        let from = range.from.as_ref().map(|from| from.commit.as_str());
        notes.dependencies = go_mod::changes(&git, from, &range.to.commit, &paths)?;
    }
    if *pulls.repo() != location.repo {
        project.say(&format!("{} is now called {}", location.repo, pulls.repo()));
    }
    if !notes.entries.is_empty() && notes.entries.iter().all(|entry| entry.text.is_empty()) {
        project.warn(
            "no PR here has a `release-note` block; `--note-from title` takes their titles instead",
        );
    }
    let from = range.from.map(|from| from.name);
    let previous =
        from.as_deref().and_then(|tag| Release::parse(tag.strip_prefix(asked.tag_prefix)?));
    let releases = previous.into_iter().chain(range.release.clone()).collect();
    notes.range = Some(Range {
        repo: pulls.repo().clone(),
        from,
        to: range.to.name,
        commit: range.to.commit,
        release: range.release,
    });
    Ok(Input { notes, releases, unit: Unit::Pulls, ..Input::default() })
}

fn finish<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A path that starts with `.` or `..` counts from the current folder, and any other from the root.
fn from_root(path: &str) -> Result<String> {
    match Path::new(path).components().next() {
        Some(Component::CurDir | Component::ParentDir) => {
            Git::path_from_root(path).context("--path")
        }
        _ => Ok(path.to_owned()),
    }
}

/// Whether the API's address is of a form that tells where the web pages are. That is surer than an
/// SSH remote, whose host may be an alias.
fn is_web_host(Endpoint { host, rest, .. }: &Endpoint) -> bool {
    let name =
        host.rsplit_once(':').map_or(host.as_str(), |(name, _)| name).trim_matches(['[', ']']);
    let is_named = name != "localhost" && name.parse::<IpAddr>().is_err();
    host == GITHUB_HOST || host.ends_with(".ghe.com") || (is_named && rest.ends_with("/api/v3"))
}

fn announce(location: &Location, range: &ChosenRange, project: &Project) {
    let from = range.from.as_ref().map_or(String::new(), |from| format!("{}..", from.name));
    let goal = range.release.as_ref().map_or(String::new(), |release| format!(" for {release}"));
    project.say(&format!(
        "Collecting {} {from}{}{goal} ({})",
        location.repo, range.to.name, range.why
    ));
    range.warnings.iter().for_each(|warning| project.warn(warning));
}
