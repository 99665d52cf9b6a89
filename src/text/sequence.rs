//! Matches a row of words, much as a regular expression matches letters. The phrases that tell of
//! a break, and those that state a kind, are both rows of steps.

/// One place in a phrase, which takes from `fewest` to `most` words.
pub struct Step<Set> {
    /// The words that it takes.
    pub words: Set,
    /// It takes any word but those.
    pub is_inverted: bool,
    pub fewest: usize,
    pub most: usize,
}

/// Whether `words` open as the steps say. `has` tells whether a step's set has a word.
pub fn fits<Set, Word>(
    steps: &[Step<Set>],
    words: &[Word],
    has: impl Fn(&Set, &Word) -> bool + Copy,
) -> bool {
    let Some((step, later)) = steps.split_first() else { return true };
    let is_taken = |word: &&Word| has(&step.words, word) != step.is_inverted;
    let run = words.iter().take(step.most).take_while(is_taken).count();
    (step.fewest..=run).any(|taken| fits(later, &words[taken..], has))
}
