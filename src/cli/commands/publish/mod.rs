mod changelog;
mod pull_request;
mod release;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};

use crate::cli::flags::{Shaping, Source};
use crate::cli::input::Input;
use crate::cli::project::{self, Project};
use crate::cli::{output, pipeline};
use crate::formats::json;
use crate::model::{Entry, Notes, Release};
use crate::outside::github::rest::Write;
use crate::render::Options;
use crate::text::count;
use pull_request::Destination;

#[derive(Subcommand)]
pub enum Command {
    /// Insert or replace a release in a changelog file, keeping all else in it
    #[command(
        after_help = "Example:\n  relnote publish changelog --file CHANGELOG/CHANGELOG-1.2.md --release v1.2.0"
    )]
    Changelog {
        /// The changelog to change or create
        #[arg(long, value_name = "FILE")]
        file: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// Commit the draft and its maps on a branch of your fork, and open or update a draft PR
    #[command(after_help = "Example:\n  relnote publish pr --into ../sig-release")]
    Pr {
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        common: Common,
    },
    /// Create or update a draft GitHub release
    #[command(after_help = "Example:\n  relnote publish release --release v1.2.0")]
    Release(Common),
}

#[derive(Args)]
pub struct Common {
    /// The release that the notes are for [default: as the range or the input says]
    #[arg(long, value_name = "VERSION")]
    release: Option<Release>,
    /// Show the diff or the request, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    shaping: Shaping,
}

pub fn run(command: Command, project: &Project) -> Result<()> {
    match command {
        Command::Changelog { file, common } => changelog::run(&file, &common, project),
        Command::Pr { destination, common } => pull_request::run(&destination, &common, project),
        Command::Release(common) => release::run(&common, project),
    }
}

impl Common {
    /// Of a changelog with several releases, only the one that is published counts.
    fn read(&self, project: &Project) -> Result<(Input, Release)> {
        let mut input = self.source.read(self.release.as_ref(), project)?;
        // An empty pipe is more likely a failed command than a release without notes.
        ensure!(
            !input.notes.entries.is_empty(),
            "there is nothing to publish, as no note or PR was read"
        );
        let release = input.release(self.release.as_ref())?;
        let entries = &input.notes.entries;
        let is_own = |entry: &Entry| entry.releases().any(|own| *own == release);
        // The unreleased notes are those of a release that the input does not have yet.
        let is_next = !entries.iter().any(is_own);
        if (input.sole_release().is_none() || entries.iter().any(Entry::is_unreleased))
            && !input.releases.is_empty()
            && !self.shaping.curating.window().is_set()
        {
            let before = input.notes.entries.len();
            input.notes.entries.retain(|entry| {
                is_own(entry) || (entry.release.is_none() && (is_next || !entry.unreleased))
            });
            ensure!(
                !input.notes.entries.is_empty(),
                "the input has several releases, but no notes for {release}; choose them with --since and --until"
            );
            output::say(&format!(
                "Left out {} of other releases",
                count(before - input.notes.entries.len(), "note")
            ));
        }
        Ok((input, release))
    }

    fn curated(&self, project: &Project) -> Result<(Notes, Release)> {
        let maps = project::read_maps(&project.map_files(&self.shaping.curating.maps)?)?;
        let (input, release) = self.read(project)?;
        Ok((pipeline::shape(input, &self.shaping, &maps, project)?, release))
    }

    fn options<'a>(&'a self, project: &'a Project) -> Options<'a> {
        self.shaping.options(&project.config.taxonomy, self.source.repo.or_setting(project))
    }
}

fn show_request(write: Option<&Write>) -> Result<()> {
    let Some(write) = write else { return Ok(()) };
    output::print(&format!("{} {}\n{}", write.method, write.path, json::pretty(&write.body)?))
}

fn show_url(url: Option<String>) -> Result<()> {
    url.map_or(Ok(()), |url| output::print(&output::inert(&format!("{url}\n"))))
}
