//! All I/O: files, git and GitHub.

pub mod files;
pub mod git;
pub mod github;
