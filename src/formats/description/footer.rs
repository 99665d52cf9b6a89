//! The `BREAKING CHANGE:` footer of Conventional Commits.

use crate::text::blank::Blank;
use crate::text::lines::{self, Fences};
use crate::text::marks::with_capital;

const OPENINGS: [&str; 3] = ["BREAKING CHANGE:", "BREAKING-CHANGE:", "BREAKING CHANGES:"];

/// The words of the footer, up to the end of its paragraph.
pub fn breaking(body: &str) -> Option<String> {
    let mut fences = Fences::default();
    let rows = lines::with_offsets(body).map(|(_, line)| line.trim_end());
    // A bot quotes another project's notes, footers and all, within `<details>`.
    let own = rows.take_while(|line| !line.starts_with("<details"));
    let mut prose = own.map(|line| if fences.is_code(line) { "" } else { line });
    let first = prose.find_map(|line| OPENINGS.iter().find_map(|it| line.strip_prefix(it)))?;
    let from_text = [first.trim_start()].into_iter().chain(prose).skip_while(|it| it.is_empty());
    let paragraph: Vec<&str> = from_text.take_while(|line| goes_on(line)).collect();
    let words = paragraph.join("\n");
    Blank::of(&words).is_none().then(|| with_capital(&words))
}

/// A heading, a command or another footer such as `Signed-off-by:` ends the paragraph too.
fn goes_on(line: &str) -> bool {
    let is_footer = line.split_once(": ").is_some_and(|(name, _)| name.ends_with("-by"));
    !line.is_empty() && !line.starts_with('/') && lines::heading(line).is_none() && !is_footer
}
