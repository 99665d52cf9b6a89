//! What each negation or opposite is said of. "Added `a` and removed `b`" has the same words as
//! its reverse, but not the same objects.

use foldhash::HashSet;

use super::tokens::{Shape, Token};
use super::{Difference, Fact, senses};
use crate::text::{is_listed, verbs};

const BEFORE_OBJECT: &str = "a an the to be longer";
/// How many tokens after a word its object may stand.
const REACH: usize = 4;

/// One word for a token in any tense.
fn stem<'a>(token: &'a Token) -> &'a str {
    verbs::look_up(token.text).map_or(&token.key, |(verb, _)| verb.base)
}

/// Each token that has a sense, with that sense and the stem of its object.
fn said<'a, S>(
    tokens: &'a [Token],
    sense: impl Fn(&str) -> Option<S>,
) -> Vec<(&'a Token<'a>, S, &'a str)> {
    let is_object = |token: &&Token| {
        token.code.is_some()
            || (token.shape != Shape::Symbol && !is_listed(token.text, BEFORE_OBJECT))
    };
    let with_object = |(at, token): (usize, &'a Token)| {
        let sense = sense(&token.key)?;
        Some((token, sense, stem(tokens[at + 1..].iter().take(REACH).find(is_object)?)))
    };
    tokens.iter().enumerate().filter_map(with_object).collect()
}

/// A thing of which the two texts say opposites.
pub fn opposed(ours: &[Token], theirs: &[Token]) -> Option<Difference> {
    let (ours, theirs) = (said(ours, senses::side), said(theirs, senses::side));
    let [here, there]: [HashSet<_>; 2] =
        [&ours, &theirs].map(|all| all.iter().map(|&(_, sense, object)| (sense, object)).collect());
    ours.iter().find_map(|&(old, (pair, side), object)| {
        let opposite = ((pair, 1 - side), object);
        let is_turned = there.contains(&opposite)
            && !here.contains(&opposite)
            && !there.contains(&((pair, side), object));
        let (new, ..) = is_turned.then(|| theirs.iter().find(|it| (it.1, it.2) == opposite))??;
        Some(Difference::Changed(Fact::new("word", old.text), Fact::new("word", new.text)))
    })
}

/// A negation that has gone from one word to another, though both texts have both words.
pub fn moved_negation(ours: &[Token], theirs: &[Token]) -> Option<Difference> {
    fn negated<'a>(tokens: &'a [Token]) -> Vec<&'a str> {
        let found = said(tokens, |key| senses::is_negation(key).then_some(()));
        found.into_iter().map(|(.., object)| object).collect()
    }
    fn freed<'a>(tokens: &'a [Token], other: &[Token]) -> Option<&'a str> {
        let here = Some(negated(tokens)).filter(|here| !here.is_empty())?;
        let there: HashSet<&str> = negated(other).into_iter().collect();
        let words: HashSet<&str> = other.iter().map(stem).collect();
        here.into_iter().find(|word| words.contains(word) && !there.contains(word))
    }
    let (old, new) = (freed(ours, theirs)?, freed(theirs, ours)?);
    Some(Difference::Changed(Fact::new("negated word", old), Fact::new("negated word", new)))
}
