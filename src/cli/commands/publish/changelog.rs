use std::path::Path;

use anyhow::Result;

use super::Common;
use crate::cli::output;
use crate::jobs::project::Project;
use crate::jobs::publish::changelog;
use crate::model::Entry;
use crate::model::limits;
use crate::outside::files;
use crate::text::excerpt;

pub fn run(path: &Path, common: &Common, project: &mut Project) -> Result<()> {
    let old = files::read_if_present(path, limits::FILE_BYTES)?.unwrap_or_default();
    let name = path.display().to_string();
    let (notes, release) = common.curated(project)?;
    let updated = changelog::update(&name, &old.text, &release, &notes, common.options(project))?;
    let kept: foldhash::HashSet<_> = notes.entries.iter().flat_map(Entry::ids).collect();
    let is_gone = |entry: &&Entry| {
        entry.id().map_or_else(
            || !updated.text.contains(entry.text.lines().next().unwrap_or_default()),
            |n| !kept.contains(&n),
        )
    };
    let gone: Vec<String> = updated.replaced.iter().filter(is_gone).map(Entry::name).collect();
    if !gone.is_empty() {
        output::warn(&format!("{release} no longer lists {}", gone.join(", ")));
    }
    for line in &updated.lost_prose {
        let line = excerpt(line, 120);
        output::warn(&format!(
            "a paragraph among the old notes of {release} goes with them: \"{line}\""
        ));
    }
    if updated.text == old.text {
        output::say(&format!("{name} is up to date"));
    } else if common.dry_run {
        output::print(&output::diff(&name, &old.text, &updated.text))?;
    } else {
        files::create(path, &old.encoding.encode(&updated.text))?;
        output::say(&format!("Wrote {release} to {name}"));
    }
    Ok(())
}
