//! A nested table of contents with GitHub's anchors.

use foldhash::HashMap;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::text::escape;

pub fn render(markdown: &str) -> String {
    let mut toc = String::new();
    let mut seen: HashMap<String, usize> = HashMap::default();
    let mut open_levels = Vec::new();
    let mut title: Option<String> = None;
    for event in Parser::new(markdown) {
        match (event, &mut title) {
            (Event::Start(Tag::Heading { .. }), _) => title = Some(String::new()),
            (Event::Text(text) | Event::Code(text), Some(title)) => title.push_str(&text),
            (Event::End(TagEnd::Heading(level)), Some(text)) => {
                while open_levels.pop_if(|open| *open >= level).is_some() {}
                let base = anchor(text);
                let repeats = seen.entry(base.clone()).or_default();
                let suffix = if *repeats == 0 { String::new() } else { format!("-{repeats}") };
                *repeats += 1;
                let indent = "  ".repeat(open_levels.len());
                toc.extend([&indent, "- [", &escape::inline(text), "](#", &base, &suffix, ")\n"]);
                open_levels.push(level);
                title = None;
            }
            _ => {}
        }
    }
    toc
}

fn anchor(title: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ');
    title.trim().to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-")
}
