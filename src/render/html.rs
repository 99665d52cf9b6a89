//! One self-contained page, which reads without JavaScript and filters with it.

use pulldown_cmark::{CowStr, Event, HeadingLevel, Parser, Tag, TagEnd};
use pulldown_cmark_escape::escape_html;

use super::{GroupBy, Options, bullet, layout, markdown};
use crate::model::{Entry, Kind, Notes, Sig};
use crate::text::{escape, printable};

const PAGE: &str = include_str!("html/page.html");
const STYLE: &str = include_str!("html/page.css");
const SCRIPT: &str = include_str!("html/page.js");
/// A browser skips the lists that are off the screen, which is cheaper than watching each note.
const NOTES_IN_A_LIST: usize = 50;

pub fn render(notes: &Notes, title: &str, options: Options) -> String {
    let entries: Vec<&Entry> = notes.entries.iter().collect();
    let mut body = String::new();
    let mut open_levels = Vec::new();
    // The page has its own title, so releases push the other headings down.
    let shift = usize::from(options.group_by == GroupBy::Release);
    for mut section in layout::sections(&entries, options) {
        for (level, title) in &section.headings {
            while open_levels.pop_if(|open| *open >= *level).is_some() {
                body.push_str("</section>\n");
            }
            open_levels.push(*level);
            body.push_str(&format!("<section><h{0}>{1}</h{0}>\n", level + shift, text(title)));
        }
        section.entries.sort_by_cached_key(|entry| {
            (!entry.is_passage())
                .then(|| layout::sort_key(entry.group.as_deref().unwrap_or(&entry.text)))
        });
        for list in section.entries.chunks(NOTES_IN_A_LIST) {
            body.push_str(&format!("<ul class=\"notes\" style=\"--notes: {}\">\n", list.len()));
            list.iter().for_each(|entry| push_note(&mut body, entry, options));
            body.push_str("</ul>\n");
        }
    }
    body.push_str(&"</section>\n".repeat(open_levels.len()));
    let mut modules = String::new();
    markdown::push_modules(&mut modules, &notes.dependencies);
    push_markdown(&mut body, &modules, HeadingLevel::H2);
    let title = text(title);
    // Split at the slots, so that no note's text is ever searched for one.
    let fill = |(index, part): (usize, &'static str)| match (index % 2, part) {
        (1, "title") => title.as_str(),
        (1, "style") => STYLE,
        (1, "script") => SCRIPT,
        (1, "notes") => body.as_str(),
        _ => part,
    };
    PAGE.split("%%").enumerate().map(fill).collect()
}

fn text(plain: &str) -> String {
    let mut escaped = String::with_capacity(plain.len());
    let _ = escape_html(&mut escaped, &printable(plain));
    escaped
}

fn push_note(out: &mut String, entry: &Entry, options: Options) {
    let facets: [(&str, Vec<&str>); 4] = [
        ("kind", entry.kinds.iter().map(Kind::as_str).collect()),
        ("sig", entry.sigs.iter().map(Sig::as_str).collect()),
        ("area", entry.areas.iter().map(String::as_str).collect()),
        ("release", entry.release().into_iter().map(|release| release.as_str()).collect()),
    ];
    out.push_str(if entry.is_urgent() {
        "<li class=\"note urgent\""
    } else {
        "<li class=\"note\""
    });
    for (name, values) in facets.iter().filter(|(_, values)| !values.is_empty()) {
        out.extend([" data-", name, "=\"", &text(&values.join(",")), "\""]);
    }
    out.push('>');
    if let Some(group) = &entry.group {
        out.push_str("<div class=\"group\">");
        push_markdown(out, &bullet::text(group, options), HeadingLevel::H4);
        out.push_str("</div>");
    }
    let source = if entry.is_passage() {
        markdown::passage(entry, false, options)
    } else {
        bullet::text(&entry.text, options)
    };
    push_markdown(out, &source, HeadingLevel::H3);
    out.push_str("<p class=\"meta\">");
    for pull in &entry.pulls {
        push_link(out, pull.url().as_deref(), &pull.id().to_string());
        pull.authors
            .iter()
            .for_each(|login| push_link(out, Some(&pull.author_url(login)), &format!("@{login}")));
    }
    for link in &entry.documentation {
        push_link(out, Some(&link.url), if link.category == "KEP" { "KEP" } else { "Docs" });
    }
    let sigs = entry.sigs.iter().map(|sig| format!("SIG {}", sig.title()));
    let release = entry.release().into_iter().map(ToString::to_string);
    for tag in release.chain(sigs).chain(entry.areas.iter().chain(&entry.tags).cloned()) {
        out.extend(["<span>", &text(&tag), "</span> "]);
    }
    out.push_str("</p></li>\n");
}

fn push_link(out: &mut String, url: Option<&str>, label: &str) {
    match url.and_then(escape::web_url) {
        Some(url) => out.extend(["<a href=\"", &text(&url), "\">", &text(label), "</a> "]),
        None => out.extend([&text(label), " "]),
    }
}

/// HTML stays text, an image becomes a link, and only a link to the web stays a link.
fn push_markdown(out: &mut String, source: &str, shallowest: HeadingLevel) {
    let mut kept_links = Vec::new();
    let events =
        Parser::new_ext(source, pulldown_cmark::Options::ENABLE_TABLES).filter_map(|event| {
            match event {
                Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
                Event::Start(
                    Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
                ) => {
                    let url = escape::web_url(&dest_url);
                    kept_links.push(url.is_some());
                    let none = || CowStr::from("");
                    Some(Event::Start(Tag::Link {
                        link_type,
                        dest_url: url?.into(),
                        title: none(),
                        id: none(),
                    }))
                }
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    kept_links.pop()?.then_some(Event::End(TagEnd::Link))
                }
                Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                    Some(Event::Start(Tag::Heading {
                        level: level.max(shallowest),
                        id,
                        classes,
                        attrs,
                    }))
                }
                Event::End(TagEnd::Heading(level)) => {
                    Some(Event::End(TagEnd::Heading(level.max(shallowest))))
                }
                other => Some(other),
            }
        });
    pulldown_cmark::html::push_html(out, events);
}
