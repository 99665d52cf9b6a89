use std::path::Path;

use anyhow::{Context, Result};

use super::{Common, show_request, show_url};
use crate::cli::output;
use crate::jobs::project::Project;
use crate::jobs::publish::release;
use crate::outside::git::{Git, Location};

pub fn run(common: &Common, project: &mut Project) -> Result<()> {
    let (notes, release) = common.curated(project)?;
    let repo = project.config.repo.as_ref().or(notes.range.as_ref().map(|range| &range.repo));
    let git = Git::open(Path::new(".")).ok();
    let location = git
        .as_ref()
        .and_then(|git| git.project(repo).ok())
        .or(repo.cloned().map(Location::on_github));
    let location = location
        .context("cannot tell which repository the release is for; pass --repo OWNER/NAME")?;
    let is_its_checkout = |git: &Git| {
        git.remotes().is_ok_and(|remotes| {
            remotes.iter().any(|remote| remote.location.as_ref() == Some(&location))
        })
    };
    let git = git.filter(is_its_checkout);
    let tag_prefix = &project.config.collect.tag_prefix;
    let tagged = git.as_ref().map_or(Ok(Vec::new()), |git| git.tagged_releases(tag_prefix))?;
    // The tag's own spelling, with or without a `v`.
    let release = tagged.iter().find(|own| **own == release).cloned().unwrap_or(release);
    // A tag that is here may not have been pushed, so its commit is sent all the same.
    let find = |revision: &str| git.as_ref()?.find_commit(revision);
    let commit = find(&format!("refs/tags/{tag_prefix}{release}"))
        .or_else(|| notes.range.as_ref().map(|range| range.commit.clone()))
        .or_else(|| find("HEAD"));
    if commit.is_none() {
        output::warn(&format!(
            "if {release} has no tag yet, GitHub will tag the default branch; to choose the commit, run this in a checkout of {}",
            location.repo
        ));
    }
    let request =
        release::Request { repo: &location.repo, release: &release, tag_prefix, commit, tagged };

    let endpoint = project.endpoint(&location.host)?;
    let can_skip_github = common.dry_run && endpoint.token()?.is_none();
    let client = (!can_skip_github).then(|| project.sign_in(endpoint)).transpose()?;
    let plan = release::plan(client.as_ref(), request, &notes, common.options(project))?;
    plan.left_out
        .inspect(|what| output::warn(&format!("left out to fit a release's body: {what}")));
    plan.not_in_template.inspect(|warning| output::warn(warning));
    if let Some(newer) = &plan.newer {
        output::warn(&format!(
            "{newer} is newer, so untick \"Set as the latest release\" when you publish this draft"
        ));
    }
    let url = match (&plan.write, client) {
        (None, _) => plan.url.inspect(|_| output::say("The draft release is up to date")),
        (Some(write), Some(client)) if !common.dry_run => Some(client.write(write)?),
        (write, _) => return show_request(write.as_ref()),
    };
    show_url(url)
}
