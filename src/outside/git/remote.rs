use anyhow::{Context, Result};

use super::Git;
use crate::model::{GITHUB_HOST, Repo};

/// A repository on a host.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub host: String,
    pub repo: Repo,
}

impl Location {
    pub fn on_github(repo: Repo) -> Self {
        Self { host: GITHUB_HOST.to_owned(), repo }
    }

    /// Reads an HTTPS, SSH or scp-style remote URL.
    pub fn from_url(url: &str) -> Option<Self> {
        let (authority, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?,
            None => url.split_once(':')?,
        };
        let authority = authority.rsplit('@').next()?.to_lowercase();
        let is_web = url.starts_with("http");
        let host = if is_web { &authority } else { authority.split(':').next()? };
        // `github-work` and `github.com-work` are the usual SSH aliases for a second account.
        let is_alias = !is_web && (host.starts_with("github.com-") || !host.contains('.'));
        let is_public = is_alias || matches!(host, "ssh.github.com" | "www.github.com");
        let path = path.trim_matches('/');
        let repo = Repo::parse(path.strip_suffix(".git").unwrap_or(path))?;
        let is_host = host.len() > 1
            && host.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.:".contains(&b));
        is_host.then(|| Self { host: if is_public { GITHUB_HOST } else { host }.to_owned(), repo })
    }
}

#[derive(Clone, Debug)]
pub struct Remote {
    pub name: String,
    /// Absent where the URL names no hosted repository, as a local path does.
    pub location: Option<Location>,
}

impl Git {
    /// `upstream` first, then `origin`, then the others.
    pub fn remotes(&self) -> Result<Vec<Remote>> {
        let remote = |name: &str| {
            // `insteadOf` may expand a short form, or replace a full one with a mirror.
            let written = self.text(&["config", "--get", &format!("remote.{name}.url")]).ok();
            let expanded =
                || Location::from_url(&self.text(&["remote", "get-url", "--", name]).ok()?);
            Remote {
                name: name.to_owned(),
                location: written.as_deref().and_then(Location::from_url).or_else(expanded),
            }
        };
        let mut remotes: Vec<Remote> = self.text(&["remote"])?.lines().map(remote).collect();
        remotes.sort_by_key(|remote| (remote.name != "upstream", remote.name != "origin"));
        Ok(remotes)
    }

    /// Where the project lives: `repo` if it is given, else as the remotes say.
    pub fn project(&self, repo: Option<&Repo>) -> Result<Location> {
        let mut locations: Vec<Location> =
            self.remotes()?.into_iter().filter_map(|remote| remote.location).collect();
        locations.sort_by_key(|location| repo.is_some_and(|repo| location.repo != *repo));
        let found = locations.into_iter().next();
        match (found, repo.cloned()) {
            (Some(location), Some(repo)) => Some(Location { repo, ..location }),
            (found, repo) => found.or(repo.map(Location::on_github)),
        }
        .with_context(|| {
            format!(
                "no remote of {} names a GitHub repository; add one, or pass --repo OWNER/NAME",
                self.root.display()
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remote_urls() {
        let read =
            |url| Location::from_url(url).map(|found| format!("{} {}", found.host, found.repo));
        for url in [
            "https://x:secret@github.com/example/widgets.git",
            "git@github.com:example/widgets",
            "git@github-work:example/widgets.git",
            "ssh://git@ssh.github.com:443/example/widgets.git/",
        ] {
            assert_eq!(read(url).as_deref(), Some("github.com example/widgets"), "{url}");
        }
        assert_eq!(
            read("https://git.example.com:8443/a/b").as_deref(),
            Some("git.example.com:8443 a/b")
        );
        assert_eq!(read("file:///srv/widgets"), None);
        assert_eq!(read("../example/widgets"), None);
    }
}
