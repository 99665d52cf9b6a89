use std::path::Path;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::cli::{output, progress};
use crate::jobs::init::{self, InitRequest};
use crate::settings::presets;

const SCHEMA: &str = include_str!("../../../docs/settings.schema.json");

#[derive(clap::Args)]
pub struct Args {
    /// How the project writes and publishes notes [default: as its files and history show]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = PossibleValuesParser::new(presets::names()))]
    preset: Option<String>,
    /// Also write a PR template, and a workflow that checks descriptions
    #[arg(long)]
    github: bool,
    /// Where the workflow gets the action [default: the release that this binary came from]
    #[arg(long, value_name = "OWNER/NAME@REF", requires = "github")]
    action: Option<String>,
    /// Only print the settings' JSON Schema, for an editor
    #[arg(long, conflicts_with_all = ["preset", "github"])]
    schema: bool,
}

pub fn run(args: Args, settings: Option<&Path>) -> Result<()> {
    if args.schema {
        return output::print(SCHEMA);
    }
    let preset = args.preset.as_deref().and_then(presets::named);
    let request =
        InitRequest { settings, preset, github: args.github, action: args.action.as_deref() };
    init::run(request, &progress::reporter())
}
