//! The `(#12, @ana) [SIG Node]` at the end of a note. It is read backwards from the end of a
//! line, so the cost does not depend on the note's length.

use std::ops::Range;

use super::Definitions;
use crate::model::{Pull, Release, Repo, Sig, Standing};
use crate::text::spans::Spans;
use crate::text::strip_prefix_any_case;

/// How surely some text is an attribution rather than a reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// A PR and nothing else.
    #[default]
    Bare,
    Parenthesised,
    WithAuthor,
}

/// Where an attribution stands in its note.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Position {
    Front,
    Inside,
    #[default]
    Behind,
}

/// An attribution is the part of a bullet that credits its PRs and authors.
#[derive(Debug, Default)]
pub struct Attribution {
    pub span: Range<usize>,
    pub position: Position,
    /// How many bytes at its end are SIGs, tags and punctuation.
    pub trailer: usize,
    pub strength: Strength,
    pub pulls: Vec<Pull>,
    pub sigs: Vec<Sig>,
    pub tags: Vec<String>,
    pub release: Option<Release>,
    pub cut_off: bool,
    /// Emphasis or a parenthesis that the text opened and the attribution closed.
    pub closes: &'static str,
}

impl Attribution {
    pub fn shift(&mut self, offset: usize) {
        self.span = self.span.start + offset..self.span.end + offset;
    }
}

enum Token<'a> {
    Pull(Pull),
    Author(&'a str),
    /// A `;`, after which authors no longer apply to earlier PRs.
    Break,
}

/// An attribution may be wrapped, but not over more lines than this.
const MOST_LINES: usize = 3;
/// Giving every author to every PR of a huge credit would take quadratic time.
pub const MOST_PULLS_OF_AN_AUTHOR: usize = 32;

/// The attribution that `text` ends with.
pub fn ending(text: &str, definitions: &Definitions) -> Option<Attribution> {
    let mut found = Attribution::default();
    let mut rest = strip_trailer(text, &mut found);
    found.trailer = text.len() - rest.len();
    let ends_sentence = text[rest.len()..].starts_with('.');
    if rest.ends_with([',', ';']) {
        return None;
    }
    let mut tokens = Vec::new();
    let (mut start, mut lines, mut closed, mut parenthesised) = (rest.len(), 1, false, false);
    // Outside parentheses, a linked PR at the very end is the only PR: others are in the title.
    let ends_in_link = rest.ends_with([')', ']'])
        && matches!(last_token(rest, definitions), Some((_, Token::Pull(_))));
    while let Some(last) = rest.bytes().next_back() {
        if let Some((before, token)) = last_token(rest, definitions) {
            let is_in_title =
                !rest.ends_with([')', ']']) || matches!(tokens.last(), Some(Token::Author(_)));
            if ends_in_link && is_in_title && matches!(token, Token::Pull(_)) && !is_open(before) {
                break;
            }
            tokens.push(token);
            (rest, start) = (before, before.len());
            continue;
        }
        match last {
            b'`' if rest.ends_with("```") => break,
            b' ' | b'\t' | b'\r' | b',' | b'`' | b'&' => {}
            b';' => tokens.push(Token::Break),
            b')' if ends_in_link => break,
            b')' => closed = true,
            b'\n' if lines < MOST_LINES && !tokens.is_empty() => lines += 1,
            b'(' if rest.ends_with("\\(") => return None,
            // That was the target of a link whose words are the note's own.
            b'(' if rest.ends_with("](") && text[rest.len()..].starts_with("http") => return None,
            b'R' if closed && !tokens.is_empty() && rest.ends_with("PR") => {
                let before = rest[..rest.len() - "PR".len()].trim_end_matches(' ');
                let before = ["Backport", "Upstream"]
                    .iter()
                    .find_map(|word| strip_word(before, word))
                    .unwrap_or(before);
                if !before.trim_end().ends_with(['(', ',']) {
                    break;
                }
                // The author of an upstream PR did not write its backport.
                tokens.extend(rest[before.len()..].starts_with("Upstream").then_some(Token::Break));
                rest = before;
                continue;
            }
            b'(' if tokens.iter().any(|token| matches!(token, Token::Pull(_))) => {
                (start, parenthesised) = (rest.len() - 1, true);
                break;
            }
            b'(' if !tokens.is_empty() => closed = false,
            b'h' if joins_authors(rest, definitions) && !tokens.is_empty() => {
                rest = &rest[..rest.len() - "with".len()];
                continue;
            }
            _ => match ["by", "and", "in", "both"].iter().find_map(|word| strip_word(rest, word)) {
                Some(before) if !tokens.is_empty() => {
                    start = if rest.ends_with("by") { before.len() } else { start };
                    rest = before;
                    continue;
                }
                _ => break,
            },
        }
        rest = &rest[..rest.len() - 1];
    }
    let mut before = &text[..start];
    if !parenthesised
        && before.bytes().rev().take_while(|&b| b != b'\n').filter(|&b| b == b'`').count() % 2 == 1
    {
        // The backtick either opens the attribution's own code span, or shows it to be code.
        before = before.strip_suffix('`')?;
    }
    found.pulls = credit(tokens.into_iter().rev());
    found.strength = if found.pulls.iter().any(|pull| !pull.authors.is_empty()) {
        Strength::WithAuthor
    } else if parenthesised {
        Strength::Parenthesised
    } else if closed || is_reference(before, found.pulls.first()?, ends_sentence) {
        return None;
    } else {
        Strength::Bare
    };
    if closed && !parenthesised && before.matches('(').count() > before.matches(')').count() {
        found.closes = ")";
    }
    let before = before.trim_end_matches([' ', '\t', '(']);
    let before = if parenthesised { before } else { before.trim_end_matches([',', '-', ' ']) };
    found.span = before.len()..text.len();
    Some(found)
}

/// An attribution with an author that more text follows, such as a comment or a word of thanks.
pub fn within(line: &str, definitions: &Definitions) -> Option<Attribution> {
    const MOST_TRIED: usize = 4;
    line.rmatch_indices('@').take(MOST_TRIED).find_map(|(author, _)| {
        let closing = if line[..author].ends_with('[') { "))" } else { ")" };
        let end = author + line[author..].find(closing)? + closing.len();
        let found = ending(&line[..end], definitions)?;
        let is_code = || Spans::code(line).contains(author);
        (found.strength == Strength::WithAuthor && (closing == "))" || !is_code())).then_some(found)
    })
}

/// Whether the last line of `text` has a parenthesis that is not closed.
fn is_open(text: &str) -> bool {
    const REACH: usize = 1024;
    let mut depth = 0;
    text.bytes().rev().take(REACH).take_while(|byte| *byte != b'\n').any(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth < 0
    })
}

/// The PRs, and perhaps the author, that open a bullet: `[#12](URL)`, `[PR #12][ana]`, or either
/// after a ticked box.
pub fn opening(line: &str, definitions: &Definitions) -> Option<Attribution> {
    const LONGEST_TOKEN: usize = 256;
    let mut tokens = Vec::new();
    let mut rest = ["[x] ", "[X] "].iter().find_map(|tick| line.strip_prefix(tick)).unwrap_or(line);
    while rest.starts_with('[') {
        let near = &rest[..rest.floor_char_boundary(LONGEST_TOKEN)];
        let label_end = near.find(']')? + 1 + usize::from(near.starts_with("[["));
        let is_linked = near.get(label_end..)?.starts_with('(');
        let end = if is_linked { near.find(')')? + 1 } else { label_end };
        let label = near.get(..label_end)?.trim_matches(['[', ']']);
        let target = near.get(label_end + 1..end - 1).filter(|_| is_linked);
        let follows_pull =
            !tokens.is_empty() && line[..line.len() - rest.len()].ends_with([')', ']']);
        let next = near[end..].strip_prefix('[').and_then(|next| next.split_once(']'));
        let has_login =
            next.is_some_and(|(next, _)| is_login(next) && definitions.get(next).is_none());
        let (token, end) = match link(label, target.or_else(|| definitions.get(label))) {
            Some(token) if is_linked || has_login || label.starts_with("PR #") => (token, end),
            None if follows_pull && rest[end..].starts_with("]") && label.ends_with("[bot") => {
                (Token::Author(&rest[1..end]), end + 1)
            }
            None if follows_pull && !is_linked && is_login(label) => (Token::Author(label), end),
            _ => break,
        };
        tokens.push(token);
        rest = rest[end..].trim_start_matches([' ', ',', ':']);
    }
    let rest = rest.strip_prefix("- ").unwrap_or(rest);
    let pulls = credit(tokens.into_iter());
    let has_author = !pulls.first()?.authors.is_empty();
    let strength = if has_author { Strength::WithAuthor } else { Strength::Parenthesised };
    let span = 0..line.len() - rest.len();
    Some(Attribution { span, position: Position::Front, strength, pulls, ..Attribution::default() })
}

/// Whether a lone PR at the end of a line is the object of the sentence before it.
fn is_reference(before: &str, pull: &Pull, ends_sentence: bool) -> bool {
    const LEAD_INS: [&str; 22] = [
        "", "and", "at", "bug", "by", "closes", "fix", "fixed", "fixes", "for", "from", "in",
        "issue", "of", "on", "pr", "revert", "reverted", "reverts", "see", "to", "with",
    ];
    let before = before.trim_end_matches(' ');
    // A credit cannot share a line with a closing fence, so there it stands alone.
    if before.trim_end().ends_with("```") {
        return false;
    }
    let word = before.rsplit([' ', '\n']).next().unwrap_or_default();
    let follows_sentence = word.ends_with(['.', '!']);
    word.ends_with(':')
        || LEAD_INS.iter().any(|lead_in| word.eq_ignore_ascii_case(lead_in))
        || (ends_sentence && !follows_sentence && pull.repo.is_none())
}

/// Gives authors to the PRs before them, or, in `by @ana in URL`, to the one after.
fn credit<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<Pull> {
    let mut pulls: Vec<Pull> = Vec::with_capacity(1);
    let mut early = Vec::new();
    let (mut run_start, mut after_author) = (0, false);
    for token in tokens {
        match token {
            Token::Pull(mut pull) => {
                if std::mem::take(&mut after_author) {
                    run_start = pulls.len();
                }
                pull.authors = std::mem::take(&mut early);
                pulls.push(pull);
            }
            Token::Author(login) if pulls.is_empty() => early.push(login.to_owned()),
            Token::Author(login) => {
                after_author = true;

                for pull in pulls[run_start..].iter_mut().rev().take(MOST_PULLS_OF_AN_AUTHOR) {
                    pull.authors.push(login.to_owned());
                }
            }
            Token::Break => after_author = true,
        }
    }
    pulls
}

/// Takes SIGs, tags and punctuation off the end.
fn strip_trailer<'a>(text: &'a str, found: &mut Attribution) -> &'a str {
    let mut rest = text;
    if rest.ends_with(|c: char| c.is_ascii_alphabetic()) {
        let line = &rest[memchr::memrchr(b'\n', rest.as_bytes()).map_or(0, |at| at + 1)..];
        if let Some((_, sigs)) = line.rsplit_once(") Courtesy of SIG ") {
            found.sigs = sig_list(sigs);
            rest = &rest[..rest.len() - sigs.len() - " Courtesy of SIG ".len()];
        }
    }
    loop {
        let bare = rest.trim_end_matches([' ', '\t', '.', ':', '…']);
        found.cut_off |= rest[bare.len()..].contains("...") || rest[bare.len()..].contains('…');
        rest = bare;
        if let Some(before) = rest.strip_suffix("**") {
            (rest, found.closes) = (before, "**");
            continue;
        }
        let Some((before, tag)) = last_brackets(rest) else { break };
        if tag.is_empty()
            || tag == "bot"
            || tag.contains(['#', '@'])
            || tag.starts_with("GH-")
            || before.ends_with(']')
        {
            break;
        }
        match (strip_prefix_any_case(tag, "SIG "), Release::parse(tag)) {
            (Some(list), _) => found.sigs.append(&mut sig_list(list)),
            (_, Some(release)) => found.release = Some(release),
            _ => found.tags.push(tag.to_owned()),
        }
        rest = before;
    }
    found.tags.reverse();
    rest
}

fn sig_list(list: &str) -> Vec<Sig> {
    let names = list.split(',').flat_map(|part| part.split(" and ")).map(str::trim);
    let names = names.map(|name| name.strip_prefix("SIG ").unwrap_or(name));
    names.filter(|name| !name.is_empty()).map(Sig::new).collect()
}

fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_suffix(word).filter(|before| before.ends_with([' ', '(', '\n']))
}

/// Whether `text` ends as GitHub's `by @ana with @bo` does before its second author.
fn joins_authors(text: &str, definitions: &Definitions) -> bool {
    let token = strip_word(text, "with").and_then(|rest| last_token(rest.trim_end(), definitions));
    matches!(token, Some((_, Token::Author(_))))
}

/// Splits off the `[...]` that ends `text`.
fn last_brackets(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_suffix(']')?;
    let searched = inner.strip_suffix("[bot]").unwrap_or(inner);
    let open = memchr::memrchr3(b'[', b']', b'\n', searched.as_bytes())?;
    (inner.as_bytes()[open] == b'[').then(|| (&inner[..open], &inner[open + 1..]))
}

/// Splits off the PR or author that ends `text`, in any of their spellings.
fn last_token<'a>(text: &'a str, definitions: &Definitions) -> Option<(&'a str, Token<'a>)> {
    if let Some(inner) = text.strip_suffix(')') {
        let open = memchr::memrchr3(b'(', b')', b'\n', inner.as_bytes())?;
        let (before, label) = last_brackets(inner[..=open].strip_suffix('(')?)?;
        // An editor's slip: the target is itself a link, as in `[@ana]([URL](URL))`.
        let outer = before.trim_end().strip_suffix('(').and_then(last_brackets);
        let (before, label) =
            outer.filter(|_| label.starts_with("http")).unwrap_or((before, label));
        let token = link(label, Some(inner[open + 1..].trim()))?;
        return Some((before.strip_suffix('@').unwrap_or(before), token));
    }
    // A link in brackets of its own, as in `[[#12](URL)]`.
    if let Some((before, token)) = text
        .strip_suffix(']')
        .filter(|inner| inner.ends_with(')'))
        .and_then(|inner| last_token(inner, definitions))
    {
        return Some((before.strip_suffix('[')?, token));
    }
    if let Some((before, label)) = last_brackets(text).filter(|(_, label)| *label != "bot") {
        let (before, shown) = last_brackets(before).unwrap_or((before, label));
        let target = definitions.get(if label.is_empty() { shown } else { label });
        return Some((before, link(shown, target)?));
    }
    let name = text.strip_suffix("[bot]").unwrap_or(text);
    let in_word = |b: &u8| b.is_ascii_alphanumeric() || b"-_./:#@".contains(b);
    let (before, word) = text.split_at(name.len() - name.bytes().rev().take_while(in_word).count());
    let token = Pull::from_url(word).map(Token::Pull).or_else(|| link(word, None))?;
    Some((before, token))
}

fn is_login(login: &str) -> bool {
    let name = login.strip_suffix("[bot]").unwrap_or(login);
    !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
}

/// The PR or author that a link's words name.
fn link<'a>(label: &'a str, target: Option<&str>) -> Option<Token<'a>> {
    let label = label.trim_matches([' ', '`']);
    if let Some(login) = label.strip_prefix("@@").or_else(|| label.strip_prefix('@')) {
        return is_login(login).then_some(Token::Author(login));
    }
    // `GH-12` is a PR, though its link goes by way of the issues.
    if let Some(number) = label.strip_prefix("GH-").and_then(|number| number.parse().ok()) {
        let linked = target.and_then(|url| Pull::from_url(&url.replace("/issues/", "/pull/")));
        return Some(Token::Pull(Pull { number, ..linked.unwrap_or_default() }));
    }
    let linked = target.and_then(Pull::from_url);
    // `[widgets 12]` and `[widgets #12]` name the PR by its repository's short name.
    let short = linked
        .as_ref()
        .and_then(|pull| label.strip_prefix(pull.repo.as_ref()?.name())?.strip_prefix(' '));
    let label = short.unwrap_or(label);
    let Some((repo, number)) = label.split_once('#') else {
        let profile = target?.strip_prefix("https://github.com/")?;
        let names_pull = |pull: &Pull| label == pull.number.to_string() || Some(label) == target;
        let author = (profile == label && !label.contains('/')).then_some(Token::Author(label));
        return linked.filter(names_pull).map(Token::Pull).or(author);
    };
    if linked.is_none() && target.is_some_and(|url| url.contains("/issue")) {
        return None;
    }
    let mut pull = linked.unwrap_or_default();
    pull.number = number.parse().ok().filter(|_| !number.starts_with('+'))?;
    if !matches!(repo, "" | "PR ") {
        if let Some(named) = Repo::parse(repo) {
            (pull.repo, pull.standing) = (Some(named), Standing::Abroad);
        }
        pull.repo.as_ref()?;
    }
    Some(Token::Pull(pull))
}
