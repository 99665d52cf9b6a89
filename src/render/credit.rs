//! Writes a note's PRs and authors, as a [`CreditHabit`] says.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::Links;
use super::habits::credits::{CreditPattern, Reference};
use super::habits::{BulletHabit, CreditHabit};
use super::pattern::Slot;
use crate::formats::changelog::attribution::{MOST_PULLS_OF_AN_AUTHOR, Position};
use crate::model::{Entry, Pull};
use crate::text::escape;
use crate::text::references::is_login;

#[derive(Clone, Copy)]
pub struct CreditWriter<'a> {
    habit: &'a CreditHabit,
    pattern: &'a CreditPattern,
    between_pulls: &'a str,
    /// No `@name` may notify anybody.
    is_quiet: bool,
}

impl<'a> CreditWriter<'a> {
    pub fn new(habit: &'a CreditHabit, entry: &Entry, is_quiet: bool) -> Self {
        let has_author = entry.pulls.iter().any(|pull| !pull.authors.is_empty());
        let is_backport = matches!(&entry.pulls[..], [pick, parent]
            if pick.picks.contains(&parent.number) || pick.authors.is_empty());
        let (pattern, between_pulls) = match &habit.backport {
            Some((pattern, between)) if is_backport && has_author => (pattern, between),
            _ if has_author => (&habit.usual, &habit.between_pulls),
            _ => (&habit.anonymous, &habit.between_pulls),
        };
        Self { habit, pattern, between_pulls, is_quiet }
    }

    pub fn built_in(links: Links, is_quiet: bool) -> Self {
        let habit = &BulletHabit::built_in(links).credit;
        Self { habit, pattern: &habit.usual, between_pulls: &habit.between_pulls, is_quiet }
    }

    /// The built-in credit in the same style of links, for a note that the habit does not suit.
    pub fn fallback(self) -> Self {
        Self::built_in(self.pattern.pull.links(), self.is_quiet)
    }

    pub fn position(self) -> Position {
        self.pattern.position
    }

    /// The whole credit of some PRs, with the space that parts it from the note.
    pub fn write(self, pulls: &[Pull]) -> String {
        if pulls.is_empty() {
            return String::new();
        }
        let pattern = self.pattern;
        let mut out = String::with_capacity(200);
        out.push_str(&pattern.open);
        let is_plain_list = !pattern.is_author_first && matches!(pattern.joint.trim(), "" | ",");
        if let [only] = pulls {
            self.push_run(&mut out, &[only], only.authors.iter());
        } else if self.between_pulls != self.habit.between_pulls {
            // The parent's author wrote the change.
            self.push_run(&mut out, &Vec::from_iter(pulls), pulls[pulls.len() - 1].authors.iter());
        } else if is_plain_list && pattern.author.is_some() && pattern.position == Position::Behind
        {
            let runs = by_authors(pulls);
            let mut joint = "";
            for run in runs.iter().flat_map(|run| run.chunks(MOST_PULLS_OF_AN_AUTHOR)) {
                out.push_str(joint);
                self.push_run(&mut out, run, run[0].authors.iter());
                // After a comma, the next PR's author would read as this one's too.
                joint = if run[0].authors.is_empty() { "; " } else { &pattern.joint };
            }
        } else {
            let mut seen = HashSet::default();
            let authors = pulls.iter().flat_map(|pull| &pull.authors).filter(|it| seen.insert(*it));
            self.push_run(&mut out, &Vec::from_iter(pulls), authors);
        }
        out + &pattern.close
    }

    /// Some PRs, and the authors of all of them.
    fn push_run<'e>(
        self,
        out: &mut String,
        pulls: &[&Pull],
        authors: impl Iterator<Item = &'e String>,
    ) {
        let mut authors = authors.peekable();
        let has_authors = self.pattern.author.is_some() && authors.peek().is_some();
        let push_pulls = |out: &mut String| {
            for (at, pull) in pulls.iter().enumerate() {
                out.push_str(if at == 0 { "" } else { self.between_pulls });
                self.push_pull(out, pull);
            }
        };
        let push_authors = |out: &mut String| {
            for (at, login) in authors.enumerate() {
                out.push_str(if at == 0 { "" } else { &self.habit.between_authors });
                self.push_author(out, pulls[0], login);
            }
        };
        if !has_authors {
            push_pulls(out);
        } else if self.pattern.is_author_first {
            push_authors(out);
            out.push_str(&self.pattern.joint);
            push_pulls(out);
        } else {
            push_pulls(out);
            out.push_str(&self.pattern.joint);
            push_authors(out);
        }
    }

    pub fn push_pull(self, out: &mut String, pull: &Pull) {
        let pattern = &self.pattern.pull.text;
        // `GH-12` cannot say that a PR is another repository's.
        let can_name_it = !pull.is_abroad || pattern.has(Slot::Id) || pattern.has(Slot::Repo);
        if !can_name_it || !pattern.push_to(out, |slot| self.value(slot, pull, "")) {
            out.push_str(&pull.id().to_string());
        }
    }

    pub fn push_author(self, out: &mut String, pull: &Pull, login: &str) {
        let Some(author) = &self.pattern.author else { return };
        if !is_login(login) {
            out.push_str(&escape::mentions(&escape::inline(login)));
        } else if self.is_quiet
            && author.links() == Links::Plain
            && self.position() == Position::Behind
        {
            out.extend(["`@", login, "`"]);
        } else {
            author.text.push_to(out, |slot| self.value(slot, pull, login));
        }
    }

    /// The `[label]: target` lines that the credit of these PRs refers to.
    pub fn definitions(self, pulls: &[Pull]) -> Vec<String> {
        let line = |reference: &Reference, pull: &Pull, login: &str| {
            reference.definition.as_ref()?.fill(|slot| self.value(slot, pull, login))
        };
        let mut lines = Vec::new();
        for pull in pulls {
            lines.extend(line(&self.pattern.pull, pull, ""));
            let logins = pull.authors.iter().filter(|login| is_login(login));
            lines.extend(
                logins.filter_map(|login| line(self.pattern.author.as_ref()?, pull, login)),
            );
        }
        lines
    }

    fn value<'v>(self, slot: Slot, pull: &'v Pull, login: &'v str) -> Option<Cow<'v, str>>
    where
        'a: 'v,
    {
        Some(match slot {
            Slot::Id => pull.id().to_string().into(),
            Slot::Number => pull.number.to_string().into(),
            Slot::Url => pull.url()?.into(),
            Slot::Login => login.into(),
            Slot::Profile => pull.author_url(login).into(),
            Slot::Repo => match (&pull.repo, &self.habit.home) {
                (Some(own), Some(home)) if own == home => home.as_str().into(),
                (own, home) => own.as_ref().or(home.as_ref())?.as_str().into(),
            },
            _ => return None,
        })
    }
}

/// Gathers the PRs that have the same authors, so that those are credited once.
fn by_authors(pulls: &[Pull]) -> Vec<Vec<&Pull>> {
    let mut runs: Vec<Vec<&Pull>> = Vec::new();
    let mut positions = HashMap::default();
    for pull in pulls {
        let at = *positions.entry(&pull.authors).or_insert(runs.len());
        match runs.get_mut(at) {
            Some(run) => run.push(pull),
            None => runs.push(vec![pull]),
        }
    }
    runs
}
