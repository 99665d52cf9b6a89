use serde::{Deserialize, Serialize};

use super::{Entry, Origin, Repo};

/// Why a note is gone or reads differently.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    #[serde(default)]
    pub repo: Option<Repo>,
    #[serde(default)]
    pub pull: Option<u64>,
    pub action: Action,
    pub rule: String,
    pub reason: String,
    #[serde(default)]
    pub before: String,
    /// The PR that a merged note went into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub into: Option<u64>,
    #[serde(default)]
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Merged,
    Dropped,
    Edited,
}

impl Decision {
    /// A decision about an entry as it stands now, under its first PR.
    pub fn about(entry: &Entry, action: Action, rule: &str, reason: impl Into<String>) -> Self {
        Self {
            repo: entry.pulls.first().and_then(|pull| pull.repo.clone()),
            pull: entry.number(),
            action,
            rule: rule.to_owned(),
            reason: reason.into(),
            before: entry.text.clone(),
            into: None,
            origin: entry.origin.clone(),
        }
    }
}

/// Something for a person to look at. A finding changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    #[serde(default)]
    pub pull: Option<u64>,
    #[serde(default)]
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Counted in the summary, and listed by `--explain`.
    Note,
    Warning,
    Error,
}

impl Finding {
    pub fn about(
        entry: &Entry,
        severity: Severity,
        rule: &str,
        message: impl Into<String>,
    ) -> Self {
        Self { pull: entry.number(), ..Self::at(entry.origin.clone(), severity, rule, message) }
    }

    pub fn at(
        origin: Option<Origin>,
        severity: Severity,
        rule: &str,
        message: impl Into<String>,
    ) -> Self {
        Self { rule: rule.to_owned(), severity, message: message.into(), pull: None, origin }
    }
}
