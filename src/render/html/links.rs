//! Only an address on the web is a link, and every such address is one.

use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};

use crate::text::escape;

/// An image becomes a link, so that the page loads nothing. A relative address or an anchor follows
/// its words as text, since nothing tells which page it starts from.
pub fn rewrite<'a>(events: impl Iterator<Item = Event<'a>>) -> Vec<Event<'a>> {
    let mut out = Vec::new();
    // For each open link, what is written at its end.
    let mut endings: Vec<Option<Event>> = Vec::new();
    let (mut is_linked, mut in_code) = (false, false);
    for event in events {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let url = super::prose::unmask(&dest_url);
                let url = url.trim_matches(['<', '>']);
                endings.push(match link(url) {
                    Some(_) if is_linked => None,
                    Some(start) => {
                        out.push(start);
                        is_linked = true;
                        Some(Event::End(TagEnd::Link))
                    }
                    None if is_local(url) => Some(Event::Text(format!(" ({url})").into())),
                    None => None,
                });
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(ending) = endings.pop().flatten() {
                    is_linked &= ending != Event::End(TagEnd::Link);
                    out.push(ending);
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

/// A path, an anchor or a mailbox. Any other scheme, such as `javascript:`, is of no use to a reader.
fn is_local(url: &str) -> bool {
    let opening = url.split(['/', '#', '?']).next().unwrap_or(url);
    !url.is_empty() && (!opening.contains(':') || url.starts_with("mailto:"))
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
        if url.ends_with("://") {
            continue;
        }
        let Some(start) = link(url) else { continue };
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
