//! The tally: what became of the entries that were read, and the line that says so.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::model::{Entry, Field};
use crate::text::count;

/// `read + added` equals the entries that are kept plus all of `gone`.
#[derive(Debug, Default)]
pub struct Tally {
    pub read: usize,
    /// Security notices that came from maps.
    pub added: usize,
    /// How many entries each outcome, such as "merged", removed.
    pub gone: BTreeMap<&'static str, usize>,
    pub edited: usize,
}

impl Tally {
    pub fn count_gone(&mut self, outcome: &'static str) {
        *self.gone.entry(outcome).or_default() += 1;
    }

    /// `noun` is what was read: a PR or an item.
    pub fn summary(&self, noun: &str, kept: &[Entry]) -> String {
        let mut line = format!("{}: {}", count(self.read, noun), count(kept.len(), "note"));
        if self.added > 0 {
            let _ = write!(line, " ({} from maps)", self.added);
        }
        let mut gone: Vec<_> = self.gone.iter().collect();
        gone.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
        for (outcome, number) in gone {
            let _ = write!(line, ", {number} {outcome}");
        }
        if self.edited > 0 {
            let _ = write!(line, "; {}", count(self.edited, "edit"));
        }
        let mut guesses = Vec::new();
        for (field, noun) in [(Field::Kinds, "kind"), (Field::Areas, "area")] {
            let guessed = kept.iter().filter(|entry| entry.is_inferred(field)).count();
            if guessed > 0 {
                guesses.push(count(guessed, noun));
            }
        }
        if !guesses.is_empty() {
            let _ = write!(line, "; guessed {}", guesses.join(" and "));
        }
        line
    }
}
