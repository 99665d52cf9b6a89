//! One entry as the markdown of one bullet.

use foldhash::HashMap;

use super::{Links, Options, containment};
use crate::formats::changelog::attribution;
use crate::model::{Entry, Pull, Sig};
use crate::text::lines::{self, Fences};
use crate::text::marks;
use crate::text::references::{Definitions, is_login};
use crate::text::spans::Spans;
use crate::text::{escape, printable, splice};

const NO_HEADINGS: usize = 7;
/// A reader gives an author to no more PRs in a row than this.
const MOST_PULLS_IN_A_ROW: usize = 32;

/// The bullet without its marker. Later lines are indented by two.
pub fn render(entry: &Entry, options: Options) -> String {
    let mut bullet = marked_text(entry, options);
    let credit = credit(entry, options);
    if !credit.is_empty() {
        bullet.push_str(separator(&bullet));
        bullet.push_str(&credit);
    }
    if options.doc_links {
        for link in &entry.documentation {
            let Some(url) = escape::web_url(&link.url) else { continue };
            let description = link.description.replace(['[', ']'], "");
            let names = [description.trim_matches([':', ' ']), &link.category, "Documentation"];
            let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
            bullet.extend(["\n- [", &escape::inline(name), "](", &url, ")"]);
        }
    }
    indent(bullet)
}

/// The bullet's text, ending so that a space and a credit of any style can follow.
pub fn before_credit(entry: &Entry, options: Options) -> String {
    let text = marked_text(entry, options);
    match separator(&text) {
        gap if gap == " " || entry.pulls.is_empty() => indent(text),
        gap => indent(text) + gap + " ",
    }
}

/// Where the layout has no section for urgent notes, each says itself that it is one.
fn marked_text(entry: &Entry, options: Options) -> String {
    let is_unmarked =
        entry.action_required && options.layout.urgent.is_none() && !marks::is_urgent(&entry.text);
    if !is_unmarked {
        return text(&entry.text, options);
    }
    let note = lines::tidy(&entry.text);
    let opens_block = Fences::default().is_code(&note) || lines::after_marker(&note).is_some();
    text(&["ACTION REQUIRED:", if opens_block { "\n" } else { " " }, &note].concat(), options)
}

pub fn indent(text: String) -> String {
    if memchr::memchr(b'\n', text.as_bytes()).is_none() {
        return text;
    }
    splice(
        &text,
        text.match_indices('\n')
            .filter(|(at, _)| !text[at + 1..].starts_with('\n'))
            .map(|(at, _)| (at + 1..at + 1, "  ")),
    )
}

/// A note's text, made safe to stand in a list.
pub fn text(text: &str, options: Options) -> String {
    let escaped = disarm_attributions(safe(lines::tidy(text), NO_HEADINGS, options));
    let is_simple = memchr::memchr2(b'\n', b'<', escaped.as_bytes()).is_none();
    let as_bullet = || indent(["- ", &escaped, separator(&escaped), "(credit)"].concat());
    if is_simple || containment::holds(&as_bullet()) {
        return escaped;
    }
    safe(containment::literal(&printable(&lines::tidy(text))), NO_HEADINGS, options)
}

pub fn safe(text: String, shallowest_heading: usize, options: Options) -> String {
    let text = match printable(&text) {
        std::borrow::Cow::Owned(replaced) => replaced,
        std::borrow::Cow::Borrowed(_) => text,
    };
    let text = escape::html(escape::blocks(text, shallowest_heading));
    if options.quiet { escape::mentions(&text) } else { text }
}

/// A `(#12)` that ends an inner line would read back as an attribution. `\(` looks the same.
fn disarm_attributions(text: String) -> String {
    let Some(last_line) = memchr::memrchr(b'\n', text.as_bytes()) else { return text };
    let mut fences = Fences::default();
    let mut offsets = Vec::new();
    for (start, line) in lines::with_offsets(&text[..last_line]) {
        let found = if fences.is_code(line) {
            None
        } else {
            attribution::ending(line, Definitions::none())
        };
        let opening = found.map(|found| line.len() - line[found.span.start..].trim_start().len());
        offsets.extend(opening.filter(|&at| line[at..].starts_with('(')).map(|at| start + at));
    }
    if offsets.is_empty() {
        return text;
    }
    // Indented code has no fence, and would show the backslash.
    let code = Spans::code(&text);
    offsets.retain(|&at| !code.contains(at));
    splice(&text, offsets.into_iter().map(|at| (at..at, "\\")))
}

/// An attribution cannot share a line with a closing fence, code or a table's row.
fn separator(text: &str) -> &'static str {
    let Some(at) = memchr::memrchr(b'\n', text.as_bytes()) else { return " " };
    let mut fences = Fences::default();
    let (indent, last) = lines::split_indent(&text[at + 1..]);
    let is_in_list = text.lines().any(|line| lines::after_marker(line.trim_start()).is_some());
    if text.lines().fold(false, |_, line| fences.is_code(line)) {
        "\n"
    } else if last.starts_with('|') || (indent >= 4 && !is_in_list && text.contains("\n\n    ")) {
        "\n\n"
    } else {
        " "
    }
}

/// `(#12, @ana) [SIG Node]`, or nothing.
pub fn credit(entry: &Entry, options: Options) -> String {
    if entry.pulls.is_empty() && entry.sigs.is_empty() && !options.show_release {
        return String::new();
    }
    let mut out = String::with_capacity(200);
    match entry.pulls.as_slice() {
        [] => {}
        [pull] => push_pulls(&mut out, &[&[pull]], options),
        several => {
            let shared = by_authors(several);
            let runs: Vec<_> =
                shared.iter().flat_map(|it| it.chunks(MOST_PULLS_IN_A_ROW)).collect();
            push_pulls(&mut out, &runs, options);
        }
    }
    let mut sigs: Vec<String> = entry.sigs.iter().map(Sig::title).collect();
    sigs.sort_unstable();
    sigs.dedup();
    let sigs = sigs.pop().map(|last| match sigs.join(", ") {
        others if others.is_empty() => format!("SIG {last}"),
        others => format!("SIG {others} and {last}"),
    });
    let release = entry.release().filter(|_| options.show_release).map(|release| release.as_str());
    for tag in sigs.iter().chain(&entry.tags).map(String::as_str).chain(release) {
        let opening = if out.is_empty() { "[" } else { " [" };
        out.extend([opening, &safe(tag.replace(['\n', '[', ']'], " "), NO_HEADINGS, options), "]"]);
    }
    out
}

/// Gathers the PRs that have the same authors, so that those are credited once.
fn by_authors(pulls: &[Pull]) -> Vec<Vec<&Pull>> {
    let mut runs: Vec<Vec<&Pull>> = Vec::new();
    let mut positions = HashMap::default();
    for pull in pulls {
        let at = *positions.entry(&pull.authors).or_insert(runs.len());
        match runs.get_mut(at) {
            Some(run) => run.push(pull),
            None => runs.push(vec![pull]),
        }
    }
    runs
}

/// Each run is some PRs with the same authors.
fn push_pulls(out: &mut String, runs: &[&[&Pull]], options: Options) {
    let mut joint = "(";
    for run in runs {
        for pull in *run {
            out.push_str(joint);
            push_pull(out, pull, options);
            joint = ", ";
        }
        for login in &run[0].authors {
            out.push_str(", ");
            push_author(out, run[0], login, options);
        }
        // After a comma, the next PR's author would read as this one's too.
        joint = if run[0].authors.is_empty() { "; " } else { ", " };
    }
    out.push(')');
}

/// `#12` in the link style.
pub fn pull_link(pull: &Pull, options: Options) -> String {
    let mut link = String::new();
    push_pull(&mut link, pull, options);
    link
}

/// `@ana` in the link style.
pub fn author_link(pull: &Pull, login: &str, options: Options) -> String {
    let mut link = String::new();
    push_author(&mut link, pull, login, options);
    link
}

fn push_pull(out: &mut String, pull: &Pull, options: Options) {
    match pull.url().filter(|_| options.links == Links::Inline) {
        Some(url) => out.extend(["[", &pull.id().to_string(), "](", &url, ")"]),
        None => out.push_str(&pull.id().to_string()),
    }
}

fn push_author(out: &mut String, pull: &Pull, login: &str, options: Options) {
    if !is_login(login) {
        out.push_str(&escape::mentions(&escape::inline(login)));
    } else if options.links == Links::Inline {
        out.extend(["[@", login, "](", &pull.author_url(login), ")"]);
    } else if options.quiet {
        out.extend(["`@", login, "`"]);
    } else {
        out.extend(["@", login]);
    }
}
