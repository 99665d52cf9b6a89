//! Which entries credit each PR. An entry stays listed after it is merged, and the pool knows what
//! it went into.

use crate::model::{Entry, PullId};

pub struct ByPull {
    listed: Vec<(PullId, usize)>,
    is_sorted: bool,
}

impl ByPull {
    pub fn of(entries: &[Entry]) -> Self {
        let mut listed = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            listed.extend(entry.ids().map(|id| (id, index)));
        }
        Self { listed, is_sorted: false }
    }

    pub fn add(&mut self, id: PullId, index: usize) {
        self.listed.push((id, index));
        self.is_sorted = false;
    }

    pub fn crediting(&mut self, id: &PullId) -> Vec<usize> {
        let listed = self.sorted();
        let from = &listed[listed.partition_point(|(other, _)| other < id)..];
        from.iter().take_while(|(other, _)| other == id).map(|&(_, index)| index).collect()
    }

    /// The entries of each PR that has several, in the order of the PRs.
    pub fn repeated(&mut self) -> Vec<Vec<usize>> {
        let groups = self.sorted().chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
        groups.map(|group| group.iter().map(|&(_, index)| index).collect()).collect()
    }

    fn sorted(&mut self) -> &[(PullId, usize)] {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.listed.sort_unstable();
        }
        &self.listed
    }
}
