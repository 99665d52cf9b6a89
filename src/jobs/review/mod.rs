//! An editor's review: which notes wait, what each answer means, and where it is saved.

mod import;
mod queue;
mod session;
mod store;

pub use import::import;
pub use queue::{Item, waiting};
pub use session::{Answer, Session};
pub use store::{Folders, Store};
