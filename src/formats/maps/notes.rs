//! Which maps apply to each of a PR's notes, and whether its author has changed it since.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::edit::Among;
use super::{Map, Maps, Scope};
use crate::model::{Entry, Place, PullId};
use crate::text::digest;
use crate::text::wording::Wording;

/// Two wordings that share fewer of their words are different notes.
const LEAST_LIKENESS: f32 = 0.25;
/// How many reworded notes of one PR are compared with each other.
const MOST_COMPARED: usize = 32;

/// Each PR's own notes, as they were before any map.
#[derive(Default)]
pub struct Sources(HashMap<PullId, Own>);

struct Own {
    notes: Arc<Vec<String>>,
    /// All of the notes, a paragraph each.
    whole: String,
    /// Unset if several releases list the PR, since its notes may then be one note reworded.
    place: Option<Place>,
}

impl Sources {
    pub fn of(entries: &[Entry]) -> Self {
        let mut seen = HashSet::default();
        let mut sources = Self::default();
        for entry in entries {
            let is_new = |id: &PullId| seen.insert((id.clone(), entry.source()));
            let Some(id) = entry.id().filter(is_new) else { continue };
            let own = sources.0.entry(id).or_insert_with(|| Own {
                notes: Arc::default(),
                whole: String::new(),
                place: Some(entry.place.clone()),
            });
            Arc::make_mut(&mut own.notes).push(entry.source().to_owned());
            own.whole.extend([if own.whole.is_empty() { "" } else { "\n\n" }, entry.source()]);
            own.place.take_if(|place| *place != entry.place);
        }
        sources
    }

    /// A PR's notes, a paragraph each.
    pub fn get(&self, pull: &PullId) -> Option<&String> {
        self.0.get(pull).map(|own| &own.whole)
    }

    pub fn pulls(&self) -> impl Iterator<Item = &PullId> {
        self.0.keys()
    }
}

/// One of a PR's own notes, and what its maps say of it.
#[derive(Clone)]
pub struct Note<'a> {
    pub source: &'a str,
    /// In the order that they apply.
    pub maps: Vec<&'a Map>,
    /// What the PR said at the last review and what it says now, if those differ.
    pub change: Option<(&'a str, &'a str)>,
    /// An editor has answered it, in relnote or in krel.
    pub is_reviewed: bool,
    /// An answer about it leaves the PR's other notes alone.
    pub is_apart: bool,
    index: usize,
    own: &'a Own,
}

impl<'a> Note<'a> {
    /// The map that gives it a text, if one does.
    pub fn reworded_by(&self) -> Option<&'a Map> {
        self.maps.iter().copied().rfind(|map| map.note.text.is_some())
    }

    /// A map's text, or else the author's.
    pub fn text(&self) -> &'a str {
        self.reworded_by().and_then(|map| map.note.text.as_deref()).unwrap_or(self.source)
    }

    /// The author's words that an answer about it stands for.
    pub fn source_of_answer(&self) -> &'a str {
        if self.is_apart { self.source } else { &self.own.whole }
    }

    /// Where an answer about it goes within its map.
    pub fn among(&self) -> Option<Among> {
        self.is_apart.then(|| Among { notes: Arc::clone(&self.own.notes), index: self.index })
    }

    /// The texts that a draft may have for it.
    pub fn wordings(&self) -> Vec<&'a str> {
        let earlier = self.change.map(|(before, _)| before);
        [self.text(), self.source].into_iter().chain(earlier).collect()
    }
}

impl Maps {
    /// The PR's own notes, in their order. Empty if the PR was not read.
    pub fn notes<'a>(&'a self, pull: &PullId, sources: &'a Sources) -> Vec<Note<'a>> {
        let Some(own) = sources.0.get(pull) else { return Vec::new() };
        let texts: Vec<&str> = own.notes.iter().map(String::as_str).collect();
        let (parts, wholes): (Vec<&Map>, Vec<&Map>) =
            self.of(pull).iter().partition(|map| map.scope == Scope::Note);
        let known: Vec<Vec<&str>> = parts.iter().map(|part| part.wordings()).collect();
        let part_of = pair(&texts, &known);
        let orphan = (0..parts.len()).find(|at| !part_of.contains(&Some(*at))).map(|at| parts[at]);
        let owner = |map: &&Map| {
            let source = map.review.source_text.as_deref().filter(|_| own.place.is_some())?;
            owner_of(source, &texts)
        };
        let owners: Vec<Option<usize>> = wholes.iter().map(owner).collect();
        let shares_text = wholes
            .iter()
            .zip(&owners)
            .any(|(map, owner)| map.note.text.is_some() && owner.is_none());
        let is_apart = !parts.is_empty() || (texts.len() > 1 && !shares_text);
        let note = |(index, &source): (usize, &&'a str)| {
            // Each map, with the author's words that it answers.
            let mut applied: Vec<(&Map, &str)> = Vec::new();
            for (&map, owner) in wholes.iter().zip(&owners) {
                match owner {
                    None => applied.push((map, &own.whole)),
                    Some(owner) if *owner == index => applied.push((map, source)),
                    Some(_) => {}
                }
            }
            applied.extend(part_of[index].map(|at| (parts[at], source)));
            // No editor stands behind a model's text, so an author's change simply replaces it.
            applied.retain(|(map, now)| map.review.model.is_none() || map.answers(now, None));
            let is_editors = |map: &Map| map.scope != Scope::Shared && map.review.model.is_none();
            let answer = applied.iter().rfind(|(map, _)| is_editors(map));
            let is_reviewed = answer.is_some() || (parts.is_empty() && self.is_in_session(pull));
            let seen = self.seen.get(pull).map(String::as_str);
            let change = match answer {
                Some((map, now)) if map.answers(now, seen) => None,
                Some((map, now)) => map.review.source_text.as_deref().or(seen).zip(Some(*now)),
                None if is_reviewed => {
                    seen.filter(|seen| digest(seen) != digest(&own.whole)).zip(Some(&*own.whole))
                }
                None => orphan.and_then(|map| map.review.source_text.as_deref()).zip(Some(source)),
            };
            let maps = applied.into_iter().map(|(map, _)| map).collect();
            Note { source, maps, change, is_reviewed, is_apart, index, own }
        };
        texts.iter().enumerate().map(note).collect()
    }
}

impl Map {
    /// Whether `now` is still what the editor saw. `seen` stands in if the map does not say what
    /// that was. Notes that are read from a draft have the map's own text already.
    fn answers(&self, now: &str, seen: Option<&str>) -> bool {
        let Some(before) = self.review.source_text.as_deref().or(seen) else { return true };
        let now = digest(now);
        [Some(before), self.note.text.as_deref(), self.krel_text.as_deref()]
            .into_iter()
            .flatten()
            .any(|text| digest(text) == now)
    }

    fn wordings(&self) -> Vec<&str> {
        [&self.review.source_text, &self.note.text]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect()
    }
}

/// The one of several `notes` that a map was made for, if the PR had no other then.
pub(super) fn owner_of(source_text: &str, notes: &[&str]) -> Option<usize> {
    if notes.len() < 2 {
        return None;
    }
    let wanted = digest(source_text);
    if let Some(same) = notes.iter().position(|note| digest(note) == wanted) {
        return Some(same);
    }
    let may_be_several = source_text.contains("\n\n") || wanted == digest(&notes.concat());
    if may_be_several {
        None
    } else {
        pair(notes, &[vec![source_text]]).iter().position(Option::is_some)
    }
}

/// For each of `texts`, which of the `known` notes it is. Each of those has one or more wordings,
/// and is given out once: to an equal text, or else to the one that is most like it.
pub fn pair(texts: &[&str], known: &[Vec<&str>]) -> Vec<Option<usize>> {
    let mut paired = vec![None; texts.len()];
    if known.is_empty() {
        return paired;
    }
    let mut by_digest = HashMap::default();
    for (at, wordings) in known.iter().enumerate() {
        by_digest.extend(wordings.iter().map(|wording| (digest(wording), at)));
    }
    let mut is_taken = vec![false; known.len()];
    for (index, text) in texts.iter().enumerate() {
        paired[index] = by_digest.get(&digest(text)).copied().filter(|&at| !is_taken[at]);
        paired[index].inspect(|&at| is_taken[at] = true);
    }
    let mut candidates = Vec::new();
    for index in (0..texts.len()).filter(|&index| paired[index].is_none()).take(MOST_COMPARED) {
        let wording = Wording::of(texts[index]);
        for at in (0..known.len()).filter(|&at| !is_taken[at]).take(MOST_COMPARED) {
            let likeness = known[at].iter().map(|other| wording.likeness(&Wording::of(other)));
            candidates.push((likeness.fold(0.0, f32::max), index, at));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (likeness, index, at) in candidates {
        if likeness >= LEAST_LIKENESS && paired[index].is_none() && !is_taken[at] {
            (paired[index], is_taken[at]) = (Some(at), true);
        }
    }
    paired
}
