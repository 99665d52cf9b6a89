//! The REST routes that `check` and `publish` need.

use anyhow::{Context, Result};
use http::Method;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Client;
use super::client::Failure;
use super::replies::Label;
use crate::model::{PullData, Repo};

#[derive(Deserialize)]
pub struct Repository {
    /// Its present name.
    pub full_name: Repo,
    pub default_branch: String,
    /// What it is a fork of.
    pub parent: Option<Box<Repository>>,
}

/// A PR as REST and Actions' events give it.
#[derive(Deserialize)]
pub struct PullRequest {
    pub number: u64,
    #[serde(default)]
    pub html_url: String,
    #[serde(default)]
    pub state: String,
    pub merged_at: Option<String>,
    title: Option<String>,
    /// Null for an empty description, but never missing.
    #[serde(deserialize_with = "Option::deserialize")]
    pub body: Option<String>,
    user: Option<User>,
    #[serde(default)]
    labels: Vec<Label>,
    #[serde(default)]
    pub head: Head,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Head {
    #[serde(rename = "ref")]
    branch: String,
    pub sha: String,
}

impl From<PullRequest> for PullData {
    fn from(pull: PullRequest) -> Self {
        Self {
            number: pull.number,
            title: pull.title.unwrap_or_default(),
            body: pull.body.unwrap_or_default(),
            author: pull.user.map(|user| user.login),
            labels: pull.labels.into_iter().map(|label| label.name).collect(),
            branch: pull.head.branch,
            ..Self::default()
        }
    }
}

#[derive(Deserialize)]
pub struct Release {
    pub id: u64,
    pub tag_name: String,
    pub draft: bool,
    pub body: Option<String>,
    pub html_url: String,
}

/// A request that changes something. `--dry-run` shows it instead of sending it.
pub struct Write {
    pub method: Method,
    pub path: String,
    pub body: Value,
}

impl Write {
    /// Updates the item with this id in a repository's collection, or creates one.
    pub fn to(repo: &Repo, collection: &str, id: Option<u64>, body: Value) -> Self {
        match id {
            Some(id) => Self {
                method: Method::PATCH,
                path: format!("/repos/{repo}/{collection}/{id}"),
                body,
            },
            None => {
                Self { method: Method::POST, path: format!("/repos/{repo}/{collection}"), body }
            }
        }
    }
}

impl Client<'_> {
    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let reply = self.persist(async || self.request(Method::GET, path, None).await)?;
        serde_json::from_value(reply)
            .context("GitHub's reply has an unknown shape; check GITHUB_API_URL")
    }

    pub fn repository(&self, repo: &Repo) -> Result<Repository> {
        self.get(&format!("/repos/{repo}")).with_context(|| format!("cannot look up {repo}"))
    }

    pub fn login(&self) -> Result<String> {
        Ok(self
            .get::<User>("/user")
            .context("cannot tell whose token this is; pass --remote")?
            .login)
    }

    pub fn pull_request(&self, repo: &Repo, number: u64) -> Result<PullRequest> {
        self.get(&format!("/repos/{repo}/pulls/{number}"))
            .with_context(|| format!("cannot get {repo}#{number}"))
    }

    /// The PRs from `owner:branch`, open or not, newest first.
    pub fn pull_requests_from(&self, repo: &Repo, head: &str) -> Result<Vec<PullRequest>> {
        let head = utf8_percent_encode(head, NON_ALPHANUMERIC);
        self.get(&format!("/repos/{repo}/pulls?state=all&per_page=100&head={head}"))
            .with_context(|| format!("cannot list the PRs of {repo}"))
    }

    /// The newest releases, up to the one for `tag`. Only the list shows drafts.
    pub fn releases_until(&self, repo: &Repo, tag: &str) -> Result<Vec<Release>> {
        const PAGE: usize = 100;
        const MOST_PAGES: usize = 10;
        let mut releases: Vec<Release> = Vec::new();
        for page in 1..=MOST_PAGES {
            let path = format!("/repos/{repo}/releases?per_page={PAGE}&page={page}");
            releases.append(
                &mut self
                    .get(&path)
                    .with_context(|| format!("cannot list the releases of {repo}"))?,
            );
            if releases.len() < page * PAGE
                || releases.iter().any(|release| release.tag_name == tag)
            {
                break;
            }
        }
        Ok(releases)
    }

    /// Returns the web address of what was written.
    pub fn write(&self, write: &Write) -> Result<String> {
        let reply = self.persist(async || {
            self.request(write.method.clone(), &write.path, Some(&write.body)).await.map_err(
                |failure| match failure {
                    // It may have worked, and sending it again would make a second one.
                    Failure::Passing(why) if write.method == Method::POST => {
                        Failure::Final(format!("{why}; run this again to finish"))
                    }
                    other => other,
                },
            )
        });
        let reply = reply.with_context(|| format!("{} {} failed", write.method, write.path))?;
        Ok(reply["html_url"].as_str().unwrap_or_default().to_owned())
    }
}
