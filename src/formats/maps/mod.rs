//! Maps: editors' overrides of one PR's note, in the format that krel reads.

pub mod edit;
pub mod krel;
mod notes;
mod rows;
pub mod seen;

pub use notes::{Note, Sources, pair};

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use foldhash::HashSet;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::formats::yaml;
use crate::model::{Cve, DocLink, FileError, Finding, Kind, Origin, PullId, Repo, Rule, Sig};
use crate::text::{closest, count, lines};

pub const EXTENSIONS: [&str; 2] = ["yaml", "yml"];
/// The version of our own `relnote:` block.
const VERSION: u64 = 1;

#[derive(Clone, Debug)]
pub struct Map {
    pub pr: PullId,
    pub note: Override,
    pub cve: Option<Cve>,
    pub review: Review,
    pub origin: Origin,
    pub scope: Scope,
    /// `releasenote.text` as the file has it. `note.text` differs where that is only a copy.
    pub krel_text: Option<String>,
}

/// What a map is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Pull,
    /// The top of a map that has `notes`. Its fields apply to them all, but it reviews none.
    Shared,
    /// One item of `notes`.
    Note,
}

/// The answer about one of a PR's several notes, as `relnote.notes` holds it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Part {
    source_text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kinds: Option<Vec<Kind>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sigs: Option<Vec<Sig>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action_required: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    do_not_publish: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<String>,
}

impl Part {
    /// Its text, unless it is hidden.
    fn published(&self) -> Option<&str> {
        (self.do_not_publish != Some(true))
            .then(|| self.text.as_deref().unwrap_or(&self.source_text))
    }

    fn wordings(&self) -> Vec<&str> {
        [self.source_text.as_str()].into_iter().chain(self.text.as_deref()).collect()
    }

    fn into_map(self, pr: &PullId, origin: &Origin) -> Map {
        let Self { source_text, text, kinds, sigs, action_required, do_not_publish, model } = self;
        Map {
            pr: pr.clone(),
            note: Override {
                text,
                kinds,
                sigs,
                action_required,
                do_not_publish,
                ..Override::default()
            },
            cve: None,
            review: Review { source_text: Some(source_text), model, ..Review::default() },
            origin: origin.clone(),
            scope: Scope::Note,
            krel_text: None,
        }
    }
}

/// Each field that is present replaces the PR's.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Override {
    pub text: Option<String>,
    pub author: Option<String>,
    pub sigs: Option<Vec<Sig>>,
    pub kinds: Option<Vec<Kind>>,
    pub areas: Option<Vec<String>>,
    pub documentation: Option<Vec<DocLink>>,
    pub feature: Option<bool>,
    pub action_required: Option<bool>,
    pub do_not_publish: Option<bool>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

/// What relnote adds to a map. krel ignores it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Review {
    #[serde(default)]
    version: u64,
    /// The PR's repository, where that is not the one that the notes are about.
    repo: Option<Repo>,
    /// The PR's own note when the editor saw it.
    pub source_text: Option<String>,
    /// Digests of earlier wordings that an editor has replaced.
    #[serde(default)]
    pub supersedes: Vec<String>,
    /// The model that wrote the text. Until an editor answers, the note still waits for review.
    pub model: Option<String>,
    /// The fingerprint of `releasenote.text`, if that is only a copy for krel.
    krel_copy: Option<String>,
    /// The editor's exact text, where krel would not accept it.
    text: Option<String>,
    #[serde(default)]
    notes: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(expecting = "a map, with `pr:` and `releasenote:`")]
struct Document {
    pr: u64,
    releasenote: Option<Override>,
    datafields: Option<DataFields>,
    relnote: Option<Review>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct DataFields {
    cve: Option<Cve>,
}

const NOTE_KEYS: [&str; 9] = [
    "text",
    "author",
    "sigs",
    "kinds",
    "areas",
    "documentation",
    "feature",
    "action_required",
    "do_not_publish",
];

/// The maps of each PR, in the order that they apply.
#[derive(Clone, Debug, Default)]
pub struct Maps {
    by_pull: BTreeMap<PullId, Vec<Map>>,
    pub findings: Vec<Finding>,
    /// The PRs that krel's sessions list as reviewed.
    in_sessions: HashSet<u64>,
    /// What a PR's note was when relnote first saw it, where no map says.
    seen: BTreeMap<PullId, String>,
}

impl Maps {
    /// Reads named texts, and reports every bad one at once.
    pub fn read(files: impl IntoIterator<Item = Result<(String, String)>>) -> Result<Self> {
        let mut maps = Self::default();
        let add = |file: Result<(String, String)>| {
            file.and_then(|(name, text)| Ok(maps.add(&name, &text)?)).err()
        };
        let errors: Vec<String> =
            files.into_iter().filter_map(add).map(|error| format!("{error:#}")).collect();
        if !errors.is_empty() {
            bail!("{} cannot be read:\n{}", count(errors.len(), "map"), errors.join("\n"));
        }
        Ok(maps)
    }

    pub fn add(&mut self, file: &str, text: &str) -> Result<(), FileError> {
        let starts_map = |line: &str| line.starts_with("pr:");
        let mut pr_lines =
            lines::with_offsets(text).enumerate().filter(|(_, (_, line))| starts_map(line));
        let documents = yaml::documents::<Document>(file, text)?;
        if documents.iter().all(Option::is_none) {
            let origin = Some(Origin::new(file, 1));
            let message = "the file holds no map; give it `pr:` and `releasenote:`, or remove it";
            self.findings.push(Finding::at(origin, Rule::MapKey, message));
        }
        for (index, _) in
            lines::with_offsets(text).enumerate().filter(|(_, (_, line))| is_cut(line))
        {
            let message = "YAML reads the `#` in this text, and all after it, as a comment; put the text in quotes";
            self.findings.push(Finding::at(
                Some(Origin::new(file, index + 1)),
                Rule::MapKey,
                message,
            ));
        }
        for document in documents.into_iter().flatten() {
            let origin = Origin::new(file, pr_lines.next().map_or(1, |(index, _)| index + 1));
            let mut review = document.relnote.unwrap_or_default();
            if review.version > VERSION {
                let message = format!(
                    "a newer relnote wrote this map (version {}); upgrade relnote",
                    review.version
                );
                return Err(FileError { origin, message });
            }
            let pr = PullId { repo: review.repo.clone(), number: document.pr };
            let mut note = document.releasenote.unwrap_or_default();
            let mut slips = key_slips(&document.unknown, &note);
            let (krel_text, mut parts) = (note.text.clone(), std::mem::take(&mut review.notes));
            if krel::is_copy(note.text.as_deref(), review.krel_copy.as_deref()) {
                note.text = review.text.take();
            } else if note.text.is_some() && !parts.is_empty() {
                parts.clear();
                slips.push(EDITED_COPY.to_owned());
            }
            self.findings.extend(slips.into_iter().map(|message| Finding {
                pull: Some(pr.clone()),
                ..Finding::at(Some(origin.clone()), Rule::MapKey, message)
            }));
            let scope = if parts.is_empty() { Scope::Pull } else { Scope::Shared };
            let parts: Vec<Map> =
                parts.into_iter().map(|part| part.into_map(&pr, &origin)).collect();
            let cve = document.datafields.and_then(|fields| fields.cve);
            let own = self.by_pull.entry(pr.clone()).or_default();
            // A later folder's answers about the PR's notes replace an earlier one's.
            own.retain(|map| map.scope != Scope::Note || (parts.is_empty() && note.text.is_none()));
            own.push(Map { pr, note, cve, review, origin, scope, krel_text });
            own.extend(parts);
        }
        Ok(())
    }

    /// Makes a map that names the home repository the same as one that names none.
    pub fn settle_home(&mut self, home: Option<&Repo>) {
        for mut map in std::mem::take(&mut self.by_pull).into_values().flatten() {
            map.pr.repo.take_if(|repo| Some(&*repo) == home);
            self.by_pull.entry(map.pr.clone()).or_default().push(map);
        }
    }

    pub fn of(&self, pull: &PullId) -> &[Map] {
        self.by_pull.get(pull).map_or(&[], Vec::as_slice)
    }

    /// The maps as they would be if no model had written any text.
    pub fn without_suggestions(&self) -> Self {
        let mut maps = self.clone();
        let suggested =
            maps.by_pull.values_mut().flatten().filter(|map| map.review.model.is_some());
        suggested.for_each(|map| map.note.text = None);
        maps
    }

    pub fn iter(&self) -> impl Iterator<Item = &Map> {
        self.by_pull.values().flatten()
    }
}

/// Whether a line gives a text without quotes, which a reference such as `#45` then ends.
fn is_cut(line: &str) -> bool {
    let Some(value) = line.trim_start().strip_prefix("text:") else { return false };
    let is_number = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    !value.trim_start().starts_with(['"', '\'', '|', '>'])
        && value.split(" #").skip(1).any(is_number)
}

const EDITED_COPY: &str = "`notes` is ignored, since `text` was edited and now stands for all of \
    the PR's notes; edit them under `notes` instead, or remove `notes`";

/// A message for each key that is ignored, and was most likely meant not to be.
fn key_slips(unknown_at_top: &BTreeMap<String, IgnoredAny>, note: &Override) -> Vec<String> {
    let misplaced = unknown_at_top.keys().filter(|key| *key != "pr_body").map(|key| (key, true));
    let slip = |(key, at_top): (&String, bool)| {
        let known = NOTE_KEYS.into_iter().chain(at_top.then_some("releasenote"));
        let remedy = match closest(key, known) {
            Some(name) if name == key => "indent it under `releasenote:`".to_owned(),
            Some(name) => format!("did you mean `{name}`?"),
            None if at_top => return None,
            None => "a map cannot set it".to_owned(),
        };
        Some(format!("`{key}` is ignored; {remedy}"))
    };
    misplaced.chain(note.unknown.keys().map(|key| (key, false))).filter_map(slip).collect()
}

pub fn file_name(pull: &PullId) -> String {
    let repo = pull.repo.as_ref().map(|repo| format!("{}-{}-", repo.owner(), repo.name()));
    format!("{}pr-{}-map.yaml", repo.unwrap_or_default(), pull.number)
}
