//! Reads a changelog once, into its [`Outline`]: blocks that account for every byte, and the
//! entries that some of them hold.

pub mod attribution;
mod bullet;
mod document;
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
mod story;
#[cfg(test)]
mod tests;
mod topics;

pub use document::{Changelog, WrittenRelease};
pub use heading::{LABEL_LEVEL, is_mere_topic, kind_in_words, plain};
pub use outline::{Block, Bullet, Credit, Heading, Outline, Purpose, Role};
pub use reader::{read, read_release};
pub use story::Story;
