//! Adds the `[label]: target` lines that new headings and credits refer to, among those of their sort.

use super::edits::{Edit, Spacing};
use super::target::Target;
use crate::formats::changelog::{Changelog, Role};
use crate::model::{Entry, Release, What};
use crate::render::markdown;
use crate::text::lines;

/// Each definition of the file: the index of its block, and its label.
fn listed<'a>(file: &Changelog<'a>) -> Vec<(usize, &'a str)> {
    let blocks = file.outline.blocks.iter().enumerate();
    let definitions =
        blocks.filter(|(_, block)| block.role == Role::Skipped(What::LinkDefinitions));
    definitions.filter_map(|(at, block)| Some((at, label_of(file.block_text(block))?))).collect()
}

fn label_of(line: &str) -> Option<&str> {
    lines::link_definition(line.trim()).map(|(label, _)| label)
}

fn at_end(file: &Changelog, lines: String) -> Edit {
    match file.outline.blocks.last() {
        Some(last) if last.role == Role::Skipped(What::LinkDefinitions) => {
            Edit::after(file, file.outline.blocks.len() - 1, lines, Spacing::None)
        }
        _ => Edit::before(file, file.outline.blocks.len(), lines, Spacing::Around),
    }
}

pub fn of_heading(file: &Changelog, release: &Release, line: String) -> Edit {
    let versions =
        listed(file).into_iter().filter_map(|(at, label)| Some((at, Release::parse(label)?)));
    let versions: Vec<(usize, Release)> = versions.collect();
    let is_rising = versions.first().map(|it| &it.1) < versions.last().map(|it| &it.1);
    match (versions.iter().find(|(_, other)| (other < release) != is_rising), versions.last()) {
        (Some(&(next, _)), _) => Edit::before(file, next, line, Spacing::None),
        (None, Some(&(last, _))) => Edit::after(file, last, line, Spacing::None),
        (None, None) => at_end(file, line),
    }
}

/// A list that is sorted stays so.
pub fn of_credits(target: &Target, entries: &[&Entry]) -> Vec<Edit> {
    let file = target.file;
    let mut wanted = markdown::definitions(entries, target.options());
    wanted.retain(|line| label_of(line).is_some_and(|label| file.definitions.get(label).is_none()));
    let is_login = |label: &str| label.starts_with('@');
    let (mut edits, mut unplaced) = (Vec::new(), Vec::new());
    for are_logins in [false, true] {
        let mut peers = listed(file);
        peers.retain(|(_, label)| is_login(label) == are_logins && Release::parse(label).is_none());
        let keys: Vec<String> = peers.iter().map(|(_, label)| label.to_lowercase()).collect();
        let is_sorted = keys.is_sorted();
        for line in &wanted {
            let key = label_of(line).unwrap_or_default().to_lowercase();
            let place = if is_sorted { keys.partition_point(|own| *own < key) } else { keys.len() };
            match (peers.get(place), peers.last()) {
                _ if is_login(&key) != are_logins => {}
                (Some(&(next, _)), _) => {
                    edits.push(Edit::before(file, next, line.clone(), Spacing::None))
                }
                (None, Some(&(last, _))) => {
                    edits.push(Edit::after(file, last, line.clone(), Spacing::None))
                }
                (None, None) => unplaced.push(line.as_str()),
            }
        }
    }
    if !unplaced.is_empty() {
        edits.push(at_end(file, unplaced.join("\n")));
    }
    edits
}
