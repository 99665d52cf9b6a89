//! A draft GitHub release.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::formats::draft::frame::Frame;
use crate::model::{Notes, Release, Repo};
use crate::outside::github::Client;
use crate::outside::github::rest::Write;
use crate::render::{self, Options, fit};
use crate::text::digest;

pub struct Request<'a> {
    pub repo: &'a Repo,
    pub release: &'a Release,
    pub tag_prefix: &'a str,
    /// The commit to tag if GitHub lacks the tag. Without it, GitHub takes the default branch.
    pub commit: Option<String>,
    /// The releases that git has tags for.
    pub tagged: Vec<Release>,
}

pub struct Plan {
    /// `None` if the draft already says just that.
    pub write: Option<Write>,
    pub url: Option<String>,
    pub left_out: Option<String>,
    pub not_in_template: Option<String>,
    /// A later release, which this one must not replace as the latest.
    pub newer: Option<Release>,
}

/// Without a client, the plan is that for a release that does not exist yet.
pub fn plan(
    client: Option<&Client>,
    request: Request,
    notes: &Notes,
    options: Options,
) -> Result<Plan> {
    let tag = format!("{}{}", request.tag_prefix, request.release);
    let repo = client.map_or(Ok(request.repo.clone()), |client| {
        client.repository(request.repo).map(|found| found.full_name)
    })?;
    let releases = client.map_or(Ok(Vec::new()), |client| client.releases_until(&repo, &tag))?;
    let existing = releases.iter().find(|release| release.tag_name == tag);
    ensure!(
        existing.is_none_or(|release| release.draft),
        "{tag} of {repo} is already published, and relnote changes only drafts; edit it on GitHub"
    );
    let old =
        existing.and_then(|release| release.body.as_deref()).unwrap_or_default().replace('\r', "");
    // GitHub keeps no old versions of a body, so all text outside the markers stays.
    let frame = Frame::marked(&old).unwrap_or(Frame { above: &old, ..Frame::default() });
    let seal = |generated: &str| format!("{} ", digest(generated));
    ensure!(
        frame.record.is_none_or(|record| record.trim() == seal(frame.generated).trim()),
        "the generated part of the draft {tag} has been edited, so nothing was published; keep \
         those edits in maps or above it, then delete that part with its two comments"
    );
    let taken = frame.around("", &seal("")).chars().count();
    let options = Options { release: Some(request.release.as_str()), ..options };
    let fitted = fit::release(notes, options, taken)?;
    let not_in_template = render::release::render(notes, options)?.warning;
    let body = frame.around(&fitted.markdown, &seal(&fitted.markdown));
    let is_current = body.split_whitespace().eq(old.split_whitespace())
        && request.commit.as_ref().is_none_or(|commit| {
            existing.is_some_and(|release| release.target_commitish == *commit)
        });

    // An update that leaves the tag out would clear it.
    let mut fields = json!({ "tag_name": tag, "body": body, "draft": true });
    if let Some(commit) = request.commit {
        fields["target_commitish"] = commit.into();
    }
    let is_prerelease = request.release.version().is_prerelease();
    if existing.is_none() {
        fields["name"] = tag.as_str().into();
        fields["prerelease"] = is_prerelease.into();
    }
    let published = releases.iter().filter(|release| !release.draft);
    let newer = published
        .filter_map(|release| Release::parse(release.tag_name.strip_prefix(request.tag_prefix)?))
        .chain(request.tagged)
        .filter(|other| other > request.release && !other.version().is_prerelease())
        .max();
    Ok(Plan {
        // GitHub never makes a pre-release the latest.
        newer: newer.filter(|_| !is_prerelease),
        write: (!is_current)
            .then(|| Write::to(&repo, "releases", existing.map(|release| release.id), fields)),
        url: existing.map(|release| release.html_url.clone()),
        left_out: fitted.left_out,
        not_in_template,
    })
}
