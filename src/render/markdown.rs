//! The built-in layout: Kubernetes', under the project's own titles.

use std::collections::BTreeMap;

use super::layout::{self, Section};
use super::{GroupBy, Options, bullet, toc};
use crate::model::{Entry, ModuleChange, Notes};
use crate::text::{escape, lines};

pub fn render(notes: &Notes, options: Options) -> String {
    let entries: Vec<&Entry> = notes.entries.iter().collect();
    of_parts(&entries, &notes.dependencies, options)
}

pub(super) fn of_parts(entries: &[&Entry], modules: &[ModuleChange], options: Options) -> String {
    let mut releases = entries.iter().filter_map(|entry| entry.release());
    let spans_releases = releases.next().is_some_and(|first| releases.any(|other| other != first));
    let dates_passages =
        options.group_by != GroupBy::Release && (options.show_release || spans_releases);
    let mut out = String::with_capacity(entries.iter().map(|entry| entry.text.len() + 200).sum());
    for section in layout::sections(entries, options) {
        push_section(&mut out, &section, dates_passages, options);
    }
    push_modules(&mut out, modules);
    out.truncate(out.trim_end().len());
    out.push_str(if out.is_empty() { "" } else { "\n" });
    if options.toc && !out.is_empty() {
        out = format!("{}\n{out}", toc::render(&out));
    }
    out
}

pub(super) fn push_headings(out: &mut String, section: &Section) {
    for (level, title) in &section.headings {
        out.extend([&"#".repeat(*level), " ", &escape::inline(title), "\n\n"]);
    }
}

fn push_section(out: &mut String, section: &Section, dates_passages: bool, options: Options) {
    push_headings(out, section);
    let (passages, notes): (Vec<&Entry>, Vec<&Entry>) =
        section.entries.iter().partition(|entry| entry.is_passage());
    let passages = passages.into_iter().map(|entry| passage(entry, dates_passages, options));
    // A passage with a heading comes last, or the bullets would seem to belong to it.
    let (titled, untitled): (Vec<String>, Vec<String>) =
        passages.partition(|text| text.starts_with('#'));
    untitled.iter().for_each(|text| out.extend([text, "\n\n"]));
    for bullet in sorted_bullets(&notes, options) {
        out.extend(["- ", &bullet, "\n"]);
    }
    out.push_str(if notes.is_empty() { "" } else { "\n" });
    titled.iter().for_each(|text| out.extend([text, "\n\n"]));
}

/// Entries that share a group go under it, in their source's order, since they may be steps.
fn sorted_bullets(entries: &[&Entry], options: Options) -> Vec<String> {
    let mut bullets = Vec::with_capacity(entries.len());
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for entry in entries {
        let bullet = bullet::render(entry, options);
        match &entry.group {
            Some(group) => groups.entry(group).or_default().push(bullet),
            None => bullets.push(bullet),
        }
    }
    for (label, children) in groups {
        let children: String = children.iter().flat_map(|child| ["\n- ", child]).collect();
        bullets.push(bullet::indent(bullet::text(label, options) + &children));
    }
    let mut keyed: Vec<_> =
        bullets.into_iter().map(|bullet| (layout::sort_key(&bullet), bullet)).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, bullet)| bullet).collect()
}

pub(super) fn passage(entry: &Entry, dated: bool, options: Options) -> String {
    const TITLE_LEVEL: usize = 3;
    let text = bullet::safe(entry.text.trim().to_owned(), TITLE_LEVEL, options);
    let Some(release) = entry.release().filter(|_| dated) else { return text };
    let (first, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
    match lines::heading(first) {
        Some(_) => format!("{first} ({release}){rest}"),
        None => format!("### In {release}\n\n{text}"),
    }
}

pub(super) fn push_modules(out: &mut String, modules: &[ModuleChange]) {
    out.push_str(if modules.is_empty() { "" } else { "## Dependencies\n\n" });
    for (title, shape) in
        [("Added", (false, true)), ("Changed", (true, true)), ("Removed", (true, false))]
    {
        let mut listed =
            modules.iter().filter(|m| (m.from.is_some(), m.to.is_some()) == shape).peekable();
        if listed.peek().is_none() {
            continue;
        }
        out.extend(["### ", title, "\n\n"]);
        for change in listed {
            let versions: Vec<&str> =
                [&change.from, &change.to].into_iter().flatten().map(String::as_str).collect();
            out.extend([
                "- ",
                &escape::inline(&format!("{}: {}", change.module, versions.join(" → "))),
                "\n",
            ]);
        }
        out.push('\n');
    }
}
