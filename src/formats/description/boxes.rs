//! The boxes of a PR template, such as `- [x] Bug fix`.

use crate::text::lines;

pub struct TickBox {
    /// In lower case, without markup or the explanation after it.
    pub name: String,
    pub is_ticked: bool,
}

pub fn tick_box(line: &str) -> Option<TickBox> {
    let (mark, label) = lines::after_marker(line.trim())?.strip_prefix('[')?.split_once(']')?;
    let is_ticked = mark.trim().eq_ignore_ascii_case("x");
    if !is_ticked && !mark.trim().is_empty() {
        return None;
    }
    let label = crate::formats::changelog::plain(label);
    let name = label.split(['(', ':', '–', '—']).next()?.split(" - ").next()?;
    Some(TickBox { name: name.trim().to_lowercase(), is_ticked })
}
