//! A note's facts are the parts that a rewording must keep: code, flags, identifiers, numbers,
//! versions, links, negations, stages, and opposites such as enabled and disabled.
//!
//! Backticks, quotes, tense and the letter case of prose are no facts. Neither are other ordinary
//! words, so equal facts do not prove that two notes are the same; different facts prove that they
//! are not. Reading facts costs far more than [`super::wording`], so find candidates with that.

mod objects;
mod senses;
pub mod tokens;

use std::cell::OnceCell;
use std::fmt;

use foldhash::HashSet;

use super::{excerpt, split_prefix, verbs};
pub use senses::turning_words;
use tokens::{Shape, Token};

/// How many words may be run together in a name, as in "persistent volume claim".
const MOST_WORDS_IN_A_NAME: usize = 5;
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
    match (before.lost_in(&after), after.missing_from(&before)) {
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
    /// The keys of the other tokens, alone and run together. Few comparisons need them.
    loose: OnceCell<HashSet<String>>,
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
            loose: OnceCell::new(),
            exact: tokens.iter().filter(|t| keeps_case(t)).map(|token| token.text).collect(),
            keys: tokens.iter().map(|token| token.key.clone()).collect(),
            neighbours: tokens
                .windows(2)
                .map(|two| (two[0].key.clone(), two[1].key.clone()))
                .collect(),
            states: (0..tokens.len()).filter_map(|at| state(&tokens, at)).collect(),
            tokens,
        }
    }

    fn loose_keys(&self) -> HashSet<String> {
        let mut loose = HashSet::default();
        for (at, token) in self.tokens.iter().enumerate().filter(|(_, token)| !keeps_case(token)) {
            loose.insert(token.key.clone());
            loose.extend(senses::number(&token.key).map(str::to_owned));
            loose.extend(initials(token));
            let mut joined = token.text.to_lowercase();
            for next in self.tokens[at + 1..].iter().take(MOST_WORDS_IN_A_NAME - 1) {
                loose.insert(joined.clone() + &next.key);
                joined += &next.text.to_lowercase();
            }
        }
        loose
    }

    fn has(&self, token: &Token) -> bool {
        let is_spelled_so = if keeps_case(token) {
            self.exact.contains(token.text)
        } else {
            self.keys.contains(&token.key)
        };
        is_spelled_so
            || self.loose.get_or_init(|| self.loose_keys()).contains(&token.key)
            || initials(token).is_some_and(|initials| self.keys.contains(&initials))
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
            (is_name && is_plain && !other.has(token)).then(|| Fact::new("name", token.text))
        };
        self.missing_from(other).or_else(|| self.tokens.iter().enumerate().find_map(lost_at))
    }

    /// The first of these facts that `other` does not state.
    fn missing_from(&self, other: &Self) -> Option<Fact> {
        let missing = (0..self.tokens.len()).find_map(|at| self.missing_at(at, other));
        missing.or_else(|| {
            let implied = |facts: &Self| {
                facts.tokens.iter().filter(|token| senses::implies_negation(&token.key)).count()
            };
            let reworded = implied(other).saturating_sub(implied(self));
            let extra = self.negations().nth(other.negations().count() + reworded)?;
            Some(Fact::new("negation", extra.text))
        })
    }

    fn missing_at(&self, at: usize, other: &Self) -> Option<Fact> {
        let token = &self.tokens[at];
        let written = &self.text[token.span.clone()];
        if let Some(state) = state(&self.tokens, at) {
            let kind = if follows_number(&self.tokens, at) { "unit" } else { "word" };
            // In "this enables users to…" nothing is switched on.
            let may_mean_lets = ["enables", "enabling"].contains(&token.text);
            let is_kept = other.states.contains(state)
                || may_mean_lets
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

    fn negations(&self) -> impl Iterator<Item = &Token<'a>> {
        self.tokens.iter().filter(|token| senses::is_negation(&token.key))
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

/// `HTTP_PROXY` is not `http_proxy`, but "statefulset" in prose is a StatefulSet.
fn keeps_case(token: &Token) -> bool {
    token.code.is_some() || token.is_suffix || token.text.contains('_')
}

/// `pvc` for PersistentVolumeClaim.
fn initials(token: &Token) -> Option<String> {
    let capitals = token.text.chars().filter(char::is_ascii_uppercase);
    let initials = (token.shape == Shape::Identifier).then(|| capitals.collect::<String>())?;
    (initials.len() >= 3).then(|| initials.to_lowercase())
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
    let next = tokens.get(at + 1).map_or("", |next| &next.key);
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
mod tests {
    use super::*;

    #[test]
    fn a_rewording_keeps_the_facts() {
        for (before, after) in [
            ("fix --gear-count in widgetd", "Fixed the `--gear-count` flag in `widgetd`."),
            ("Built with go1.25.1", "Built with Go `v1.25.1`."),
            ("gear pools leak", "Fixed a leak in each `GearPool`."),
            ("Fixed PVC resizing", "Fixed resizing of a PersistentVolumeClaim."),
            ("Gears are generally available", "Promoted gears to GA."),
            ("It doesn't spin for 500ms", "It does not spin for `500 ms`."),
            ("Do not exit, retry", "Retried instead of exiting."),
            ("Added two gears (KEP-12)", "Added 2 gears (KEP #12)."),
            (
                "Set \"mode=fast\" (see <https://example.com/a>)",
                "Set `mode=fast`; see [this](https://example.com/a).",
            ),
            ("widgetd: spin is true by default", "Enabled spin by default in widgetd."),
        ] {
            assert_eq!(difference(before, after), None, "{before}");
        }
    }

    #[test]
    fn the_first_fact_that_differs_is_named() {
        for (before, after, named) in [
            ("Added --fast", "Added a flag", "loses the flag `--fast`"),
            ("Added -v", "Added -V", "changes the flag `-v` to `-V`"),
            ("Needs v1.2", "Needs v1.3", "changes the version `v1.2` to `v1.3`"),
            ("Set it to -1", "Set it to 1", "changes the number `-1` to `1`"),
            ("Uses 100m", "Uses 100Mi", "changes the unit `m` to `Mi`"),
            ("Uses 100m", "Uses 100M", "changes the unit `m` to `M`"),
            ("Waits 5 seconds", "Waits 5 minutes", "changes the unit `seconds` to `minutes`"),
            (
                "Reads HTTP_PROXY",
                "Reads http_proxy",
                "changes the name `HTTP_PROXY` to `http_proxy`",
            ),
            ("Allowed `*`", "Allowed `?`", "changes the code `*` to `?`"),
            ("Allowed `a b`", "Allowed `b a`", "loses the code `a b`"),
            ("Allowed C#", "Allowed C", "loses the name `C#`"),
            ("Rejected n < 0", "Rejected n > 0", "changes the symbol `<` to `>`"),
            ("Fixed gears on Windows", "Fixed gears", "loses the name `Windows`"),
            ("widgetd: fixed gears", "Fixed gears", "loses the name `widgetd`"),
            ("Fixed it", "Fixed it: https://example.com.", "adds the link `https://example.com`"),
            ("It warns by default", "It warns", "loses the words `by default`"),
            ("It is not ready", "It is ready", "loses the negation `not`"),
            ("Promoted it to beta", "Promoted it to GA", "changes the word `beta` to `GA`"),
            ("Added gears", "Removed gears", "changes the word `Added` to `Removed`"),
            ("Kept valid gears", "Kept invalid gears", "changes the word `valid` to `invalid`"),
            ("Renamed `a` to `b`", "Renamed `b` to `a`", "swaps the value `b` and `a`"),
            (
                "Add `a`, remove `b`",
                "Removed `a`, added `b`",
                "changes the word `Add` to `Removed`",
            ),
            (
                "It does not turn, but does spin",
                "It does turn, but does not spin",
                "changes the negated word `turn` to `spin`",
            ),
            (
                "Needs more than 3 gears",
                "Needs at least 3 gears",
                "changes the word `more` to `least`",
            ),
            ("Has 5 gears, 7 cogs", "Has 7 gears, 5 cogs", "swaps the value `5` and `7`"),
        ] {
            assert_eq!(
                difference(before, after).map(|d| d.to_string()).as_deref(),
                Some(named),
                "{before}"
            );
        }
    }

    #[test]
    fn a_longer_note_may_hold_all_the_facts_of_a_shorter() {
        let (short, long) = ("Fixed `--fast`.", "Fixed `--fast`, which broke in v1.2.");
        assert_eq!(lost(short, long), None);
        assert_eq!(lost(long, short).unwrap().to_string(), "loses the version `v1.2`");
    }
}
