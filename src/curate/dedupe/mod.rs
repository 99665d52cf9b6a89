//! Leaves one entry for each change. Each rule has its own file, and none compares all pairs of
//! notes, so the time grows in step with the input.

mod alike;
mod already_released;
mod bump;
mod cherry_pick;
mod pool;
mod revert;
mod same_pr;
mod same_text;
#[cfg(test)]
mod tests;
mod turns;

use super::ledger::Ledger;
use crate::model::{Entry, Rules};
pub use bump::is_bump;
use pool::Pool;

/// The rules that look at history. They see blank entries too, since a revert often has no note.
const HISTORY: [fn(&mut Vec<Entry>, &Rules, &mut Ledger); 2] =
    [already_released::apply, revert::apply];
/// The rules that merge. One merge can allow another, so they run until they find nothing.
const MERGING: [fn(&mut Pool); 4] =
    [same_text::apply, same_pr::apply, cherry_pick::apply, bump::apply];

#[cfg(test)]
pub const DOCS: &[crate::model::RuleDoc] = &[
    already_released::DOC,
    revert::DOC,
    same_text::DOC,
    same_pr::DOC,
    cherry_pick::DOC,
    bump::DOC,
    alike::DOC,
];

pub(super) fn settle_history(entries: &mut Vec<Entry>, rules: &Rules, ledger: &mut Ledger) {
    HISTORY.iter().for_each(|step| step(entries, rules, ledger));
}

pub(super) fn merge_repeats(entries: &mut Vec<Entry>, rules: &Rules, ledger: &mut Ledger) {
    let mut pool = Pool::new(std::mem::take(entries), rules, ledger);
    let mut idle_steps = 0;
    for (at, step) in MERGING.iter().enumerate().cycle() {
        let before = pool.merges;
        pool.round += usize::from(at == 0);
        step(&mut pool);
        idle_steps = if pool.merges == before { idle_steps + 1 } else { 0 };
        if idle_steps == MERGING.len() {
            break;
        }
    }
    alike::apply(&mut pool);
    *entries = pool.into_entries();
}
