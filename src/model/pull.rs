use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::is_false;

pub const GITHUB_HOST: &str = "github.com";

/// `owner/name`. Letter case does not tell two repositories apart.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Repo(Arc<str>);

impl Repo {
    pub fn parse(name: &str) -> Option<Self> {
        let is_part = |part: &str| {
            !matches!(part, "" | "." | "..")
                && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
        };
        let (owner, rest) = name.split_once('/')?;
        (is_part(owner) && is_part(rest)).then(|| Self(name.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn owner(&self) -> &str {
        self.0.split_once('/').map_or("", |(owner, _)| owner)
    }

    pub fn name(&self) -> &str {
        self.0.split_once('/').map_or("", |(_, name)| name)
    }
}

impl PartialEq for Repo {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl FromStr for Repo {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::parse(name).ok_or_else(|| format!("`{name}` is not a repository; write OWNER/NAME"))
    }
}

impl TryFrom<String> for Repo {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

impl fmt::Display for Repo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A pull request, with the facts that its source gave about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pull {
    #[serde(default)]
    pub repo: Option<Repo>,
    pub number: u64,
    #[serde(default)]
    pub authors: Vec<String>,
    /// Set for an Enterprise Server only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Arc<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// Its place in the merge order of its range.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<u32>,
    /// The PRs that it is a cherry-pick of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub picks: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reverts: Vec<Revert>,
    /// Its cherry-pick that is part of the release which the range starts from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shipped_as: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revert {
    pub pull: u64,
    /// The revert is, or may be, of only a part.
    #[serde(default, skip_serializing_if = "is_false")]
    pub doubtful: bool,
}

impl Pull {
    /// Reads `https://HOST/OWNER/NAME/pull/N`, with anything after the number.
    pub fn from_url(url: &str) -> Option<Self> {
        let rest = url.strip_prefix("https://").or_else(|| url.strip_prefix("http://"))?;
        let (host, path) = rest.split_once('/')?;
        let owner_end = path.find('/')?;
        let name_end = owner_end + 1 + path[owner_end + 1..].find('/')?;
        let tail = path[name_end..].strip_prefix("/pull/")?;
        let digits = tail.bytes().take_while(u8::is_ascii_digit).count();
        let mut pull = Self {
            repo: Some(Repo::parse(&path[..name_end])?),
            number: tail[..digits].parse().ok()?,
            ..Self::default()
        };
        pull.set_host(host);
        host.bytes().all(|b| b.is_ascii_alphanumeric() || b"-.:".contains(&b)).then_some(pull)
    }

    pub fn set_host(&mut self, host: &str) {
        let public = host.trim_start_matches("www.").eq_ignore_ascii_case(GITHUB_HOST);
        self.host = (!public).then(|| host.into());
    }

    pub fn host(&self) -> &str {
        self.host.as_deref().unwrap_or(GITHUB_HOST)
    }

    pub fn url(&self) -> Option<String> {
        let (repo, number) = (self.repo.as_ref()?.as_str(), self.number.to_string());
        Some(["https://", self.host(), "/", repo, "/pull/", &number].concat())
    }

    pub fn author_url(&self, login: &str) -> String {
        match login.strip_suffix("[bot]") {
            Some(app) => ["https://", self.host(), "/apps/", app].concat(),
            None => ["https://", self.host(), "/", login].concat(),
        }
    }

    /// An unknown repository is taken to be any repository.
    pub fn shares_repo(&self, other: &Self) -> bool {
        match (&self.repo, &other.repo) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => true,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.number == other.number && self.shares_repo(other)
    }

    pub fn has_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label.eq_ignore_ascii_case(name))
    }
}
