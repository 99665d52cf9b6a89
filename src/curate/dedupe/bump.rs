use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::pool::Pool;
use super::same_text;
use crate::model::{Action, Entry, Rule, Version};
use crate::text::{splice, verbs};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::Bump,
    summary: "Bumps of one dependency become the highest, which credits all and starts from the \
        lowest version that any started from. A bump that says more, such as a CVE, stays. Where \
        the order is known and the version falls, all stay and are flagged.",
    bad: "- Bumped gearctl from v0.8.0 to v0.9.0. (#11, @dev-a)\n- Bumped gearctl from v0.9.0 to v0.10.0. (#12, @dev-b)",
    good: "- Bumped gearctl from v0.8.0 to v0.10.0. (#12, @dev-b, #11, @dev-a)",
};

/// A note longer than this says more than a version.
const LONGEST: usize = 200;
/// Words that may stand in a bump without changing which thing it is about.
const FILLER: [&str; 13] = [
    "the",
    "a",
    "version",
    "release",
    "dependency",
    "now",
    "is",
    "was",
    "has",
    "have",
    "been",
    "are",
    "module",
];
/// Words that make a sentence say more than a bump does.
const SAYS_MORE: [&str; 14] = [
    "to", "fix", "fixes", "because", "which", "that", "when", "if", "not", "no", "longer", "so",
    "from", "must",
];

struct Bump {
    index: usize,
    to: Version,
    from: Option<(Version, Range<usize>)>,
}

pub fn apply(pool: &mut Pool) {
    let mut by_subject: BTreeMap<String, Vec<Bump>> = BTreeMap::new();
    for index in pool.open_to(Rule::Bump) {
        if let Some((subject, bump)) = read(pool.entry(index), index) {
            by_subject.entry(subject).or_default().push(bump);
        }
    }
    for mut bumps in by_subject.into_values().filter(|bumps| bumps.len() > 1) {
        if let Some(fallen) = fallen(pool, &bumps) {
            let message =
                "it lowers a version that an earlier note raised, so all those notes stay";
            pool.ledger.flag(&pool.slots[fallen].entry, Rule::Bump, message);
            continue;
        }
        let lowest = bumps
            .iter()
            .filter_map(|bump| Some((bump.from.clone()?, bump.index)))
            .min_by(|a, b| a.0.0.cmp(&b.0.0));
        let lowest = lowest
            .map(|((version, span), index)| (version, pool.entry(index).text[span].to_owned()));
        bumps.sort_by_cached_key(|bump| {
            Reverse((bump.to.clone(), same_text::rank(pool.entry(bump.index))))
        });
        let winner = &bumps[0];
        for bump in &bumps[1..] {
            let reason = format!(
                "{} bumps the same dependency as far or further",
                pool.entry(winner.index).name()
            );
            pool.merge(bump.index, winner.index, Rule::Bump, reason);
        }
        if let (Some((own, span)), Some((lowest, spelled))) = (&winner.from, lowest)
            && lowest < *own
        {
            let text = splice(&pool.entry(winner.index).text, [(span.clone(), spelled.as_str())]);
            let reason = format!("the merged bumps start from {spelled}");
            pool.ledger.record(&pool.slots[winner.index].entry, Action::Edited, Rule::Bump, reason);
            pool.reword(winner.index, text);
        }
    }
}

/// A bump that is known to come after a higher one.
fn fallen(pool: &Pool, bumps: &[Bump]) -> Option<usize> {
    if let Some(down) =
        bumps.iter().find(|bump| bump.from.as_ref().is_some_and(|(from, _)| *from > bump.to))
    {
        return Some(down.index);
    }
    let orders = |bump: &Bump| {
        pool.entry(bump.index)
            .pulls
            .iter()
            .map(|pull| pull.provenance)
            .max()
            .filter(|last| !last.is_file())
    };
    let mut merged: Vec<_> =
        bumps.iter().filter_map(|bump| Some((orders(bump)?, &bump.to, bump.index))).collect();
    merged.sort();
    if let Some(pair) = merged.windows(2).find(|pair| pair[1].1 < pair[0].1) {
        return Some(pair[1].2);
    }
    // Without an order, a release after a higher pre-release is most likely a step back from it.
    let highest = bumps.iter().max_by_key(|bump| &bump.to)?;
    let newest = bumps
        .iter()
        .max_by_key(|bump| pool.entry(bump.index).pulls.iter().map(|pull| pull.number).max())?;
    if merged.is_empty() && highest.to.is_prerelease() && newest.to.line() < highest.to.line() {
        return Some(newest.index);
    }
    // Release branches run side by side, so only where the last release ends up is sure.
    let last =
        bumps.iter().max_by_key(|bump| (pool.entry(bump.index).releases().max(), &bump.to))?;
    bumps
        .iter()
        .any(|bump| bump.to > last.to && pool.entry(bump.index).release().is_some())
        .then_some(last.index)
}

/// The subject and versions of a note that says nothing but "X is now at this version".
fn read(entry: &Entry, index: usize) -> Option<(String, Bump)> {
    let text = entry.text.trim_end_matches(['.', '"', '`', ' ']);
    let last = text.rsplit([' ', '`']).next()?;
    if text.len() > LONGEST || entry.notice.is_some() || !last.contains('.') || text.contains('\n')
    {
        return None;
    }
    let mut words = words(text);
    let to = version(words.pop()?.1)?;
    let mut take = |wanted: &[&str]| {
        words.pop_if(|(_, word)| wanted.iter().any(|w| word.eq_ignore_ascii_case(w))).is_some()
    };
    take(&["version"]);
    take(&["release"]);
    let has_to = take(&["to"]);
    let mut from = None;
    if let [.., (_, word), (start, old)] = words[..]
        && has_to
        && word == "from"
    {
        from = Some((version(old)?, start..start + old.len()));
        words.truncate(words.len() - 2);
    }
    let mut subject: Vec<String> = words.iter().map(|(_, word)| word.to_lowercase()).collect();
    subject.retain(|word| !FILLER.contains(&word.as_str()));
    let is_go = last.starts_with("go")
        || subject.pop_if(|word| matches!(word.as_str(), "go" | "golang")).is_some();
    let take_verb = |subject: &mut Vec<String>, bases: &[&str]| {
        let at = subject.iter().position(|word| {
            verbs::look_up(word).is_some_and(|(verb, _)| bases.contains(&verb.base))
        });
        at.map(|at| subject.remove(at)).is_some()
    };
    let is_update = take_verb(&mut subject, &["bump", "update", "upgrade"]);
    let is_build = is_go && take_verb(&mut subject, &["build"]);
    if is_build {
        subject
            .retain(|word| !["with", "using", "to", "use", "environment"].contains(&word.as_str()));
    }
    subject.extend(is_go.then(|| "go".to_owned()));
    // Without a `v` or a third number, 1.5 may as well be a ratio or a timeout.
    let is_surely_version =
        is_go || last.starts_with('v') || last.matches('.').count() >= 2 || !is_setting(&subject);
    let says_more = subject.iter().any(|word| {
        SAYS_MORE.contains(&word.as_str()) || word.starts_with("cve-") || version(word).is_some()
    });
    let is_bump = (is_update || is_build)
        && is_surely_version
        && !says_more
        && (1..=6).contains(&subject.len());
    let scope = [entry.group.as_deref().unwrap_or_default(), if is_build { "built" } else { "" }];
    is_bump
        .then(|| (format!("{}\n{}", scope.join("\n"), subject.join(" ")), Bump { index, to, from }))
}

fn is_setting(subject: &[String]) -> bool {
    const SETTINGS: [&str; 12] = [
        "default",
        "timeout",
        "limit",
        "ratio",
        "factor",
        "threshold",
        "weight",
        "rate",
        "value",
        "qps",
        "interval",
        "size",
    ];
    subject.iter().any(|word| SETTINGS.iter().any(|setting| word.contains(setting)))
}

fn version(word: &str) -> Option<Version> {
    Version::parse(word.strip_prefix("go").unwrap_or(word))
}

/// Each word with its offset, without backticks, quotes, link targets or a prefix's colon.
fn words(text: &str) -> Vec<(usize, &str)> {
    let mut start = 0;
    let mut words = Vec::new();
    for piece in text.split(' ') {
        let opened = piece.trim_start_matches(['`', '"', '[']);
        let word = opened.split("](").next().unwrap_or(opened).trim_end_matches(['`', '"', ':']);
        words.extend((!word.is_empty()).then_some((start + piece.len() - opened.len(), word)));
        start += piece.len() + 1;
    }
    words
}
