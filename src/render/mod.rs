//! Notes to text: a file a format.

pub mod bullet;
mod containment;
pub mod draft;
pub mod fit;
pub mod html;
mod layout;
pub mod markdown;
pub mod template;
pub mod toc;

use crate::model::Taxonomy;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GroupBy {
    #[default]
    Kind,
    Sig,
    Area,
    Release,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

            show_release: false,
            doc_links: false,
            toc: false,
            quiet: false,
        }
    }
}
