//! How a project credits a bullet's PRs and authors. `render/credit.rs` writes that.

mod written;

use super::Past;
use super::vote::Vote;
use crate::formats::changelog::WrittenRelease;
use crate::formats::changelog::attribution::Position;
use crate::model::Repo;
use crate::render::Links;
use crate::render::pattern::{Pattern, Slot};
use written::WrittenCredit;

/// If fewer credits than this name an author, the project names none.
const LEAST_SHARE_WITH_AUTHOR: f32 = 0.25;

#[derive(Clone, Debug)]
pub struct CreditHabit {
    pub usual: CreditPattern,
    /// For a note whose author is not known.
    pub anonymous: CreditPattern,
    /// For a backport and its parent, if the project tells them apart, with what stands between them.
    pub backport: Option<(CreditPattern, String)>,
    pub between_pulls: String,
    pub between_authors: String,
    /// The repository that the file links to, as it spells that.
    pub home: Option<Repo>,
}

/// In ` (#12, @ana)`, `open` is ` (`, `joint` is `, ` and `close` is `)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CreditPattern {
    pub position: Position,
    pub open: String,
    pub pull: Reference,
    pub joint: String,
    pub author: Option<Reference>,
    pub is_author_first: bool,
    pub close: String,
}

/// How one PR or author is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reference {
    pub text: Pattern,
    /// The `[label]: target` line that a link by reference needs.
    pub definition: Option<Pattern>,
}

impl Reference {
    fn built_in(text: &str) -> Self {
        let slots = [
            ("ID", Slot::Id),
            ("URL", Slot::Url),
            ("LOGIN", Slot::Login),
            ("PROFILE", Slot::Profile),
        ];
        Self { text: Pattern::replacing(text, &slots), definition: None }
    }

    pub fn links(&self) -> Links {
        let has_target = [Slot::Url, Slot::Profile].into_iter().any(|slot| self.text.has(slot))
            || self.text.literals().any(|text| text.contains("://"));
        if has_target || self.definition.is_some() { Links::Inline } else { Links::Plain }
    }
}

impl CreditHabit {
    pub(super) fn built_in(links: Links) -> Self {
        let (pull, author) = match links {
            Links::Inline => ("[ID](URL)", "[@LOGIN](PROFILE)"),
            Links::Plain => ("ID", "@LOGIN"),
        };
        let usual = CreditPattern {
            position: Position::Behind,
            open: " (".to_owned(),
            pull: Reference::built_in(pull),
            joint: ", ".to_owned(),
            author: Some(Reference::built_in(author)),
            is_author_first: false,
            close: ")".to_owned(),
        };
        Self {
            anonymous: usual.clone(),
            usual,
            backport: None,
            between_pulls: ", ".to_owned(),
            between_authors: ", ".to_owned(),
            home: None,
        }
    }

    /// For a project whose bullets credit no PR. It names authors only if they do.
    pub(super) fn unseen(past: &Past, links: Links) -> Self {
        let mut habit = Self::built_in(links);
        let names_author = |written: &WrittenRelease| {
            written.blocks().iter().any(|block| written.file.block_text(block).contains('@'))
        };
        if !past.listing().iter().any(|(written, _)| names_author(written)) {
            habit.usual.author = None;
        }
        habit
    }

    /// `None` if no bullet has a credit to copy.
    pub(super) fn learn(past: &Past) -> Option<Self> {
        let (mut with_author, mut without) = (Vote::default(), Vote::default());
        let (mut between_pulls, mut between_authors) = (Vote::default(), Vote::default());
        let (mut backports, mut homes) = (Vote::default(), Vote::default());
        for (file, bullet, weight) in past.bullets() {
            let Some(example) = WrittenCredit::of(file, bullet) else { continue };
            file.entry(bullet).pulls[0]
                .repo
                .iter()
                .for_each(|repo| homes.add(repo.clone(), weight));
            match example.between_pulls {
                Some(words) if words.contains("PR") => {
                    backports.add((example.pattern, words), weight);
                    continue;
                }
                Some(between) => between_pulls.add(between, weight),
                None => {}
            }
            example.between_authors.into_iter().for_each(|it| between_authors.add(it, weight));
            let vote =
                if example.pattern.author.is_some() { &mut with_author } else { &mut without };
            vote.add(example.pattern, weight);
        }
        let backport = backports.winner();
        let all = with_author.total() + without.total();
        let names_authors = with_author.total() >= all * LEAST_SHARE_WITH_AUTHOR;
        let usual = if names_authors { with_author.winner() } else { without.winner() };
        let usual =
            usual.or_else(|| Some(Self::built_in(backport.as_ref()?.0.pull.links()).usual))?;
        // A bullet that lacks its author is often one that was written in haste, and is no model.
        let is_model = without.total() >= all * LEAST_SHARE_WITH_AUTHOR;
        let anonymous = if is_model { without.winner() } else { None };
        let has_commas = usual.open.contains('(') || usual.joint.contains(',');
        let separator = || if has_commas { ", " } else { " " }.to_owned();
        Some(Self {
            anonymous: anonymous.unwrap_or_else(|| usual.without_author()),
            between_pulls: between_pulls.winner().unwrap_or_else(separator),
            between_authors: between_authors.winner().unwrap_or_else(separator),
            usual,
            backport,
            home: homes.winner(),
        })
    }

    /// Changes every PR and author that is not written in this style.
    pub(super) fn set_links(&mut self, links: Links) {
        let wanted = Self::built_in(links).usual;
        let backport = self.backport.as_mut().map(|(pattern, _)| pattern);
        for pattern in [&mut self.usual, &mut self.anonymous].into_iter().chain(backport) {
            if pattern.pull.links() == links {
                continue;
            }
            if pattern.position != Position::Behind {
                pattern.clone_from(&wanted);
            }
            pattern.pull = wanted.pull.clone();
            if pattern.author.is_some() {
                pattern.author.clone_from(&wanted.author);
            }
        }
    }
}

impl CreditPattern {
    fn without_author(&self) -> Self {
        let mut pattern = Self { author: None, ..self.clone() };
        if self.author.is_some() && self.position == Position::Behind {
            let is_enclosed = self.open.contains('(') || self.is_author_first;
            let (open, close) = if is_enclosed { (" (", ")") } else { (self.open.as_str(), "") };
            let stop = if self.close.ends_with('.') { "." } else { "" };
            (pattern.open, pattern.close) = (open.to_owned(), [close, stop].concat());
        }
        pattern
    }
}
