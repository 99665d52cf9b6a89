//! Changelog markdown to entries.

pub mod attribution;
mod bullet;
mod definitions;
mod heading;
mod list;
mod passage;
mod reader;
mod source;
mod topics;

pub use definitions::Definitions;
pub use reader::read;

use crate::model::{Notes, Release};

/// What krel writes in place of an empty list of modules.
pub const NO_MODULES: &str = "_Nothing has changed._";

#[derive(Debug, Default)]
pub struct Changelog {
    pub notes: Notes,
    pub headings: Vec<Heading>,
    /// The first line of each paragraph, comment or code block that is part of no note.
    pub prose_lines: Vec<usize>,
    /// The releases that headings such as `Changelog since v1.1.0` count from.
    pub baselines: Vec<Release>,
}

#[derive(Debug)]
pub struct Heading {
    pub line: usize,
    pub level: usize,
    pub title: String,
    /// The release that it starts.
    pub release: Option<Release>,
    /// It is none of the usual parts of a release's notes.
    pub is_topic: bool,
    pub role: Role,
}

/// What stands under a heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Notes of some kind, or a notice.
    Notes,
    Modules,
    /// A title such as `Changelog since v1.1.0`.
    Baseline,
    Other,
}
