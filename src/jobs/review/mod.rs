//! An editor's review: which notes wait, what each answer means, and where it is saved.

pub mod checkout;
mod description;
pub mod earlier;
mod import;
mod item;
mod memory;
mod queue;
mod session;
mod store;

pub use description::add_descriptions;
pub use import::import;
pub use item::Item;
pub use queue::{Queue, Selection, waiting};
pub use session::{Answer, Session};
pub use store::{ChangedOnDisk, Folders, Store};
