//! Puts one release's notes into a changelog by editing it: notes are inserted, and a bullet that
//! credits a PR may be replaced or removed. What is written follows the project's habits.

mod compare;
mod contents;
mod definitions;
mod edits;
pub mod excerpt;
mod late;
mod listed;
mod new_release;
mod position;
mod refusals;
mod target;
#[cfg(test)]
mod tests;
mod unreleased;
mod verify;

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::HashSet;

use crate::formats::changelog::{Changelog, Purpose, plain, releases};
use crate::model::{Entry, Notes, Place, PullId, Release};
use crate::render::Options;
use crate::text::list_some;
use edits::Edit;
use target::Target;

/// The most PRs that one message names.
const MOST_NAMED: usize = 20;
/// How many bytes of a text a warning quotes.
const MOST_QUOTED: usize = 60;

/// What is to be published, and how.
#[derive(Clone, Copy)]
pub struct Publication<'a> {
    /// What messages call the file. It may name the file's release, too.
    pub name: &'a str,
    pub release: &'a Release,
    pub notes: &'a Notes,
    /// The files of the releases nearby, which show the project's habits too.
    pub siblings: &'a [Changelog<'a>],
    /// The file's wording and bullets win.
    pub keep_edits: bool,
    /// The notes under Unreleased move into the release.
    pub promote: bool,
    /// As `2030-01-02`.
    pub today: &'a str,
    pub options: Options<'a>,
}

#[derive(Debug, Default)]
pub struct Updated {
    pub text: String,
    pub added: usize,
    /// The PRs that were added to a release which the file had already.
    pub late: Vec<PullId>,
    /// How many notes moved there from Unreleased.
    pub promoted: usize,
    /// The bullets that are no longer in the file, each whole.
    pub replaced: Vec<String>,
    pub removed: Vec<String>,
    /// Those that a decision has dropped or merged since they were written, each with its reason.
    pub withdrawn: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

/// The edits that publishing needs, and what there is to tell about them.
#[derive(Default)]
struct Plan<'a> {
    edits: Vec<Edit>,
    added: Vec<&'a Entry>,
    /// The bullets to remove for a decision, with its reason.
    withdrawn: Vec<(usize, String)>,
    warnings: Vec<String>,
}

impl<'a> Publication<'a> {
    fn read<'t>(self, text: &'t str) -> Result<Changelog<'t>>
    where
        'a: 't,
    {
        Changelog::read(self.name, text, self.options.taxonomy, self.notes.home.as_ref())
    }
}

pub fn update(text: &str, publication: Publication) -> Result<Updated> {
    let file = publication.read(text)?;
    refusals::check_components(&file)?;
    let release = as_headed(&file, publication.release);
    let publication = Publication { release, ..publication };
    let target = Target::new(&file, publication);
    let is_new = !target.has_release();
    if is_new {
        refusals::check_new_release(&target)?;
    }
    let publication =
        Publication { keep_edits: publication.keep_edits || publication.promote, ..publication };
    let promotion = if publication.promote { unreleased::promote(&target)? } else { None };
    let Notes { entries, dependencies, .. } = publication.notes;
    // Without notes, there is nothing to add, and surely no call to remove every bullet.
    if entries.is_empty()
        && dependencies.is_empty()
        && promotion.is_none()
        && (is_new || !publication.keep_edits)
    {
        return Ok(Updated { text: text.to_owned(), ..Updated::default() });
    }
    let mut updated = match promotion {
        Some(promotion) => {
            let file = publication.read(&promotion.text)?;
            let publication = Publication { notes: &promotion.notes, ..publication };
            let updated =
                edit(&Target { is_first_cut: is_new, ..Target::new(&file, publication) })?;
            Updated { promoted: promotion.moved, ..updated }
        }
        None => edit(&Target { publication, is_first_cut: is_new, ..target })?,
    };
    if is_new {
        updated.late.clear();
        updated.warnings.extend(refusals::misnamed(&file, release));
        updated.text = unreleased::with_link_moved_on(&publication.read(&updated.text)?, release);
    }
    if updated.text != text {
        refresh_contents(&mut updated, &file, publication)?;
    }
    Ok(updated)
}

/// Lists the new headings in the table of contents, unless their links would read as notes.
fn refresh_contents(
    updated: &mut Updated,
    old: &Changelog,
    publication: Publication,
) -> Result<()> {
    let new = publication.read(&updated.text)?;
    if new.outline.headings.len() == old.outline.headings.len() {
        return Ok(());
    }
    let Some(refreshed) = contents::refreshed(&new) else { return Ok(()) };
    let notes_in = |file: &Changelog| file.outline.notes.entries.len();
    if notes_in(&publication.read(&refreshed)?) == notes_in(&new) {
        updated.text = refreshed;
    } else {
        updated.warnings.push(format!(
            "{}: new links in its table of contents would read as notes; update it by hand",
            old.name
        ));
    }
    Ok(())
}

/// Makes the edits, and checks the result.
fn edit(target: &Target) -> Result<Updated> {
    let file = target.file;
    let mut plan =
        if target.has_release() { late::plan(target)? } else { new_release::plan(target)? };
    plan.warnings.extend(repeats(target, &plan.added));
    let mut updated = Updated {
        added: plan.added.len(),
        late: plan.added.iter().filter_map(|entry| entry.id()).collect(),
        warnings: plan.warnings,
        ..Updated::default()
    };
    for edit in &plan.edits {
        match edit {
            Edit::Replace { bullet, .. } => {
                updated.replaced.push(file.bullet_text(*bullet).to_owned())
            }
            Edit::Remove { bullet } => updated.removed.push(file.bullet_text(*bullet).to_owned()),
            Edit::Insert { .. } => {}
        }
    }
    for (bullet, reason) in plan.withdrawn {
        plan.edits.push(Edit::Remove { bullet });
        updated.withdrawn.push((file.bullet_text(bullet).to_owned(), reason));
    }
    updated.text = edits::apply(file, &plan.edits);
    if !plan.edits.is_empty() {
        verify::nothing_else_changed(
            target,
            &plan.edits,
            &target.publication.read(&updated.text)?,
        )?;
    }
    Ok(updated)
}

/// The release as the file knows it. A heading such as `v1.5.0/v0.31.0` has two names for one.
fn as_headed<'a>(file: &'a Changelog, release: &'a Release) -> &'a Release {
    if file.outline.releases().any(|own| own == release) {
        return release;
    }
    let is_named = |title: &str| {
        let title = plain(title);
        let mut names = title.split('/').skip(1).filter_map(|part| part.split_whitespace().next());
        names.any(|name| releases::release_in(name).as_ref() == Some(release))
    };
    let mut headings = file.outline.headings.iter();
    let headed = headings.find_map(|heading| match &heading.purpose {
        Purpose::Release(own) if is_named(&heading.title) => Some(own),
        _ => None,
    });
    headed.unwrap_or(release)
}

/// Warns of the added PRs that the file lists elsewhere too. Candidates are meant to be repeated.
fn repeats(target: &Target, added: &[&Entry]) -> Vec<String> {
    let mut wanted: HashSet<PullId> = added.iter().flat_map(|entry| entry.ids()).collect();
    let mut elsewhere: BTreeMap<&Place, Vec<PullId>> = BTreeMap::new();
    for entry in &target.file.outline.notes.entries {
        let is_other = match &entry.place {
            Place::In(other) => {
                other != target.publication.release && !other.version().is_prerelease()
            }
            place => *place == Place::Unreleased,
        };
        for id in entry.ids().filter(|id| is_other && wanted.remove(id)) {
            elsewhere.entry(&entry.place).or_default().push(id);
        }
    }
    let warning = |(place, ids): (&Place, Vec<PullId>)| {
        let way_out = match place {
            Place::Unreleased => "--promote moves what stands there into the release".to_owned(),
            _ => format!("to leave one out, pass --skip {}", ids[0].number),
        };
        format!("{} also lists {}; {way_out}", place.title(), name_pulls(&ids))
    };
    elsewhere.into_iter().map(warning).collect()
}

/// `#11, #12 and 3 more`.
pub fn name_pulls(ids: &[PullId]) -> String {
    list_some(ids, MOST_NAMED)
}
