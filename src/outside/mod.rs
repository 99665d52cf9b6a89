//! All I/O: files, git, GitHub and a language model (`llm`).

pub mod files;
pub mod git;
pub mod github;
pub mod llm;
mod retry;
mod web;

use std::time::Duration;

/// What a job may tell its caller while it works.
pub enum Progress<'a> {
    Fetched { done: usize, total: usize, noun: &'a str },
    Waiting { why: &'a str, time: Duration },
    Info(&'a str),
    Warning(&'a str),
}

pub type Report<'a> = &'a dyn Fn(Progress);
