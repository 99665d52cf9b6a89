//! The values that flow from readers through curation to writers. Nothing here does I/O.

mod entry;
mod label;
mod ledger;
pub mod limits;
mod pull;
mod taxonomy;
mod version;

pub use entry::{Cve, DocLink, Entry, Field, Notice, Origin};
pub use label::{Kind, Sig, slug};
pub use ledger::{Action, Decision, Finding, Severity};
pub use pull::{GITHUB_HOST, Pull, Repo, Revert};
pub use taxonomy::{Section, Taxonomy, UNCATEGORIZED};
pub use version::{Release, Version};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    pub entries: Vec<Entry>,
    #[serde(default)]
    pub decisions: Vec<Decision>,
    #[serde(default)]
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<ModuleChange>,
}

impl Notes {
    pub fn append(&mut self, mut other: Notes) {
        self.range = self.range.take().or(other.range);
        if self.entries.is_empty() {
            self.entries = other.entries;
        } else {
            self.entries.append(&mut other.entries);
        }
        self.decisions.append(&mut other.decisions);
        self.findings.append(&mut other.findings);
        self.dependencies.append(&mut other.dependencies);
    }

    /// Gives each bare `#123` its repository.
    pub fn assume_repo(&mut self, repo: &Repo) {
        for pull in self.entries.iter_mut().flat_map(|entry| &mut entry.pulls) {
            pull.repo.get_or_insert_with(|| repo.clone());
        }
    }
}

/// The git range that notes were collected from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub repo: Repo,
    /// Absent for a first release.
    pub from: Option<String>,
    pub to: String,
    /// The commit that `to` named.
    pub commit: String,
    /// The release that the range leads up to.
    pub release: Option<Release>,
}

/// A Go module that was added (no `from`), removed (no `to`) or changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModuleChange {
    pub module: String,
    pub from: Option<String>,
    pub to: Option<String>,
}

fn is_false(value: &bool) -> bool {
    !value
}
