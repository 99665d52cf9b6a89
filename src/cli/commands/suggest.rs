use std::fmt::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::review::Keeping;
use crate::cli::environment::variable;
use crate::cli::flags::{Curating, InputFlags};
use crate::cli::output;
use crate::cli::word_diff::word_diff;
use crate::jobs::project::Project;
use crate::jobs::review::Store;
use crate::jobs::suggest::{self, Request, Suggestion};

use crate::outside::model::Server;
use crate::text::count;

pub const AFTER_HELP: &str = "\
Example:
  export RELNOTE_MODEL_URL=http://localhost:11434/v1 RELNOTE_MODEL=NAME
  relnote suggest --into ../sig-release

RELNOTE_MODEL_URL is any server of the OpenAI chat-completions protocol, and RELNOTE_MODEL_KEY its
key, if it needs one. It is sent the waiting notes and examples of the project's own notes.";

#[derive(clap::Args)]
pub struct Args {
    /// How the suggestions are printed
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write the suggestions as maps, marked as the model's; they still wait for review
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    keeping: Keeping,
    /// Ask again about the notes that the model has answered before
    #[arg(long, help_heading = "Model")]
    again: bool,
    /// How many of the project's own notes the model is shown
    #[arg(long, value_name = "N", default_value = "40", help_heading = "Model")]
    examples: usize,
    /// How many requests run at once
    #[arg(long, value_name = "N", default_value = "4", help_heading = "Model")]
    jobs: NonZeroUsize,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value = "120", help_heading = "Model")]
    timeout: NonZeroU64,
    #[command(flatten)]
    source: InputFlags,
    #[command(flatten)]
    curating: Curating,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Word diffs
    Text,
    Json,
}

pub fn run(args: Args, project: &mut Project) -> Result<()> {
    let request =
        Request { server: server(&args)?, most_examples: args.examples, again: args.again };
    let input = args.source.read(args.keeping.release.as_ref(), project)?;
    let folders = args.keeping.folders(&args.curating, &args.source, &input, project)?;
    let store = Store::new(folders, project);
    let (curation, mut maps) = (args.curating.curation(), store.maps(project)?);
    let settings = curation.settings(&input, &mut maps, project)?;
    let suggestions = suggest::run(input.notes, settings, &request, project)?;
    match args.format {
        Format::Text => output::print_styled(&suggestions.iter().map(shown).collect::<String>())?,
        Format::Json => output::print(&as_json(&suggestions))?,
    }
    let passed = suggestions.iter().filter(|suggestion| suggestion.refused.is_none());
    let rewrites: Vec<_> = passed
        .clone()
        .filter(|s| s.after != s.before)
        .map(|s| (&s.item, s.after.as_str()))
        .collect();
    output::say(&format!(
        "Waiting for review: {}; {} rewritten, {} unchanged, {} refused",
        count(suggestions.len(), "note"),
        rewrites.len(),
        passed.clone().count() - rewrites.len(),
        suggestions.len() - passed.count(),
    ));
    if args.save {
        let saved = store.save_suggestions(&request.server.model, &rewrites, settings.maps)?;
        output::say(&format!(
            "Saved {} in {}",
            count(saved, "suggestion"),
            store.folder().display()
        ));
    }
    Ok(())
}

/// A PR can change the settings file, so only the environment says where notes are sent.
fn server(args: &Args) -> Result<Server> {
    let value = |name| variable(name).map(|value| value.trim().to_owned());
    Ok(Server {
        url: value("RELNOTE_MODEL_URL").context(
            "no model is named; set RELNOTE_MODEL_URL, such as http://localhost:11434/v1, and \
             RELNOTE_MODEL, and RELNOTE_MODEL_KEY if the server needs a key",
        )?,
        model: value("RELNOTE_MODEL")
            .context("set RELNOTE_MODEL to the name of a model that RELNOTE_MODEL_URL serves")?,
        key: value("RELNOTE_MODEL_KEY"),
        timeout: Duration::from_secs(args.timeout.get()),
        most_in_flight: args.jobs.get(),
    })
}

fn shown(Suggestion { item, before, after, refused, .. }: &Suggestion) -> String {
    let name = item.entry.name();
    let mut shown = String::new();
    if let Some(reason) = refused {
        let _ = writeln!(shown, "{}\n", output::inert(&format!("{name} refused: {reason}")));
    } else if before != after {
        let diff = word_diff(&output::inert(before), &output::inert(after));
        let _ = writeln!(shown, "{name}\n{}\n", textwrap::indent(&diff, "  "));
    }
    shown
}

fn as_json(suggestions: &[Suggestion]) -> String {
    let row = |Suggestion { item, repo, before, after, refused }: &Suggestion| {
        let pull = item.entry.id().map(|id| id.number);
        json!({ "repo": repo, "pull": pull, "before": before, "after": after, "refused": refused })
    };
    let rows: Vec<_> = suggestions.iter().map(row).collect();
    format!("{:#}\n", json!({ "schema": 1, "suggestions": rows }))
}
