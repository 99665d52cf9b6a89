//! The record of one curation, and the line that sums it up.

use std::fmt::Write;

use foldhash::HashSet;

use crate::model::{Action, Decision, Entry, Field, Finding, Severity};
use crate::text::count;

pub struct Ledger {
    pub decisions: Vec<Decision>,
    pub findings: Vec<Finding>,
    pub tally: Tally,
}

/// What became of the entries that were read: `read + added` equals `kept` plus all of `gone`.
#[derive(Debug, Default)]
pub struct Tally {
    pub read: usize,
    /// Security notices that came from maps.
    pub added: usize,
    pub kept: usize,
    pub gone: Vec<(&'static str, usize)>,
    edited: usize,
    guessed_kinds: usize,
    guessed_areas: usize,
}

impl Tally {
    pub fn count_gone(&mut self, outcome: &'static str) {
        match self.gone.iter_mut().find(|(known, _)| *known == outcome) {
            Some((_, number)) => *number += 1,
            None => self.gone.push((outcome, 1)),
        }
    }

    /// `noun` is what was read: a PR or a note.
    pub fn summary(&self, noun: &str) -> String {
        let mut line = format!("{}: {}", count(self.read, noun), count(self.kept, "note"));
        if self.added > 0 {
            let _ = write!(line, " ({} from maps)", self.added);
        }
        let mut gone = self.gone.clone();
        gone.sort_by_key(|&(outcome, number)| (std::cmp::Reverse(number), outcome));
        for (outcome, number) in gone {
            let _ = write!(line, ", {number} {outcome}");
        }
        if self.edited > 0 {
            let _ = write!(line, "; {}", count(self.edited, "edit"));
        }
        if self.guessed_kinds + self.guessed_areas > 0 {
            let _ = write!(
                line,
                "; guessed {} and {}",
                count(self.guessed_kinds, "kind"),
                count(self.guessed_areas, "area")
            );
        }
        line
    }
}

impl Ledger {
    pub fn new(decisions: Vec<Decision>, findings: Vec<Finding>, read: usize) -> Self {
        Self { decisions, findings, tally: Tally { read, ..Tally::default() } }
    }

    pub fn record(&mut self, entry: &Entry, action: Action, rule: &str, reason: impl Into<String>) {
        self.tally.edited += usize::from(action == Action::Edited);
        self.decisions.push(Decision::about(entry, action, rule, reason));
    }

    /// Records a drop under each of the entry's PRs. `outcome` is its word in the summary.
    pub fn dropped(
        &mut self,
        entry: &Entry,
        outcome: &'static str,
        rule: &str,
        reason: impl Into<String>,
    ) {
        self.tally.count_gone(outcome);
        let reason = reason.into();
        self.record(entry, Action::Dropped, rule, reason.clone());
        for pull in entry.pulls.iter().skip(1) {
            self.decisions.push(Decision {
                repo: pull.repo.clone(),
                pull: Some(pull.number),
                action: Action::Dropped,
                rule: rule.to_owned(),
                reason: format!("it shares the note of {}", entry.name()),
                before: String::new(),
                into: None,
                origin: entry.origin.clone(),
            });
        }
    }

    pub fn merged(&mut self, entry: &Entry, into: &Entry, rule: &str, reason: String) {
        self.tally.count_gone("merged");
        let decision = Decision::about(entry, Action::Merged, rule, reason);
        self.decisions.push(Decision { into: into.number(), ..decision });
    }

    pub fn flag(
        &mut self,
        entry: &Entry,
        severity: Severity,
        rule: &str,
        message: impl Into<String>,
    ) {
        self.findings.push(Finding::about(entry, severity, rule, message));
    }

    pub fn close(mut self, entries: &[Entry]) -> (Vec<Decision>, Vec<Finding>, Tally) {
        // Findings that came with the input are found again.
        let mut seen = HashSet::default();
        let is_first: Vec<bool> =
            self.findings.iter().map(|finding| seen.insert(finding)).collect();
        let mut is_first = is_first.into_iter();
        self.findings.retain(|_| is_first.next().unwrap_or(true));
        let guessed = |field| entries.iter().filter(|entry| entry.is_inferred(field)).count();
        self.tally.kept = entries.len();
        self.tally.guessed_kinds = guessed(Field::Kinds);
        self.tally.guessed_areas = guessed(Field::Areas);
        (self.decisions, self.findings, self.tally)
    }
}
