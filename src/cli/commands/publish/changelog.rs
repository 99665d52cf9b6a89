use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use clap::Args;

use super::Common;
use crate::cli::output;
use crate::jobs::changelogs;
use crate::jobs::project::Project;
use crate::jobs::publish::changelog::{self, Publication, Updated, name_pulls};
use crate::jobs::publish::{self, skips::Skips};
use crate::model::{Release, limits};
use crate::outside::files;
use crate::render::Options;
use crate::text::count;

#[derive(Args)]
pub struct ChangelogFlags {
    /// The changelog to change or create [default: the project's own]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// The file's wording and bullets win over the notes
    #[arg(long)]
    keep_edits: bool,
    /// Move the notes under Unreleased into the release, as they are worded
    #[arg(long)]
    promote: bool,
    /// Leave this PR out for good, by writing a map; repeatable
    #[arg(long, value_name = "NUMBER", value_delimiter = ',')]
    skip: Vec<u64>,
}

pub fn run(flags: &ChangelogFlags, common: &Common, project: &mut Project) -> Result<()> {
    flags.file.as_deref().map_or(Ok(()), changelogs::ensure_markdown)?;
    let mut maps = project.maps(&common.shaping.curating.maps)?;
    let (mut input, release) = common.read(project)?;
    let path =
        flags.file.clone().map_or_else(|| changelogs::file_for(Some(&release), project), Ok)?;
    changelogs::ensure_markdown(&path)?;
    let skips = Skips::new(&flags.skip, &input.notes, &mut maps)?;
    let stories = publish::take_stories(&mut input);
    let notes = common.shaping.shape(input, &mut maps, project)?.notes;
    let (name, settings) = (path.display().to_string(), &project.config.publish);
    let promote = flags.promote || settings.promote;

    let lock = files::lock(&path)?;
    let old = files::read_if_present(&path, limits::FILE_BYTES)?.unwrap_or_default();
    let siblings = changelogs::read_siblings(&path);
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    let publication = Publication {
        name: &name,
        release: &release,
        notes: &notes,
        siblings: &changelogs::parse_all(&siblings, &project.config.taxonomy, notes.home.as_ref()),
        keep_edits: flags.keep_edits || settings.keep_edits,
        promote,
        today: now.split('T').next().unwrap_or_default(),
        options: Options {
            release: Some(release.as_str()),
            stories: &stories,
            ..common.options(&notes, project)
        },
    };
    let updated = changelog::update(&old.text, publication)?;
    tell(&updated, &release);
    if updated.text == old.text && notes.entries.is_empty() {
        output::say(&format!("{release} has no notes to publish, so {name} is left as it is"));
    } else if updated.text == old.text {
        output::say(&format!("{name} is up to date"));
    } else if common.dry_run {
        output::print(&output::diff(&name, &old.text, &updated.text))?;
    } else {
        files::create(&path, &old.encoding.encode(&updated.text))?;
        let Updated { added, replaced, removed, withdrawn, .. } = &updated;
        let (replaced, removed) = (replaced.len(), removed.len() + withdrawn.len());
        output::say(&format!(
            "Wrote {release} to {name}: {added} added, {replaced} replaced, {removed} removed"
        ));
    }
    // The maps may be in the same folder, which takes one lock at a time.
    drop(lock);
    if common.dry_run { Ok(()) } else { skips.save(&common.shaping.curating.maps, project) }
}

/// Prints whole each bullet that leaves the file, and names each PR that joins an earlier cut.
fn tell(updated: &Updated, release: &Release) {
    updated.warnings.iter().for_each(|warning| output::warn(warning));
    for (bullets, fate) in [(&updated.replaced, "replaced"), (&updated.removed, "removed")] {
        if !bullets.is_empty() {
            let whole = bullets.join("\n").replace('\r', "");
            let way_out =
                if updated.withdrawn.is_empty() { ", which --keep-edits would keep" } else { "" };
            output::warn(&format!(
                "{fate} {} of {release}{way_out}:\n{whole}",
                count(bullets.len(), "bullet")
            ));
        }
    }
    for (bullet, reason) in &updated.withdrawn {
        output::say(&format!("Removed a bullet, as {reason}:\n{}", bullet.replace('\r', "")));
    }
    if updated.promoted > 0 {
        output::say(&format!(
            "Moved {} from Unreleased to {release}",
            count(updated.promoted, "note")
        ));
    }
    if let Some(first) = updated.late.first() {
        output::say(&format!(
            "{release} lacked {}, now added; to leave one out for good, pass --skip {}",
            name_pulls(&updated.late),
            first.number
        ));
    }
}
