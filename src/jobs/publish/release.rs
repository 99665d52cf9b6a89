//! A draft GitHub release.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::Receipt;
use crate::formats::frame::Frame;
use crate::jobs::project::Project;
use crate::model::{GitRange, Notes, Release};
use crate::outside::git::{Git, Location};
use crate::outside::github::rest::Write;
use crate::render::{self, Options, fit};
use crate::text::digest;

/// What a release's body is made of.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    Notes(&'a Notes, Options<'a>),
    /// Markdown that is taken as it stands.
    Written(&'a str),
}

/// Creates or updates the draft. A dry run without a token takes it that there is none yet.
pub fn publish(
    contents: Contents,
    release: &Release,
    dry_run: bool,
    project: &Project,
) -> Result<Receipt> {
    let range = if let Contents::Notes(notes, _) = contents { notes.range.as_ref() } else { None };
    let (Location { host, mut repo }, git) = repository(range, project)?;
    let prefix = &project.config.collect.tag_prefix;
    let mut released = git.as_ref().map_or(Ok(Vec::new()), |git| git.tagged_releases(prefix))?;
    // The tag's own spelling, with or without a `v`.
    let release = released.iter().find(|own| *own == release).unwrap_or(release).clone();
    let tag = format!("{prefix}{release}");
    let endpoint = project.endpoint(&host)?;
    let (mut client, mut on_github, mut has_tag) = (None, Vec::new(), false);
    if !dry_run || endpoint.token()?.is_some() {
        let client = client.insert(project.sign_in(endpoint)?);
        repo = client.repository(&repo)?.full_name;
        on_github = client.releases_until(&repo, &tag)?;
        has_tag = client.has_tag(&repo, &tag)?;
    }
    // Naming a commit can take the permission to change workflows, so it is named only if need be.
    let commit = if has_tag { None } else { commit_to_tag(git.as_ref(), &tag, range) };
    if !has_tag && commit.is_none() {
        project.warn(&format!(
            "if {release} has no tag yet, GitHub will tag the default branch; to choose the commit, \
             run this in a checkout of {repo}"
        ));
    }
    let existing = on_github.iter().find(|release| release.tag_name == tag);
    ensure!(
        existing.is_none_or(|release| release.draft),
        "{tag} of {repo} is already published, and relnote changes only drafts; edit it on GitHub"
    );
    let old_body = existing.and_then(|it| it.body.as_deref()).unwrap_or_default().replace('\r', "");
    let body = body(&old_body, &tag, contents, &release, project)?;

    let published = on_github.iter().filter(|release| !release.draft);
    released.extend(published.filter_map(|it| Release::parse(it.tag_name.strip_prefix(prefix)?)));
    let newest = released.iter().filter(|other| !other.version().is_prerelease()).max();
    // GitHub never makes a pre-release the latest.
    let is_prerelease = release.version().is_prerelease();
    if let Some(newer) = newest
        && *newer > release
        && !is_prerelease
    {
        project.warn(&format!(
            "{newer} is newer, so untick \"Set as the latest release\" when you publish this draft"
        ));
    }

    // An update that leaves the tag out would clear it.
    let mut fields = json!({ "tag_name": tag, "body": body, "draft": true });
    if let Some(existing) = existing {
        let has_commit = commit.as_ref().is_none_or(|commit| existing.target_commitish == *commit);
        if has_commit && body.split_whitespace().eq(old_body.split_whitespace()) {
            project.say("The draft release is up to date");
            return Ok(Receipt { url: Some(existing.html_url.clone()), ..Receipt::default() });
        }
    } else {
        fields["name"] = tag.into();
        fields["prerelease"] = is_prerelease.into();
    }
    if let Some(commit) = commit {
        fields["target_commitish"] = commit.into();
    }
    let request = Write::to(&repo, "releases", existing.map(|release| release.id), fields);
    Ok(match client {
        Some(client) if !dry_run => {
            Receipt { url: Some(client.write(&request)?), ..Receipt::default() }
        }
        _ => Receipt { request: Some(request), ..Receipt::default() },
    })
}

/// The repository that the release is for, and this checkout if it is one of that repository.
fn repository(range: Option<&GitRange>, project: &Project) -> Result<(Location, Option<Git>)> {
    let named = project.config.repo.as_ref().or(range.and_then(|range| range.repo.as_ref()));
    if let Ok(git) = Git::open(Path::new("."))
        && let Ok(remotes) = git.remotes()
        && let Ok(location) = git.project_among(&remotes, named)
    {
        let is_its_checkout = remotes.iter().any(|it| it.location.as_ref() == Some(&location));
        return Ok((location, is_its_checkout.then_some(git)));
    }
    let repo =
        named.context("cannot tell which repository the release is for; pass --repo OWNER/NAME")?;
    Ok((Location::on_github(repo.clone()), None))
}

/// That of a tag which was not pushed, else the collected one, else the one that is checked out.
fn commit_to_tag(git: Option<&Git>, tag: &str, range: Option<&GitRange>) -> Option<String> {
    let find = |revision: &str| git?.find_commit(revision);
    let collected = range.map(|range| range.commit.clone());
    find(&format!("refs/tags/{tag}")).or(collected).or_else(|| find("HEAD"))
}

/// GitHub keeps no old versions of a body, so all text outside the markers stays. The closing
/// marker holds a digest of what is between them, by which an edit there is noticed.
fn body(
    old: &str,
    tag: &str,
    contents: Contents,
    release: &Release,
    project: &Project,
) -> Result<String> {
    let frame = Frame::of_body(&format!("the draft {tag}"), old)?;
    ensure!(
        frame.record.is_none_or(|record| record.trim() == digest(frame.generated)),
        "the generated part of the draft {tag} has been edited, so nothing was published; keep \
         those edits in maps or above it, then delete that part with its two comments"
    );
    let around = |generated: &str| frame.around(generated, &format!("{} ", digest(generated)));
    let (notes, options) = match contents {
        Contents::Notes(notes, options) => {
            (notes, Options { release: Some(release.as_str()), ..options })
        }
        Contents::Written(text) => {
            let body = around(text);
            let most = fit::RELEASE_CHARS;
            ensure!(
                body.chars().count() <= most,
                "{release} is longer than the {most} characters that a release's body holds; leave --from-changelog out to have it cut"
            );
            return Ok(body);
        }
    };
    let fitted = fit::release(notes, options, around("").chars().count())?;
    if let Some(what) = &fitted.left_out {
        project.warn(&format!("left out to fit a release's body: {what}"));
    }
    if let Some(warning) = render::release::render(notes, options)?.warning {
        project.warn(&warning);
    }
    Ok(around(&fitted.markdown))
}
