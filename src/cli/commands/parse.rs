use std::path::PathBuf;

use anyhow::Result;

use crate::cli::flags::RepoFlag;
use crate::cli::project::Project;
use crate::cli::{input, output};
use crate::curate::areas;

#[derive(clap::Args)]
pub struct Args {
    /// Markdown or JSON, a folder of markdown, or - for stdin
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Replace this file instead of printing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    repo: RepoFlag,
}

pub fn run(args: Args, project: &Project) -> Result<()> {
    let mut notes = input::from_files(&args.paths, &args.repo, project)?.notes;
    areas::infer(&mut notes.entries, &project.config.taxonomy);
    output::findings(&notes.findings, false);
    output::deliver_json(&notes, args.output.as_deref())?;
    // The process is about to end, and freeing each note would only delay that.
    std::mem::forget(notes);
    Ok(())
}
