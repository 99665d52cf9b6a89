//! Puts one release's notes into a changelog by editing it: notes are inserted, and a bullet that
//! credits a PR may be replaced or removed. Nothing else in the file is touched.

mod compare;
mod contents;
mod credit;
mod edits;
mod file;
mod late;
mod mentions;
mod opening;
mod sections;
#[cfg(test)]
mod tests;
mod verify;

use anyhow::{Result, bail};

use crate::formats::changelog::{Purpose, Role, releases};
use crate::model::{Notes, Place, Release};
use crate::render::Options;
use edits::Edit;
use file::File;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What messages call the file. It may name the file's release, too.
    pub name: &'a str,
    pub release: &'a Release,
    pub notes: &'a Notes,
    /// The file's wording and bullets win, and only missing PRs are added.
    pub keep_edits: bool,
    /// As `2030-01-02`.
    pub today: &'a str,
    pub options: Options<'a>,
}

#[derive(Debug, Default)]
pub struct Updated {
    pub text: String,
    pub added: usize,
    /// The bullets that are no longer in the file, each whole.
    pub replaced: Vec<String>,
    pub removed: Vec<String>,
    pub warnings: Vec<String>,
}

/// The edits that publishing needs, and what there is to tell about them.
#[derive(Default)]
struct Plan {
    edits: Vec<Edit>,
    added: usize,
    warnings: Vec<String>,
}

pub fn update(text: &str, request: Request) -> Result<Updated> {
    let old = File::read(text, request)?;
    if let [first, second, ..] = &old.outline.components[..] {
        bail!(
            "{} has releases of several components, such as `{first}` and `{second}`, so nothing was written; give each a file",
            request.name
        );
    }
    let plan = if old.has_release() {
        late::plan(&old)?
    } else {
        refuse_if_unclear(&old)?;
        opening::plan(&old)?
    };
    let mut updated = Updated { added: plan.added, warnings: plan.warnings, ..Updated::default() };
    let is_elsewhere = |own: &&Release| own.version().line() != request.release.version().line();
    if let Some(own) =
        old.outline.own_release.as_ref().filter(is_elsewhere).filter(|_| !old.has_release())
    {
        let Request { name, release, .. } = request;
        updated
            .warnings
            .push(format!("{name} is named for {own}, and now has {release} too; check --file"));
    }
    for edit in &plan.edits {
        match edit {
            Edit::Replace { bullet, .. } => {
                updated.replaced.push(old.bullet_text(*bullet).to_owned())
            }
            Edit::Remove { bullet } => updated.removed.push(old.bullet_text(*bullet).to_owned()),
            Edit::Insert { .. } => {}
        }
    }
    updated.text = edits::apply(&old, &plan.edits);
    if !plan.edits.is_empty() {
        let new = File::read(&updated.text, request)?;
        verify::nothing_else_changed(&old, &plan.edits, &new)?;
        if new.outline.headings.len() != old.outline.headings.len() {
            updated.text = contents::refreshed(&new);
        }
    }
    Ok(updated)
}

/// A new release is not added where the file may already have it in a form that is not understood.
fn refuse_if_unclear(file: &File) -> Result<()> {
    let Request { name, release, notes, .. } = file.request;
    let (headings, blocks) = (&file.outline.headings, &file.outline.blocks);
    let way_out =
        format!("nothing was written; give each release a heading such as `## {release}`");
    let level = headings
        .iter()
        .find(|heading| matches!(heading.purpose, Purpose::Release(_)))
        .map(|heading| heading.level);
    let names_release =
        |word| releases::version_in(word).and_then(Release::parse).as_ref() == Some(release);
    let mut doubtful = headings.iter().filter(|heading| {
        heading.purpose == Purpose::Topic && level.is_none_or(|level| heading.level <= level)
    });
    if let Some(heading) = doubtful.find(|heading| heading.title.split(' ').any(names_release)) {
        bail!(
            "{name}:{}: cannot tell whether this heading starts {release}, so {way_out}",
            heading.line
        );
    }
    let wanted: foldhash::HashSet<_> = notes.entries.iter().flat_map(|entry| entry.ids()).collect();
    // A file that is named for a minor line has told the release of its notes, and takes more.
    let is_of_line = file.outline.own_release.as_ref().is_some_and(|own| {
        own.version().line() == release.version().line() && !name.contains(opening::number(own))
    });
    let has_no_releases = level.is_none()
        && !is_of_line
        && blocks.iter().all(|block| block.place != Place::Unreleased);
    let has_notes = blocks.iter().any(|block| block.role == Role::Note);
    let unplaced = file.outline.notes.entries.iter().find(|entry| {
        let is_repeated =
            entry.place == Place::Unknown && entry.ids().any(|id| wanted.contains(&id));
        is_repeated || (has_no_releases && has_notes)
    });
    match (unplaced.and_then(|entry| entry.origin.as_ref()), &file.outline.own_release) {
        (Some(_), Some(own)) if has_no_releases => {
            bail!("{name} holds {own} alone, so nothing was written; name a file for {release}")
        }
        (Some(origin), _) => {
            bail!("{origin}: cannot tell which release this note is in, so {way_out}")
        }
        (None, _) => Ok(()),
    }
}
