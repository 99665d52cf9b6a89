mod changelog;
mod pull_request;
mod release;

use anyhow::Result;
use clap::{Args, Subcommand};

use crate::cli::flags::{InputFlags, Shaping};
use crate::cli::output;
use crate::formats::json;
use crate::jobs::load::Input;
use crate::jobs::project::Project;
use crate::jobs::publish::{self, ChangedFile, Receipt};
use crate::model::{Notes, Release};
use crate::render::Options;

use changelog::ChangelogFlags;
use pull_request::Destination;

#[derive(Subcommand)]
pub enum Command {
    /// Add a release to a changelog file, or bring its notes up to date, keeping all else in it
    #[command(after_help = "Example:\n  relnote publish changelog")]
    Changelog {
        #[command(flatten)]
        flags: ChangelogFlags,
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
    Release {
        /// Take the release's section of the changelog as it stands, edits and all
        #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
        from_changelog: Option<Option<std::path::PathBuf>>,
        #[command(flatten)]
        common: Common,
    },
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
    source: InputFlags,
    #[command(flatten)]
    shaping: Shaping,
}

pub fn run(command: Command, project: &mut Project) -> Result<()> {
    match command {
        Command::Changelog { flags, common } => changelog::run(&flags, &common, project),
        Command::Pr { destination, common } => {
            show(pull_request::run(&destination, &common, project)?)
        }
        Command::Release { from_changelog: Some(file), common } => {
            show(release::from_changelog(file, &common, project)?)
        }
        Command::Release { from_changelog: None, common } => {
            show(release::from_notes(&common, project)?)
        }
    }
}

impl Common {
    fn read(&self, project: &mut Project) -> Result<(Input, Release)> {
        self.shaping.apply(project)?;
        let mut input = self.source.read(self.release.as_ref(), project)?;
        let window = self.shaping.curating.window();
        let release = publish::select(&mut input, self.release.as_ref(), &window, project)?;
        Ok((input, release))
    }

    fn options<'a>(&'a self, notes: &Notes, project: &'a Project) -> Options<'a> {
        let knows_modules = notes.range.is_some() && project.config.collect.dependencies;
        Options { knows_modules, ..self.shaping.render_options(&project.config) }
    }
}

/// The body of a request follows its other fields, as it will read.
fn show(Receipt { files, request, url }: Receipt) -> Result<()> {
    let mut shown = String::new();
    for ChangedFile { path, old, new } in files {
        shown +=
            &output::diff(&path, &String::from_utf8_lossy(&old), &String::from_utf8_lossy(&new));
    }
    if let Some(mut request) = request {
        let body = request.body.as_object_mut().and_then(|fields| fields.remove("body"));
        let body = output::inert(body.unwrap_or_default().as_str().unwrap_or_default());
        let fields = json::pretty(&request.body)?;
        shown += &format!("{} {}\n{fields}\n{body}", request.method, request.path);
    }
    if let Some(url) = url {
        shown += &output::inert(&format!("{url}\n"));
    }
    output::print(&shown)
}
