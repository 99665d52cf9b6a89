//! References to PRs: `#12`, `owner/name#12`, an address, or a link to one.

use crate::model::{Pull, Repo};

/// The PRs that `text` starts with, and the text after them. `repos` are the names of the only
/// repository that counts; if there are none, any does.
pub fn leading<'a>(mut text: &'a str, repos: &[&Repo]) -> (Vec<u64>, &'a str) {
    let mut numbers = Vec::new();
    let mut next = text;
    while let Some((number, rest)) = one(next, repos) {
        numbers.push(number);
        text = rest;
        next = rest.trim_start_matches([' ', ',', '-', '+', '&']);
        next = next.strip_prefix("and ").unwrap_or(next);
    }
    (numbers, text)
}

fn one<'a>(text: &'a str, repos: &[&Repo]) -> Option<(u64, &'a str)> {
    let is_ours =
        |repo: Option<Repo>| repo.is_some_and(|repo| repos.is_empty() || repos.contains(&&repo));
    let link = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let target =
        link.filter(|(label, _)| label.contains('#')).and_then(|(_, rest)| rest.strip_prefix('('));
    let text = target.unwrap_or(text);
    if text.starts_with("http") {
        let url = text.split([' ', ',', ')']).next()?.trim_end_matches(['.', ':']);
        let pull = Pull::from_url(url)?;
        let rest = &text[url.len()..];
        let rest = if target.is_some() { rest.strip_prefix(')')? } else { rest };
        return (is_ours(pull.repo) && !url.contains("/commits/")).then_some((pull.number, rest));
    }
    let in_name = |b: &u8| b.is_ascii_alphanumeric() || b"-_./".contains(b);
    let (repo, rest) = text.split_at(text.bytes().take_while(in_name).count());
    number(rest.strip_prefix('#').filter(|_| repo.is_empty() || is_ours(Repo::parse(repo)))?)
}

/// The whole number that `text` starts with, unless it is part of a version or a word.
pub fn number(text: &str) -> Option<(u64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_version =
        rest.strip_prefix('.').is_some_and(|r| r.starts_with(|c: char| c.is_ascii_digit()));
    let goes_on = is_version || rest.starts_with(char::is_alphanumeric);
    (!goes_on).then_some((digits.parse().ok()?, rest))
}
