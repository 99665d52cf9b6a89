//! `render`, and all that `collect` shares with it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::cli::flags::{self, RepoFlag, Shaping};
use crate::cli::output;
use crate::formats::json;
use crate::jobs::load::{self, Source};
use crate::jobs::project::Project;
use crate::jobs::publish;
use crate::model::Notes;
use crate::model::limits;
use crate::outside::files;
use crate::render::{Links, Options, draft, fit, html, markdown, template};
use crate::text::count;

#[derive(Args)]
pub struct FromFiles {
    /// Markdown or JSON, a folder of markdown, or - for stdin
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Common {
    /// What to write
    #[arg(long, default_value = "markdown")]
    format: Format,
    /// Write this minijinja template, which sees the notes JSON
    #[arg(long, value_name = "FILE", conflicts_with_all = ["format", "max_chars"])]
    template: Option<PathBuf>,
    /// Replace this file instead of printing
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Fit the markdown into a PR body (65536) or a release body (125000), notifying nobody
    #[arg(long, value_name = "N")]
    max_chars: Option<usize>,
    #[command(flatten)]
    shaping: Shaping,
    #[command(flatten)]
    repo: RepoFlag,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Markdown,
    Json,
    KrelJson,
    Html,
}

pub fn from_files(args: FromFiles, project: &mut Project) -> Result<()> {
    args.common.run(&flags::files(&args.paths)?, project)
}

impl Common {
    /// What can be found wrong without reading the notes is found first.
    pub fn run(&self, source: &Source, project: &mut Project) -> Result<()> {
        self.repo.apply(project);
        ensure!(
            self.max_chars.is_none() || self.format == Format::Markdown,
            "--max-chars cuts markdown only; leave it or --format out"
        );
        let template = self
            .template
            .as_deref()
            .map(|path| files::read(path, limits::SMALL_FILE_BYTES))
            .transpose()?;
        let mut maps = project.maps(&self.shaping.curating.maps)?;
        let notes = self.shaping.shape(load::load(source, project)?, &mut maps, project)?.notes;
        let options = self.shaping.options(&project.config.taxonomy);
        let text = match (template, self.format) {
            (Some(file), _) => template::render(&notes, &file.name, &file.text)?,
            (None, Format::Markdown) => self.markdown(&notes, options)?,
            (None, Format::Json) => json::write(&notes)?,
            (None, Format::KrelJson) => {
                warn_of_notes_without_pulls(&notes);
                draft::krel_json(&notes, options)?
            }
            (None, Format::Html) => html::render(&notes, &self.title(&notes), options),
        };
        match self.output.as_deref().filter(|path| *path != "-") {
            Some(path) => {
                publish::output::write(path, &text, self.format == Format::Markdown, project)?
            }
            None => output::print(&text)?,
        }
        // The process is about to end, and freeing each note would only delay that.
        std::mem::forget(notes);
        Ok(())
    }

    fn markdown(&self, notes: &Notes, options: Options) -> Result<String> {
        let unlinked = notes
            .entries
            .iter()
            .flat_map(|entry| &entry.pulls)
            .filter(|pull| pull.repo.is_none())
            .count();
        if unlinked > 0 && options.links == Links::Inline {
            output::say(&format!(
                "No repository is known for {}; --repo OWNER/NAME links them",
                count(unlinked, "PR")
            ));
        }
        if let Some(most) = self.max_chars {
            let fitted = fit::render(notes, options, most, 0)?;
            fitted.left_out.inspect(|what| {
                output::warn(&format!("left out to fit {most} characters: {what}"))
            });
            return Ok(fitted.markdown);
        }
        Ok(markdown::render(notes, options))
    }

    fn title(&self, notes: &Notes) -> String {
        let window = self.shaping.curating.window();
        match (
            window.since,
            window.until,
            notes.range.as_ref().and_then(|range| range.release.as_ref()),
        ) {
            (Some(since), Some(until), _) => format!("Upgrading from {since} to {until}"),
            (Some(since), None, _) => format!("Changes since {since}"),
            (None, _, Some(release)) => format!("Release notes for {release}"),
            (None, _, None) => "Release notes".to_owned(),
        }
    }
}

fn warn_of_notes_without_pulls(notes: &Notes) {
    let names: Vec<String> = notes
        .entries
        .iter()
        .filter(|entry| entry.pulls.is_empty())
        .map(|entry| entry.name())
        .collect();
    if let Some(first) = names.first() {
        output::warn(&format!(
            "krel's JSON has no place for {} without a PR, such as {first}",
            count(names.len(), "note")
        ));
    }
}
