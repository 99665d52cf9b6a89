//! Reads how one bullet of a changelog writes its credit.

use std::ops::Range;

use super::{CreditHabit, CreditPattern, Reference};
use crate::formats::changelog::attribution::Position;
use crate::formats::changelog::{Changelog, Credit};
use crate::model::{Pull, Repo};
use crate::render::Links;
use crate::render::pattern::{Pattern, Slot};
use crate::text::lines;
use crate::text::references::{Lexer, TokenKind};

pub struct WrittenCredit {
    pub pattern: CreditPattern,
    pub between_pulls: Option<String>,
    pub between_authors: Option<String>,
}

impl WrittenCredit {
    /// `None` if the credit is not fit to be copied.
    pub fn of(file: &Changelog, bullet: usize) -> Option<Self> {
        let entry = file.entry(bullet);
        let (position, span) = match &file.bullet(bullet).credit {
            Credit::Front(span) => (Position::Front, span.clone()),
            // A full stop after the credit is the habit's, and not the note's.
            Credit::Behind(span) => {
                let stop = usize::from(file.text[span.end..].starts_with('.') && !entry.cut_off);
                (Position::Behind, span.start..span.end + stop)
            }
            Credit::Inside => return Self::inside(&entry.pulls[0]),
            Credit::Scattered => return None,
        };
        let line_start = lines::start_of_last(&file.text[..span.start]);
        let has_own_line = file.text[line_start..span.start].trim().is_empty();
        let text = without_commits(&file.text[span], file);
        let is_whole =
            !text.contains('\n') && text.matches('(').count() == text.matches(')').count();
        if !is_whole || entry.ids().any(|id| id.repo.is_some()) {
            return None;
        }
        let (mut pulls, mut authors) = (Vec::new(), Vec::new());
        for token in Lexer::with_definitions(&text, &file.definitions) {
            match token.kind {
                TokenKind::Pull(name) => pulls.push((token.span, name.to_pull())),
                TokenKind::Author(login) | TokenKind::Label(login) => {
                    authors.push((token.span, login))
                }
                TokenKind::Sigs(_) => return None,
                _ => {}
            }
        }
        let mut spans: Vec<(&Range<usize>, bool)> =
            pulls.iter().map(|(span, _)| (span, false)).collect();
        spans.extend(authors.iter().map(|(span, _)| (span, true)));
        spans.sort_by_key(|(span, _)| span.start);
        // What first stands between two neighbours, by whether each is an author.
        let between = |sorts: [bool; 2]| {
            let pair = spans.windows(2).find(|pair| [pair[0].1, pair[1].1] == sorts)?;
            Some(text[pair[0].0.end..pair[1].0.start].to_owned())
        };
        let (first, is_author_first) = *spans.first()?;
        let (pull_span, pull) = pulls.first()?;
        if is_mislinked(&text[pull_span.clone()], pull, file) {
            return None;
        }
        let open = &text[..first.start];
        let pattern = CreditPattern {
            position,
            open: if has_own_line { ["\n", open.trim_start()].concat() } else { open.to_owned() },
            pull: pull_reference(&text[pull_span.clone()], pull, file),
            joint: between([is_author_first, !is_author_first]).unwrap_or_default(),
            author: authors
                .first()
                .map(|(span, login)| author_reference(&text[span.clone()], login, file)),
            is_author_first,
            close: text[spans.last()?.0.end..].to_owned(),
        };
        Some(Self {
            pattern,
            between_pulls: between([false; 2]),
            between_authors: between([true; 2]),
        })
    }

    /// The note's own words link to the PR, so all that is written is the address.
    fn inside(pull: &Pull) -> Option<Self> {
        let pattern = CreditPattern {
            position: Position::Inside,
            pull: Reference { text: pull_pattern(&pull.url()?, pull), definition: None },
            author: None,
            ..CreditHabit::built_in(Links::Inline).usual
        };
        Some(Self { pattern, between_pulls: None, between_authors: None })
    }
}

/// Notes do not tell which of a PR's commits to name, so the habit leaves those out.
fn without_commits(credit: &str, file: &Changelog) -> String {
    let mut text = credit.to_owned();
    for token in Lexer::with_definitions(credit, &file.definitions) {
        if let TokenKind::Commit(_) = token.kind {
            let link = &credit[token.span];
            for written in [format!(" ({link})"), format!(", {link}"), format!(" {link}")] {
                text = text.replace(&written, "");
            }
        }
    }
    text
}

/// An address without the PR's number would send every new note to one page.
fn is_mislinked(link: &str, pull: &Pull, file: &Changelog) -> bool {
    let link = definition_of(link, file).unwrap_or_else(|| link.to_owned());
    link.rsplit_once("://").is_some_and(|(_, address)| !address.contains(&pull.number.to_string()))
}

fn pull_pattern(text: &str, pull: &Pull) -> Pattern {
    let number = pull.number.to_string();
    let repo = pull.repo.as_ref().map_or("", Repo::as_str);
    let id = if text.contains(&format!("{repo}#")) && !repo.is_empty() {
        String::new()
    } else {
        format!("#{number}")
    };
    Pattern::replacing(text, &[(repo, Slot::Repo), (&id, Slot::Id), (&number, Slot::Number)])
}

fn pull_reference(text: &str, pull: &Pull, file: &Changelog) -> Reference {
    let definition = definition_of(text, file).map(|line| pull_pattern(&line, pull));
    Reference { text: pull_pattern(text, pull), definition }
}

fn author_reference(text: &str, login: &str, file: &Changelog) -> Reference {
    let pattern = |text: &str| {
        let address = text.find("http").map_or("", |at| text[at..].trim_end_matches(')'));
        let profile = if address.contains("://") { address } else { "" };
        Pattern::replacing(text, &[(profile, Slot::Profile), (login, Slot::Login)])
    };
    Reference { text: pattern(text), definition: definition_of(text, file).map(|it| pattern(&it)) }
}

/// The line that defines `[label]`, `[label][]` or `[words][label]`.
fn definition_of(link: &str, file: &Changelog) -> Option<String> {
    let names = link.strip_prefix('[')?.strip_suffix(']')?;
    let label = names.rsplit("][").find(|name| !name.is_empty())?;
    let line = format!("[{label}]: {}", file.definitions.get(label)?);
    lines::link_definition(&line).is_some().then_some(line)
}
