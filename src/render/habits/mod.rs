//! Habits are how a project writes the notes of a release: its sections, its bullets, their order,
//! and its list of modules. They are learned by a vote over its [`Past`] releases. The built-in
//! layout is just the habits that nobody had to learn, so one writer serves both.
//!
//! What stands around the notes, such as the release's heading, are its [`Surroundings`].

mod bullets;
pub mod credits;
mod dates;
mod kinds;
mod modules;
mod past;
mod sections;
mod surroundings;
mod tags;
mod versions;
mod vote;

pub use bullets::{BulletHabit, Order};
pub use credits::CreditHabit;
pub use modules::{ModuleHabit, short_version};
pub use past::Past;
pub use sections::{SectionHabit, SectionHeading, SectionRole, Sections, key_of, section_over};
pub use surroundings::{Surroundings, start_of};
pub use versions::{ReleaseValues, file_name_like, without_v};

use super::{Layout, Links};
use crate::model::Taxonomy;

#[derive(Clone, Debug)]
pub struct Habits {
    pub sections: Sections,
    pub bullet: BulletHabit,
    pub modules: ModuleHabit,
}

impl Habits {
    /// The built-in layout, with its top headings at `level`.
    pub fn built_in(layout: &Layout, taxonomy: &Taxonomy, links: Links, level: usize) -> Self {
        Self {
            sections: Sections::built_in(layout, taxonomy, level),
            bullet: BulletHabit::built_in(links).clone(),
            modules: ModuleHabit::built_in(level),
        }
    }

    /// `None` if no past release lists a note. The keys of `layout` that the user wrote win, and
    /// `links` counts where no bullet has a credit.
    pub fn learn(past: &Past, layout: &Layout, taxonomy: &Taxonomy, links: Links) -> Option<Self> {
        let bullet = BulletHabit::learn(past, layout, taxonomy, links);
        let sections = Sections::learn(past, layout, taxonomy, &bullet)?;
        let modules = ModuleHabit::learn(past).unwrap_or(ModuleHabit::built_in(sections.top_level));
        Some(Self { sections, bullet, modules })
    }
}
