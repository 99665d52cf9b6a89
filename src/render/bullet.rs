//! One entry as the markdown of one bullet.

use super::{Links, Options, containment};
use crate::formats::changelog::{Definitions, attribution};
use crate::model::{Entry, Pull, Sig};
use crate::text::lines::{self, Fences};
use crate::text::{escape, printable, splice};

const NO_HEADINGS: usize = 7;

/// The bullet without its marker. Later lines are indented by two.
pub fn render(entry: &Entry, options: Options) -> String {
    let mut bullet = text(&entry.text, options);
    if !entry.pulls.is_empty() || !entry.sigs.is_empty() || options.show_release {
        let mut credit = String::with_capacity(200);
        push_credit(&mut credit, entry, options);
        if !credit.is_empty() {
            bullet.push_str(separator(&bullet));
            bullet.push_str(credit.trim_start());
        }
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
    let (definitions, mut fences) = (Definitions::default(), Fences::default());
    let mut offsets = Vec::new();
    for (start, line) in lines::with_offsets(&text[..last_line]) {
        let found =
            if fences.is_code(line) { None } else { attribution::ending(line, &definitions) };
        let opening = found.map(|found| line.len() - line[found.span.start..].trim_start().len());
        offsets.extend(opening.filter(|&at| line[at..].starts_with('(')).map(|at| start + at));
    }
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

fn push_credit(out: &mut String, entry: &Entry, options: Options) {
    let mut joint = "(";
    for pull in &entry.pulls {
        out.push_str(joint);
        push_pull(out, pull, options);
        // After a comma, the next PR's author would read as this one's too.
        joint = if pull.authors.is_empty() { "; " } else { ", " };
    }
    out.push_str(if entry.pulls.is_empty() { "" } else { ")" });
    let mut sigs: Vec<String> = entry.sigs.iter().map(Sig::title).collect();
    sigs.sort_unstable();
    sigs.dedup();
    let sigs = sigs.pop().map(|last| match sigs.join(", ") {
        others if others.is_empty() => format!("SIG {last}"),
        others => format!("SIG {others} and {last}"),
    });
    let release = entry.release().filter(|_| options.show_release).map(|release| release.as_str());
    for tag in sigs.iter().chain(&entry.tags).map(String::as_str).chain(release) {
        out.extend([" [", &safe(tag.replace(['\n', '[', ']'], " "), NO_HEADINGS, options), "]"]);
    }
}

fn push_pull(out: &mut String, pull: &Pull, options: Options) {
    let is_inline = options.links == Links::Inline;
    match pull.url().filter(|_| is_inline) {
        Some(url) => out.extend(["[", &pull.id().to_string(), "](", &url, ")"]),
        None => out.push_str(&pull.id().to_string()),
    }
    for login in &pull.authors {
        let name = login.strip_suffix("[bot]").unwrap_or(login);
        if !name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b)) {
            out.extend([", ", &escape::mentions(&escape::inline(login))]);
        } else if is_inline {
            out.extend([", [@", login, "](", &pull.author_url(login), ")"]);
        } else if options.quiet {
            out.extend([", `@", login, "`"]);
        } else {
            out.extend([", @", login]);
        }
    }
}
