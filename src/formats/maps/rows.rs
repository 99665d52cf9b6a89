//! Sets and removes keys in the lines of one YAML document, so that its comments stay.

use std::ops::Range;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_yaml::{Mapping, Value};

use crate::formats::yaml;
use crate::text::lines;

/// A section, a key in it, and its new value. Null removes the key.
pub type Key = (&'static str, &'static str, Value);

pub fn of(text: &str) -> Vec<String> {
    lines::with_offsets(text).map(|(_, line)| line.to_owned()).collect()
}

/// The rows of each document of a file.
pub fn document_spans(rows: &[String]) -> Vec<Range<usize>> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for document in rows.split(|row| yaml::is_separator(row)) {
        spans.push(start..start + document.len());
        start += document.len() + 1;
    }
    spans
}

/// The document that these rows hold. `None` is an empty one.
pub fn parse<T: DeserializeOwned>(file: &str, rows: &[String]) -> Result<Option<T>> {
    Ok(yaml::documents(file, &(rows.join("\n") + "\n"))?.into_iter().flatten().next())
}

/// A document's rows with these keys set.
pub fn with_keys(file: &str, old: &[String], keys: Vec<Key>) -> Result<Vec<String>> {
    let mut rows = old.to_vec();
    let mut wanted: Value = parse(file, old)?.unwrap_or_default();
    for (parent, key, value) in keys {
        if !wanted[parent].is_mapping() {
            wanted[parent] = Mapping::new().into();
        }
        if value.is_null() {
            remove(&mut rows, parent, key);
            wanted[parent].as_mapping_mut().and_then(|section| section.shift_remove(key));
        } else if wanted[parent][key] != value {
            set(&mut rows, parent, key, &value)?;
            wanted[parent][key] = value;
        }
    }
    if parse(file, &rows).ok().flatten().as_ref() != Some(&wanted) {
        // A layout that cannot be edited line by line, such as `{…}`, is written afresh.
        rows = old.iter().filter(|row| row.starts_with('#')).cloned().collect();
        rows.append(&mut of(&serde_yaml::to_string(&wanted)?));
    }
    Ok(rows)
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

/// The indentation of a section's keys.
fn indent_of(children: &[String]) -> usize {
    let mut depths = children.iter().map(|row| lines::split_indent(row));
    depths
        .find(|(_, text)| !text.is_empty() && !text.starts_with('#'))
        .map_or(2, |(depth, _)| depth)
}

fn set(rows: &mut Vec<String>, parent: &str, key: &str, value: &Value) -> Result<()> {
    let section = key_span(rows, parent, 0).unwrap_or_else(|| {
        rows.push(format!("{parent}:"));
        rows.len() - 1..rows.len()
    });
    let children = &rows[section.start + 1..section.end];
    let indent = indent_of(children);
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
    let children = &rows[first..section.end];
    if let Some(span) = key_span(children, key, indent_of(children)) {
        rows.drain(first + span.start..first + span.end);
    }
}

/// The comment that ends the first line of a key's rows. A `#` within quotes is none.
fn closing_comment(rows: &[String]) -> Option<String> {
    let (first, rest) = rows.split_first()?;
    let whole = parse::<Value>("", rows).ok()?;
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
    let needs_escape =
        |c: char| c != '\n' && (c.is_control() || "\u{2028}\u{2029}\u{feff}".contains(c));
    let text = value.as_str().unwrap_or_default();
    if !key.ends_with("text")
        || text.is_empty()
        || text.trim() != text
        || text.contains(needs_escape)
    {
        return Ok(serde_yaml::to_string(&Mapping::from_iter([(key.into(), value.clone())]))?);
    }
    let mut block = format!("{key}: |-");
    for line in text.lines() {
        block.extend([if line.is_empty() { "\n" } else { "\n  " }, line]);
    }
    Ok(block)
}
