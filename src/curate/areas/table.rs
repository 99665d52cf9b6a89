//! What `areas.txt` says.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::names::{AreaName, Tier};

#[derive(Default)]
pub struct AreaTable {
    pub names: Vec<AreaName<'static>>,
    pub vague_labels: HashSet<&'static str>,
    pub remark_words: HashSet<&'static str>,
}

pub static TABLE: LazyLock<AreaTable> = LazyLock::new(|| {
    let mut table = AreaTable::default();
    let mut heading = "";
    for line in include_str!("areas.txt").lines().filter(|line| !line.starts_with('#')) {
        let words = line.split(['=', '|']).map(str::trim).filter(|word| !word.is_empty());
        match heading {
            _ if line.starts_with('[') => heading = line,
            "[platforms]" => table.add_area(words, Tier::Platform),
            "[components]" => table.add_area(words, Tier::Component),
            "[subsystems]" => table.add_area(words, Tier::Subsystem),
            "[topics]" => table.add_area(words, Tier::Topic),
            "[vague]" => table.vague_labels.extend(words),
            _ => table.remark_words.extend(words),
        }
    }
    table
});

impl AreaTable {
    fn add_area(&mut self, mut words: impl Iterator<Item = &'static str>, tier: Tier) {
        let Some(area) = words.next() else { return };
        self.names.extend(words.map(|spelling| {
            let is_proper = spelling.starts_with(char::is_uppercase);
            AreaName { spelling, area, tier, is_proper }
        }));
    }
}
