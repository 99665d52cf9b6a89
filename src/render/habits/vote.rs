//! Finds what most releases agree on: one choice, or an order.

use std::hash::Hash;

use foldhash::HashMap;

/// Adds up the weight that each candidate gets.
pub struct Vote<T> {
    /// With the order in which each first came up.
    tallies: HashMap<T, (f32, usize)>,
}

impl<T> Default for Vote<T> {
    fn default() -> Self {
        Self { tallies: HashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Vote<T> {
    pub fn add(&mut self, candidate: T, weight: f32) {
        let order = self.tallies.len();
        self.tallies.entry(candidate).or_insert((0.0, order)).0 += weight;
    }

    pub fn weight_of(&self, candidate: &T) -> f32 {
        self.tallies.get(candidate).map_or(0.0, |(weight, _)| *weight)
    }

    /// The heaviest first. Of two that tie, the one that came up first wins.
    pub fn ranking(&self) -> Vec<(T, f32)> {
        let mut all: Vec<_> = self.tallies.iter().collect();
        all.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        all.into_iter().map(|(candidate, (weight, _))| (candidate.clone(), *weight)).collect()
    }

    pub fn winner(&self) -> Option<T> {
        self.ranking().into_iter().next().map(|(candidate, _)| candidate)
    }

    pub fn total(&self) -> f32 {
        self.ranking().iter().map(|(_, weight)| weight).sum()
    }
}

impl<T: Clone + Eq + Hash> FromIterator<(T, f32)> for Vote<T> {
    fn from_iter<I: IntoIterator<Item = (T, f32)>>(ballots: I) -> Self {
        let mut vote = Self::default();
        ballots.into_iter().for_each(|(candidate, weight)| vote.add(candidate, weight));
        vote
    }
}

/// Adds to `order` the items of `list` that it lacks, each after those that `list` has before it.
pub fn merge_order<T: Clone + PartialEq>(order: &mut Vec<T>, list: &[T]) {
    let position = |order: &[T], item: &T| order.iter().position(|own| own == item);
    let first_known = list.iter().find_map(|item| position(order, item));
    let mut next = first_known.unwrap_or(order.len());
    for item in list {
        match position(order, item) {
            Some(at) => next = next.max(at + 1),
            None => {
                order.insert(next, item.clone());
                next += 1;
            }
        }
    }
}
