//! Sets and removes keys in the lines of one YAML document, so that its comments stay.

use std::ops::Range;

use anyhow::{Result, bail};
use serde_yaml::{Mapping, Value};

use crate::formats::yaml;
use crate::text::lines;

/// The rows of each document of a file.
pub fn document_spans(rows: &[String]) -> Vec<Range<usize>> {
    let ends =
        (0..rows.len()).filter(|&index| yaml::is_separator(&rows[index])).chain([rows.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect()
}

pub fn parse(file: &str, rows: &[String]) -> Result<Mapping> {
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

/// The indentation of a section's keys.
fn indent_of(children: &[String]) -> usize {
    let mut depths = children.iter().map(|row| lines::split_indent(row));
    depths
        .find(|(_, text)| !text.is_empty() && !text.starts_with('#'))
        .map_or(2, |(depth, _)| depth)
}

pub fn set(rows: &mut Vec<String>, parent: &str, key: &str, value: &Value) -> Result<()> {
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

pub fn remove(rows: &mut Vec<String>, parent: &str, key: &str) {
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
    Ok(match value.as_str().filter(|_| key.ends_with("text")).filter(is_plain) {
        Some(text) => text.lines().fold(format!("{key}: |-"), |block, line| {
            block + if line.is_empty() { "\n" } else { "\n  " } + line
        }),
        None => serde_yaml::to_string(&Mapping::from_iter([(key.into(), value.clone())]))?,
    })
}
