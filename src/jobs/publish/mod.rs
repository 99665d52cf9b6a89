//! Puts notes where they belong: a changelog file, a pull request or a GitHub release.

mod body;
mod branch;
pub mod changelog;
pub mod pull_request;
pub mod release;
pub mod target;

pub use branch::Files;
