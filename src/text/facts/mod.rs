//! A note's facts are the parts that a rewording must keep: code, flags, identifiers, numbers,
//! versions, links, negations, stages, and opposites such as enabled and disabled.
//!
//! Backticks, quotes, tense and the letter case of prose are no facts. Neither are other ordinary
//! words, so equal facts do not prove that two notes are the same; different facts prove that they
//! are not. Reading facts costs far more than [`super::wording`], so find candidates with that.

mod objects;
mod senses;
mod spellings;
pub mod tokens;

use std::cell::{LazyCell, OnceCell};
use std::fmt;

use foldhash::HashSet;

use super::{excerpt, is_listed, split_prefix, verbs};
pub use senses::turning_words;
use spellings::Spellings;
use tokens::{Shape, Token};

/// How much of a fact a message quotes.
const LONGEST_QUOTE: usize = 80;

/// One fact, as messages name it: "the flag `--fast`".
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    kind: &'static str,
    text: String,
}

impl Fact {
    fn new(kind: &'static str, text: &str) -> Self {
        Self { kind, text: excerpt(text.trim_matches('`'), LONGEST_QUOTE) }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} `{}`", self.kind, self.text)
    }
}

/// How a second text departs from a first. It prints as a predicate: "loses the flag `--fast`".
#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    Lost(Fact),
    Added(Fact),
    Changed(Fact, Fact),
    Swapped(Fact, Fact),
}

impl Difference {
    /// Whether the two texts cannot both be true, as opposed to one saying more. A link may move.
    pub fn is_contradiction(&self) -> bool {
        match self {
            Self::Lost(fact) | Self::Added(fact) => fact.kind == "negation",
            Self::Changed(fact, _) | Self::Swapped(fact, _) => fact.kind != "link",
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lost(fact) => write!(f, "loses {fact}"),
            Self::Added(fact) => write!(f, "adds {fact}"),
            Self::Changed(old, new) => write!(f, "changes {old} to `{}`", new.text),
            Self::Swapped(one, other) => write!(f, "swaps {one} and `{}`", other.text),
        }
    }
}

/// The first fact in which `after` differs from `before`.
pub fn difference(before: &str, after: &str) -> Option<Difference> {
    if before == after {
        return None;
    }
    let (before, after) = (Facts::of(before), Facts::of(after));
    match (before.lost_in(&after), after.added_to(&before)) {
        (Some(old), Some(new)) if old.kind == new.kind => Some(Difference::Changed(old, new)),
        (Some(old), _) => Some(Difference::Lost(old)),
        (None, Some(new)) => Some(Difference::Added(new)),
        (None, None) => before.turned_in(&after),
    }
}

/// The first fact of `part` that `whole` lacks or contradicts. `whole` may have further facts.
pub fn lost(part: &str, whole: &str) -> Option<Difference> {
    let (part, whole) = (Facts::of(part), Facts::of(whole));
    part.lost_in(&whole).map(Difference::Lost).or_else(|| part.turned_in(&whole))
}

struct Facts<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// The tokens whose letter case counts, as they are spelled.
    exact: HashSet<&'a str>,
    /// Slow to make, and needless while the texts have the same words.
    spellings: OnceCell<Spellings>,
    keys: HashSet<String>,
    /// The keys of each two tokens that stand side by side.
    neighbours: HashSet<(String, String)>,
    /// Stages, states of a switch and units.
    states: HashSet<&'static str>,
}

impl<'a> Facts<'a> {
    fn of(text: &'a str) -> Self {
        let tokens = tokens::tokens(text);
        Self {
            text,
            spellings: OnceCell::new(),
            exact: tokens.iter().filter(|t| t.keeps_case()).map(|token| token.text).collect(),
            keys: tokens.iter().map(|token| token.key.clone()).collect(),
            neighbours: tokens
                .windows(2)
                .map(|two| (two[0].key.clone(), two[1].key.clone()))
                .collect(),
            states: (0..tokens.len()).filter_map(|at| state(&tokens, at)).collect(),
            tokens,
        }
    }

    fn spellings(&self) -> &Spellings {
        self.spellings.get_or_init(|| Spellings::of(&self.tokens))
    }

    fn has(&self, token: &Token) -> bool {
        let is_spelled_so = if token.keeps_case() {
            self.exact.contains(token.text)
        } else {
            self.keys.contains(&token.key)
        };
        is_spelled_so || self.spellings().include(token)
    }

    /// Whether the token at `at` is part of a name that `other` runs together or abbreviates.
    fn is_respelled_in(&self, at: usize, other: &Self) -> bool {
        spellings::runs_over(&self.tokens, at).any(|run| {
            (run.len() > 1 && other.keys.contains(&spellings::joined(run)))
                || other.spellings().abbreviate(run)
        })
    }

    /// The first of these facts that `before` does not state.
    fn added_to(&self, before: &Self) -> Option<Fact> {
        let bare = LazyCell::new(|| spellings::bare_words(&before.tokens));
        self.missing_from(before, |at| spellings::completes_name(&self.tokens, at, &bare))
    }

    /// As [`Self::missing_from`], and what an editor may add but not take away: a proper name, a
    /// `component:` prefix, "by default", and the order of the tokens in code.
    fn lost_in(&self, other: &Self) -> Option<Fact> {
        let prefix_end =
            split_prefix(self.text).map_or(0, |(_, rest)| self.text.len() - rest.len());
        let lost_at = |(at, token): (usize, &Token)| {
            let previous = at.checked_sub(1).map(|before| &self.tokens[before]);
            if let Some(code) = &token.code {
                let previous = previous.filter(|previous| previous.code == token.code)?;
                let pair = (previous.key.clone(), token.key.clone());
                return (!other.neighbours.contains(&pair))
                    .then(|| Fact::new("code", &self.text[code.clone()]));
            }
            if token.key == "default" && previous.is_some_and(|previous| previous.key == "by") {
                return (!other.has(token)).then(|| Fact::new("words", "by default"));
            }
            let is_within_sentence = previous
                .is_some_and(|previous| previous.shape != Shape::Symbol)
                && !self.text[..token.span.start].trim_end_matches(' ').ends_with('\n');
            let is_name = token.span.start < prefix_end
                || (is_within_sentence && token.text.starts_with(char::is_uppercase));
            let is_plain = token.shape == Shape::Word
                && state(&self.tokens, at).is_none()
                && verbs::look_up(token.text).is_none();
            let is_this_pr =
                token.key == "pr" && previous.is_some_and(|it| is_listed(it.text, "this"));
            let is_kept = || other.has(token) || self.is_respelled_in(at, other);
            (is_name && is_plain && !is_this_pr && !is_kept())
                .then(|| Fact::new("name", token.text))
        };
        let missing = self.missing_from(other, |_| false);
        missing.or_else(|| self.tokens.iter().enumerate().find_map(lost_at))
    }

    /// The first of these facts that `other` does not state, but for the tokens that are excused.
    fn missing_from(&self, other: &Self, is_excused: impl Fn(usize) -> bool) -> Option<Fact> {
        for at in 0..self.tokens.len() {
            if let Some(fact) = self.missing_at(at, other)
                && !is_excused(at)
                && !self.is_respelled_in(at, other)
            {
                return Some(fact);
            }
        }
        self.negation_missing_from(other)
    }

    /// A negation more than `other` has, counting those that it says in other words.
    fn negation_missing_from(&self, other: &Self) -> Option<Fact> {
        let surplus = |ours: &Self, theirs: &Self, sense: fn(&str, &str) -> bool| {
            ours.words_that(sense).count().saturating_sub(theirs.words_that(sense).count())
        };
        let is_negation =
            |key: &str, next: &str| senses::is_negation(key) && (key, next) != ("not", "only");
        if surplus(self, other, is_negation) == 0 {
            return None;
        }
        let ended = surplus(self, other, |key, next| (key, next) == ("no", "longer"));
        let reworded = surplus(other, self, senses::implies_negation)
            + surplus(other, self, senses::tells_of_fault).min(ended);
        let kept = other.words_that(is_negation).count() + reworded;
        Some(Fact::new("negation", self.words_that(is_negation).nth(kept)?.text))
    }

    fn missing_at(&self, at: usize, other: &Self) -> Option<Fact> {
        let token = &self.tokens[at];
        let written = &self.text[token.span.clone()];
        if let Some(state) = state(&self.tokens, at) {
            let kind = if follows_number(&self.tokens, at) { "unit" } else { "word" };
            let is_kept = other.states.contains(state)
                || may_mean_lets(&self.tokens[at..])
                || (token.code.is_some() && other.has(token));
            return (!is_kept).then(|| Fact::new(kind, written));
        }
        let is_kept = other.has(token);
        let kind = match token.shape {
            Shape::Link => "link",
            Shape::Flag => "flag",
            Shape::Number if written.contains('.') && written != token.text => "version",
            Shape::Number => "number",
            Shape::Identifier => "name",
            Shape::Symbol if token.code.is_none() && self.is_operator(at) => "symbol",
            Shape::Word if token.is_suffix => "unit",

            Shape::Word | Shape::Symbol => "",
        };
        if !is_kept && !kind.is_empty() {
            return Some(Fact::new(kind, written));
        }
        let Some(code) = &token.code else {
            let digits = senses::number(&token.key)?;
            return (!is_kept && !other.keys.contains(digits))
                .then(|| Fact::new("number", written));
        };
        (!is_kept).then(|| Fact::new("code", &self.text[code.clone()]))
    }

    /// A comparison, a logical operator or the `@` of a mention. An arrow only stands for "to".
    fn is_operator(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let (before, rest) = self.text.split_at(token.span.start);
        let is_arrow = token.text == ">" && before.ends_with(['-', '=']);
        let wraps_link =
            rest.starts_with("<http") || at > 0 && self.tokens[at - 1].shape == Shape::Link;
        let is_doubled = rest.starts_with("&&") || rest.starts_with("||");
        is_doubled || ("<>≤≥≠^@".contains(token.text) && !is_arrow && !wraps_link)
    }

    /// The tokens that have a sense, which goes by a token's key and that of the next.
    fn words_that(&self, sense: fn(&str, &str) -> bool) -> impl Iterator<Item = &Token<'a>> {
        let has_sense = move |&at: &usize| sense(&self.tokens[at].key, next_key(&self.tokens, at));
        (0..self.tokens.len()).filter(has_sense).map(|at| &self.tokens[at])
    }

    /// How `other` says the opposite with the same names and numbers.
    fn turned_in(&self, other: &Self) -> Option<Difference> {
        let changed = |(old, new): (&Token, &Token)| {
            Difference::Changed(Fact::new("word", old.text), Fact::new("word", new.text))
        };
        self.opposite_in(other)
            .or_else(|| self.negated_in(other))
            .or_else(|| other.negated_in(self).map(|(new, old)| (old, new)))
            .map(changed)
            .or_else(|| self.swapped_in(other))
            .or_else(|| objects::opposed(&self.tokens, &other.tokens))
            .or_else(|| objects::moved_negation(&self.tokens, &other.tokens))
    }

    /// A word that `other` has less often, while it has the opposite more often.
    fn opposite_in<'b>(&'b self, other: &'b Self) -> Option<(&'b Token<'a>, &'b Token<'a>)> {
        let sides = |facts: &'b Self| {
            let mut sides: [[Vec<&Token>; 2]; senses::OPPOSITES.len()] = Default::default();
            for token in &facts.tokens {
                if let Some((pair, side)) = senses::side(&token.key) {
                    sides[pair][side].push(token);
                }
            }
            sides
        };
        sides(self).iter().zip(&sides(other)).find_map(|(ours, theirs)| {
            [(0, 1), (1, 0)].into_iter().find_map(|(side, opposite)| {
                Some((
                    *ours[side].get(theirs[side].len())?,
                    *theirs[opposite].get(ours[opposite].len())?,
                ))
            })
        })
    }

    /// A word that is only here, such as "valid", and its negation that is only in `other`.
    fn negated_in<'b>(&'b self, other: &'b Self) -> Option<(&'b Token<'a>, &'b Token<'a>)> {
        const SHORTEST_STEM: usize = 3;
        other.tokens.iter().filter(|new| !self.has(new)).find_map(|new| {
            let stems = senses::NEGATING_PREFIXES.iter().filter_map(|p| new.key.strip_prefix(p));
            let stem = stems
                .filter(|stem| stem.len() >= SHORTEST_STEM)
                .find(|stem| self.keys.contains(*stem) && !other.keys.contains(*stem))?;
            Some((self.tokens.iter().find(|old| old.key == stem)?, new))
        })
    }

    /// Two values that have changed places, as in "from 5 to 10" or "renamed `a` to `b`".
    fn swapped_in(&self, other: &Self) -> Option<Difference> {
        let swapped = |old: &Token, new: &Token| {
            Difference::Swapped(Fact::new("value", old.text), Fact::new("value", new.text))
        };
        if let (Some(old), Some(new)) = (self.target_lost_in(other), other.target_lost_in(self)) {
            return Some(swapped(old, new));
        }
        let (ours, theirs) = (self.values_shared_with(other), other.values_shared_with(self));
        let (old, new) = ours.iter().zip(&theirs).find(|(old, new)| old.key != new.key)?;
        Some(swapped(old, new))
    }

    /// A name or value that both texts have, but that follows "to" or "of" only here.
    fn target_lost_in(&self, other: &Self) -> Option<&Token<'a>> {
        let is_lost = |two: &&[Token]| {
            let (word, target) = (&two[0], &two[1]);
            ["to", "of", "with", "by"].contains(&word.key.as_str())
                && (target.code.is_some()
                    || !matches!(target.shape, Shape::Word | Shape::Symbol)
                    || senses::state(&target.key, "").is_some())
                && other.has(target)
                && !other.neighbours.contains(&(word.key.clone(), target.key.clone()))
        };
        self.tokens.windows(2).find(is_lost).map(|two| &two[1])
    }

    /// The numbers and truth values that `other` has too, in the order of their first mention.
    fn values_shared_with(&self, other: &Self) -> Vec<&Token<'a>> {
        let mut seen = HashSet::default();
        let is_value = |token: &&Token| {
            token.shape == Shape::Number || ["true", "false"].contains(&token.key.as_str())
        };
        let values = self.tokens.iter().filter(is_value);
        values.filter(|token| other.keys.contains(&token.key) && seen.insert(&token.key)).collect()
    }
}

/// In "this enables…" and "Enabled the agent to retry" nothing is switched on.
fn may_mean_lets(from: &[Token]) -> bool {
    const MOST_WORDS_OF_WHO: usize = 3;
    let is_aim = |two: &[Token]| two[0].key == "to" && two[1].shape == Shape::Word;
    match from[0].text {
        "enables" | "enabling" => true,
        "Enable" | "Enables" | "Enabled" => {
            from.windows(2).skip(2).take(MOST_WORDS_OF_WHO).any(is_aim)
        }
        _ => false,
    }
}

fn next_key<'a>(tokens: &'a [Token], at: usize) -> &'a str {
    tokens.get(at + 1).map_or("", |next| &next.key)
}

fn follows_number(tokens: &[Token], at: usize) -> bool {
    at > 0 && tokens[at - 1].shape == Shape::Number
}

fn state(tokens: &[Token], at: usize) -> Option<&'static str> {
    let token = &tokens[at];
    if let Some(unit) = senses::unit(&token.key)
        && follows_number(tokens, at)
    {
        return Some(unit);
    }
    let next = next_key(tokens, at);
    let has_number =
        |after: usize| tokens.get(at + after).is_some_and(|it| it.shape == Shape::Number);
    if let Some(bound) = senses::bound(&token.key)
        && has_number(1 + usize::from(next == "than"))
    {
        return Some(bound);
    }
    if token.shape == Shape::Word { senses::state(&token.key, next) } else { None }
}

#[cfg(test)]
mod tests;
