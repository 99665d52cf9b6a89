use foldhash::HashMap;

use super::pool::Pool;
use crate::model::Rule;
use crate::text::parallel;
use crate::text::sameness::{Likeness, Wording};

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::Alike,
    summary: "Notes that share three quarters of their words are never merged, since the rest may \
        be what matters. Likeness is no evidence, so they are only reported, by a search that can miss a pair.",
    bad: "- Promoted the `GearCache` feature gate to beta for all clusters. (#11, @dev-a)\n- Promoted the `GearCache` feature gate to GA for all clusters. (#12, @dev-a)",
    good: "- Promoted the `GearCache` feature gate to beta for all clusters. (#11, @dev-a)\n- Promoted the `GearCache` feature gate to GA for all clusters. (#12, @dev-a)",
};

/// How many ways each word is hashed. Each way puts a note's words in another random order.
const ORDERS: usize = 12;
const MULTIPLIERS: [[u32; BAND]; ORDERS / BAND] = [
    [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d],
    [0x27d4_eb2f, 0x1656_67b1, 0xd3a2_646d],
    [0xfd70_46c5, 0xb55a_4f09, 0x7feb_352d],
    [0x846c_a68b, 0x2c1b_3c6d, 0x297a_2d39],
];
/// Two notes are compared if they have the same first word in this many orders.
const BAND: usize = 3;

/// MinHash: alike notes tend to have the same first word in any one order. A note is compared
/// only with the last one that agreed with it on a whole band of orders.
pub fn apply(pool: &mut Pool) {
    let open = pool.open_to(Rule::Alike);
    let mut last_in_bucket: HashMap<[u32; BAND], u32> =
        HashMap::with_capacity_and_hasher(open.len() * ORDERS / BAND, Default::default());
    let mut pairs = Vec::new();
    for index in open {
        for band in first_words(&pool.slots[index].wording).as_chunks::<BAND>().0 {
            let earlier = last_in_bucket.insert(*band, index as u32);
            pairs.extend(earlier.map(|earlier| (index, earlier as usize)));
        }
    }
    pairs.dedup();
    let found = parallel::map(pairs.chunk_by(|a, b| a.0 == b.0), |of_one_note| {
        let wording = |index: usize| &pool.slots[index].wording;
        of_one_note.iter().find(|(index, other)| are_alike(wording(*index), wording(*other)))
    });
    for &(index, other) in found.into_iter().flatten() {
        let message = format!("it is much like {}; both stay", pool.entry(other).name());
        pool.ledger.flag(&pool.entries[index], Rule::Alike, message);
    }
}

/// The hash of a wording's first word in each order.
fn first_words(wording: &Wording) -> [u32; ORDERS] {
    let mut first = [u32::MAX; ORDERS];
    for &word in wording.words() {
        let word = (word ^ (word >> 32)) as u32;
        for (least, order) in first.iter_mut().zip(MULTIPLIERS.as_flattened()) {
            *least = word.wrapping_mul(*order).min(*least);
        }
    }
    first
}

fn are_alike(a: &Wording, b: &Wording) -> bool {
    let (ours, theirs) = (a.words().len(), b.words().len());
    ours.min(theirs) * 2 > ours.max(theirs) && a.is_like(b, Likeness::UNRELATED)
}
