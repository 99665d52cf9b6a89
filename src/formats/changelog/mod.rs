//! Reads a changelog once, into its [`Outline`]: blocks that account for every byte, and the
//! entries that some of them hold.

pub mod attribution;
mod bullet;
mod heading;
mod inline;
mod list;
pub mod modules;
mod outline;
mod passage;
mod prose;
mod reader;
pub mod releases;
mod skipped;
mod source;
#[cfg(test)]
mod tests;
mod topics;

pub use heading::{LABEL_LEVEL, plain};
pub use outline::{Block, Bullet, Credit, Heading, Outline, Purpose, Role};
pub use reader::read;
