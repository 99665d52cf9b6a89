//! Notes to text: a file a format.

pub mod bullet;
mod containment;
pub mod fit;
pub mod html;
pub mod krel;
pub mod layout;
pub mod markdown;
pub mod release;
pub mod template;
pub mod toc;
pub mod upgrade;

use std::sync::LazyLock;

use serde::Deserialize;

use crate::model::Taxonomy;
use crate::model::titles::{BY_KIND, MUST_READ, URGENT};
pub use template::Template;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GroupBy {
    #[default]
    Kind,
    Sig,
    Area,
    Release,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Links {
    /// `([#1](url), [@a](url))`
    #[default]
    Inline,
    /// `(#1, @a)`
    Plain,
}

/// How a project lays out a release. The default is Kubernetes' way.
#[derive(Clone, Debug)]
pub struct Layout {
    pub links: Links,
    /// The title above urgent notes. Without one, they go by kind, behind `ACTION REQUIRED:`.
    pub urgent: Option<String>,
    pub urgent_subtitle: Option<String>,
    /// The title above the sections of kinds. Without one, they move up a level.
    pub changes: Option<String>,
    /// Markdown that opens each release.
    pub intro: Option<String>,
    pub template: Option<Template>,
    /// Whether to warn of the notes that the template leaves out.
    pub checks_template: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            links: Links::Inline,
            urgent: Some(URGENT.to_owned()),
            urgent_subtitle: Some(MUST_READ.to_owned()),
            changes: Some(BY_KIND.to_owned()),
            intro: None,
            template: None,
            checks_template: true,
        }
    }
}

impl Layout {
    pub fn standard() -> &'static Self {
        static STANDARD: LazyLock<Layout> = LazyLock::new(Layout::default);
        &STANDARD
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub taxonomy: &'a Taxonomy,
    pub layout: &'a Layout,
    /// The release that is being written, where the caller knows it.
    pub release: Option<&'a str>,
    /// The release before it.
    pub previous: Option<&'a str>,
    pub group_by: GroupBy,
    pub links: Links,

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
            layout: Layout::standard(),
            release: None,
            previous: None,
            group_by: GroupBy::Kind,
            links: Links::Inline,
            show_release: false,
            doc_links: false,
            toc: false,
            quiet: false,
        }
    }

    /// The template to write with. A preset's is made for sections of kinds alone.
    pub fn template(&self) -> Option<&'a Template> {
        let fits = |template: &&Template| !template.is_bundled || self.group_by == GroupBy::Kind;
        self.layout.template.as_ref().filter(fits)
    }
}
