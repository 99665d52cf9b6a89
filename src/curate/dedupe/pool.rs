//! The pool holds the entries while they are deduped, each in a slot. A merged entry leaves its
//! slot behind, so that indexes stay valid. Every merge goes through here, and is recorded.

use crate::curate::ledger::Ledger;
use crate::model::{Entry, Place, Release, Rule, Rules};
use crate::text::wording::Wording;

pub struct Slot {
    pub entry: Entry,
    pub wording: Wording,
    /// The key of its own wording, then those of the other wordings of the same note.
    pub keys: Vec<u64>,
    pub topic: u64,
    /// False once its text is known to be no bump, which no merge can change.
    pub may_be_bump: bool,
    /// False once it is known to be no pick, until it changes.
    pub may_be_pick: bool,
    /// The last round in which it changed.
    changed_in: usize,
    /// The entry that it went into, if it was merged.
    merged_into: Option<usize>,
    has_absorbed: bool,
}

pub struct Pool<'a> {
    pub slots: Vec<Slot>,
    pub ledger: &'a mut Ledger,
    rules: &'a Rules,
    pub merges: usize,
    /// How many times the rules have begun to go over the pool.
    pub round: usize,
}

impl<'a> Pool<'a> {
    pub fn new(entries: Vec<Entry>, rules: &'a Rules, ledger: &'a mut Ledger) -> Self {
        let slot = |entry: Entry| {
            let wording = Wording::of(&entry.text);
            let keys = vec![super::key(&entry, &wording)];
            Slot {
                topic: super::topic(&entry, &wording),
                entry,
                wording,
                keys,
                may_be_bump: true,
                may_be_pick: true,
                changed_in: 0,
                merged_into: None,
                has_absorbed: false,
            }
        };
        Self { slots: entries.into_iter().map(slot).collect(), ledger, rules, merges: 0, round: 0 }
    }

    pub fn entry(&self, index: usize) -> &Entry {
        &self.slots[index].entry
    }

    pub fn is_live(&self, index: usize) -> bool {
        self.slots[index].merged_into.is_none()
    }

    /// Whether the rules may not yet have seen an entry as it now is.
    pub fn is_fresh(&self, index: usize) -> bool {
        self.slots[index].changed_in + 1 >= self.round
    }

    pub fn allows(&self, rule: Rule, index: usize) -> bool {
        self.is_live(index) && self.rules.allow(rule, self.entry(index))
    }

    /// The entries that a rule may act on.
    pub fn open_to(&self, rule: Rule) -> Vec<usize> {
        (0..self.slots.len()).filter(|&index| self.allows(rule, index)).collect()
    }

    /// The index of the entry that this one was merged into in the end, or its own.
    pub fn follow(&mut self, index: usize) -> usize {
        let mut at = index;
        while let Some(next) = self.slots[at].merged_into {
            at = next;
        }
        if at != index {
            self.slots[index].merged_into = Some(at);
        }
        at
    }

    /// Merges an entry into one that supersedes it, and keeps the survivor's release.
    pub fn merge(&mut self, from: usize, into: usize, rule: Rule, reason: String) {
        let loser = std::mem::take(&mut self.slots[from].entry);
        self.slots[from].merged_into = Some(into);
        let winner = &mut self.slots[into];
        self.ledger.merged(&loser, &winner.entry, rule, reason);
        winner.entry.absorb(loser);
        (winner.has_absorbed, winner.changed_in) = (true, self.round);
        self.merges += 1;
    }

    /// Merges two wordings of one note. Its release becomes the one that first brought it.
    pub fn merge_repeat(&mut self, from: usize, into: usize, rule: Rule, reason: String) {
        let keys = std::mem::take(&mut self.slots[from].keys);
        let loser = &mut self.slots[from].entry;
        let releases: Vec<Release> =
            loser.release().cloned().into_iter().chain(loser.also_in.drain(..)).collect();
        let was_whole = !loser.cut_off;
        self.merge(from, into, rule, reason);
        let winner = &mut self.slots[into];
        winner.entry.cut_off &= !(was_whole && keys.first() == winner.keys.first());
        let own_key = winner.keys[0];
        winner.keys.extend(keys.into_iter().filter(|key| *key != own_key));
        for release in releases {
            add_release(&mut winner.entry, release);
        }
    }

    /// Credits one entry's own PR on another too.
    pub fn credit(&mut self, from: usize, on: usize) {
        let pull = self.entry(from).pulls.first().cloned();
        let slot = &mut self.slots[on];
        slot.entry.pulls.extend(pull);
        (slot.has_absorbed, slot.changed_in) = (true, self.round);
    }

    pub fn reword(&mut self, index: usize, text: String) {
        let slot = &mut self.slots[index];
        slot.entry.reword(text);
        slot.wording = Wording::of(&slot.entry.text);
        (slot.topic, slot.changed_in) = (super::topic(&slot.entry, &slot.wording), self.round);
        slot.keys.insert(0, super::key(&slot.entry, &slot.wording));
    }

    pub fn into_entries(self) -> Vec<Entry> {
        let finish = |mut slot: Slot| {
            if slot.has_absorbed {
                slot.entry.settle_with_releases();
            }
            slot.merged_into.is_none().then_some(slot.entry)
        };
        self.slots.into_iter().filter_map(finish).collect()
    }
}

/// Records that a release lists the entry. Its own release becomes the earliest such, except that
/// a final release is preferred to its candidates; the others go to `also_in`.
fn add_release(entry: &mut Entry, release: Release) {
    let rank = |release: &Release| {
        (release.version().core(), release.version().is_prerelease(), release.clone())
    };
    match &mut entry.place {
        Place::In(own) if *own == release => {}
        Place::In(own) if rank(&release) < rank(own) => {
            entry.also_in.push(std::mem::replace(own, release))
        }
        Place::In(_) => entry.also_in.push(release),
        _ => entry.place = Place::In(release),
    }
}
