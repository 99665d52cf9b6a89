//! Changes a map file's text, keeping its comments, its other keys and its other documents.

use std::ops::Range;

use anyhow::{Result, bail};
use serde_yaml::{Mapping, Value};

use super::VERSION;
use crate::formats::yaml;
use crate::model::{Kind, PullId, Repo, Sig};
use crate::text::{digest, lines};

/// An editor's answer about one PR.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub text: Option<String>,
    pub kinds: Option<Vec<Kind>>,
    pub sigs: Option<Vec<Sig>>,
    pub action_required: Option<bool>,
    pub do_not_publish: Option<bool>,
    /// The PR's own note, as the editor saw it.
    pub source_text: Option<String>,
    /// Wordings that the answer replaces, besides the map's own.
    pub supersedes: Vec<String>,
    /// The model that wrote `text`. A change without one is an editor's, and ends the wait.
    pub model: Option<String>,
}

/// The file's text with the change made to the last map of `pull`, or with a new map for it.
pub fn apply(file: &str, text: &str, pull: &PullId, change: &Change) -> Result<String> {
    let mut rows: Vec<String> =
        lines::with_offsets(text).map(|(_, line)| line.to_owned()).collect();
    let mut found = None;
    for span in document_spans(&rows) {
        let parsed = parse(file, &rows[span.clone()])?;
        let repo = parsed.get("relnote").and_then(|own| Repo::parse(own.get("repo")?.as_str()?));
        let is_its_repo = repo == pull.repo || (pull.repo.is_none() && found.is_none());
        if is_its_repo && parsed.get("pr").and_then(Value::as_u64) == Some(pull.number) {
            found = Some((span, parsed));
        }
    }
    let (span, mut wanted) = match found {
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
    for (parent, key, value) in settings(&wanted, pull, change) {
        set(&mut document, parent, key, &value)?;
        let section = wanted.entry(parent.into()).or_insert(Value::Null);
        if !section.is_mapping() {
            *section = Mapping::new().into();
        }
        section[key] = value;
    }
    if change.model.is_none()
        && let Some(own) = wanted.get_mut("relnote").and_then(Value::as_mapping_mut)
        && own.shift_remove("model").is_some()
    {
        remove(&mut document, "relnote", "model");
    }
    if parse(file, &document).ok().as_ref() != Some(&wanted) {
        // A layout that cannot be edited line by line, such as `{…}`, is written afresh.
        document = rows[span.clone()].iter().filter(|row| row.starts_with('#')).cloned().collect();
        document.extend(serde_yaml::to_string(&wanted)?.lines().map(str::to_owned));
    }
    rows.splice(span, document);
    let ending = lines::ending(text);
    Ok(rows.join(ending) + ending)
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

fn settings(
    old: &Mapping,
    pull: &PullId,
    change: &Change,
) -> Vec<(&'static str, &'static str, Value)> {
    let old_value = |parent: &str, key: &str| old.get(parent).and_then(|section| section.get(key));
    let old_text =
        old_value("releasenote", "text").and_then(Value::as_str).filter(|_| change.text.is_some());
    let earlier =
        old_value("relnote", "supersedes").and_then(Value::as_sequence).into_iter().flatten();
    let replaced =
        old_text.into_iter().chain(change.supersedes.iter().map(String::as_str)).map(digest);
    let mut supersedes: Vec<String> =
        earlier.filter_map(Value::as_str).map(str::to_owned).chain(replaced).collect();
    supersedes.retain(|old| Some(old) != change.text.as_deref().map(digest).as_ref());
    supersedes.sort();
    supersedes.dedup();
    let kinds = change.kinds.as_ref().map(|kinds| kinds.iter().map(Kind::as_str).collect());
    [
        ("releasenote", "text", change.text.clone().map(Value::from)),
        ("releasenote", "kinds", kinds),
        (
            "releasenote",
            "sigs",
            change.sigs.as_ref().map(|sigs| sigs.iter().map(Sig::as_str).collect()),
        ),
        ("releasenote", "action_required", change.action_required.map(Value::from)),
        ("releasenote", "do_not_publish", change.do_not_publish.map(Value::from)),
        ("relnote", "version", Some(VERSION.into())),
        ("relnote", "repo", pull.repo.as_ref().map(|repo| repo.as_str().into())),
        ("relnote", "source_text", change.source_text.clone().map(Value::from)),
        ("relnote", "model", change.model.clone().map(Value::from)),
        ("relnote", "supersedes", (!supersedes.is_empty()).then(|| supersedes.into())),
    ]
    .into_iter()
    .filter_map(|(parent, key, value)| Some((parent, key, value?)))
    .collect()
}

fn document_spans(rows: &[String]) -> Vec<Range<usize>> {
    let ends =
        (0..rows.len()).filter(|&index| yaml::is_separator(&rows[index])).chain([rows.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
}

fn parse(file: &str, rows: &[String]) -> Result<Mapping> {
    match yaml::documents(file, &(rows.join("\n") + "\n"))?.into_iter().flatten().next() {
        Some(Value::Mapping(mapping)) => Ok(mapping),
        None => Ok(Mapping::new()),
        Some(_) => bail!("{file}:1: this is not a map; move the file away"),
    }
}

/// The rows of `key`, whose line has exactly `indent`, and of its value.
fn key_span(rows: &[String], key: &str, indent: usize) -> Option<Range<usize>> {
    let opening = format!("{}{key}:", " ".repeat(indent));
    let start = rows.iter().position(|row| row.starts_with(&opening))?;
    let mut end = start + 1;
    for (index, row) in rows.iter().enumerate().skip(end) {
        match lines::split_indent(row) {
            (depth, text) if text.is_empty() || (depth <= indent && text.starts_with('#')) => {}
            (depth, text) if depth > indent || (depth == indent && text.starts_with("- ")) => {
                end = index + 1
            }
            _ => break,
        }
    }
    Some(start..end)
}

fn set(rows: &mut Vec<String>, parent: &str, key: &str, value: &Value) -> Result<()> {
    let section = key_span(rows, parent, 0).unwrap_or_else(|| {
        rows.push(format!("{parent}:"));
        rows.len() - 1..rows.len()
    });
    let children = &rows[section.start + 1..section.end];
    let depths = children.iter().map(|row| lines::split_indent(row));
    let indent = depths
        .filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
        .map(|(depth, _)| depth)
        .next()
        .unwrap_or(2);
    let span = key_span(children, key, indent).unwrap_or(children.len()..children.len());
    let pad = |line: &str| if line.is_empty() { String::new() } else { " ".repeat(indent) + line };
    let comment = closing_comment(&children[span.clone()]).map(|comment| comment + "\n");
    let written = comment.unwrap_or_default() + &written(key, value)?;
    rows.splice(
        section.start + 1 + span.start..section.start + 1 + span.end,
        written.lines().map(pad),
    );
    Ok(())
}

fn remove(rows: &mut Vec<String>, parent: &str, key: &str) {
    let Some(section) = key_span(rows, parent, 0) else { return };
    let first = section.start + 1;
    if let Some(span) = key_span(&rows[first..section.end], key, 2) {
        rows.drain(first + span.start..first + span.end);
    }
}

/// The comment that ends the first line of a key's rows. A `#` within quotes is none.
fn closing_comment(rows: &[String]) -> Option<String> {
    let (first, rest) = rows.split_first()?;
    let whole = parse("", rows).ok()?;
    let is_comment = |&(at, _): &(usize, &str)| {
        parse("", &[&[first[..at].to_owned()], rest].concat()).is_ok_and(|cut| cut == whole)
    };
    // Each try parses the rows again.
    const MOST_TRIES: usize = 8;
    first
        .match_indices(" #")
        .take(MOST_TRIES)
        .find(is_comment)
        .map(|(at, _)| first[at + 1..].to_owned())
}

/// A note is written as a literal block, which an editor can change without minding quotes.
fn written(key: &str, value: &Value) -> Result<String> {
    let is_plain = |text: &&str| {
        !text.is_empty()
            && text.trim() == *text
            && text
                .chars()
                .all(|c| c == '\n' || !(c.is_control() || "\u{2028}\u{2029}\u{feff}".contains(c)))
    };
    Ok(match value.as_str().filter(is_plain) {
        Some(text) => text.lines().fold(format!("{key}: |-"), |block, line| {
            block + if line.is_empty() { "\n" } else { "\n  " } + line
        }),
        None => serde_yaml::to_string(&Mapping::from_iter([(key.into(), value.clone())]))?,
    })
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
}
