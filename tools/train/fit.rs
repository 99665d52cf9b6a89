//! A linear model, fitted by averaged stochastic gradient descent. The random numbers are seeded, so
//! the same notes give the same bytes.

use std::collections::BTreeMap;

use crate::drafts::Note;
use crate::model::{self, KINDS, SLOT};

const CLASSES: usize = KINDS.len();
type Scores = [f64; CLASSES];

const EPOCHS: usize = 40;
const RATE: f64 = 0.6;
/// Each weight shrinks by this after every epoch.
const DECAY: f64 = 0.9;
/// The value of the feature that every note has. A small one keeps the bias from swinging.
const BIAS_INPUT: f64 = 0.2;

struct Feature {
    id: u32,
    importance: u8,
}

struct Example {
    /// Indexes into the features.
    features: Vec<usize>,
    kinds: [bool; CLASSES],
}

pub fn train(notes: &[&Note], threshold: f32) -> Vec<u8> {
    let notes: Vec<&Note> =
        notes.iter().copied().filter(|note| note.kinds.contains(&true)).collect();
    let features = select_features(&notes);

    let example = |note: &&Note| Example {
        features: note
            .features
            .iter()
            .filter_map(|id| features.binary_search_by_key(id, |feature| feature.id).ok())
            .collect(),
        kinds: note.kinds,
    };
    let (weights, bias) = descend(&features, notes.iter().map(example).collect());
    encode(&features, &weights, bias, threshold)
}

/// The features that two notes or more have. One matters more the rarer it is, and the more
/// unevenly the kinds share it.
fn select_features(notes: &[&Note]) -> Vec<Feature> {
    let mut counts: BTreeMap<u32, (f64, Scores)> = BTreeMap::new();
    let (mut total, mut totals) = (0.0, [0.0; CLASSES]);
    for note in notes {
        for &id in &note.features {
            let (count, by_kind) = counts.entry(id).or_default();
            *count += 1.0;
            total += 1.0;
            for kind in (0..CLASSES).filter(|&kind| note.kinds[kind]) {
                by_kind[kind] += 1.0;
                totals[kind] += 1.0;
            }
        }
    }
    counts.retain(|_, (count, _)| *count >= 2.0);
    let size = counts.len() as f64;
    let common: Vec<usize> = (0..CLASSES).filter(|&kind| totals[kind] > total / 10.0).collect();
    let importance = |(count, by_kind): &(f64, Scores)| {
        let skew = |&kind: &usize| {
            let inside = (by_kind[kind] + 1.0) / (totals[kind] + size);
            let outside = (count - by_kind[kind] + 1.0) / (total - totals[kind] + size);
            (inside / outside).ln().abs()
        };
        let skew = common.iter().map(skew).sum::<f64>() / common.len().max(1) as f64;
        (skew + 0.2) * ((notes.len() as f64 / count).ln() + 1.0)
    };
    let most = counts.values().map(importance).fold(0.0, f64::max);
    counts
        .iter()
        .map(|(&id, counts)| Feature {
            id,
            importance: (255.0 * importance(counts) / most).ceil() as u8,
        })
        .collect()
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

fn descend(features: &[Feature], mut examples: Vec<Example>) -> (Vec<Scores>, Scores) {
    let mut random = Random(1);
    // The bias is the weight of a last feature, which every note has.
    let mut weights = vec![[0.0; CLASSES]; features.len() + 1];
    let mut average = weights.clone();
    for epoch in 0..EPOCHS {
        for index in (1..examples.len()).rev() {
            examples.swap(index, random.below(index + 1));
        }
        for example in &examples {
            // Hiding half of the features each time keeps the model from leaning on a few.
            let kept = example.features.iter().filter(|_| random.below(100) >= 50);
            let mut inputs: Vec<(usize, f64)> =
                kept.map(|&at| (at, f64::from(features[at].importance))).collect();
            let norm = inputs.iter().map(|(_, value)| value * value).sum::<f64>().sqrt();
            inputs.iter_mut().for_each(|(_, value)| *value /= norm);
            inputs.push((features.len(), BIAS_INPUT));
            let scores: Scores = std::array::from_fn(|kind| {
                inputs.iter().map(|&(at, value)| weights[at][kind] * value).sum()
            });
            let gradient = gradient(scores, example.kinds);
            for (at, value) in inputs {
                weights[at]
                    .iter_mut()
                    .zip(gradient)
                    .for_each(|(weight, slope)| *weight -= RATE * slope * value);
            }
        }
        for (weight, mean) in weights.as_flattened_mut().iter_mut().zip(average.as_flattened_mut())
        {
            *mean += if epoch >= EPOCHS / 2 { *weight / (EPOCHS / 2) as f64 } else { 0.0 };
            *weight *= DECAY;
        }
    }
    let bias = average.pop().unwrap_or_default().map(|weight| weight * BIAS_INPUT);
    (average, bias)
}

/// The slope of two losses, evenly mixed. The first picks the best kind, and is content with any of
/// a note's labels. The second makes each score say whether its kind is among them.
fn gradient(scores: Scores, kinds: [bool; CLASSES]) -> Scores {
    let odds = scores.map(f64::exp);
    let all: f64 = odds.iter().sum();
    let right: f64 = (0..CLASSES).filter(|&kind| kinds[kind]).map(|kind| odds[kind]).sum();
    std::array::from_fn(|kind| {
        let label = f64::from(u8::from(kinds[kind]));
        let among_kinds = odds[kind] / all - label * odds[kind] / right;
        let on_its_own = odds[kind] / (1.0 + odds[kind]) - label;
        (among_kinds + on_its_own) / 2.0
    })
}

fn encode(features: &[Feature], weights: &[Scores], bias: Scores, threshold: f32) -> Vec<u8> {
    let step =
        weights.as_flattened().iter().fold(0.0, |most: f64, weight| most.max(weight.abs())) / 127.0;
    // Rounding keeps the last bits of one platform's arithmetic out of the file.
    let rounded = |value: f64| ((value * 1e4).round() / 1e4) as f32;
    let header = [threshold, rounded(step)].into_iter().chain(bias.map(rounded));
    let size = features.len() * 3 / 2;
    let mut slots = vec![[0; SLOT]; size];
    // In order of their ids, features are in order of their homes, so the table need not wrap.
    let mut next_free = 0;
    for (feature, weights) in features.iter().zip(weights) {
        let at = model::home(feature.id, size).max(next_free).min(size - 1);
        slots[at][..4].copy_from_slice(&feature.id.to_le_bytes());
        slots[at][4] = feature.importance;
        slots[at][5..].copy_from_slice(&weights.map(|weight| (weight / step).round() as i8 as u8));
        next_free = at + 1;
    }
    header.flat_map(f32::to_le_bytes).chain(slots.into_iter().flatten()).collect()
}
