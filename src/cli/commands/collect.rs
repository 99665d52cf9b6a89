use anyhow::Result;
use clap::Args;

use super::render::Common;
use crate::cli::flags::Collecting;
use crate::jobs::project::Project;

#[derive(Args)]
pub struct FromGit {
    /// Either end may be left out [default: from the last release to HEAD]
    #[arg(value_name = "FROM..TO")]
    range: Option<String>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    collecting: Collecting,
}

pub fn run(args: FromGit, project: &mut Project) -> Result<()> {
    args.common.run(&args.collecting.source(args.range, None, project), project)
}
