//! The `relnote` program. Its command line and its JSON are its interface; this library exists so
//! that the binary and the fuzzers can share the code. `docs/architecture.md` has the layers.

mod changelog;
mod check;
mod cli;
mod collect;
mod config;
mod curate;
mod description;
mod files;
mod git;
mod github;
mod json;
mod limits;
mod lint;
mod maps;
mod model;
mod publish;
mod render;
mod review;
mod style;
mod text;
mod yaml;

pub use cli::run;

#[cfg(fuzzing)]
pub mod invariants;
#[cfg(all(test, not(fuzzing)))]
mod invariants;
#[cfg(test)]
mod reference;
