//! A linear model that is used straight from its bytes, so that it costs nothing until it is
//! asked. `tools/train` compiles this file too.
//!
//! The bytes are a header of little-endian `f32`s (the threshold, the step of a weight, a bias for
//! each kind), then a hash table with linear probing. A slot is a feature (`u32`, zero if free),
//! its importance (`u8`) and a weight for each kind (`i8`).

pub const KINDS: [&str; 7] =
    ["deprecation", "api-change", "feature", "documentation", "failing-test", "bug", "cleanup"];
pub const SLOT: usize = 4 + 1 + KINDS.len();
const HEADER: usize = 4 * (2 + KINDS.len());

#[derive(Clone, Copy)]
pub struct Model<'a>(pub &'a [u8]);

/// Where the search for a feature starts.
pub fn home(feature: u32, slots: usize) -> usize {
    ((u64::from(feature) * slots as u64) >> 32) as usize
}

impl Model<'_> {
    fn header(self, index: usize) -> f32 {
        f32::from_le_bytes(self.0.as_chunks().0[index])
    }

    /// Below this confidence the model abstains.
    pub fn threshold(self) -> f32 {
        self.header(0)
    }

    /// The likeliest kind, as an index into [`KINDS`], and the probability that it is among the
    /// note's labels.
    pub fn predict(self, features: &[u32]) -> (usize, f32) {
        let (slots, _) = self.0[HEADER..].as_chunks::<SLOT>();
        let key = |slot: &[u8; SLOT]| u32::from_le_bytes([slot[0], slot[1], slot[2], slot[3]]);
        let (mut sums, mut squares) = ([0i32; KINDS.len()], 0);
        for &feature in features {
            let probed =
                slots[home(feature, slots.len())..].iter().take_while(|slot| key(slot) != 0);
            if let Some(slot) = probed.into_iter().find(|slot| key(slot) == feature) {
                let importance = i32::from(slot[4]);
                squares += i64::from(importance * importance);
                sums.iter_mut()
                    .zip(&slot[5..])
                    .for_each(|(sum, &weight)| *sum += importance * i32::from(weight as i8));
            }
        }
        let scale = self.header(1) / (squares.max(1) as f32).sqrt();
        let scores: [f32; KINDS.len()] =
            std::array::from_fn(|kind| self.header(2 + kind) + sums[kind] as f32 * scale);
        let best = (0..KINDS.len())
            .fold(0, |best, kind| if scores[kind] > scores[best] { kind } else { best });
        (best, 1.0 / (1.0 + (-scores[best]).exp()))
    }
}
