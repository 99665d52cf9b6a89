//! Every `-o FILE`. A file with a marked generated part keeps what is around that part.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::formats::frame::{self, Frame};
use crate::jobs::project::Project;
use crate::model::limits;
use crate::outside::files;
use crate::text::digest;

/// What follows the closing marker's name: a digest of each line that was generated.
const LINES: &str = "lines 1:";

/// `is_markdown` is false for JSON and HTML, which are always a whole file.
pub fn write(path: &Path, text: &str, is_markdown: bool, project: &Project) -> Result<()> {
    let _lock = files::lock(path)?;
    let old = match path.is_file().then(|| files::read(path, limits::FILE_BYTES)) {
        Some(Err(error)) if is_marked(path) => {
            return Err(error).context("the file has hand-written text, so it is left as it is");
        }
        Some(Ok(old)) => old,
        _ => files::Text::default(),
    };
    let Some(frame) = Frame::to_replace(&old.name, &old.text)? else {
        if let Some(at) = frame::first_sign_of_markers(&old.text) {
            bail!(frame::unclear_marker(&old.name, &old.text, at));
        }
        return files::replace(path, text.as_bytes());
    };
    ensure!(
        is_markdown,
        "{} has a marked part, which takes markdown only, so nothing was written; name another file",
        old.name
    );
    let edits = edited_lines(&frame, text);
    if !edits.is_empty() {
        project.warn(&format!(
            "{} has lines in its generated part that relnote did not write; these are replaced:\n{}",
            old.name,
            edits.join("\n")
        ));
    }
    let digests: Vec<String> = filled_lines(text).map(digest).collect();
    let record: String = digests.chunks(10).map(|row| row.join(" ") + "\n").collect();
    let new = frame.around(text, &format!("{LINES}\n{record}"));
    files::replace(path, &old.encoding.encode(&new))
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// The lines of the old generated part that relnote neither wrote then nor writes now.
fn edited_lines<'a>(frame: &Frame<'a>, text: &str) -> Vec<&'a str> {
    let record = frame.record.unwrap_or_default();
    let mut known: foldhash::HashSet<String> = filled_lines(text).map(digest).collect();
    known.extend(record.split_whitespace().map(str::to_owned));
    filled_lines(frame.generated).filter(|line| !known.contains(&digest(line))).collect()
}

/// Whether a file that cannot be decoded has a sign of our markers, in any encoding.
fn is_marked(path: &Path) -> bool {
    let Ok(mut bytes) = std::fs::read(path) else { return true };
    bytes.retain(|byte| *byte != 0);
    frame::first_sign_of_markers(&String::from_utf8_lossy(&bytes)).is_some()
}
