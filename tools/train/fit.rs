//! A linear classifier, fitted by averaged stochastic gradient descent. The random numbers are seeded, so
//! the same notes give the same bytes.

use std::collections::BTreeMap;

use crate::curate::classify::weights::{KINDS, SLOT, first_slot};
use crate::examples::{Example, Origin};

const CLASSES: usize = KINDS.len();
type Scores = [f64; CLASSES];

const EPOCHS: usize = 40;
const RATE: f64 = 0.6;
/// Each weight shrinks by this after every epoch.
const DECAY: f64 = 0.7;
/// The value of the feature that every note has. A small one keeps the bias from swinging.
const BIAS_INPUT: f64 = 0.2;
/// A rarer feature is left out.
const FEWEST_NOTES: f64 = 3.0;
/// What a note of another project counts for, beside one of Kubernetes, whose labels are finer.
const PROJECT_WEIGHT: f64 = 0.5;
/// The invented notes are few, and their labels are not in doubt.
const INVENTED_WEIGHT: f64 = 2.0;
/// All of one project's notes of one kind count for no more than this, so that none rules.
const MOST_FOR_A_KIND: f64 = 100.0;

struct Feature {
    id: u32,
    importance: u8,
}

/// An example as the descent sees it.
struct Lesson<'a> {
    features: &'a [u32],
    /// Which of [`KINDS`] it is labelled with.
    kinds: [bool; CLASSES],
    weight: f64,
}

pub fn train(examples: &[&Example]) -> Vec<u8> {
    let lessons = lessons(examples);
    let features = select_features(&lessons);
    let (weights, bias) = descend(&features, &lessons);
    encode(&features, &weights, bias)
}

fn lessons<'a>(examples: &[&'a Example]) -> Vec<Lesson<'a>> {
    let teaching: Vec<&Example> = examples.iter().copied().filter(|it| it.teaches).collect();
    let mut counts: BTreeMap<(&Origin, &str), f64> = BTreeMap::new();
    for example in &teaching {
        *counts.entry((&example.origin, &example.labels[0])).or_default() += 1.0;
    }
    let lesson = |example: &&'a Example| {
        let alike = counts[&(&example.origin, example.labels[0].as_str())];
        let weight = match example.origin {
            Origin::Project(_) => PROJECT_WEIGHT.min(MOST_FOR_A_KIND / alike),
            Origin::Release(_) => 1.0,
            Origin::Invented => INVENTED_WEIGHT,
        };
        let kinds = KINDS.map(|kind| example.labels.iter().any(|label| label == kind));
        Lesson { features: &example.features, kinds, weight }
    };
    teaching.iter().map(lesson).filter(|lesson| lesson.kinds.contains(&true)).collect()
}

/// The features that enough notes have. One matters more the rarer it is, and the more
/// unevenly the kinds share it.
fn select_features(notes: &[Lesson]) -> Vec<Feature> {
    let mut counts: BTreeMap<u32, (f64, Scores)> = BTreeMap::new();
    let (mut total, mut totals) = (0.0, [0.0; CLASSES]);
    for note in notes {
        for &id in note.features {
            let (count, by_kind) = counts.entry(id).or_default();
            *count += 1.0;
            total += 1.0;
            for kind in (0..CLASSES).filter(|&kind| note.kinds[kind]) {
                by_kind[kind] += 1.0;
                totals[kind] += 1.0;
            }
        }
    }
    counts.retain(|_, (count, _)| *count >= FEWEST_NOTES);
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

fn descend(features: &[Feature], lessons: &[Lesson]) -> (Vec<Scores>, Scores) {
    let mut random = Random(1);
    let mut examples: Vec<_> = lessons.iter().map(|it| (it, inputs(features, it))).collect();
    // The bias is the weight of a last feature, which every note has.
    let mut weights = vec![[0.0; CLASSES]; features.len() + 1];
    let mut average = weights.clone();
    for epoch in 0..EPOCHS {
        for index in (1..examples.len()).rev() {
            examples.swap(index, random.below(index + 1));
        }
        for (lesson, inputs) in &examples {
            let scores: Scores = std::array::from_fn(|kind| {
                inputs.iter().map(|&(at, value)| weights[at][kind] * value).sum()
            });
            let gradient = gradient(scores, lesson.kinds);
            for &(at, value) in inputs {
                for (weight, slope) in weights[at].iter_mut().zip(gradient) {
                    *weight -= RATE * lesson.weight * slope * value;
                }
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

/// The index and the value of each of a note's features, and of the bias.
fn inputs(features: &[Feature], lesson: &Lesson) -> Vec<(usize, f64)> {
    let index_of = |id: &u32| features.binary_search_by_key(id, |feature| feature.id).ok();
    let known = lesson.features.iter().filter_map(index_of);
    let importance = |at: usize| f64::from(features[at].importance);
    let norm = known.clone().map(|at| importance(at).powi(2)).sum::<f64>().sqrt();
    known.map(|at| (at, importance(at) / norm)).chain([(features.len(), BIAS_INPUT)]).collect()
}

/// The slope of a loss that is content with any of a note's labels.
fn gradient(scores: Scores, kinds: [bool; CLASSES]) -> Scores {
    let odds = scores.map(f64::exp);
    let all: f64 = odds.iter().sum();
    let right: f64 = (0..CLASSES).filter(|&kind| kinds[kind]).map(|kind| odds[kind]).sum();
    std::array::from_fn(|kind| {
        odds[kind] / all - if kinds[kind] { odds[kind] / right } else { 0.0 }
    })
}

fn encode(features: &[Feature], weights: &[Scores], bias: Scores) -> Vec<u8> {
    let step =
        weights.as_flattened().iter().fold(0.0, |most: f64, weight| most.max(weight.abs())) / 127.0;
    // Rounding keeps the last bits of one platform's arithmetic out of the file.
    let rounded = |value: f64| ((value * 1e4).round() / 1e4) as f32;
    let header = [rounded(step)].into_iter().chain(bias.map(rounded));
    let size = features.len() * 3 / 2;
    let mut slots = vec![[0; SLOT]; size];
    // In order of their ids, features are in order of their homes, so the table need not wrap.
    let mut next_free = 0;
    for (feature, weights) in features.iter().zip(weights) {
        let at = first_slot(feature.id, size).max(next_free).min(size - 1);
        slots[at][..4].copy_from_slice(&feature.id.to_le_bytes());
        slots[at][4] = feature.importance;
        slots[at][5..].copy_from_slice(&weights.map(|weight| (weight / step).round() as i8 as u8));
        next_free = at + 1;
    }
    header.flat_map(f32::to_le_bytes).chain(slots.into_iter().flatten()).collect()
}
