use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::pool::Pool;

use crate::model::{Entry, Mapping, Rule};
use crate::text::verbs;

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::SameText,
    summary: "Notes that are the same but for letter case, punctuation, backticks or the tense of \
        their first verb become one, which credits every PR. Signs and comparisons count as words. \
        What was enabled, disabled and enabled again in a later release stays three notes.",
    bad: "- fix a leak in the gear pool (#11, @dev-a)\n- Fixed a leak in the gear pool. (#12, @dev-b)",
    good: "- Fixed a leak in the gear pool. (#12, @dev-b, #11, @dev-a)",
};

/// Looking through all of a much-merged note's PRs each time would take quadratic time.
const MOST_PULLS_SEARCHED: usize = 32;

pub fn apply(pool: &mut Pool) {
    let mut first_with: HashMap<u64, usize> =
        HashMap::with_capacity_and_hasher(pool.slots.len(), Default::default());
    // Few runs need it, and a merge only moves keys, so it is the same whenever it is made.
    let all_keys: OnceCell<HashSet<u64>> = OnceCell::new();
    for index in 0..pool.slots.len() {
        for at in 0..pool.slots[index].keys.len() {
            let Some(&key) = pool.slots[index].keys.get(at) else { break };
            let is_open = pool.allows(Rule::SameText, index);
            let Some(&earlier) = first_with.get(&key) else {
                if is_open {
                    first_with.insert(key, index);
                }
                continue;
            };
            let earlier = pool.follow(earlier);
            let keys = || pool.slots.iter().flat_map(|slot| slot.keys.iter().copied()).collect();
            let is_redone = |a: &Entry, b: &Entry| {
                a.release() != b.release()
                    && a.id() != b.id()
                    && super::opposite_key(b)
                        .is_some_and(|key| all_keys.get_or_init(keys).contains(&key))
            };
            if earlier != index
                && pool.is_live(index)
                && !is_redone(pool.entry(earlier), pool.entry(index))
            {
                merge(pool, earlier, index);
            }
        }
    }
}

fn merge(pool: &mut Pool, earlier: usize, later: usize) {
    let (from, into) = if rank(pool.entry(later)) > rank(pool.entry(earlier)) {
        (earlier, later)
    } else {
        (later, earlier)
    };
    let (loser, winner) = (pool.entry(from), pool.entry(into));
    let is_own = |id| winner.ids().take(MOST_PULLS_SEARCHED).any(|other| other == id);
    let (rule, reason) = if loser.id().is_some_and(is_own) {
        (Rule::SamePr, "the same note of the same PR is listed again".to_owned())
    } else {
        (Rule::SameText, format!("it says the same as {}", winner.name()))
    };
    if pool.allows(rule, from) && pool.allows(rule, into) {
        pool.merge_repeat(from, into, rule, reason);
    }
}

/// Of two spellings, the whole one wins, then an editor's, then the better written.
pub fn rank(entry: &Entry) -> impl Ord + use<> {
    let text = &entry.text;
    let is_past = verbs::opens_in_past(text);
    let care =
        [is_past, text.contains('`'), text.ends_with('.'), text.starts_with(char::is_uppercase)];
    let is_final = entry.release().is_some_and(|release| !release.version().is_prerelease());
    (
        !entry.cut_off,
        entry.mapping == Mapping::Reworded,
        is_final,
        care.iter().filter(|sign| **sign).count(),
        !entry.pulls.is_empty(),
    )
}
