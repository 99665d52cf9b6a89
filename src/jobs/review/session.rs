//! A walk through the waiting notes. Each answer is saved as a map at once.

use anyhow::Result;

use super::{Item, Store};
use crate::formats::maps::Maps;
use crate::formats::maps::edit::Change;
use crate::model::{Field, Kind};
use crate::text::blank::Blank;

pub enum Answer {
    Accept,
    Keep,
    Reword(String),
    SetKind(Kind),
    ToggleUrgent,
    Hide,
    Skip,
    Back,
}

pub struct Session<'a> {
    /// The items as they were before any answer, which `Keep` goes back to.
    originals: Vec<Item>,
    /// The items as this session has changed them.
    answered: Vec<Option<Item>>,
    pub position: usize,
    store: &'a Store,
    maps: &'a Maps,
}

impl<'a> Session<'a> {
    pub fn new(items: Vec<Item>, store: &'a Store, maps: &'a Maps) -> Self {
        Self { answered: vec![None; items.len()], originals: items, position: 0, store, maps }
    }

    /// `None` once the last item is passed.
    pub fn current(&self) -> Option<&Item> {
        self.answered.get(self.position)?.as_ref().or(self.originals.get(self.position))
    }

    /// The text that editing the current note starts from.
    pub fn text_to_edit(&self) -> &str {
        let answered = self.answered[self.position].as_ref();
        answered.map_or(&self.originals[self.position].suggestion, |item| &item.entry.text)
    }

    pub fn answered(&self) -> usize {
        self.answered.iter().flatten().count()
    }

    pub fn answer(&mut self, answer: Answer) -> Result<()> {
        let (Some(item), at) = (self.current().cloned(), self.position) else { return Ok(()) };
        let (original, none) = (&self.originals[at], Change::default());
        let (change, next) = match answer {
            Answer::Accept => (Some(wording(&item, item.suggestion.clone(), false)), at + 1),
            Answer::Keep => {
                (Some(wording(&item, original.entry.text.clone(), original.is_hidden)), at + 1)
            }
            Answer::Reword(text) => (Some(wording(&item, text, false)), at + 1),
            Answer::SetKind(kind) => (Some(Change { kinds: Some(vec![kind]), ..none }), at),
            Answer::ToggleUrgent => {
                (Some(Change { action_required: Some(!item.entry.action_required), ..none }), at)
            }
            Answer::Hide => (Some(Change { do_not_publish: Some(true), ..none }), at + 1),
            Answer::Skip => (None, at + 1),
            Answer::Back => (None, at.saturating_sub(1)),
        };
        if let Some(change) = change {
            self.answered[at] = Some(self.save(item, change)?);
        }
        self.position = next;
        Ok(())
    }

    /// Each PR of a merged note gets the answer, or the others would come back as notes of their own.
    fn save(&self, mut item: Item, change: Change) -> Result<Item> {
        let changes = item.sources.iter().map(|source| {
            let text = change.text.clone().filter(|_| source.says_the_same);
            (
                source.pull.clone(),
                Change { text, source_text: source.text.clone(), ..change.clone() },
            )
        });
        self.store.save(&changes.collect(), self.maps)?;
        if let Some(kinds) = change.kinds {
            item.entry.forget_guess(Field::Kinds);
            item.entry.kinds = kinds;
        }
        item.entry.text = change.text.unwrap_or(item.entry.text);
        item.entry.action_required = change.action_required.unwrap_or(item.entry.action_required);
        item.is_hidden = change.do_not_publish.unwrap_or(item.is_hidden);
        Ok(item)
    }
}

/// Only what differs goes into the map, so a note that is kept follows its author's corrections.
fn wording(item: &Item, text: String, hidden: bool) -> Change {
    let hidden = hidden || Blank::of(&text).is_some();
    let is_reworded = text != item.entry.text || (item.is_hidden && !hidden);
    Change {
        do_not_publish: (hidden != item.is_hidden).then_some(hidden),
        text: is_reworded.then_some(text),
        ..Change::default()
    }
}
