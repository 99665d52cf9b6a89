use std::path::Path;

use anyhow::Result;

use crate::cli::progress;
use crate::jobs::init;

#[derive(clap::Args)]
pub struct Args {
    /// Also write a PR template, and a workflow that checks descriptions
    #[arg(long)]
    github: bool,
    /// Where the workflow gets the action [default: the release that this binary came from]
    #[arg(long, value_name = "OWNER/NAME@REF", requires = "github")]
    action: Option<String>,
}

pub fn run(args: Args, settings: Option<&Path>) -> Result<()> {
    init::run(settings, args.github, args.action.as_deref(), &progress::reporter())
}
