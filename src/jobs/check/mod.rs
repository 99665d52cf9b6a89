//! A PR description's verdict: what will be published, and what to mend.

mod checker;
mod diagnostic;
pub mod rules;

pub use diagnostic::{Diagnostic, Level, Levels, Rule};

use serde::{Deserialize, Serialize};

use crate::curate::style::Style;
use crate::formats::description::{ACTION_LABEL, NONE_LABEL};
use crate::jobs::collect::NoteFrom;
use crate::model::{Entry, Taxonomy};
use crate::outside::github::PullData;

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

/// The PRs that are not checked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exemptions {
    /// Logins. `*` at the start stands for anything, as in `*[bot]`.
    pub exempt_authors: Vec<String>,
    pub exempt_labels: Vec<String>,
}

pub struct Settings<'a> {
    pub taxonomy: &'a Taxonomy,
    pub style: &'a Style,
    pub levels: &'a Levels,
    pub exemptions: &'a Exemptions,
    pub note_from: NoteFrom,
}

#[derive(Debug)]
pub struct Report {
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
    /// What will be published, without its PR.
    pub entry: Option<Entry>,
    /// The block as it should be written, where that differs.
    pub corrected: Option<String>,
    /// Why there is nothing to check or to show.
    pub remark: Option<String>,
}

impl Report {
    pub fn unchecked(verdict: Verdict, remark: String) -> Self {
        Self {
            verdict,
            diagnostics: Vec::new(),
            entry: None,
            corrected: None,
            remark: Some(remark),
        }
    }
}

pub fn check(pull: &PullData, settings: &Settings) -> Report {
    let mut report = checker::report(pull, settings);
    settings.levels.apply(&mut report.diagnostics);
    if let Some(why) = exemption(pull, settings.exemptions) {
        let verdict =
            if report.verdict == Verdict::Missing { Verdict::None } else { report.verdict };
        return Report { entry: report.entry, ..Report::unchecked(verdict, why) };
    }
    report.corrected.take_if(|_| report.diagnostics.is_empty());
    report
}

/// A `/label` line is no exemption, since anybody can write one.
fn exemption(pull: &PullData, exemptions: &Exemptions) -> Option<String> {
    let author = pull.author.as_deref().unwrap_or_default().to_lowercase();
    let is_author = |pattern: &String| {
        let pattern = pattern.to_lowercase();
        pattern.strip_prefix('*').map_or(author == pattern, |end| author.ends_with(end))
    };
    let label = pull
        .labels
        .iter()
        .find(|label| exemptions.exempt_labels.iter().any(|l| l.eq_ignore_ascii_case(label)));
    if exemptions.exempt_authors.iter().any(is_author) && !author.is_empty() {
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
        let settings = Settings {
            taxonomy: &Taxonomy::default(),
            style: &Style::default(),
            levels: &Levels::default(),
            exemptions: &Exemptions::default(),
            note_from: NoteFrom::Block,
        };
        let broken = |body: &str| {
            let report =
                check(&PullData { body: body.to_owned(), ..PullData::default() }, &settings);
            report.diagnostics.iter().map(|found| found.rule).collect::<Vec<_>>()
        };
        for rule in rules::RULES {
            assert!(broken(rule.doc.bad).contains(&rule.doc.name), "{}", rule.doc.name);
            assert_eq!(broken(rule.doc.good), [""; 0], "{}", rule.doc.name);
        }
    }
}
