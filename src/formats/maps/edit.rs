//! Writes an answer into a map file, keeping its comments, its other keys and its other documents.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use serde_yaml::{Mapping, Value};

use super::notes::{owner_of, pair};
use super::{Part, VERSION, krel, rows};
use crate::formats::yaml;
use crate::model::{Kind, PullId, Repo, Sig};
use crate::text::{digest, lines, marker};

/// An answer about one note. What it leaves out stays as the map has it.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub text: Option<String>,
    pub kinds: Option<Vec<Kind>>,
    pub sigs: Option<Vec<Sig>>,
    pub action_required: Option<bool>,
    pub do_not_publish: Option<bool>,
    /// The PR's own note, as the editor saw it.
    pub source_text: Option<String>,
    /// What krel is given if neither the map nor the PR has a text, as in a shared bullet.
    pub shown_text: Option<String>,
    /// Wordings that the answer replaces, besides the map's own.
    pub supersedes: Vec<String>,
    /// The model that wrote `text`. An editor's answer has none, and discards a model's text.
    pub model: Option<String>,
    /// Set if the answer is about one of a PR's several notes.
    pub among: Option<Among>,
}

/// All of a PR's own notes, and the one that is meant.
#[derive(Clone, Debug, PartialEq)]
pub struct Among {
    pub notes: Arc<Vec<String>>,
    pub index: usize,
}

/// A section, a key in it, and its new value. `None` removes the key.
type Setting = (&'static str, &'static str, Option<Value>);

/// The keys under `releasenote:` that an answer can set, besides `text`.
const LABELS: [&str; 4] = ["kinds", "sigs", "action_required", "do_not_publish"];

/// The file's text with the change made to the last map of `pull`, or with a new map for it.
pub fn apply(file: &str, text: &str, pull: &PullId, change: &Change) -> Result<String> {
    let mut rows = rows_of(text);
    let (span, mut wanted) = match find(file, &rows, pull)? {
        Some(found) => found,
        None => {
            if rows.iter().any(|row| !row.trim().is_empty()) {
                rows.push("---".to_owned());
            }
            rows.push(format!("pr: {}", pull.number));
            (rows.len() - 1..rows.len(), Mapping::from_iter([("pr".into(), pull.number.into())]))
        }
    };
    let mut document = rows[span.clone()].to_vec();
    for (parent, key, value) in settings(&wanted.clone().into(), pull, change)? {
        let section = wanted.entry(parent.into()).or_insert(Value::Null);
        if !section.is_mapping() {
            *section = Mapping::new().into();
        }
        match value {
            Some(value) if section[key] == value => {}
            Some(value) => {
                rows::set(&mut document, parent, key, &value)?;
                section[key] = value;
            }
            None => {
                rows::remove(&mut document, parent, key);
                section.as_mapping_mut().and_then(|section| section.shift_remove(key));
            }
        }
    }
    if rows::parse(file, &document).ok().as_ref() != Some(&wanted) {
        // A layout that cannot be edited line by line, such as `{…}`, is written afresh.
        document = rows[span.clone()].iter().filter(|row| row.starts_with('#')).cloned().collect();
        document.extend(serde_yaml::to_string(&wanted)?.lines().map(str::to_owned));
    }
    rows.splice(span, document);
    let ending = lines::ending(text);
    Ok(rows.join(ending) + ending)
}

/// The values of the map that [`apply`] would change, if the file has one.
pub fn map_in(file: &str, text: &str, pull: &PullId) -> Result<Option<Mapping>> {
    Ok(find(file, &rows_of(text), pull)?.map(|(_, map)| map))
}

fn rows_of(text: &str) -> Vec<String> {
    lines::with_offsets(text).map(|(_, line)| line.to_owned()).collect()
}

fn find(file: &str, rows: &[String], pull: &PullId) -> Result<Option<(Range<usize>, Mapping)>> {
    let mut found = None;
    for span in rows::document_spans(rows) {
        let parsed = rows::parse(file, &rows[span.clone()])?;
        let repo = parsed.get("relnote").and_then(|own| Repo::parse(own.get("repo")?.as_str()?));
        let is_its_repo = repo == pull.repo || (pull.repo.is_none() && found.is_none());
        if is_its_repo && parsed.get("pr").and_then(Value::as_u64) == Some(pull.number) {
            found = Some((span, parsed));
        }
    }
    Ok(found)
}

/// Whether a map file holds all that an older one does, or knowingly replaces its text.
pub fn builds_on(new: &[u8], old: &[u8]) -> bool {
    let [new, old] = [new, old].map(String::from_utf8_lossy);
    let read = |text: &str| match &yaml::documents::<Value>("", text).ok()?[..] {
        [Some(Value::Mapping(only))] => Some(only.clone()),
        _ => None,
    };
    let (Some(ours), Some(theirs)) = (read(&new), read(&old)) else { return false };
    let ours = Value::Mapping(ours);
    let is_superseded = |text: &Value| {
        let digests = ours["relnote"]["supersedes"].as_sequence();
        digests
            .zip(text.as_str())
            .is_some_and(|(digests, text)| digests.contains(&digest(text).into()))
    };
    let is_kept = |(key, value): (&Value, &Value)| match (key.as_str(), value.as_mapping()) {
        (Some("relnote"), _) => true,
        (Some("releasenote"), Some(note)) => note.iter().all(|(field, value)| {
            ours[key][field] == *value || (field == "text" && is_superseded(value))
        }),
        _ => ours[key] == *value,
    };
    let mut comments = old.lines().filter_map(|line| line.split_once("# "));
    theirs.iter().all(is_kept) && comments.all(|(_, comment)| new.contains(comment.trim()))
}

/// What a map says about wording.
struct Wordings {
    /// The text of an editor or a model, as opposed to a copy for krel.
    text: Option<String>,
    source_text: Option<String>,
    model: Option<String>,
    parts: Vec<Part>,
}

impl Wordings {
    fn of(map: &Value) -> Self {
        let own = |key: &str| map["relnote"][key].as_str().map(str::to_owned);
        let written = map["releasenote"]["text"].as_str();
        let is_copy = krel::is_copy(written, own("krel_copy").as_deref());
        let parts = serde_yaml::from_value(map["relnote"]["notes"].clone()).ok();
        Self {
            text: if is_copy { own("text") } else { written.map(str::to_owned) },
            source_text: own("source_text"),
            model: own("model"),
            parts: parts.filter(|_| is_copy || written.is_none()).unwrap_or_default(),
        }
    }
}

fn settings(old: &Value, pull: &PullId, change: &Change) -> Result<Vec<Setting>> {
    let mut now = Wordings::of(old);
    let mut labels: Vec<Setting> = Vec::new();
    let mut replaced = change.supersedes.clone();
    let whole_text = match &change.among {
        None => {
            replaced
                .extend(now.text.clone().filter(|_| change.text.is_some() || now.model.is_some()));
            now.text = change.text.clone().or(now.text.filter(|_| now.model.is_none()));
            now.source_text = change.source_text.clone().or(now.source_text);
            now.model.clone_from(&change.model);
            now.parts.retain(|_| change.text.is_none());
            let set = serde_yaml::to_value(answered(Part::default(), change))?;
            labels.extend(
                LABELS
                    .iter()
                    .filter_map(|&key| Some(("releasenote", key, Some(set.get(key)?.clone())))),
            );
            let parts: Vec<&str> = now.parts.iter().filter_map(Part::published).collect();
            let of_parts = (!now.parts.is_empty()).then(|| parts.join("\n\n"));
            let known = [&now.text, &of_parts, &now.source_text, &change.shown_text];
            known.into_iter().flatten().next().cloned().unwrap_or_default()
        }
        Some(among) => {
            let mut parts = parts_by_note(old, &now, among, &mut labels);
            let source_text = among.notes[among.index].clone();
            let part = parts[among.index].take().unwrap_or(Part { source_text, ..Part::default() });
            replaced.extend(part.text.clone().filter(|_| change.text.is_some()));
            parts[among.index] = Some(answered(part, change));
            let published = parts.iter().zip(among.notes.iter()).filter_map(|(part, note)| {
                part.as_ref().map_or(Some(note.as_str()), Part::published)
            });
            let whole_text = published.collect::<Vec<_>>().join("\n\n");
            now = Wordings {
                text: None,
                source_text: None,
                model: None,
                parts: parts.into_iter().flatten().collect(),
            };
            whole_text
        }
    };
    // krel takes the action-required marker out of an author's note, but not out of a map's.
    let unmarked = marker::strip(&whole_text).filter(|_| now.text.is_none());
    let for_krel = krel::acceptable(&unmarked.unwrap_or(whole_text));
    let is_copy = now.text.as_ref() != Some(&for_krel);
    let parts = (!now.parts.is_empty()).then(|| serde_yaml::to_value(&now.parts)).transpose()?;
    let mut settings = vec![("releasenote", "text", Some(for_krel.as_str().into()))];
    settings.append(&mut labels);
    settings.push(("relnote", "version", Some(VERSION.into())));
    settings.extend(pull.repo.iter().map(|repo| ("relnote", "repo", Some(repo.as_str().into()))));
    settings.extend([
        ("relnote", "source_text", now.source_text.map(Value::from)),
        ("relnote", "text", now.text.filter(|_| is_copy).map(Value::from)),
        ("relnote", "notes", parts),
        ("relnote", "krel_copy", is_copy.then(|| krel::fingerprint(&for_krel).into())),
        ("relnote", "model", now.model.map(Value::from)),
        ("relnote", "supersedes", superseded(old, &replaced, change)),
    ]);
    Ok(settings)
}

fn answered(part: Part, change: &Change) -> Part {
    let change = change.clone();
    Part {
        source_text: change.source_text.unwrap_or(part.source_text),
        text: change.text.or(part.text.filter(|_| part.model.is_none())),
        kinds: change.kinds.or(part.kinds),
        sigs: change.sigs.or(part.sigs),
        action_required: change.action_required.or(part.action_required),
        do_not_publish: change.do_not_publish.or(part.do_not_publish),
        model: change.model,
    }
}

/// What the map says of each of the PR's notes. If it was made when the PR had only one of them,
/// all that it says moves to that note, and `labels` gets the keys to remove.
fn parts_by_note(
    old: &Value,
    wordings: &Wordings,
    among: &Among,
    labels: &mut Vec<Setting>,
) -> Vec<Option<Part>> {
    let notes: Vec<&str> = among.notes.iter().map(String::as_str).collect();
    if !wordings.parts.is_empty() {
        let known: Vec<Vec<&str>> = wordings.parts.iter().map(Part::wordings).collect();
        return pair(&notes, &known)
            .iter()
            .map(|at| Some(wordings.parts[(*at)?].clone()))
            .collect();
    }
    let mut parts = vec![None; notes.len()];
    let Some(source_text) = wordings.source_text.clone() else { return parts };
    if let Some(owner) = owner_of(&source_text, &notes) {
        let part: Part = serde_yaml::from_value(old["releasenote"].clone()).unwrap_or_default();
        let (text, model) = (wordings.text.clone(), wordings.model.clone());
        parts[owner] = Some(Part { source_text, text, model, ..part });
        labels.extend(LABELS.map(|key| ("releasenote", key, None)));
    } else if digest(&source_text) == digest(&notes.join("\n\n")) {
        let kept = |note: &&str| Some(Part { source_text: (*note).to_owned(), ..Part::default() });
        parts = notes.iter().map(kept).collect();
    }
    parts
}

/// The digests of all wordings that the map has replaced, now or earlier.
fn superseded(old: &Value, replaced: &[String], change: &Change) -> Option<Value> {
    let earlier = old["relnote"]["supersedes"].as_sequence().into_iter().flatten();
    let earlier = earlier.filter_map(Value::as_str).map(str::to_owned);
    let mut digests: Vec<String> =
        earlier.chain(replaced.iter().map(|text| digest(text))).collect();
    digests.retain(|old| Some(old) != change.text.as_deref().map(digest).as_ref());
    digests.sort();
    digests.dedup();
    (!digests.is_empty()).then(|| digests.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_else_in_the_file_stays() {
        let old = "pr: 6\n---\n# Agreed with SIG Gears.\npr: 7\nreleasenote:\n    text: Old.\n    # Keep these.\n    sigs:\n    - gears\npr_body: \"\"\n";
        let change = Change {
            text: Some("`new`: text\n\nMore.".into()),
            source_text: Some("old".into()),
            ..Change::default()
        };
        insta::assert_snapshot!(apply("map.yaml", old, &7.into(), &change).unwrap());
    }

    #[test]
    fn a_new_text_keeps_the_old_one_s_comment_and_builds_on_it() {
        let old = "pr: 7\nreleasenote:\n  text: 'Old #1.' # agreed\n  kinds: [bug]\n";
        let new = apply(
            "map.yaml",
            old,
            &7.into(),
            &Change { text: Some("New.".into()), ..Change::default() },
        )
        .unwrap();
        assert!(new.contains("\n  # agreed\n  text: |-\n    New."), "{new}");
        assert!(builds_on(new.as_bytes(), old.as_bytes()));
        for theirs in [
            old.replace("Old", "Other"),
            old.replace("bug", "feature"),
            old.replace("agreed", "why?"),
        ] {
            assert!(!builds_on(new.as_bytes(), theirs.as_bytes()));
        }
    }

    #[test]
    fn a_map_in_flow_style_keeps_its_values() {
        let change = Change { do_not_publish: Some(true), ..Change::default() };
        let new = apply("map.yaml", "{pr: 7, releasenote: {text: Old.}}\r\n", &7.into(), &change)
            .unwrap();
        assert_eq!(
            new,
            "pr: 7\r\nreleasenote:\r\n  text: Old.\r\n  do_not_publish: true\r\nrelnote:\r\n  version: 1\r\n"
        );
    }

    #[test]
    fn krel_gets_a_text_that_it_accepts_and_relnote_the_exact_one() {
        for (text, source, for_krel) in [
            (Some("Fixed a leak."), "fix leak", "Fixed a leak."),
            (Some("Removed `--gear`"), "drop --gear", "Removed `--gear`."),
            (Some("Run:\n```\ngearctl\n```"), "run it", "Run:\n```\ngearctl\n```\n."),
            (None, "fix leak", "fix leak."),
            (None, "Fixed a leak!", "Fixed a leak!"),
            (None, "ACTION REQUIRED: Pass `--new`.", "Pass `--new`."),
            (None, "", "NONE."),
        ] {
            let (text, source_text) = (text.map(str::to_owned), Some(source.to_owned()));
            let change = Change { text, source_text, ..Change::default() };
            let map = read(&apply("map.yaml", "", &7.into(), &change).unwrap());
            assert_eq!((map.krel_text.as_deref(), map.note.text), (Some(for_krel), change.text));
        }
    }

    #[test]
    fn a_copy_that_is_edited_by_hand_becomes_the_text() {
        let kept = Change { source_text: Some("fix leak".into()), ..Change::default() };
        let edited =
            apply("map.yaml", "", &7.into(), &kept).unwrap().replace("fix leak.", "Fix leak.");
        assert_eq!(read(&edited).note.text.as_deref(), Some("Fix leak."));
        let answered_again = apply("map.yaml", &edited, &7.into(), &kept).unwrap();
        assert_eq!(read(&answered_again).note.text.as_deref(), Some("Fix leak."));
    }

    fn read(text: &str) -> super::super::Map {
        let mut maps = super::super::Maps::default();
        maps.add("map.yaml", text).unwrap();
        maps.of(&7.into())[0].clone()
    }
}
