//! Only an address on the web is a link, and every such address is one.

use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};

use crate::text::escape;

/// An image becomes a link, so that the page loads nothing.
pub fn rewrite<'a>(events: impl Iterator<Item = Event<'a>>) -> Vec<Event<'a>> {
    let mut out = Vec::new();
    let (mut open_links, mut is_linked, mut in_code) = (Vec::new(), false, false);
    for event in events {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let url = super::prose::unmask(&dest_url);
                let url = url.trim_matches(['<', '>']);
                let start = link(url).filter(|_| !is_linked);
                is_linked |= start.is_some();
                open_links.push(start.is_some());
                out.extend(start);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if open_links.pop() == Some(true) {
                    out.push(Event::End(TagEnd::Link));
                    is_linked = false;
                }
            }
            Event::Text(text) if !is_linked && !in_code && text.contains("://") => {
                push_linked(&mut out, &text);
            }
            other => {
                in_code = super::prose::is_in_code(in_code, &other);
                out.push(other);
            }
        }
    }
    out
}

fn link(url: &str) -> Option<Event<'static>> {
    let (title, id) = (CowStr::from(""), CowStr::from(""));
    let dest_url = escape::web_url(url)?.into();
    Some(Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, title, id }))
}

fn push_linked(out: &mut Vec<Event>, text: &str) {
    let plain = |text: &str| Event::Text(text.to_owned().into());
    let mut copied = 0;
    for (at, _) in text.match_indices("http") {
        let has_scheme =
            ["http://", "https://"].iter().any(|scheme| text[at..].starts_with(scheme));
        if at < copied || !has_scheme {
            continue;
        }
        let url = address(&text[at..]);
        let Some(start) = link(url).filter(|_| !url.ends_with("://")) else { continue };
        let end = at + url.len();
        // `<https://…>` is markdown's own way to write a link.
        let brackets = usize::from(text[copied..at].ends_with('<') && text[end..].starts_with('>'));
        out.extend([
            plain(&text[copied..at - brackets]),
            start,
            plain(url),
            Event::End(TagEnd::Link),
        ]);
        copied = end + brackets;
    }
    out.push(plain(&text[copied..]));
}

/// The address that `text` starts with, less the punctuation of the sentence around it.
fn address(text: &str) -> &str {
    let mut depth = 0_usize;
    let end = text.find(|c: char| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            _ => return c.is_whitespace() || "<>\"`)]".contains(c),
        }
        false
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*'])
}
