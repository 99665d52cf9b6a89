//! Notes to text: a file a format.

pub mod bullet;
mod containment;
pub mod fit;
pub mod html;
mod layout;
pub mod markdown;
pub mod template;
pub mod toc;

use crate::model::{Repo, Taxonomy};

pub use layout::{FIXED_HEADINGS, GENERATED_HEADINGS};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum GroupBy {
    #[default]
    Kind,
    Sig,
    Area,
    Release,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Links {
    /// `([#1](url), [@a](url))`
    #[default]
    Inline,
    /// `(#1, @a)`
    Plain,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub taxonomy: &'a Taxonomy,
    pub group_by: GroupBy,
    pub links: Links,
    /// The repository whose PRs need no `owner/name` before their number. By default, the
    /// commonest one.
    pub home: Option<&'a Repo>,
    /// Each bullet names the release that brought it.
    pub show_release: bool,
    pub doc_links: bool,
    pub toc: bool,
    /// No `@name` may notify anybody.
    pub quiet: bool,
}

impl<'a> Options<'a> {
    pub fn new(taxonomy: &'a Taxonomy) -> Self {
        Self {
            taxonomy,
            group_by: GroupBy::Kind,
            links: Links::Inline,
            home: None,
            show_release: false,
            doc_links: false,
            toc: false,
            quiet: false,
        }
    }

    /// Settles the home repository for these entries.
    pub fn at_home_in(self, entries: impl IntoIterator<Item = &'a crate::model::Entry>) -> Self {
        let commonest = || {
            let mut counts = foldhash::HashMap::default();
            for repo in entries
                .into_iter()
                .flat_map(|entry| &entry.pulls)
                .filter_map(|pull| pull.repo.as_ref())
            {
                counts.entry(repo.as_str()).or_insert((0, repo)).0 += 1;
            }
            counts
                .into_iter()
                .max_by_key(|&(name, (count, _))| (count, name))
                .map(|(_, (_, repo))| repo)
        };
        Self { home: self.home.or_else(commonest), ..self }
    }
}
