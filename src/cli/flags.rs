//! The flags that several commands share, so that they agree everywhere.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use regex::Regex;

use super::output;
use crate::curate::{Filter, Window};
use crate::formats::description::NoteFrom;
use crate::formats::maps::Maps;
use crate::jobs::collect::Wanted;
use crate::jobs::load::{self, Input};
use crate::jobs::project::Project;
use crate::jobs::shape::{self, Curation};
use crate::model::{Kind, Notes, Release, Repo, Sig, Taxonomy};
use crate::outside::github::CacheUse;
use crate::render::{GroupBy, Links, Options};
use crate::text::strip_prefix_any_case;

/// Lets a flag take an enum of the layers below, which know nothing of clap.
macro_rules! flag_values {
    ($type:ty: $($variant:ident $name:literal $($help:literal)?),*) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self { $(Self::$variant => PossibleValue::new($name)$(.help($help))?),* })
            }
        }
    };
}

flag_values!(GroupBy: Kind "kind", Sig "sig", Area "area", Release "release");
flag_values!(Links: Inline "inline" "([#1](url), [@a](url))", Plain "plain" "(#1, @a)");
flag_values!(NoteFrom:
    Block "block" "The description's `release-note` block",
    Title "title" "The PR's title",
    BlockOrTitle "block-or-title" "The block, or the title where there is no block or an empty one"
);

#[derive(Args)]
pub struct RepoFlag {
    /// The repository that a bare #123 belongs to; a checkout's remotes give it otherwise
    #[arg(long, value_name = "OWNER/NAME", help_heading = "Settings")]
    pub repo: Option<Repo>,
}

impl RepoFlag {
    pub fn apply(&self, project: &mut Project) {
        project.config.repo = self.repo.clone().or(project.config.repo.take());
    }
}

/// The named files, or stdin if there are none.
pub fn files(paths: &[PathBuf]) -> Result<load::Source> {
    let has_input = !paths.is_empty() || !std::io::stdin().is_terminal();
    ensure!(has_input, "name a file or a folder to read, or pipe one in");
    Ok(load::Source::Files(if paths.is_empty() { vec!["-".into()] } else { paths.to_vec() }))
}

#[derive(Args)]
#[command(next_help_heading = "Collecting")]
pub struct Collecting {
    /// Where a PR's note is [default: block]
    #[arg(long, value_name = "SOURCE")]
    pub note_from: Option<NoteFrom>,
    /// What stands before the version in a release's tag, as in `api/` for api/v1.2.0
    #[arg(long, value_name = "PREFIX")]
    pub tag_prefix: Option<String>,
    /// Only the PRs that change something under this path; repeatable
    #[arg(long = "path", value_name = "PATH")]
    pub changed_paths: Vec<String>,
    /// Only the PRs that have this label; repeatable, and any one will do
    #[arg(long, value_name = "LABEL")]
    pub require_label: Vec<String>,
    /// Add the changes to go.mod
    #[arg(long)]
    pub dependencies: bool,
    /// Use the cache alone
    #[arg(long, conflicts_with = "refresh")]
    pub offline: bool,
    /// Ignore the cache, and fill it again
    #[arg(long)]
    pub refresh: bool,
}

impl Collecting {
    /// The flags that are also settings override those.
    pub fn source(
        &self,
        range: Option<String>,
        release: Option<Release>,
        project: &mut Project,
    ) -> load::Source {
        let settings = &mut project.config.collect;
        settings.note_from = self.note_from.unwrap_or(settings.note_from);
        self.tag_prefix.iter().for_each(|prefix| settings.tag_prefix.clone_from(prefix));
        for (flag, setting) in [
            (&self.changed_paths, &mut settings.paths),
            (&self.require_label, &mut settings.require_labels),
        ] {
            if !flag.is_empty() {
                setting.clone_from(flag);
            }
        }
        let cache = if self.refresh { CacheUse::Ignore } else { CacheUse::Check };
        let Self { dependencies, offline, .. } = *self;
        load::Source::Git(Wanted { range, release, dependencies, offline, cache })
    }
}

/// Files to read, or else the branch to collect.
#[derive(Args)]
pub struct Source {
    /// Markdown or JSON, a folder of markdown, or - for stdin [default: collect this branch]
    #[arg(value_name = "PATH", conflicts_with_all = ["range", "note_from", "changed_paths", "require_label", "dependencies", "offline", "refresh"])]
    pub paths: Vec<PathBuf>,
    /// The git range to collect, in place of the one that relnote finds
    #[arg(long, value_name = "FROM..TO", help_heading = "Collecting")]
    pub range: Option<String>,
    #[command(flatten)]
    pub collecting: Collecting,
    #[command(flatten)]
    pub repo: RepoFlag,
}

impl Source {
    /// `release` chooses the range, where none is given.
    pub fn read(&self, release: Option<&Release>, project: &mut Project) -> Result<Input> {
        self.repo.apply(project);
        let git = self.collecting.source(self.range.clone(), release.cloned(), project);
        load::load(&if self.paths.is_empty() { git } else { files(&self.paths)? }, project)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Curating")]
pub struct Curating {
    /// A folder of editors' overrides; repeatable, and a later one wins [default: .relnote/maps]
    #[arg(long, value_name = "DIR")]
    pub maps: Vec<PathBuf>,
    /// Keep one entry for each note that is read
    #[arg(long)]
    pub no_dedupe: bool,
    /// Only the releases after this one
    #[arg(long, value_name = "VERSION")]
    since: Option<Release>,
    /// Only the releases up to and including this one
    #[arg(long, value_name = "VERSION")]
    until: Option<Release>,
}

impl Curating {
    pub fn window(&self) -> Window {
        Window { since: self.since.clone(), until: self.until.clone() }
    }

    pub fn curation(&self) -> Curation {
        Curation { window: self.window(), dedupe: !self.no_dedupe }
    }
}

#[derive(Args)]
#[command(
    next_help_heading = "Filtering (a note must match each filter, and any one of its values)"
)]
pub struct Filtering {
    /// Only this SIG's notes; repeatable
    #[arg(long, value_name = "SIG", value_delimiter = ',')]
    sig: Vec<String>,
    /// Only the notes of this kind; repeatable
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only the notes in this area; repeatable
    #[arg(long, value_name = "AREA", value_delimiter = ',')]
    area: Vec<String>,
    /// Only this author's notes; repeatable
    #[arg(long, value_name = "LOGIN", value_delimiter = ',')]
    author: Vec<String>,
    /// Only the notes that require action
    #[arg(long)]
    action_required: bool,
    /// Only the notes that match this regular expression; (?i) ignores case
    #[arg(long, value_name = "RE")]
    grep: Option<Regex>,
}

impl Filtering {
    pub fn filter(&self) -> Filter {
        Filter {
            sigs: self
                .sig
                .iter()
                .map(|name| Sig::new(strip_prefix_any_case(name, "SIG ").unwrap_or(name)))
                .collect(),
            kinds: self.kind.iter().map(|name| Kind::new(name)).collect(),
            areas: self.area.clone(),
            authors: self.author.clone(),
            action_required: self.action_required,
            pattern: self.grep.clone(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Layout")]
pub struct Layout {
    /// What the sections are
    #[arg(long, value_name = "FIELD", default_value = "kind")]
    group_by: GroupBy,
    /// How PRs and authors are credited
    #[arg(long, value_name = "STYLE", default_value = "inline")]
    links: Links,
    /// Put a table of contents on top
    #[arg(long)]
    toc: bool,
    /// List the links of each PR's docs block
    #[arg(long)]
    doc_links: bool,
}

/// All that turns notes as they were read into notes as they are written.
#[derive(Args)]
pub struct Shaping {
    #[command(flatten)]
    pub curating: Curating,
    /// Make the safe style fixes; without it the author's words stay
    #[arg(long, help_heading = "Curating")]
    pub polish: bool,
    /// List every decision and finding on stderr
    #[arg(long, help_heading = "Curating")]
    pub explain: bool,
    #[command(flatten)]
    pub filtering: Filtering,
    #[command(flatten)]
    layout: Layout,
}

impl Shaping {
    /// Curates and filters, and tells on stderr what that did.
    pub fn shape(&self, input: Input, maps: &mut Maps, project: &Project) -> Result<Notes> {
        let curation = self.curating.curation();
        let mut settings = curation.settings(&input, maps, project)?;
        settings.polish |= self.polish;
        let shaped = shape::shape(input, settings, &self.filtering.filter(), project);
        output::account(&shaped, self.explain);
        Ok(shaped.notes)
    }

    pub fn options<'a>(&self, taxonomy: &'a Taxonomy) -> Options<'a> {
        let Layout { group_by, links, toc, doc_links } = self.layout;
        let show_release = self.curating.window().is_set() && group_by != GroupBy::Release;
        Options { group_by, links, toc, doc_links, show_release, ..Options::new(taxonomy) }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub struct Reporting {
    /// How findings are printed
    #[arg(long, default_value = "text")]
    pub format: ReportFormat,
    /// Fail on any warning
    #[arg(long)]
    pub strict: bool,
}
