use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::Common;
use crate::cli::output;
use crate::jobs::project::Project;
use crate::jobs::publish::changelog::{self, Request};
use crate::model::limits;
use crate::outside::files;
use crate::text::count;

pub fn run(path: &Path, keep_edits: bool, common: &Common, project: &mut Project) -> Result<()> {
    let (notes, release) = common.curated(project)?;
    let name = path.display().to_string();
    if notes.entries.is_empty() && notes.dependencies.is_empty() {
        output::say(&format!("{release} has no notes to publish, so {name} is left as it is"));
        return Ok(());
    }
    let _lock = files::lock(path)?;
    let old = files::read_if_present(path, limits::FILE_BYTES)?.unwrap_or_default();
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    let request = Request {
        name: &name,
        release: &release,
        notes: &notes,
        keep_edits: keep_edits || project.config.publish.keep_edits,
        today: now.split('T').next().unwrap_or_default(),
        options: crate::render::Options {
            release: Some(release.as_str()),
            ..common.options(project)
        },
    };
    let updated = changelog::update(&old.text, request)?;
    updated.warnings.iter().for_each(|warning| output::warn(warning));
    for (bullets, fate) in [(&updated.replaced, "replaced"), (&updated.removed, "removed")] {
        if !bullets.is_empty() {
            let (number, whole) =
                (count(bullets.len(), "bullet"), bullets.join("\n").replace('\r', ""));
            output::warn(&format!(
                "{fate} {number} of {release}, which --keep-edits would keep:\n{whole}"
            ));
        }
    }
    if updated.text == old.text {
        output::say(&format!("{name} is up to date"));
    } else if common.dry_run {
        output::print(&output::diff(&name, &old.text, &updated.text))?;
    } else {
        files::create(path, &old.encoding.encode(&updated.text))?;
        let (added, replaced, removed) =
            (updated.added, updated.replaced.len(), updated.removed.len());
        output::say(&format!(
            "Wrote {release} to {name}: {added} added, {replaced} replaced, {removed} removed"
        ));
    }
    Ok(())
}
