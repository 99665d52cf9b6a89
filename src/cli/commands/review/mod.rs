mod screen;
mod store;
mod walk;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::flags::{Curating, Source};
use crate::cli::input::Input;
use crate::cli::project::Project;
use crate::cli::{output, pipeline};
use crate::curate::{self, Settings};
use crate::formats::draft::Draft;
use crate::formats::draft::edits::{self, Present};
use crate::formats::draft::frame::Frame;
use crate::formats::json;
use crate::jobs::review;
use crate::model::limits;
use crate::model::{Notes, Release};
use crate::outside::files;
use crate::outside::git::Git;
use crate::render::Options;
use crate::text::count;
use store::Store;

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

pub fn run(args: Args, project: &Project) -> Result<()> {
    let input = args.source.read(args.release.as_ref(), project)?;
    let window = args.curating.window();
    window.check(input.releases.clone(), &input.baselines)?;
    let store = Store::new(args.folders(&input, project)?);
    let maps = store.maps(project)?;
    let settings = pipeline::settings(&args.curating, &window, &maps, project);
    if let Some(path) = &args.import {
        return import(path, input.notes, settings, &store);
    }
    let items = review::waiting(input.notes, settings, &project.config.style);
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

impl Args {
    /// The folders of maps to read. New maps go to the last.
    fn folders(&self, input: &Input, project: &Project) -> Result<Vec<PathBuf>> {
        let mut folders = self.curating.maps.clone();
        if let Some(checkout) = &self.into {
            let layout =
                project.config.publish.for_release(&input.release(self.release.as_ref())?)?;
            folders.extend(
                Some(project.maps_folder()).filter(|own| folders.is_empty() && own.exists()),
            );
            folders.insert(0, Git::open(checkout)?.root.join(layout.maps));
        }
        let beside = |path: &PathBuf| path.with_file_name("maps");
        let beside_input = self.source.paths.first().map(beside).filter(|folder| folder.is_dir());
        let beside_draft = self
            .import
            .as_ref()
            .map(beside)
            .or(beside_input)
            .filter(|_| project.config.maps.is_none());
        folders.extend(
            folders.is_empty().then(|| beside_draft.unwrap_or_else(|| project.maps_folder())),
        );
        Ok(folders)
    }
}

/// Reads a draft's markdown and its JSON, whichever of the two is named.
fn read_draft(path: &Path) -> Result<Draft> {
    let named = files::read(path, limits::FILE_BYTES)?.text;
    let other = |extension| {
        Ok::<_, anyhow::Error>(
            files::read_if_present(&path.with_extension(extension), limits::FILE_BYTES)?
                .map(|file| file.text),
        )
    };
    Ok(if json::is_json(&named) {
        Draft { markdown: other("md")?, json: Some(named) }
    } else {
        Draft { markdown: Some(named), json: other("json")? }
    })
}

fn import(path: &Path, read: Notes, settings: Settings, store: &Store) -> Result<()> {
    let name = path.display().to_string();
    let draft = read_draft(path)?.contents(&name, settings.taxonomy)?;
    if draft.listed.is_empty() && draft.stored.is_empty() {
        bail!("{name} has no notes under `## Changes by Kind`; name the draft's markdown or JSON");
    }
    let sources = curate::sources(&read.entries);
    let (notes, _) = curate::curate(read, settings);
    let ours = Draft::generate(&notes, &Frame::default(), Options::new(settings.taxonomy))?
        .contents(&name, settings.taxonomy)?;
    let edits = edits::find(
        &draft,
        &Present {
            contents: &ours,
            sources: &sources,
            maps: settings.maps,
            taxonomy: settings.taxonomy,
        },
    );
    store
        .save(edits.changes.iter().map(|(pull, change)| (*pull, change)), settings.maps)
        .context("cannot save the edits")?;
    let listed = edits.list();
    let (saved, unsaved) = listed.split_at(edits.changes.len());
    output::print(&output::inert(&saved.iter().flat_map(|line| [line, "\n"]).collect::<String>()))?;
    unsaved.iter().for_each(|line| output::warn(&format!("{name}, {line}")));
    output::say(&format!("Saved {} in {}", count(saved.len(), "map"), store.folder().display()));
    Ok(())
}
