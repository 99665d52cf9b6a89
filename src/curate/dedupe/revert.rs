use foldhash::{HashMap, HashSet};

use crate::curate::ledger::Ledger;
use crate::formats::description::relations;
use crate::model::{Entry, PullId, Revert, Rule, Rules};
use crate::text::blank::Blank;
use crate::text::wording::Wording;
use crate::text::{mentions, strip_prefix_any_case};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::Revert,
    summary: "A change and its revert, both in one release, cancel. A second try stays, and \
        reverting a revert restores the change. Reverting something already released is news, and \
        stays. A partial or doubtful revert is only flagged.",
    bad: "- Added a turbo mode. (#11, @dev-a)\n- Reverted #11. (#12, @dev-b)\n- Fixed a hang. (#13, @dev-a)",
    good: "- Fixed a hang. (#13, @dev-a)",
};

const UNDOING: [&str; 10] =
    ["revert", "remov", "roll", "undo", "disabl", "no longer", "restor", "back", "drop", "withdr"];

/// No real PR has more notes than this, and no real wording more PRs.
const MOST_MATCHES: usize = 64;

pub fn apply(entries: &mut Vec<Entry>, rules: &Rules, ledger: &mut Ledger) {
    let mut reverts = find_reverts(entries);
    if reverts.is_empty() {
        return;
    }
    let mut by_id: HashMap<PullId, Vec<usize>> = HashMap::default();
    for (index, entry) in entries.iter().enumerate() {
        entry.ids().for_each(|id| by_id.entry(id).or_default().push(index));
    }
    // The last revert stands; one that it undoes then undoes nothing.
    reverts.sort_by_key(|(index, _)| {
        std::cmp::Reverse(entries[*index].pulls.first().map(|p| (p.provenance, p.number)))
    });
    let reverters: HashSet<usize> = reverts.iter().map(|(index, _)| *index).collect();
    let mut gone: HashMap<usize, String> = HashMap::default();
    let mut undone: HashSet<PullId> = HashSet::default();
    for (index, targets) in reverts {
        let entry = &entries[index];
        if gone.contains_key(&index) || !rules.allow(Rule::Revert, entry) {
            continue;
        }
        let is_blank = Blank::of(&entry.text).is_some();
        let mut cancelled = Vec::new();
        let mut restores = false;
        for &Revert { pull, doubtful } in &targets {
            let pull = entry.pulls[0].sibling(pull);
            let listed = by_id.get(&pull).into_iter().flatten().copied().take(MOST_MATCHES);
            let found: Vec<usize> = listed
                .filter(|&other| other != index && is_same_release(entry, &entries[other]))
                .collect();
            let is_open = |&other: &usize| {
                entries[other].pulls.len() == 1 && rules.allow(Rule::Revert, &entries[other])
            };
            // A note that quotes one of a PR's several notes says nothing of the others.
            let quotes_one = relations::quoted_title(&entry.text).is_some()
                && entry.pulls[0].provenance.is_file()
                && found.iter().any(|&other| entries[other].text != entries[found[0]].text);
            if found.is_empty() {
                if is_blank && !doubtful && !entry.is_mapped() {
                    let message = format!(
                        "it reverts {pull} from outside these notes, but has no note to say so"
                    );
                    ledger.flag(entry, Rule::Revert, message);
                }
            } else if doubtful || quotes_one || !found.iter().all(is_open) {
                if found.iter().any(|&other| Blank::of(&entries[other].text).is_none()) {
                    let message = format!(
                        "{} may revert it, wholly or in part; check that its note still holds",
                        entry.name()
                    );
                    ledger.flag(&entries[found[0]], Rule::Revert, message);
                }
            } else {
                restores |= found.iter().any(|other| reverters.contains(other));
                if undone.insert(pull.clone()) {
                    gone.extend(
                        found.iter().map(|&other| (other, format!("{} reverts it", entry.name()))),
                    );
                }
                cancelled.push(pull.to_string());
            }
        }
        // A revert's note that tells of something else, such as a new way to the same end, is news.
        let tells_of_undoing = if restores {
            mentions(&entry.text, &["revert", "restor", "reapp"])
        } else {
            mentions(&entry.text, &UNDOING)
        };
        let is_only_revert =
            entry.pulls[0].title.as_deref().and_then(relations::quoted_title).is_some()
                && !restores;
        if cancelled.len() == targets.len()
            && (is_blank || ((tells_of_undoing || is_only_revert) && entry.pulls.len() == 1))
        {
            gone.insert(
                index,
                format!("it reverts {}, which was never released", cancelled.join(", ")),
            );
        }
    }
    let mut indexes = 0..;
    entries.retain(|entry| {
        let reason = indexes.next().and_then(|index| gone.remove(&index));
        reason.map(|reason| ledger.dropped(entry, Rule::Revert, reason)).is_none()
    });
}

fn is_same_release(a: &Entry, b: &Entry) -> bool {
    let core = |entry: &Entry| entry.release().map(|release| release.version().core());
    core(a) == core(b)
}

/// Each entry that reverts, with what. Where the source has no history, the note itself may tell.
fn find_reverts(entries: &[Entry]) -> Vec<(usize, Vec<Revert>)> {
    let mut by_wording: Option<HashMap<u64, Vec<PullId>>> = None;
    let mut found = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some(pull) = entry.pulls.first() else { continue };
        let mut targets = pull.reverts.clone();
        if pull.provenance.is_file()
            && targets.is_empty()
            && strip_prefix_any_case(&entry.text, "revert").is_some()
        {
            let repos: Vec<_> = pull.repo.iter().collect();
            let said = relations::reverts(&entry.text, "", &repos);
            // More than one sentence says more than that something was reverted.
            let says_more = entry.text.contains('\n') || entry.text.contains(". ");
            targets = said
                .pulls
                .iter()
                .map(|r| Revert { doubtful: r.doubtful || says_more, ..*r })
                .collect();
            if let Some(quoted) = said.title {
                let by_wording = by_wording.get_or_insert_with(|| index_quoted(entries));
                let numbers = by_wording
                    .get(&Wording::of(quoted).key())
                    .into_iter()
                    .flatten()
                    .take(MOST_MATCHES);
                let last =
                    numbers.filter(|id| id.repo == pull.id().repo && id.number < pull.number).max();
                targets.extend(last.map(|id| Revert { pull: id.number, doubtful: false }));
            }
        }
        if !targets.is_empty() {
            found.push((index, targets));
        }
    }
    found
}

/// The PRs under their wordings, for the notes that end as some `Revert "…"` does.
fn index_quoted(entries: &[Entry]) -> HashMap<u64, Vec<PullId>> {
    let last_word = |text: &str| {
        let mut words = text.rsplit(|c: char| !c.is_alphanumeric());
        words.find(|word| !word.is_empty()).unwrap_or_default().to_lowercase()
    };
    let quoted = entries.iter().filter_map(|entry| relations::quoted_title(&entry.text));
    let endings: HashSet<String> = quoted.map(last_word).collect();
    let mut index: HashMap<u64, Vec<PullId>> = HashMap::default();
    for entry in entries.iter().filter(|entry| endings.contains(&last_word(&entry.text))) {
        index.entry(Wording::of(&entry.text).key()).or_default().extend(entry.id());
    }
    index
}
