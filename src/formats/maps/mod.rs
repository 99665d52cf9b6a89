//! Maps: editors' overrides of one PR's note, in the format that krel reads.

pub mod edit;

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::formats::yaml;
use crate::model::{Cve, DocLink, FileError, Finding, Kind, Origin, PullId, Repo, Rule, Sig};
use crate::text::{closest, count, digest, lines};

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

impl Map {
    /// Whether the PR's note is no longer the one that the editor saw.
    pub fn is_stale(&self, source: &str) -> bool {
        let differs = |text: &String| digest(text) != digest(source);
        self.review.source_text.as_ref().is_some_and(differs)
            && self.note.text.as_ref().is_none_or(differs)
    }
}

/// The maps of each PR, in the order that they apply.
#[derive(Debug, Default)]
pub struct Maps {
    by_pull: BTreeMap<PullId, Vec<Map>>,
    pub findings: Vec<Finding>,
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
        for document in documents.into_iter().flatten() {
            let origin = Origin::new(file, pr_lines.next().map_or(1, |(index, _)| index + 1));
            let review = document.relnote.unwrap_or_default();
            if review.version > VERSION {
                let message = format!(
                    "a newer relnote wrote this map (version {}); upgrade relnote",
                    review.version
                );
                return Err(FileError { origin, message });
            }
            let pr = PullId { repo: review.repo.clone(), number: document.pr };
            let note = document.releasenote.unwrap_or_default();
            let misplaced =
                document.unknown.keys().filter(|key| *key != "pr_body").map(|key| (key, true));
            for (key, at_top) in misplaced.chain(note.unknown.keys().map(|key| (key, false))) {
                let known = NOTE_KEYS.into_iter().chain(at_top.then_some("releasenote"));
                let remedy = match closest(key, known) {
                    Some(name) if name == key => "indent it under `releasenote:`".to_owned(),
                    Some(name) => format!("did you mean `{name}`?"),
                    None if at_top => continue,
                    None => "a map cannot set it".to_owned(),
                };
                let message = format!("`{key}` is ignored; {remedy}");
                let finding = Finding::at(Some(origin.clone()), Rule::MapKey, message);
                self.findings.push(Finding { pull: Some(pr.clone()), ..finding });
            }
            let cve = document.datafields.and_then(|fields| fields.cve);
            self.by_pull.entry(pr.clone()).or_default().push(Map { pr, note, cve, review, origin });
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

    /// The text that a PR's maps give it, if they give one.
    pub fn text_of(&self, pull: &PullId) -> Option<&str> {
        self.of(pull).iter().rev().find_map(|map| map.note.text.as_deref())
    }

    /// That text, or else the PR's own note.
    pub fn note_of<'a>(&'a self, pull: &PullId, sources: &'a Sources) -> Option<&'a str> {
        self.text_of(pull).or(sources.get(pull).map(String::as_str))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Map> {
        self.by_pull.values().flatten()
    }
}

/// Each PR's own note, as it was before any map.
pub type Sources = HashMap<PullId, String>;

pub fn file_name(pull: &PullId) -> String {
    let repo = pull.repo.as_ref().map(|repo| format!("{}-{}-", repo.owner(), repo.name()));
    format!("{}pr-{}-map.yaml", repo.unwrap_or_default(), pull.number)
}
