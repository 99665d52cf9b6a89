//! Curation: a pure function from notes to notes, which records a reason for all that it changes.

pub mod areas;
mod blank;
pub mod classify;
pub mod dedupe;
mod filter;
mod ledger;
mod overrides;
pub mod style;
mod window;

pub use filter::Filter;
pub use ledger::Tally;
pub use overrides::sources;
pub use window::Window;

use crate::formats::maps::Maps;
use crate::model::{Action, Entry, Notes, Taxonomy};
use crate::text::marker;
use ledger::Ledger;
use style::Style;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub taxonomy: &'a Taxonomy,
    pub maps: &'a Maps,
    pub window: &'a Window,
    /// `None` merges nothing.
    pub dedupe: Option<&'a dedupe::Switches>,
    /// `None` keeps the author's words.
    pub polish: Option<&'a Style>,
}

pub fn curate(notes: Notes, settings: Settings) -> (Notes, Tally) {
    let Notes { range, mut entries, decisions, findings, dependencies } = notes;
    let mut ledger = Ledger::new(decisions, findings, entries.len());
    overrides::apply(&mut entries, settings.maps, settings.taxonomy, &mut ledger);
    strip_markers(&mut entries, &mut ledger);
    settings.window.select(&mut entries, settings.dedupe, &mut ledger);
    // A revert often has no note, so the rules about history must see the blank entries too.
    if let Some(switches) = settings.dedupe {
        dedupe::settle_history(&mut entries, switches, &mut ledger);
    }
    blank::drop_unpublished(&mut entries, &mut ledger);
    if let Some(switches) = settings.dedupe {
        dedupe::merge_repeats(&mut entries, switches, &mut ledger);
    }
    // Guesses come last, so that curating the result again sees the same text.
    if let Some(style) = settings.polish {
        polish(&mut entries, style, &mut ledger);
    }
    areas::infer(&mut entries, settings.taxonomy);
    classify::assign_kinds(&mut entries, settings.taxonomy, &mut ledger);
    let (decisions, findings, tally) = ledger.close(&entries);
    (Notes { range, entries, decisions, findings, dependencies }, tally)
}

fn strip_markers(entries: &mut [Entry], ledger: &mut Ledger) {
    for entry in entries.iter_mut().filter(|entry| entry.action_required && !entry.is_passage()) {
        while let Some(text) = marker::strip(&entry.text) {
            let reason = "the action-required marker left the text; its section says so";
            ledger.record(entry, Action::Edited, "marker", reason);
            entry.reword(text);
        }
    }
}

/// Notices are kept whole, and an editor's wording is final.
fn polish(entries: &mut [Entry], style: &Style, ledger: &mut Ledger) {
    for entry in entries.iter_mut().filter(|entry| !entry.is_passage() && !entry.text_is_mapped) {
        let (text, rules) = style::polish(&entry.text, entry.action_required, style);
        if !rules.is_empty() {
            ledger.record(
                entry,
                Action::Edited,
                "polish",
                format!("style fixes: {}", rules.join(", ")),
            );
            entry.reword(text);
        }
    }
}
