//! Writes notes as markdown, in the project's habits or in the built-in layout.

use std::collections::BTreeSet;

use super::habits::ModuleHabit;
use super::placement::{self, Section};
use super::{GroupBy, Options, bullet};
use crate::model::{Entry, ModuleChange};
use crate::text::{lines, parallel};

/// The level of a section's heading that passages are written for.
const USUAL_LEVEL: usize = 2;

pub fn render(entries: &[&Entry], modules: &[ModuleChange], options: Options) -> String {
    let mut releases = entries.iter().filter_map(|entry| entry.release());
    let spans_releases = releases.next().is_some_and(|first| releases.any(|other| other != first));
    let dates_passages =
        options.group_by != GroupBy::Release && (options.show_release || spans_releases);
    let mut out = String::with_capacity(entries.iter().map(|entry| entry.text.len() + 200).sum());
    for section in placement::sections(entries, options) {
        push_section(&mut out, &section, dates_passages, options);
    }
    out.push_str(&self::modules(modules, options));
    out.truncate(out.trim_end().len());
    out.push_str(if out.is_empty() { "" } else { "\n" });
    out
}

pub fn modules(modules: &[ModuleChange], options: Options) -> String {
    match options.habits {
        Some(habits) => habits.modules.write(modules, options.knows_modules),
        None => ModuleHabit::built_in(USUAL_LEVEL).write(modules, false),
    }
}

/// The `[label]: target` lines that the entries' credits refer to, sorted, each once.
pub fn definitions(entries: &[&Entry], options: Options) -> Vec<String> {
    let Some(habits) = options.habits else { return Vec::new() };
    let all = entries.iter().flat_map(|entry| bullet::definitions(entry, &habits.bullet));
    let sorted: BTreeSet<(String, String)> = all.map(|line| (line.to_lowercase(), line)).collect();
    sorted.into_iter().map(|(_, line)| line).collect()
}

pub fn push_section(out: &mut String, section: &Section, dates_passages: bool, options: Options) {
    out.extend(section.headings.iter().map(|heading| heading.markdown.as_str()));
    let (passages, notes): (Vec<&Entry>, Vec<&Entry>) =
        section.entries.iter().partition(|entry| entry.is_passage());
    let passages = passages.into_iter().map(|entry| passage(entry, dates_passages, options));
    let passages = passages.map(|text| lines::lower_headings(&text, section.level.min(5)));
    // A passage with a heading comes last, or the bullets would seem to belong to it.
    let (titled, untitled): (Vec<String>, Vec<String>) =
        passages.partition(|text| text.starts_with('#'));
    untitled.iter().for_each(|text| out.extend([text, "\n\n"]));
    let habit = options.bullet_habit();
    let items = bullet::items(&notes);
    for item in parallel::map(items, |item| bullet::item(item, &section.title, options)) {
        bullet::push_with_marker(out, &habit.marker, &item);
        out.push_str(if habit.is_loose { "\n\n" } else { "\n" });
    }
    out.push_str(if notes.is_empty() || habit.is_loose { "" } else { "\n" });
    titled.iter().for_each(|text| out.extend([text, "\n\n"]));
}

pub(super) fn passage(entry: &Entry, dated: bool, options: Options) -> String {
    let text = bullet::safe(entry.text.trim().to_owned(), USUAL_LEVEL + 1, options);
    let Some(release) = (if dated { entry.release() } else { None }) else { return text };
    let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    match lines::heading(first) {
        Some(_) => format!("{first} ({release}){rest}"),
        None => format!("### In {release}\n\n{text}"),
    }
}
