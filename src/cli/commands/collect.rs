//! `collect`: the notes of a git range.

use anyhow::Result;
use clap::Args;

use super::render::Common;
use crate::cli::flags::Collecting;
use crate::jobs::project::Project;
use crate::model::Release;

#[derive(Args)]
pub struct CollectArgs {
    /// Either end may be left out [default: from the last release to HEAD]
    #[arg(value_name = "FROM..TO")]
    range: Option<String>,
    /// The same range, as the other commands take it
    #[arg(
        long = "range",
        value_name = "FROM..TO",
        conflicts_with = "range",
        hide_short_help = true
    )]
    range_flag: Option<String>,
    /// The release to collect, from its tag or its own branch, whatever is checked out
    #[arg(long, value_name = "VERSION")]
    release: Option<Release>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    collecting: Collecting,
}

pub fn run(args: CollectArgs, project: &mut Project) -> Result<()> {
    let source = args.collecting.source(args.range.or(args.range_flag), args.release, project);
    args.common.run(&source, project)
}
