//! Turns a bullet and its sub-bullets into entries.

use std::ops::Range;

use super::attribution::{Attribution, MOST_PULLS_OF_AN_AUTHOR};
use super::heading;
use super::list::Item;
use super::source::Source;
use crate::model::{Entry, Origin, Place};
use crate::text::marker::Urgency;
use crate::text::{escape, lines, mentions, strip_prefix_any_case, verbs};

/// Each child repeats its label, so a longer one stays a note of its own.
const LONGEST_LABEL: usize = 2048;

/// Appends the entries of `item`, each starting as a copy of `template`.
pub fn entries(source: &Source, mut item: Item, template: &Entry, out: &mut Vec<Entry>) {
    if item.attributions.is_empty() && item.credited() == 1 {
        let end = source.lines[item.lines.end - 1].end();
        item.attributions = take_closing(&mut item, end);
    }
    let is_label = item.attributions.is_empty() && item.credited() > 0;
    let children = std::mem::take(&mut item.children);
    let separate: Vec<Item> =
        children.into_iter().filter(|c| is_label || c.credited() > 0).collect();
    let text = text_of(source, &item, &separate);
    let labelled;
    let outer = template.group.as_deref().unwrap_or_default();
    let for_children = if is_label && outer.len() + text.len() <= LONGEST_LABEL {
        labelled = with_label(template, &text);
        &labelled
    } else {
        out.push(entry(source, item, text, template));
        template
    };
    for child in separate {
        entries(source, child, for_children, out);
    }
}

/// Takes the attributions of the sub-bullet that ends at `end`, if they close it.
fn take_closing(item: &mut Item, end: usize) -> Vec<Attribution> {
    if item.attributions.last().is_some_and(|last| last.span.end == end) {
        return std::mem::take(&mut item.attributions);
    }
    item.children.last_mut().map_or_else(Vec::new, |last| take_closing(last, end))
}

fn with_label(template: &Entry, label: &str) -> Entry {
    let mut template = template.clone();
    if let Some(kind) = heading::kind_in(label) {
        template.kinds = vec![kind];
        template.group = template.group.or(heading::verb_of(label).map(Into::into));
    } else if !label.is_empty() {
        template.action_required |= Urgency::of(label).is_required();
        template.group = Some(match &template.group {
            Some(outer) => format!("{}: {label}", outer.trim_end_matches([':', '.'])).into(),
            None => label.into(),
        });
    }
    template
}

fn entry(source: &Source, item: Item, text: String, template: &Entry) -> Entry {
    let line = source.lines[item.lines.start].number;
    let mut entry = template.clone();
    entry.origin = entry.origin.map(|Origin { file, .. }| Origin { file, line });
    entry.action_required |= Urgency::of(&text).is_required() || is_marked_breaking(&text);
    entry.group.take_if(|group| heading::verb_of(group).is_some() && has_own_verb(&text));
    entry.cut_off = text.ends_with("...") || text.ends_with('…');
    entry.text = text;
    for mut found in item.attributions {
        if entry.pulls.is_empty() {
            entry.pulls = found.pulls;
        } else {
            let recent = || entry.pulls.iter().rev().take(MOST_PULLS_OF_AN_AUTHOR);
            found.pulls.retain(|pull| !recent().any(|other| other.id() == pull.id()));
            entry.pulls.append(&mut found.pulls);
        }
        entry.sigs.append(&mut found.sigs);
        entry.tags.append(&mut found.tags);
        entry.place = found.release.map_or(entry.place, Place::In);
        entry.cut_off |= found.cut_off;
    }
    entry.sigs.sort_unstable();
    entry.sigs.dedup();
    entry
}

/// `BREAKING CHANGE:`, `**Breaking:**` or `[Breaking]` opens it.
fn is_marked_breaking(text: &str) -> bool {
    let rest = strip_prefix_any_case(text.trim_start_matches(['[', '*', '_']), "breaking");
    rest.map(|rest| strip_prefix_any_case(rest, " change").unwrap_or(rest))
        .is_some_and(|rest| rest.trim_start_matches(['s', 'S']).starts_with([':', ']', '*', '_']))
}

fn has_own_verb(text: &str) -> bool {
    verbs::opens_in_past(text)
        || mentions(text, &["remov", "deprecat", "drop", "delet", "no longer"])
}

/// An item's own markdown, without its marker, its attributions or the `separate` sub-bullets.
fn text_of(source: &Source, item: &Item, separate: &[Item]) -> String {
    let mut text = String::new();
    let mut separate = separate.iter().map(|child| &child.lines).peekable();
    let mut attributions = item.attributions.iter().peekable();
    for index in item.lines.clone() {
        while separate.next_if(|lines| lines.end <= index).is_some() {}
        if separate.peek().is_some_and(|lines| lines.contains(&index)) {
            continue;
        }
        let line = source.lines[index];
        let whole = line.start.max(item.start).min(line.end())..line.end();
        while attributions.next_if(|found| found.span.end < whole.start).is_some() {}
        let cut =
            attributions.peek().filter(|found| found.span.start <= whole.end && !line.is_blank());
        let [before, after] =
            cut.map_or([whole.clone(), 0..0], |found| around(&whole, &found.span));
        if cut.is_some() && before.is_empty() && after.is_empty() {
            continue;
        }
        if index > item.lines.start {
            text.push('\n');
            text.extend(std::iter::repeat_n(' ', line.indent.saturating_sub(item.column)));
        }
        text.push_str(&source.text[before]);
        if let Some(found) = cut.filter(|found| !found.closes.is_empty()) {
            text.truncate(text.trim_end().len());
            if found.closes == ")" || text.matches(found.closes).count() % 2 == 1 {
                text.push_str(found.closes);
            }
        }
        text.push_str(&source.text[after]);
    }
    escape::unescape_html(source.definitions.inline_links(lines::tidy(&text)))
}

/// The parts of `line` before and after `cut`.
fn around(line: &Range<usize>, cut: &Range<usize>) -> [Range<usize>; 2] {
    let clamp = |offset: usize| offset.clamp(line.start, line.end);
    [line.start..clamp(cut.start), clamp(cut.end)..line.end]
}

/// `path: version` or `path: old → new`, as Go projects list their modules.
pub fn is_module_line(text: &str) -> bool {
    let Some((path, versions)) = text.split_once(": ") else { return false };
    let is_version = |word: &str| {
        let word = word.trim_start_matches(['[', '`']);
        let hex = word.bytes().take_while(u8::is_ascii_hexdigit).count();
        hex >= 7 || word.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    };
    let words: Vec<&str> = versions.splitn(4, [' ', '\n']).collect();
    !path.contains(' ')
        && match words[..] {
            [version] => path.contains(['.', '/']) && is_version(version),
            [_, "→", _] => true,
            [old, "->", new] => is_version(old) && is_version(new),
            _ => false,
        }
}

/// A line of a table of contents, or of a list of people.
pub fn is_furniture(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    let link = first.strip_prefix('[').and_then(|rest| rest.rsplit_once("]("));
    let is_anchor =
        link.is_some_and(|(_, to)| to.starts_with('#') && to.find(')') == Some(to.len() - 1));
    let is_handle = |word: &str| word.trim_start_matches(['[', '`']).starts_with('@');
    is_anchor || text.split_whitespace().all(is_handle) || text == super::NO_MODULES
}
