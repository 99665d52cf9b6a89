//! The binary, run as its users run it.

mod check;
mod collect;
mod dialects;
mod faults;
mod files;
mod identity;
mod lint;
mod publish;
mod publish_pr;
mod render;
#[cfg(unix)]
mod review;
mod settings;
#[cfg(unix)]
mod shipping;
mod support;
