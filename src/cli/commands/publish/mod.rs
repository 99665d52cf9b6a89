mod changelog;
mod pull_request;

use std::path::PathBuf;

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

use pull_request::Destination;

#[derive(Subcommand)]
pub enum Command {
    /// Add a release to a changelog file, or bring its notes up to date, keeping all else in it
    #[command(
        after_help = "Example:\n  relnote publish changelog --file CHANGELOG/CHANGELOG-1.2.md --release v1.2.0"
    )]
    Changelog {
        /// The changelog to change or create
        #[arg(long, value_name = "FILE")]
        file: PathBuf,
        /// Only add the PRs that are missing; the file's wording and bullets win
        #[arg(long)]
        keep_edits: bool,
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
    source: InputFlags,
    #[command(flatten)]
    shaping: Shaping,
}

pub fn run(command: Command, project: &mut Project) -> Result<()> {
    match command {
        Command::Changelog { file, keep_edits, common } => {
            changelog::run(&file, keep_edits, &common, project)
        }
        Command::Pr { destination, common } => {
            show(pull_request::run(&destination, &common, project)?)
        }
        Command::Release(common) => {
            let (notes, release) = common.curated(project)?;
            let options = common.options(project);
            show(publish::release::publish(&notes, &release, options, common.dry_run, project)?)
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

    fn curated(&self, project: &mut Project) -> Result<(Notes, Release)> {
        let mut maps = project.maps(&self.shaping.curating.maps)?;
        let (input, release) = self.read(project)?;
        Ok((self.shaping.shape(input, &mut maps, project)?.notes, release))
    }

    fn options<'a>(&'a self, project: &'a Project) -> Options<'a> {
        self.shaping.render_options(&project.config)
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
