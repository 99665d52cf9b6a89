//! One PR as an entry, with what a cherry-pick inherits from its parents.

use super::{PICK_DEPTH, Request};
use crate::formats::description::{self, Description, NONE_LABEL, Reading, Source};
use crate::model::{Action, Decision, Entry, Finding, Notes, Repo, Rule};
use crate::outside::github::Pulls;
use crate::text::blank::Blank;
use crate::text::marker::Urgency;

pub struct Reader<'a> {
    pub pulls: &'a Pulls<'a>,
    pub request: &'a Request<'a>,
}

impl Reader<'_> {
    /// The repository's present name, and the one that the checkout knows it by.
    pub fn repos(&self) -> [&Repo; 2] {
        [self.pulls.repo(), &self.request.location.repo]
    }

    pub fn picks(&self, number: u64) -> Vec<u64> {
        self.pulls
            .get(number)
            .map_or(Vec::new(), |pull| description::relations::parents(pull, &self.repos()))
    }

    /// The PR's entries, with the decisions and findings that reading it gave.
    pub fn read(&self, number: u64) -> Notes {
        self.read_to_depth(number, PICK_DEPTH)
    }

    fn read_to_depth(&self, number: u64, depth: usize) -> Notes {
        let mut log = Notes::default();
        let Some(data) = self.pulls.get(number) else { return log };
        let Request { config, range, location, .. } = self.request;
        let Reading { notes, source, parents, description } =
            description::read(data, config.dialect(&self.repos()));
        let parents = parents.iter().filter(|_| depth > 0);
        let parents: Vec<Entry> =
            parents.flat_map(|&parent| self.read_to_depth(parent, depth - 1).entries).collect();
        for mut entry in notes {
            entry.place = range.release.clone().into();
            entry.pulls[0].set_host(&location.host);
            if source == Source::Block && Blank::of(&entry.text).is_none() {
                log.findings.extend(
                    warnings(&description).map(|(rule, why)| Finding::about(&entry, rule, why)),
                );
            }
            if !parents.is_empty() {
                inherit(&mut entry, parents.clone(), source == Source::Parents, &mut log);
                config.taxonomy.sort_kinds(&mut entry.kinds);
            }
            log.entries.push(entry);
        }
        log
    }
}

/// The flaws after which the note may not be what its author meant.
fn warnings(description: &Description) -> impl Iterator<Item = (Rule, &'static str)> {
    let flaws = description.flaws.iter().filter_map(|flaw| match flaw.rule {
        Rule::UnnamedBlock => {
            Some((flaw.rule, "its note was taken from a block that is not named `release-note`"))
        }
        Rule::UnclosedBlock => Some((
            flaw.rule,
            "its block is never closed, so the note was taken up to the next heading",
        )),
        _ => None,
    });
    let urgency = match Urgency::of(&description.note) {
        Urgency::Denied(_) => Some("it says that no action is required, so it is not urgent"),
        Urgency::Unclear(_) => {
            Some("it is unclear whether action is required, so its label decides")
        }
        _ => None,
    };
    flaws.chain(urgency.map(|why| (Rule::NoActionRequired, why)))
}

fn is_bot(login: &str) -> bool {
    login.ends_with("[bot]") || login.ends_with("-robot") || login.ends_with("-bot")
}

fn inherit(entry: &mut Entry, parents: Vec<Entry>, takes_note: bool, log: &mut Notes) {
    let before = entry.clone();
    let names: Vec<String> = parents.iter().map(Entry::name).collect();
    let mut taken = Vec::new();
    let authors: Vec<String> =
        parents.iter().flat_map(|parent| parent.pulls[0].authors.clone()).collect();
    if entry.pulls[0].authors.iter().any(|login| is_bot(login)) && !authors.is_empty() {
        let mut seen = foldhash::HashSet::default();
        entry.pulls[0].authors =
            authors.into_iter().filter(|login| seen.insert(login.clone())).collect();
        taken.push("credit");
    }
    let mut texts: Vec<&str> =
        parents.iter().map(|p| p.text.as_str()).filter(|text| Blank::of(text).is_none()).collect();
    texts.dedup();
    if takes_note {
        entry.text = if texts.is_empty() { parents[0].text.clone() } else { texts.join("\n\n") };
        let is_none = parents.iter().all(|parent| parent.pulls[0].has_label(NONE_LABEL));
        if entry.text.is_empty() && is_none {
            entry.text = "NONE".to_owned();
        }
        taken.extend((!entry.text.is_empty()).then_some("note"));
    }
    for parent in parents {
        entry.action_required |=
            parent.action_required && (takes_note || parent.text == entry.text);
        entry.kinds.extend(parent.kinds.into_iter().filter(|_| before.kinds.is_empty()));
        entry.sigs.extend(parent.sigs.into_iter().filter(|_| before.sigs.is_empty()));
        entry.areas.extend(parent.areas.into_iter().filter(|_| before.areas.is_empty()));
        entry
            .documentation
            .extend(parent.documentation.into_iter().filter(|_| before.documentation.is_empty()));
    }
    entry.settle();
    taken.extend((entry.kinds != before.kinds || entry.sigs != before.sigs).then_some("labels"));
    if !taken.is_empty() {
        let reason = format!(
            "a cherry-pick of {}, from which it takes its {}",
            names.join(", "),
            taken.join(", ")
        );
        log.decisions.push(Decision::about(&before, Action::Edited, Rule::Inherited, reason));
    }
}
