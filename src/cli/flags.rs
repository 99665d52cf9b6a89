//! The flags that several commands share, so that they agree everywhere.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use regex::Regex;

use crate::curate::{Filter, Window, areas};
use crate::jobs::collect::NoteFrom;
use crate::model::{Kind, Release, Repo, Sig, Taxonomy};
use crate::render::{GroupBy, Links, Options};
use crate::text::strip_prefix_any_case;

#[derive(Args)]
pub struct RepoFlag {
    /// The repository that a bare #123 belongs to; a checkout's remotes give it otherwise
    #[arg(long, value_name = "OWNER/NAME", help_heading = "Settings")]
    pub repo: Option<Repo>,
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
    pub fn filter(&self, taxonomy: &Taxonomy) -> Filter {
        Filter {
            sigs: self
                .sig
                .iter()
                .map(|name| Sig::new(strip_prefix_any_case(name, "SIG ").unwrap_or(name)))
                .collect(),
            kinds: self.kind.iter().map(|name| Kind::new(name)).collect(),
            areas: self
                .area
                .iter()
                .flat_map(|name| [name.clone(), areas::canonical(name, taxonomy)])
                .collect(),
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
    pub fn options<'a>(&self, taxonomy: &'a Taxonomy, home: Option<&'a Repo>) -> Options<'a> {
        let Layout { group_by, links, toc, doc_links } = self.layout;
        let show_release = self.curating.window().is_set() && group_by != GroupBy::Release;
        Options { group_by, links, home, toc, doc_links, show_release, ..Options::new(taxonomy) }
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
