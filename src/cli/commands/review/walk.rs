//! The loop of `relnote review`: one note, one key, one saved map.

use std::io::IsTerminal;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use console::{Key, Term};

use super::screen;

use crate::cli::environment::variable;
use crate::cli::output;
use crate::formats::maps::Override;
use crate::jobs::weekly::answers::ChangedOnDisk;
use crate::jobs::weekly::review::{Answer, Session};
use crate::model::{Kind, Taxonomy, limits};
use crate::outside::files;
use crate::text::count;

struct Walk<'a> {
    term: Term,
    taxonomy: &'a Taxonomy,
}

pub fn run(mut session: Session, folder: &Path, taxonomy: &Taxonomy) -> Result<()> {
    let walk = Walk { term: Term::stdout(), taxonomy };
    ensure!(
        walk.term.is_term() && std::io::stdin().is_terminal(),
        "review needs a terminal; `relnote review --list` prints what waits"
    );
    let (total, mut hint) = (session.total, String::new());
    while let Some(item) = session.current() {
        let like = session.like();
        let page =
            screen::page(item, like, (session.position + 1, total), taxonomy, walk.term.size());
        let keys = screen::keys(like.is_some());
        walk.term.clear_screen()?;
        walk.term.write_line(&format!("{page}\n{}{keys}", std::mem::take(&mut hint)))?;
        let relabel = |labels| Answer::Relabel(Box::new(labels));
        let none = Override::default();
        let answer = match walk.key()? {
            'a' => Answer::Accept,
            'k' => Answer::Keep,
            'e' => match edit(session.text_to_edit()) {
                Ok(text) => Answer::Reword(text),
                Err(error) => {
                    hint = output::inert(&format!("Nothing was saved: {error:#}\n"));
                    continue;
                }
            },
            'j' => Answer::Join,
            'c' => match walk.choose_kind()? {
                Some(kind) => relabel(Override { kinds: Some(vec![kind]), ..none }),
                None => continue,
            },
            'u' => relabel(Override { action_required: Some(!item.entry.action_required), ..none }),
            'h' => Answer::Hide,
            's' => Answer::Skip,
            'b' => Answer::Back,
            'q' => break,
            _ => continue,
        };
        match session.answer(answer) {
            Err(error) if error.is::<ChangedOnDisk>() => {
                hint = output::inert(&format!("Nothing was saved: {error}. `s` skips it.\n"));
            }
            result => result?,
        }
    }
    output::say(&format!(
        "\nReviewed {}, with {} left; the maps are in {}",
        count(session.answered(), "note"),
        total - session.answered(),
        folder.display()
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
