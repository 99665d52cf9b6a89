use crate::curate::ledger::Ledger;
use crate::model::{Entry, Rule, Rules};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::AlreadyReleased,
    summary: "A PR is dropped if its cherry-pick shipped in the release that the range starts \
        from. With `--since`, so is a note that the reader already has from that release or an \
        earlier one of its minor line. The example is rendered with `--since v1.1.1`.",
    bad: "# v1.2.0\n- Fixed a leak. (#11, @dev-a)\n- Fixed a hang. (#13, @dev-a)\n# v1.1.1\n- Fixed a leak. (#12, @dev-a)",
    good: "- Fixed a hang. (#13, @dev-a)",
};

pub fn apply(entries: &mut Vec<Entry>, rules: &Rules, ledger: &mut Ledger) {
    entries.retain(|entry| {
        let shipped = entry.pulls.first().and_then(|pull| pull.shipped_as);
        let has_shipped = entry.pulls.iter().all(|pull| pull.shipped_as.is_some());
        let Some(pick) =
            shipped.filter(|_| has_shipped && rules.allow(Rule::AlreadyReleased, entry))
        else {
            return true;
        };
        let reason =
            format!("its cherry-pick #{pick} shipped in the release that the range starts from");
        ledger.dropped(entry, Rule::AlreadyReleased, reason);
        false
    });
}
