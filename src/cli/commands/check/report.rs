//! A check's report, for a terminal and for a step summary.

use std::fmt::Write;

use super::subject::Subject;
use crate::cli::diagnostics::{self, Located};
use crate::cli::output;
use crate::jobs::check::{Report, Verdict};
use crate::model::{Entry, Field, Severity};
use crate::render::{Links, Options, bullet};
use crate::settings::Config;
use crate::text::{count, escape, lines};

/// More than this would bury the block to paste.
const MOST_SHOWN: usize = 25;

pub struct View<'a> {
    subject: &'a Subject,
    report: &'a Report,
    pub passes: bool,
    pub findings: Vec<Located>,
    /// The section, and the bullet.
    pub preview: Option<(String, String)>,
}

impl<'a> View<'a> {
    pub fn new(subject: &'a Subject, report: &'a Report, strict: bool, config: &Config) -> Self {
        let taxonomy = &config.taxonomy;
        let preview = report.notes.first().cloned().map(|entry| {
            let section = match taxonomy.section_title(&entry.kinds) {
                _ if entry.action_required => "Urgent Upgrade Notes".to_owned(),
                title if entry.is_inferred(Field::Kinds) => format!("{title} (guessed)"),
                title => title.to_owned(),
            };
            let entry = Entry { pulls: subject.pull.iter().cloned().collect(), ..entry };
            (
                section,
                format!(
                    "- {}",
                    bullet::render(
                        &entry,
                        Options { links: Links::Plain, ..Options::new(taxonomy) }
                    )
                ),
            )
        });
        let findings =
            diagnostics::locate(&subject.name, &subject.data.body, &report.remarks, &config.rules);
        let passes = findings.iter().all(|found| found.severity < Severity::Error && !strict);
        Self { subject, report, passes, findings, preview }
    }

    fn conclusion(&self) -> String {
        let outcome = match (&self.report.excuse, self.report.verdict) {
            (Some(remark), _) => remark,
            (None, Verdict::Note) => "The PR has a note.",
            (None, Verdict::ActionRequired) => "The PR has an urgent note.",
            (None, Verdict::None) => "The PR publishes no note.",
            (None, Verdict::Missing) => "The PR's note is missing.",
        };
        let findings = if self.findings.is_empty() {
            String::new()
        } else {
            format!(" with {}", count(self.findings.len(), "finding"))
        };
        format!("{}{findings}. {outcome}", if self.passes { "Passed" } else { "Failed" })
    }

    pub fn for_terminal(&self, colour: bool) -> String {
        let mut out = String::new();
        for (found, place) in self.report.remarks.iter().zip(&self.findings).take(MOST_SHOWN) {
            // Each of its lines starts with a word or a gutter of ours.
            let snippet = diagnostics::snippet(&self.subject.data.body, found, place, colour);
            let _ = writeln!(out, "{}\n", snippet.replace("##[", "## ["));
        }
        let mut rest = String::new();
        if let Some(block) = &self.report.corrected {
            let _ = writeln!(rest, "Paste this into the description:\n\n{block}\n");
        }
        if let Some((section, bullet)) = &self.preview {
            let _ =
                writeln!(rest, "As it stands, it is published as:\n\n### {section}\n\n{bullet}\n");
        }
        out + &output::inert(&format!("{rest}{}\n", self.conclusion()))
    }

    pub fn for_summary(&self) -> String {
        let mut out = format!("## Release note\n\n{}\n\n", escape::inline(&self.conclusion()));
        for found in self.findings.iter().take(MOST_SHOWN) {
            let message =
                escape::html(escape::blocks(found.message.replace('\n', " "), usize::MAX));
            let _ = writeln!(
                out,
                "- **{}**, line {}: {message} (`{}`)",
                found.level(),
                found.line,
                found.rule
            );
        }
        if let Some(block) = &self.report.corrected {
            let fence = lines::fence_around(block);
            let _ =
                writeln!(out, "\nPaste this into the description:\n\n{fence}\n{block}\n{fence}");
        }
        if let Some((section, bullet)) = &self.preview {
            let _ = writeln!(
                out,
                "\nAs it stands, it is published as:\n\n### {}\n\n{bullet}",
                escape::inline(section)
            );
        }
        out
    }
}
