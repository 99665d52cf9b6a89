mod screen;

mod walk;

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::flags::{Curating, Source};
use crate::cli::output;
use crate::jobs::project::Project;
use crate::jobs::review::{self, Folders, Store};
use crate::model::Release;
use crate::outside::git::Git;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// Print the notes that wait, and ask nothing
    #[arg(long)]
    list: bool,
    /// Save the edits that were made in a draft itself as maps
    #[arg(long, value_name = "DRAFT", conflicts_with = "list")]
    import: Option<PathBuf>,
    /// Keep the maps in this checkout, where `publish pr --into` has them
    #[arg(long, value_name = "CHECKOUT")]
    into: Option<PathBuf>,
    /// The release whose maps those are [default: the one that the notes are for]
    #[arg(long, value_name = "VERSION", requires = "into")]
    release: Option<Release>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    curating: Curating,
}

pub fn run(args: Args, project: &mut Project) -> Result<()> {
    let input = args.source.read(args.release.as_ref(), project)?;
    let in_checkout = args.into.as_ref().map(|checkout| {
        let layout = project.config.publish.for_release(&input.release(args.release.as_ref())?)?;
        anyhow::Ok(Git::open(checkout)?.root.join(layout.maps))
    });
    let folders = Folders {
        given: &args.curating.maps,
        in_checkout: in_checkout.transpose()?,
        imported_draft: args.import.as_deref(),
        first_input: args.source.paths.first().map(PathBuf::as_path),
    };
    let store = Store::new(folders, project);
    let (curation, mut maps) = (args.curating.curation(), store.maps(project)?);
    let settings = curation.settings(&input, &mut maps, project)?;
    if let Some(path) = &args.import {
        let edits = review::import(path, input.notes, settings, &store)?;
        let listed = edits.list();
        let (saved, unsaved) = listed.split_at(edits.changes.len());
        output::print(&output::inert(
            &saved.iter().flat_map(|line| [line, "\n"]).collect::<String>(),
        ))?;
        unsaved.iter().for_each(|line| output::warn(&format!("{}, {line}", path.display())));
        output::say(&format!(
            "Saved {} in {}",
            count(saved.len(), "map"),
            store.folder().display()
        ));
        return Ok(());
    }
    let items = review::waiting(input.notes, settings);
    if items.is_empty() {
        output::say("No note waits for review");
        Ok(())
    } else if args.list {
        output::print(&output::inert(&items.iter().map(screen::listing).collect::<String>()))?;
        output::say(&format!("Waiting for review: {}", count(items.len(), "note")));
        Ok(())
    } else {
        walk::run(items, &store, &maps, &project.config.taxonomy)
    }
}
