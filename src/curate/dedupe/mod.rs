//! One entry for each change. A file a rule; no rule compares all pairs.

mod alike;
mod already_released;
mod bump;
mod cherry_pick;
mod pool;
mod revert;
mod same_pr;
mod same_text;

use std::collections::BTreeMap;

use super::ledger::Ledger;
use crate::curate::style::RuleDoc;
use crate::model::Entry;
use crate::text::wording::Wording;
use crate::text::{splice, stable_hash, verbs};
use pool::Pool;

pub const ALREADY_RELEASED: &str = already_released::DOC.name;

pub static RULES: [&RuleDoc; 7] = [
    &same_pr::DOC,
    &same_text::DOC,
    &cherry_pick::DOC,
    &already_released::DOC,
    &bump::DOC,
    &revert::DOC,
    &alike::DOC,
];

/// The rules that a project has switched off, for all PRs or for some.
#[derive(Clone, Debug, Default)]
pub struct Switches(pub BTreeMap<String, Off>);

#[derive(Clone, Debug)]
pub enum Off {
    Always,
    For(Vec<u64>),
}

impl Switches {
    pub(super) fn allow(&self, rule: &str, entry: &Entry) -> bool {
        match self.0.get(rule) {
            None => true,
            Some(Off::Always) => false,
            Some(Off::For(numbers)) => {
                !entry.pulls.iter().any(|pull| numbers.contains(&pull.number))
            }
        }
    }
}

/// Drops what history has made void: changes that already shipped, and changes since reverted.
pub(super) fn settle_history(entries: &mut Vec<Entry>, switches: &Switches, ledger: &mut Ledger) {
    already_released::apply(entries, switches, ledger);
    revert::apply(entries, switches, ledger);
}

pub(super) fn merge_repeats(entries: &mut Vec<Entry>, switches: &Switches, ledger: &mut Ledger) {
    let mut pool = Pool::new(std::mem::take(entries), switches, ledger);
    // One merge can bring two more entries together, so the rules run until they find nothing.
    loop {
        let before = pool.merges;
        same_text::apply(&mut pool);
        same_pr::apply(&mut pool);
        cherry_pick::apply(&mut pool);
        bump::apply(&mut pool);
        if pool.merges == before {
            break;
        }
    }
    alike::apply(&mut pool);
    *entries = pool.into_entries();
}

/// Equal for two entries that say the same of the same subject.
pub fn key(entry: &Entry, wording: &Wording) -> u64 {
    let group = entry.group.as_deref().map_or(0, |group| Wording::of(group).key());
    let notice = entry.notice.filter(|_| entry.is_passage()).map(|notice| notice as u8);
    wording.key() ^ group.rotate_left(1) ^ stable_hash(notice)
}

/// The key of the note that would undo this one, as "Disabled X" does "Enabled X".
pub fn opposite_key(entry: &Entry) -> Option<u64> {
    let (start, word) = verbs::leading_word(&entry.text);
    let opposite = verbs::opposite(verbs::look_up(word)?.0)?;
    let text = splice(&entry.text, [(start..start + word.len(), opposite)]);
    Some(key(entry, &Wording::of(&text)))
}
