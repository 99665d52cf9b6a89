//! Puts notes where they belong: a changelog file, a pull request or a GitHub release.

mod body;
mod branch;
pub mod changelog;
pub mod draft;
pub mod edits;
pub mod frame;
pub mod layout;
pub mod pull_request;
pub mod release;
pub mod target;

pub use branch::Files;
