//! Holds the reading of a PR against the rules, before a project's exemptions apply.

use std::ops::Range;

use super::{Report, Verdict};
use crate::curate::{classify, style};
use crate::formats::description::{self, Description, NONE_LABEL, NoteFrom, Reading, Source};
use crate::model::{Entry, Field, Kind, PullData, Remark, Repo, Rule};
use crate::settings::Config;
use crate::text::align::Alignment;
use crate::text::blank::{Blank, DEPRECATION_TEMPLATE, NOTE_TEMPLATE};
use crate::text::marker::{self, Urgency};
use crate::text::{find_any_case, lines, splice, suggest};

/// More unknown kinds than this tell the author nothing new.
const MOST_UNKNOWN_KINDS: usize = 8;

pub fn report(pull: &PullData, repo: Option<&Repo>, config: &Config) -> Report {
    let dialect = config.dialect(repo.as_slice());
    let Reading { mut notes, source, parents, description } = description::read(pull, dialect);
    let mut checker = Checker { description: &description, config, found: Vec::new() };
    let (verdict, corrected) = match (source, Blank::of(&notes[0].text)) {
        (Source::Parents, _) => {
            let parents: Vec<String> = parents.iter().map(|number| format!("#{number}")).collect();
            let excuse = format!("This cherry-pick takes the note of {}.", parents.join(" and "));
            return Report::unchecked(Verdict::Note, excuse);
        }
        (Source::Title, _) if pull.title.is_empty() => {
            return Report::unchecked(Verdict::Note, "The PR's title will be its note.".to_owned());
        }
        (_, Some(blank)) => {
            let (verdict, text) = checker.check_blank(blank, &notes[0]);
            notes.clear();
            (verdict, Some(block(text)))
        }
        (_, None) => {
            let corrected = (source == Source::Block).then(|| checker.check_wording(&notes[0]));
            notes.iter_mut().for_each(|note| checker.prepare(note));
            let is_urgent = notes.iter().any(|note| note.action_required);
            (if is_urgent { Verdict::ActionRequired } else { Verdict::Note }, corrected.flatten())
        }
    };
    let has_blocks = source == Source::Block && dialect.note_from != NoteFrom::Title;
    let flaws = description.flaws.iter().filter(|_| has_blocks).cloned();
    Report {
        verdict,
        remarks: flaws.chain(checker.found).collect(),
        notes,
        corrected,
        excuse: None,
    }
}

struct Checker<'a> {
    description: &'a Description,
    config: &'a Config,
    found: Vec<Remark>,
}

impl Checker<'_> {
    fn add(&mut self, rule: Rule, span: Range<usize>, message: impl Into<String>) {
        self.found.push(Remark::new(rule, span, message));
    }

    /// The first line of the note, or where it should be.
    fn place(&self) -> Range<usize> {
        let Some(block) = self.description.blocks.first() else {
            return self.description.question.clone().unwrap_or(0..0);
        };
        let text = &self.description.visible[block.clone()];
        block.start..block.start + text.find(['\r', '\n']).unwrap_or(text.len())
    }

    /// Returns the verdict, and what the block should say.
    fn check_blank(&mut self, blank: Blank, entry: &Entry) -> (Verdict, &'static str) {
        let place = self.place();
        // Prow will turn the command into a label, whatever other kinds the PR has.
        let is_deprecation = entry.kinds.contains(&Kind::new("deprecation"))
            || self.description.labels.iter().any(|label| label == "kind/deprecation");
        match blank {
            Blank::Placeholder => {
                self.add(
                    Rule::Placeholder,
                    place,
                    "replace the placeholder with the note, or with NONE",
                );
                (Verdict::Missing, NOTE_TEMPLATE)
            }
            _ if is_deprecation => {
                self.add(Rule::DeprecationWithoutNote, place, "a deprecation needs a note");
                let verdict = if blank == Blank::Empty { Verdict::Missing } else { Verdict::None };
                (verdict, DEPRECATION_TEMPLATE)
            }
            Blank::Empty if !entry.pulls[0].has_label(NONE_LABEL) => {
                let problem = if self.description.blocks.is_empty() {
                    "the description has no `release-note` block"
                } else {
                    "the `release-note` block is empty"
                };
                let message = format!("{problem}; say what changed for users, or write NONE");
                self.add(Rule::MissingNote, place, message);
                (Verdict::Missing, NOTE_TEMPLATE)
            }
            Blank::NotApplicable => {
                self.add(Rule::NotApplicable, place, "write NONE; Prow takes N/A for a note");
                (Verdict::None, "NONE")
            }
            Blank::Empty | Blank::None => (Verdict::None, "NONE"),
        }
    }

    /// Returns the block as it should be written, where that differs.
    fn check_wording(&mut self, entry: &Entry) -> Option<String> {
        let (note, Config { style, rules, .. }) = (&entry.text, self.config);
        if means_none(note) {
            let message = "this would be published; if nothing changes for users, write NONE alone";
            self.add(Rule::NotApplicable, self.place(), message);
            return Some(block("NONE"));
        }
        let alignment = Alignment::new(note, &self.description.visible, self.place().start);
        let reworded = match Urgency::of(note) {
            Urgency::Hyphenated(span) => {
                let message = "write `ACTION REQUIRED`, which Prow recognises";
                self.add(Rule::ActionSpelling, alignment.near(&span), message);
                splice(note, [(span, "ACTION REQUIRED")])
            }
            Urgency::Denied(span) | Urgency::Unclear(span) => {
                let message = "Prow reads this as \"action required\"; say it in other words";
                self.add(Rule::NoActionRequired, alignment.near(&span), message);
                splice(note, [(span.start + 1..span.end, "o action needed")])
            }
            Urgency::Required | Urgency::Unstated => note.clone(),
        };
        let remarks = style::check(note, entry.action_required, style, rules);
        self.found.extend(remarks.into_iter().map(|remark| alignment.to_source(remark)));
        let (polished, _) = style::polish(&reworded, entry.action_required, style, rules);
        (polished != *note || !self.description.flaws.is_empty()).then(|| block(&polished))
    }

    /// Checks a note's kinds, and makes it what curation will: unmarked, and with a guessed kind.
    fn prepare(&mut self, entry: &mut Entry) {
        if let Some(text) = marker::strip(&entry.text).filter(|_| entry.action_required) {
            entry.text = text;
        }
        let taxonomy = &self.config.taxonomy;
        let known: Vec<&str> = taxonomy.kinds().map(Kind::as_str).collect();
        let unknown = entry.kinds.iter().filter(|kind| !taxonomy.knows(kind)).map(Kind::as_str);
        for kind in unknown.take(MOST_UNKNOWN_KINDS) {
            let command = format!("/kind {kind}");
            let at = find_any_case(&self.description.visible, &command).next();
            let span = at.map_or(self.place(), |at| at..at + command.len());
            let message = format!("no section takes the kind `{kind}`; {}", suggest(kind, &known));
            self.add(Rule::UnknownKind, span, message);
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
            self.add(Rule::MissingKind, self.place(), format!("the PR has no kind; {hint}"));
            if let Some(kind) = guess {
                entry.kinds.push(kind);
                entry.mark_inferred(Field::Kinds);
            }
        }
    }
}

/// "NONE (tests only)" or "No user-facing change".
fn means_none(note: &str) -> bool {
    const LONGEST: usize = 48;
    let lower = note.to_lowercase().replace('-', " ");
    let is_short = lower.len() <= LONGEST && !Urgency::of(note).is_required();
    let explains =
        lower.strip_prefix("none").is_some_and(|rest| rest.trim_start().starts_with(['(', ',']));
    is_short && (explains || lower.trim_end_matches(['.', 's']) == "no user facing change")
}

fn block(text: &str) -> String {
    let fence = lines::fence_around(text);
    format!("{fence}release-note\n{text}\n{fence}")
}
