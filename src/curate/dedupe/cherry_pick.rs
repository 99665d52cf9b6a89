use foldhash::HashMap;

use super::pool::Pool;
use crate::formats::description::relations;
use crate::model::{Entry, PullId, Rule};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::CherryPick,
    summary: "A cherry-pick and its parent, both in the notes, become one entry that credits both. \
        A pick whose own note says something else stays, and is flagged.",
    bad: "- Fixed a leak in the gear pool. (#11, @dev-a)\n- Automated cherry pick of #11: Fix a leak (#12, @dev-b)",
    good: "- Fixed a leak in the gear pool. (#11, @dev-a, #12, @dev-b)",
};

/// No real pick has more parents than this, or more picks of its own to carry along.
const MOST_PULLS: usize = 32;

pub fn apply(pool: &mut Pool) {
    let open = pool.open_to(Rule::CherryPick);
    let picks: Vec<_> =
        open.iter().filter_map(|&index| Some((index, parents(pool.entry(index))?))).collect();
    if picks.is_empty() {
        return;
    }
    let mut by_id = HashMap::default();
    for &index in &open {
        by_id.extend(pool.entry(index).ids().map(|id| (id, index)));
    }
    let mut vocabularies: HashMap<usize, Vec<u64>> = HashMap::default();
    for (pick, (numbers, is_only_title)) in picks {
        let found: Vec<usize> = numbers.iter().filter_map(|id| by_id.get(id).copied()).collect();
        let mut found: Vec<usize> = found.into_iter().map(|index| pool.follow(index)).collect();
        found.retain(|&parent| parent != pick);
        let is_open = pool.is_live(pick) && pool.entry(pick).pulls.len() <= MOST_PULLS;
        let Some(&parent) = found.first().filter(|_| is_open) else { continue };
        let (ours, theirs) = (&pool.slots[pick].wording, &pool.slots[parent].wording);
        for &index in &found {
            vocabularies.entry(index).or_insert_with(|| pool.slots[index].wording.vocabulary());
        }
        let is_known =
            |word| found.iter().any(|index| vocabularies[index].binary_search(word).is_ok());
        let adds_nothing = ours.words().iter().all(is_known);
        let is_sole = numbers.len() == 1;
        let reason = format!("it is a cherry-pick of {}", pool.entry(parent).name());
        if is_sole && !is_only_title && !adds_nothing && ours.extends(theirs, false) {
            let reason =
                format!("its cherry-pick {} says the same and more", pool.entry(pick).name());
            pool.merge_repeat(parent, pick, Rule::CherryPick, reason);
        } else if adds_nothing
            || (is_only_title && found.len() == numbers.len())
            || (is_sole && ours.likeness(theirs) >= 0.5)
        {
            found[1..].iter().for_each(|&other| pool.credit(pick, other));
            pool.merge_repeat(pick, parent, Rule::CherryPick, reason);
        } else {
            let message = format!("{reason}, but their notes differ, so both stay");
            pool.ledger.flag(&pool.slots[pick].entry, Rule::CherryPick, message);
        }
    }
}

/// The PRs that an entry picks, and whether its text is only a pick's title.
fn parents(entry: &Entry) -> Option<(Vec<PullId>, bool)> {
    let pull = entry.pulls.first()?;
    let opening = &entry.text[..entry.text.floor_char_boundary(32)];
    let is_title = !entry.text.contains('\n') && relations::names_pick(opening);
    let named = if is_title { relations::picks("", "", &entry.text, &[]) } else { Vec::new() };
    let is_only_title = !named.is_empty();
    let numbers = if pull.picks.is_empty() { named } else { pull.picks.clone() };
    let ids: Vec<PullId> = numbers.into_iter().map(|number| pull.sibling(number)).collect();
    (1..=MOST_PULLS).contains(&ids.len()).then_some((ids, is_only_title))
}
