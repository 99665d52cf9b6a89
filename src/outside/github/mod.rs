//! GitHub through octocrab on tokio, behind a blocking interface.

mod batch;
mod cache;
mod client;
mod endpoint;
mod pulls;
mod queries;
pub mod rest;

pub use client::Client;
pub use endpoint::{Endpoint, Environment};
pub use pulls::{CacheUse, Pulls};
pub use queries::PullData;

use std::time::Duration;

/// What a caller may want to show while it waits.
pub enum Progress<'a> {
    Fetched { done: usize, total: usize, noun: &'a str },
    Waiting { why: &'a str, time: Duration },
    Warning(&'a str),
}

pub type Report<'a> = &'a dyn Fn(Progress);
