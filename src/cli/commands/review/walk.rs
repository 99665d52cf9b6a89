//! The loop of `relnote review`: one note, one key, one saved map.

use std::io::IsTerminal;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use console::{Key, Term};

use super::screen;
use super::store::Store;
use crate::cli::environment::variable;
use crate::cli::output;
use crate::formats::maps::Maps;
use crate::formats::maps::edit::Change;
use crate::jobs::review::{Item, Source};
use crate::model::limits;
use crate::model::{Field, Kind, Taxonomy};
use crate::outside::files;
use crate::text::blank::Blank;
use crate::text::count;

/// An item, and what this run has done to it.
struct Card {
    item: Item,
    /// What `keep` goes back to.
    original: (String, bool),
    is_answered: bool,
}

enum Step {
    Stay(Option<String>),
    Next,
    Back,
    Quit,
}

struct Walk<'a> {
    term: Term,
    store: &'a Store,
    maps: &'a Maps,
    taxonomy: &'a Taxonomy,
}

pub fn run(items: Vec<Item>, store: &Store, maps: &Maps, taxonomy: &Taxonomy) -> Result<()> {
    let walk = Walk { term: Term::stdout(), store, maps, taxonomy };
    ensure!(
        walk.term.is_term() && std::io::stdin().is_terminal(),
        "review needs a terminal; `relnote review --list` prints what waits"
    );
    let card = |item: Item| Card {
        original: (item.entry.text.clone(), item.is_hidden),
        item,
        is_answered: false,
    };
    let mut cards: Vec<Card> = items.into_iter().map(card).collect();
    let (mut at, total, mut hint) = (0, cards.len(), None);
    while let Some(card) = cards.get_mut(at) {
        let hint_line = hint.take().map_or(String::new(), |hint| format!("{hint}\n"));
        walk.term.clear_screen()?;
        walk.term.write_line(&format!(
            "{}\n{hint_line}{}",
            screen::page(&card.item, at + 1, total, taxonomy, walk.term.size().1.into()),
            screen::KEYS
        ))?;
        match walk.answer(card)? {
            Step::Stay(message) => hint = message,
            Step::Next => at += 1,
            Step::Back => at = at.saturating_sub(1),
            Step::Quit => break,
        }
    }
    let answered = cards.iter().filter(|card| card.is_answered).count();
    output::say(&format!(
        "\nReviewed {}, with {} left; the maps are in {}",
        count(answered, "note"),
        total - answered,
        store.folder().display()
    ));
    Ok(())
}

impl Walk<'_> {
    fn key(&self) -> Result<char> {
        Ok(match self.term.read_key_raw() {
            Ok(Key::Char('\u{4}') | Key::CtrlC) | Err(_) => 'q',
            Ok(Key::Char(letter)) => letter.to_ascii_lowercase(),
            Ok(Key::ArrowLeft) => 'b',
            Ok(Key::ArrowRight) => 's',
            Ok(_) => ' ',
        })
    }

    fn answer(&self, card: &mut Card) -> Result<Step> {
        let entry = &card.item.entry;
        let (change, step) = match self.key()? {
            'a' => (wording(card, card.item.suggestion.clone(), false), Step::Next),
            'k' => (wording(card, card.original.0.clone(), card.original.1), Step::Next),
            'e' => match edit(if card.is_answered { &entry.text } else { &card.item.suggestion }) {
                Ok(text) => (wording(card, text, false), Step::Next),
                Err(error) => {
                    return Ok(Step::Stay(Some(output::inert(&format!(
                        "Nothing was saved: {error:#}"
                    )))));
                }
            },
            'c' => match self.choose_kind()? {
                Some(kind) => {
                    (Change { kinds: Some(vec![kind]), ..Change::default() }, Step::Stay(None))
                }
                None => return Ok(Step::Stay(None)),
            },
            'u' => (
                Change { action_required: Some(!entry.action_required), ..Change::default() },
                Step::Stay(None),
            ),
            'h' => (Change { do_not_publish: Some(true), ..Change::default() }, Step::Next),
            's' => return Ok(Step::Next),
            'b' => return Ok(Step::Back),
            'q' => return Ok(Step::Quit),
            _ => return Ok(Step::Stay(None)),
        };
        self.save(card, change)?;
        Ok(step)
    }

    /// Each PR of a merged note gets the answer, or the others would come back as notes of their own.
    fn save(&self, card: &mut Card, change: Change) -> Result<()> {
        let item = &mut card.item;
        let for_pull = |source: &Source| {
            let text = change.text.clone().filter(|_| source.is_twin);
            (source.pull, Change { text, source_text: source.text.clone(), ..change.clone() })
        };
        let changes: Vec<(u64, Change)> = item.sources.iter().map(for_pull).collect();
        self.store.save(changes.iter().map(|(pull, change)| (*pull, change)), self.maps)?;
        if let Some(kinds) = change.kinds {
            item.entry.forget_guess(Field::Kinds);
            item.entry.kinds = kinds;
        }
        item.entry.text = change.text.unwrap_or(std::mem::take(&mut item.entry.text));
        item.entry.action_required = change.action_required.unwrap_or(item.entry.action_required);
        item.is_hidden = change.do_not_publish.unwrap_or(item.is_hidden);
        card.is_answered = true;
        Ok(())
    }

    fn choose_kind(&self) -> Result<Option<Kind>> {
        let kinds = self
            .taxonomy
            .sections
            .iter()
            .filter_map(|section| Some((&section.title, section.kinds.first()?)));
        let choices: Vec<_> = ('1'..='9').chain('a'..='p').zip(kinds).collect();
        let menu: String =
            choices.iter().map(|(key, (title, _))| format!("  [{key}] {title}\n")).collect();
        self.term
            .write_line(&output::inert(&format!("\n{menu}Which kind? Any other key keeps it.")))?;
        let key = self.key()?;
        Ok(choices.iter().find(|(own, _)| *own == key).map(|(_, (_, kind))| (*kind).clone()))
    }
}

/// Only what differs goes into the map, so a note that is kept follows its author's corrections.
fn wording(card: &Card, text: String, hidden: bool) -> Change {
    let item = &card.item;
    let hidden = hidden || Blank::of(&text).is_some();
    let is_reworded = text != item.entry.text || (item.is_hidden && !hidden);
    Change {
        do_not_publish: (hidden != item.is_hidden).then_some(hidden),
        text: is_reworded.then_some(text),
        ..Change::default()
    }
}

fn edit(text: &str) -> Result<String> {
    let path =
        tempfile::Builder::new().prefix("relnote-").suffix(".md").tempfile()?.into_temp_path();
    std::fs::write(&path, format!("{text}\n"))?;
    let fallback = if cfg!(windows) { "notepad" } else { "vi" };
    let editor =
        variable("VISUAL").or_else(|| variable("EDITOR")).unwrap_or_else(|| fallback.to_owned());
    let words = if cfg!(windows) {
        editor.split(' ').map(str::to_owned).collect()
    } else {
        vec!["sh".into(), "-c".into(), format!("{editor} \"$@\""), "sh".into()]
    };
    let status = Command::new(&words[0])
        .args(&words[1..])
        .arg(&path)
        .status()
        .with_context(|| format!("cannot run `{editor}`; set EDITOR"))?;
    ensure!(status.success(), "`{editor}` failed; set EDITOR");
    let edited =
        files::read(&path, limits::NOTE_BYTES)?.text.replace("\r\n", "\n").trim().to_owned();
    ensure!(!edited.is_empty(), "the note was left empty; `h` hides a note");
    Ok(edited)
}
