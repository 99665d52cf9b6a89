//! Where a collection learns about PRs.

use anyhow::Result;

use super::git_pulls::GitPulls;
use crate::model::{PullData, Repo};
use crate::outside::github::Pulls;

pub enum PullSource<'a> {
    GitHub(Pulls<'a>),
    /// It knows from the start all that it ever will, so there is nothing to fetch.
    Git(GitPulls<'a>),
}

impl PullSource<'_> {
    pub fn get(&self, number: u64) -> Option<&PullData> {
        match self {
            Self::GitHub(pulls) => pulls.get(number),
            Self::Git(pulls) => pulls.by_number.get(&number),
        }
    }

    /// The PRs that a commit belongs to, once [`PullSource::fetch_commits`] has asked.
    pub fn of_commit(&self, id: &str) -> &[u64] {
        if let Self::GitHub(pulls) = self { pulls.of_commit(id) } else { &[] }
    }

    pub fn fetch(&mut self, numbers: impl IntoIterator<Item = u64>) -> Result<()> {
        if let Self::GitHub(pulls) = self { pulls.fetch(numbers) } else { Ok(()) }
    }

    pub fn fetch_commits(&mut self, ids: &[&str]) -> Result<()> {
        if let Self::GitHub(pulls) = self { pulls.fetch_commits(ids) } else { Ok(()) }
    }

    /// The repository's names: the present one, then the one that the checkout knows it by.
    pub fn repos(&self, known_as: Option<&Repo>) -> Vec<Repo> {
        let present = if let Self::GitHub(pulls) = self { Some(pulls.repo()) } else { None };
        present.into_iter().chain(known_as).cloned().collect()
    }
}
