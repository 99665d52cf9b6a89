//! A PR description's verdict: what will be published, and what to mend.

mod checker;
#[cfg(test)]
pub mod docs;

use serde::Serialize;

use crate::formats::description::{ACTION_LABEL, NONE_LABEL};
use crate::model::{Entry, PullData, Remark, Repo};
use crate::settings::{Config, Exemptions};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Note,
    None,
    ActionRequired,
    Missing,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::None => "none",
            Self::ActionRequired => "action-required",
            Self::Missing => "missing",
        }
    }

    /// Prow's label for it.
    pub fn label(self) -> &'static str {
        match self {
            Self::Note => "release-note",
            Self::None => NONE_LABEL,
            Self::ActionRequired => ACTION_LABEL,
            Self::Missing => "do-not-merge/release-note-label-needed",
        }
    }
}

#[derive(Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// In the order of the description.
    pub remarks: Vec<Remark>,
    /// What will be published.
    pub notes: Vec<Entry>,
    /// The block as it should be written, where that differs.
    pub corrected: Option<String>,
    /// Why there is nothing to check or to show.
    pub excuse: Option<String>,
}

impl Report {
    pub fn unchecked(verdict: Verdict, excuse: String) -> Self {
        Self {
            verdict,
            remarks: Vec::new(),
            notes: Vec::new(),
            corrected: None,
            excuse: Some(excuse),
        }
    }
}

/// `repo` is the PR's repository, if that is known.
pub fn check(pull: &PullData, repo: Option<&Repo>, config: &Config) -> Report {
    let mut report = checker::report(pull, repo, config);
    report.remarks.retain(|remark| config.rules.is_on(remark.rule));
    report.remarks.sort_by_key(|remark| remark.span.start);
    if let Some(why) = exemption(pull, &config.exemptions) {
        let verdict =
            if report.verdict == Verdict::Missing { Verdict::None } else { report.verdict };
        return Report { notes: report.notes, ..Report::unchecked(verdict, why) };
    }
    report.corrected.take_if(|_| report.remarks.is_empty());
    report
}

/// A `/label` line is no exemption, since anybody can write one.
fn exemption(pull: &PullData, exemptions: &Exemptions) -> Option<String> {
    let author = pull.author.as_deref().unwrap_or_default().to_lowercase();

    let label = pull
        .labels
        .iter()
        .find(|label| exemptions.exempt_labels.iter().any(|l| l.eq_ignore_ascii_case(label)));
    if exemptions.exempt_authors.iter().any(|login| login.matches(&author)) && !author.is_empty() {
        Some(format!("PRs by {author} are exempt from this check."))
    } else {
        label.map(|label| format!("PRs labelled {label} are exempt from this check."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_refuses_its_bad_example_and_passes_its_good_one() {
        let broken = |body: &str| {
            let pull = PullData { body: body.to_owned(), ..PullData::default() };
            let report = check(&pull, None, &Config::default());
            report.remarks.iter().map(|found| found.rule).collect::<Vec<_>>()
        };
        for doc in docs::DOCS {
            assert!(broken(doc.bad).contains(&doc.rule), "{}", doc.rule);
            assert_eq!(broken(doc.good), [], "{}", doc.rule);
        }
    }
}
