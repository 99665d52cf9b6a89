//! The notes of a project that has no PRs: one for each commit.

use super::entry::ChangeReader;
use super::git_pulls::as_unnumbered_pull;
use crate::model::{Action, Decision, Finding, Notes, Rule, Severity};
use crate::outside::git::Commit;

/// Curation finds reverts and exclusions by a note's PR, so a commit's are settled here. `reverted`
/// says how a revert cancels it, if one does.
pub fn read(commit: &Commit, reverted: Option<String>, reader: &ChangeReader) -> Notes {
    let (config, range) = (reader.scope.config, reader.scope.range);
    let data = as_unnumbered_pull(commit);
    let mut notes = Notes::default();
    for mut entry in reader.scope.template.read(&data, config.dialect(reader.repos)).0.notes {
        let excluded =
            config.exclude.reason(&entry.pulls[0], &entry).map(|why| (Rule::Excluded, why));
        entry.pulls.clear();
        entry.place = range.release.clone().into();
        match reverted.clone().map(|why| (Rule::Revert, why)).or(excluded) {
            Some((rule, why)) => {
                if rule == Rule::Excluded && entry.is_urgent() {
                    let message =
                        format!("commit {} is urgent, and is left out: {why}", commit.short_id());
                    let finding = Finding::about(&entry, rule, message);
                    notes.findings.push(Finding { severity: Severity::Warning, ..finding });
                }
                let reason = format!("commit {}: {why}", commit.short_id());
                notes.decisions.push(Decision::about(&entry, Action::Dropped, rule, reason));
            }
            None => notes.entries.push(entry),
        }
    }
    notes
}
