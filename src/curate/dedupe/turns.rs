//! A turn is a run of equal notes on one topic, in order of time. Enabling a cache, disabling it
//! and enabling it again are three turns, and notes of different turns are different changes.

use foldhash::{HashMap, HashSet};

use super::pool::Pool;
use crate::model::Pull;

/// The turn of each note whose topic has a repeated note and more than one wording.
pub struct Turns(HashMap<usize, usize>);

impl Turns {
    pub fn of(pool: &Pool) -> Self {
        let live = (0..pool.slots.len()).filter(|&index| pool.is_live(index));
        let repeated =
            live.clone().map(|index| &pool.slots[index]).filter(|slot| slot.has_namesake);
        let topics: HashSet<u64> = repeated.map(|slot| slot.topic).collect();
        let live = live.map(|index| (pool.slots[index].topic, index));
        let mut notes: Vec<(u64, usize)> =
            live.filter(|(topic, _)| topics.contains(topic)).collect();
        notes.sort_unstable();
        let key = |&(_, index): &(u64, usize)| pool.slots[index].key;
        let mut turns = HashMap::default();
        for on_topic in notes.chunk_by_mut(|a, b| a.0 == b.0) {
            if on_topic.iter().all(|note| key(note) == key(&on_topic[0])) {
                continue;
            }
            on_topic.sort_by_key(|&(_, index)| {
                let entry = pool.entry(index);
                (&entry.place, entry.pulls.first().map(Pull::time_order))
            });
            for (turn, run) in on_topic.chunk_by(|a, b| key(a) == key(b)).enumerate() {
                turns.extend(run.iter().map(|&(_, index)| (index, turn)));
            }
        }
        Self(turns)
    }

    /// Whether something else was said on their topic between two equal notes.
    pub fn differ(&self, a: usize, b: usize) -> bool {
        self.0.get(&a) != self.0.get(&b)
    }
}
