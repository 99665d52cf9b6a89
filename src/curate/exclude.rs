//! Drops the PRs that the `exclude` setting names.

use regex::Regex;
use serde::Deserialize;

use super::ledger::Ledger;
use crate::model::{Entry, Pull, Rule};
use crate::text::blank::Blank;

/// PRs that are never published.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Exclude {
    pub authors: Vec<Login>,
    pub labels: Vec<String>,
    /// Regular expressions, each looked for in a PR's title.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub titles: Vec<Pattern>,
    /// The same, but a PR whose author wrote a note in a block is kept.
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub titles_without_block: Vec<Pattern>,
}

/// A login in any letter case. `*` at the start stands for anything, as in `*[bot]`.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Login(String);

impl Login {
    pub fn matches(&self, login: &str) -> bool {
        let (pattern, login) = (self.0.to_lowercase(), login.to_lowercase());
        pattern.strip_prefix('*').map_or(login == pattern, |end| login.ends_with(end))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        Regex::new(&pattern).map(Self).map_err(|error| {
            let error = error.to_string();
            let cause = error.rsplit("error: ").next().unwrap_or_default();
            format!("`{pattern}` is no regular expression ({cause})")
        })
    }
}

impl Exclude {
    /// Why a PR of this entry is excluded, if it is.
    pub fn reason(&self, pull: &Pull, entry: &Entry) -> Option<String> {
        let is_listed = |login: &String| self.authors.iter().any(|listed| listed.matches(login));
        if !pull.authors.is_empty() && pull.authors.iter().all(is_listed) {
            return Some(format!("`exclude.authors` has its author, {}", pull.authors[0]));
        }
        if let Some(label) = self.labels.iter().find(|label| pull.has_label(label)) {
            return Some(format!("`exclude.labels` has its label {label}"));
        }
        let title = pull.title.as_deref()?;
        if let Some(Pattern(pattern)) = self.titles.iter().find(|it| it.0.is_match(title)) {
            return Some(format!("its title matches `{pattern}`, of `exclude.titles`"));
        }
        let Pattern(pattern) = self.titles_without_block.iter().find(|it| it.0.is_match(title))?;
        let lacks_block = entry.from_title || Blank::of(entry.source()) == Some(Blank::Empty);
        lacks_block
            .then(|| format!("its title matches `{pattern}`, of `exclude.titles_without_block`"))
    }
}

/// A note that credits several PRs goes only if each of them is excluded.
pub fn apply(entries: &mut Vec<Entry>, exclude: &Exclude, ledger: &mut Ledger) {
    let Exclude { authors, labels, titles, titles_without_block } = exclude;
    if authors.is_empty()
        && labels.is_empty()
        && titles.is_empty()
        && titles_without_block.is_empty()
    {
        return;
    }
    entries.retain(|entry| {
        let reasons: Option<Vec<String>> =
            entry.pulls.iter().map(|p| exclude.reason(p, entry)).collect();
        let Some(reason) = reasons.and_then(|reasons| reasons.into_iter().next()) else {
            return true;
        };
        ledger.left_out(entry, Rule::Excluded, reason);
        false
    });
}
