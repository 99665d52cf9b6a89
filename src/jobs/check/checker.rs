//! Holds a description against the rules, before a project's levels and exemptions apply.

use std::ops::Range;

use super::{Diagnostic, Report, Rule, Settings, Verdict, rules};
use crate::curate::classify;
use crate::curate::style;
use crate::formats::description::{ACTION_LABEL, Description, Flaw, NONE_LABEL, relations, title};
use crate::jobs::collect::NoteFrom;
use crate::model::{Entry, Field, Kind};
use crate::outside::github::PullData;
use crate::text::align::Alignment;
use crate::text::blank::{Blank, DEPRECATION_TEMPLATE, NOTE_TEMPLATE};
use crate::text::marker::{self, Urgency};
use crate::text::{find_any_case, lines, splice, suggest};

pub fn report(pull: &PullData, settings: &Settings) -> Report {
    let description = Description::read(&pull.body);
    let labels: Vec<String> =
        pull.labels.iter().chain(&description.labels).map(|label| label.to_lowercase()).collect();
    let mut checker =
        Checker { pull, description: &description, labels: &labels, settings, found: Vec::new() };
    let report = checker.report();
    Report { diagnostics: checker.found, ..report }
}

struct Checker<'a> {
    pull: &'a PullData,
    description: &'a Description,
    labels: &'a [String],
    settings: &'a Settings<'a>,
    found: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn add(&mut self, rule: &Rule, span: Range<usize>, message: impl Into<String>) {
        self.found.push(Diagnostic::new(rule, span, message));
    }

    fn has_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label == name)
    }

    /// The first line of the note, or where it should be.
    fn place(&self) -> Range<usize> {
        let Some(block) = self.description.blocks.first() else {
            return self.description.question.clone().unwrap_or(0..0);
        };
        let text = &self.pull.body[block.clone()];
        block.start..block.start + text.find(['\r', '\n']).unwrap_or(text.len())
    }

    fn report(&mut self) -> Report {
        let mut entry = Entry::default();
        self.settings.taxonomy.apply_labels(self.labels, &mut entry);
        let note_from = self.settings.note_from;
        let blank = if note_from == NoteFrom::Title {
            Some(Blank::Empty)
        } else {
            self.description.blank()
        };
        if blank == Some(Blank::Empty) && !self.has_label(NONE_LABEL) {
            let parents = relations::picks(
                &self.pull.title,
                &self.pull.branch,
                &self.description.visible,
                &[],
            );
            if !parents.is_empty() {
                let parents: Vec<String> =
                    parents.iter().map(|number| format!("#{number}")).collect();
                return Report::unchecked(
                    Verdict::Note,
                    format!("This cherry-pick takes the note of {}.", parents.join(" and ")),
                );
            }
            if note_from != NoteFrom::Block {
                return self.title_report(entry);
            }
        }
        self.check_blocks();
        match blank {
            Some(blank) => self.blank_report(blank, &entry),
            None => self.note_report(entry),
        }
    }

    fn check_blocks(&mut self) {
        for (flaw, span) in &self.description.flaws {
            let (rule, message) = match flaw {
                Flaw::Unnamed => (&rules::UNNAMED_BLOCK, "name this block `release-note`"),
                Flaw::Unclosed => (
                    &rules::UNCLOSED_BLOCK,
                    "this block is never closed; end it with three backticks",
                ),
                Flaw::Misspelled => (
                    &rules::MISSPELLED_BLOCK,
                    "name the block exactly `release-note`, and give each fence a line of its own",
                ),
                Flaw::Second => (
                    &rules::TWO_BLOCKS,
                    "join this block with the first; other tools read only that one",
                ),
            };
            self.add(rule, span.clone(), message);
        }
    }

    fn blank_report(&mut self, blank: Blank, entry: &Entry) -> Report {
        let place = self.place();
        let (verdict, text) = match blank {
            Blank::Placeholder => {
                self.add(
                    &rules::PLACEHOLDER,
                    place,
                    "replace the placeholder with the note, or with NONE",
                );
                (Verdict::Missing, NOTE_TEMPLATE)
            }
            _ if entry.kinds.contains(&Kind::new("deprecation")) => {
                self.add(&rules::DEPRECATION, place, "a deprecation needs a note");
                (
                    if blank == Blank::Empty { Verdict::Missing } else { Verdict::None },
                    DEPRECATION_TEMPLATE,
                )
            }
            Blank::Empty if !self.has_label(NONE_LABEL) => {
                let has_block = !self.description.blocks.is_empty();
                let problem = if has_block {
                    "the `release-note` block is empty"
                } else {
                    "the description has no `release-note` block"
                };
                self.add(
                    &rules::MISSING_NOTE,
                    place,
                    format!("{problem}; say what changed for users, or write NONE"),
                );
                (Verdict::Missing, NOTE_TEMPLATE)
            }
            Blank::NotApplicable => {
                self.add(&rules::NOT_APPLICABLE, place, "write NONE; Prow takes N/A for a note");
                (Verdict::None, "NONE")
            }
            Blank::Empty | Blank::None => (Verdict::None, "NONE"),
        };
        Report {
            verdict,
            diagnostics: Vec::new(),
            entry: None,
            corrected: Some(block(text)),
            remark: None,
        }
    }

    fn title_report(&mut self, mut entry: Entry) -> Report {
        let note = title::read(&self.pull.title);
        if note.text.is_empty() {
            return Report::unchecked(Verdict::Note, "The PR's title will be its note.".to_owned());
        }
        entry.text = note.text;
        entry.action_required = note.breaking || self.has_label(ACTION_LABEL);
        entry.kinds.extend(note.kind.filter(|_| entry.kinds.is_empty()));
        self.published(entry, None)
    }

    fn note_report(&mut self, mut entry: Entry) -> Report {
        let (note, style) = (&self.description.note, self.settings.style);
        if means_none(note) {
            let message = "this would be published; if nothing changes for users, write NONE alone";
            self.add(&rules::NOT_APPLICABLE, self.place(), message);
            entry.text.clone_from(note);
            return self.published(entry, Some(block("NONE")));
        }
        let alignment = Alignment::new(note, &self.description.visible, self.place().start);
        entry.action_required = self.description.is_urgent(self.has_label(ACTION_LABEL));
        let reworded = match Urgency::of(note) {
            Urgency::Hyphenated(span) => {
                self.add(
                    &rules::ACTION_SPELLING,
                    alignment.near(&span),
                    "write `ACTION REQUIRED`, which Prow recognises",
                );
                splice(note, [(span, "ACTION REQUIRED")])
            }
            Urgency::Denied(span) | Urgency::Unclear(span) => {
                self.add(
                    &rules::NO_ACTION,
                    alignment.near(&span),
                    "Prow reads this as \"action required\"; say it in other words",
                );
                let words = if note[span.start..].starts_with('N') {
                    "No action needed"
                } else {
                    "no action needed"
                };
                splice(note, [(span, words)])
            }
            Urgency::Required | Urgency::Unstated => note.clone(),
        };
        let remarks = style::check(note, entry.action_required, style);
        self.found
            .extend(remarks.into_iter().map(|remark| Diagnostic::of_remark(remark, &alignment)));
        let (polished, _) = style::polish(&reworded, entry.action_required, style);
        let corrected =
            (polished != *note || !self.description.flaws.is_empty()).then(|| block(&polished));
        entry.text =
            marker::strip(note).filter(|_| entry.action_required).unwrap_or_else(|| note.clone());
        entry.documentation.clone_from(&self.description.documentation);
        self.published(entry, corrected)
    }

    fn published(&mut self, mut entry: Entry, corrected: Option<String>) -> Report {
        self.check_kinds(&mut entry);
        let verdict = if entry.action_required { Verdict::ActionRequired } else { Verdict::Note };
        Report { verdict, diagnostics: Vec::new(), entry: Some(entry), corrected, remark: None }
    }

    fn check_kinds(&mut self, entry: &mut Entry) {
        let taxonomy = self.settings.taxonomy;
        let known: Vec<&str> = taxonomy.kinds().map(Kind::as_str).collect();
        for kind in entry.kinds.iter().filter(|kind| !taxonomy.knows(kind)).take(8) {
            let command = format!("/kind {}", kind.as_str());
            let span = find_any_case(&self.description.visible, &command)
                .next()
                .map(|at| at..at + command.len());
            let hint = suggest(kind.as_str(), &known);
            self.add(
                &rules::UNKNOWN_KIND,
                span.unwrap_or(self.place()),
                format!("no section takes the kind `{}`; {hint}", kind.as_str()),
            );
        }
        if entry.kinds.is_empty() {
            let guess = classify::guess(&entry.text, taxonomy);
            let hint = match &guess {
                Some(kind) => format!(
                    "it reads like `/kind {}`, so add that line or its label",
                    kind.as_str()
                ),
                None => format!("add a `/kind` line or label, one of {}", known.join(", ")),
            };
            self.add(&rules::MISSING_KIND, self.place(), format!("the PR has no kind; {hint}"));
            if let Some(kind) = guess {
                entry.kinds.push(kind);
                entry.mark_inferred(Field::Kinds);
            }
        }
    }
}

/// "NONE (tests only)" or "No user-facing change".
fn means_none(note: &str) -> bool {
    let lower = note.to_lowercase().replace('-', " ");
    let is_short = lower.len() <= 48 && !Urgency::of(note).is_required();
    let explains =
        lower.strip_prefix("none").is_some_and(|rest| rest.trim_start().starts_with(['(', ',']));
    is_short && (explains || lower.trim_end_matches(['.', 's']) == "no user facing change")
}

fn block(text: &str) -> String {
    let fence = lines::fence_around(text);
    format!("{fence}release-note\n{text}\n{fence}")
}
