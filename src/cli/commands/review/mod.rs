mod screen;
mod walk;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::flags::{Curating, Filtering, InputFlags};
use crate::cli::output;
use crate::formats::draft::edits::Edits;
use crate::formats::maps::Sources;
use crate::jobs::load::Input;
use crate::jobs::project::Project;
use crate::jobs::review::checkout::Checkout;
use crate::jobs::review::{self, Folders, Queue, Selection, Session, Store};
use crate::jobs::{shape, suggest};
use crate::model::Release;
use crate::outside::git::Git;
use crate::render::Options;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// Print the notes that wait, and ask nothing
    #[arg(long)]
    list: bool,
    /// Review just this PR's notes, even if they were answered before; repeatable
    #[arg(long = "pr", value_name = "N", value_delimiter = ',')]
    pulls: Vec<u64>,
    /// Save the edits that were made in a draft itself as maps
    #[arg(long, value_name = "DRAFT", conflicts_with_all = ["list", "pulls", "Filtering"])]
    import: Option<PathBuf>,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    source: InputFlags,
    #[command(flatten)]
    curating: Curating,
    #[command(flatten)]
    filtering: Filtering,
}

/// The flags that say which checkout keeps the maps.
#[derive(clap::Args)]
pub struct Keeping {
    /// Keep the maps in this checkout, where `publish pr --into` has them
    #[arg(long, value_name = "CHECKOUT")]
    into: Option<PathBuf>,
    /// The release whose maps those are [default: the one that the notes are for]
    #[arg(long, value_name = "VERSION", requires = "into")]
    pub release: Option<Release>,
}

impl Keeping {
    /// Where a command with these flags looks for maps.
    pub fn folders<'a>(
        &self,
        curating: &'a Curating,
        source: &'a InputFlags,
        input: &Input,
        project: &Project,
    ) -> Result<Folders<'a>> {
        Ok(Folders {
            given: &curating.maps,
            in_checkout: self.checkout(input, project)?,
            imported_draft: None,
            first_input: source.paths.first().map(PathBuf::as_path),
        })
    }

    fn checkout(&self, input: &Input, project: &Project) -> Result<Option<Checkout>> {
        let Some(root) = &self.into else { return Ok(None) };
        let layout = project.config.publish.for_release(&input.release(self.release.as_ref())?)?;
        Checkout::open(root, &layout.maps).map(Some)
    }
}

pub fn run(args: Args, project: &mut Project) -> Result<()> {
    // A wrong path is told before the wait for GitHub.
    args.keeping.into.as_deref().map(Git::open).transpose()?;
    shape::read_template(None, project)?;
    let input = args.source.read(args.keeping.release.as_ref(), project)?;
    let folders = args.keeping.folders(&args.curating, &args.source, &input, project)?;
    let store = Store::new(Folders { imported_draft: args.import.as_deref(), ..folders }, project);
    let (curation, mut maps) = (args.curating.curation(), store.maps(project)?);
    let settings = curation.settings(&input, &mut maps, project)?;
    if let Some(path) = &args.import {
        let layout = &project.config.layout;
        let options = Options { layout, links: layout.links, ..Options::new(settings.taxonomy) };
        let edits = review::import(path, input.notes, settings, options, &store)?;
        return show_import(&edits, path, &store);
    }
    let sources = Sources::of(&input.notes.entries);
    let mut queue = Queue::new(input.notes, settings);
    let selection = Selection { pulls: args.pulls, filter: args.filtering.filter() };
    queue.select(&selection, settings.taxonomy)?.iter().for_each(|slip| output::warn(slip));
    review::add_descriptions(&mut queue.items, project);
    queue.offer(suggest::cached(project));
    if !args.list {
        store.note_seen(settings.maps, &sources)?;
    }
    if queue.items.is_empty() {
        output::say("No note waits for review");
        Ok(())
    } else if args.list {
        output::print(&output::inert(
            &queue.items.iter().map(screen::listing).collect::<String>(),
        ))?;
        let waiting = queue.items.iter().filter(|item| !item.is_reviewed()).count();
        output::say(&format!("Waiting for review: {}", count(waiting, "note")));
        Ok(())
    } else {
        walk::run(Session::new(queue, &store, settings.maps), store.folder(), settings.taxonomy)
    }
}

fn show_import(edits: &Edits, draft: &Path, store: &Store) -> Result<()> {
    let listed = edits.list();
    let (saved, unsaved) = listed.split_at(edits.changes.len());
    output::print(&output::inert(&saved.iter().flat_map(|line| [line, "\n"]).collect::<String>()))?;
    unsaved.iter().for_each(|line| output::warn(&format!("{}, {line}", draft.display())));
    output::say(&format!("Saved {} in {}", count(saved.len(), "map"), store.folder().display()));
    Ok(())
}
