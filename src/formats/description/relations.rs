//! What a PR's title, branch and description say that it cherry-picks or reverts.

use super::Description;
use crate::model::{Pull, PullData, Repo, Revert};
use crate::text::{find_any_case, lines, mentions, strip_prefix_any_case};

/// Words after which a pick or a revert cannot be taken as whole.
const PARTIAL: [&str; 12] = [
    "partial",
    "partly",
    "part of",
    "parts of",
    "portion",
    "some of",
    "most of",
    "subset",
    "while keeping",
    "but keep",
    "except",
    "only the",
];

const MOST_STATEMENTS_IN_A_LINE: usize = 8;
/// No real cherry-pick has more parents than this.
const MOST_PARENTS: usize = 32;

/// The PRs that a PR says it is a cherry-pick of.
pub fn parents(pull: &PullData, repos: &[&Repo]) -> Vec<u64> {
    let may_pick = [&pull.title, &pull.branch, &pull.body].iter().any(|t| names_pick(t));
    // The title of a pick's revert quotes the pick's.
    let is_revert = quoted_title(&pull.title).is_some();
    if !may_pick || (is_revert && pull.branch.starts_with("revert")) {
        return Vec::new();
    }
    let title = if is_revert { "" } else { &pull.title };
    let body = Description::read(&pull.body).visible;
    let parents = picks(title, &pull.branch, &body, repos);
    parents.into_iter().filter(|parent| *parent != pull.number).take(MOST_PARENTS).collect()
}

/// The PRs that a PR is a whole cherry-pick of. `repos` are the names of its own repository.
pub fn picks(title: &str, branch: &str, body: &str, repos: &[&Repo]) -> Vec<u64> {
    let stated = lines::with_offsets(body).map(|(_, line)| line.trim()).find_map(|line| {
        let openings = ["this is an ", "this is a ", "this pr ", "automated ", "manual "];
        let rest =
            openings.iter().fold(line, |rest, o| strip_prefix_any_case(rest, o).unwrap_or(rest));
        let parents = picked(rest, repos);
        (!parents.is_empty()).then_some((line, parents))
    });
    let is_partial = |text: &str| mentions(text.split(':').next().unwrap_or(text), &PARTIAL);
    if stated.as_ref().is_some_and(|(line, _)| is_partial(line))
        || (names_pick(title) && is_partial(title))
    {
        return Vec::new();
    }
    let anywhere = |text: &str| {
        let mut starts = find_any_case(text, "cherry").chain(find_any_case(text, "backport"));
        starts.find_map(|at| Some(picked(&text[at..], repos)).filter(|parents| !parents.is_empty()))
    };
    let mut parents =
        stated.map(|(_, parents)| parents).or_else(|| anywhere(branch)).or_else(|| anywhere(title));
    let mut seen = foldhash::HashSet::default();
    parents.iter_mut().for_each(|parents| parents.retain(|parent| seen.insert(*parent)));
    parents.unwrap_or_default()
}

pub fn names_pick(text: &str) -> bool {
    mentions(text, &["cherry", "backport"])
}

/// The PRs after an opening `cherry pick of`, in any spelling.
fn picked(text: &str, repos: &[&Repo]) -> Vec<u64> {
    let skip = |text, word| {
        strip_prefix_any_case(text, word).map(|rest| rest.trim_start_matches([' ', '-', ':']))
    };
    let verb =
        skip(text, "cherry").and_then(|rest| skip(rest, "pick")).or_else(|| skip(text, "backport"));
    let Some(rest) = verb else { return Vec::new() };
    let rest = ["s", "of", "pr"].iter().fold(rest, |rest, word| skip(rest, word).unwrap_or(rest));
    references(rest, repos, true).0
}

/// The PRs of this repository that `text` starts with, and the text after them.
fn references<'a>(mut text: &'a str, repos: &[&Repo], bare_numbers: bool) -> (Vec<u64>, &'a str) {
    let mut numbers = Vec::new();
    let mut next = text;
    while let Some((number, rest)) = reference(next, repos, bare_numbers) {
        numbers.push(number);
        text = rest;
        next = rest.trim_start_matches([' ', ',', '-', '+', '&']);
        next = next.strip_prefix("and ").unwrap_or(next);
    }
    (numbers, text)
}

fn reference<'a>(text: &'a str, repos: &[&Repo], bare_numbers: bool) -> Option<(u64, &'a str)> {
    let is_ours =
        |repo: Option<Repo>| repo.is_some_and(|repo| repos.is_empty() || repos.contains(&&repo));
    if text.starts_with("http") {
        let url = text.split([' ', ',', ')']).next()?.trim_end_matches('.');
        let pull = Pull::from_url(url)?;
        let names_commit = url.contains("/commits/");
        return (is_ours(pull.repo) && !names_commit).then_some((pull.number, &text[url.len()..]));
    }
    let digits_in = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let number = if bare_numbers && digits_in(text) > 0 {
        text
    } else {
        let in_name = |b: &u8| b.is_ascii_alphanumeric() || b"-_./".contains(b);
        let (repo, rest) = text.split_at(text.bytes().take_while(in_name).count());
        rest.strip_prefix('#').filter(|_| repo.is_empty() || is_ours(Repo::parse(repo)))?
    };
    let (digits, rest) = number.split_at(digits_in(number));
    let goes_on = digits_in(rest.strip_prefix('.').unwrap_or("")) > 0
        || rest.starts_with(char::is_alphanumeric);
    (!goes_on).then_some((digits.parse().ok()?, rest))
}

/// What some text says that it reverts.
#[derive(Debug, Default)]
pub struct Reverted<'a> {
    pub pulls: Vec<Revert>,
    pub commits: Vec<&'a str>,
    /// The title that `Revert "…"` quotes.
    pub title: Option<&'a str>,
    /// Something says that not all is undone.
    pub partial: bool,
}

pub fn reverts<'a>(title: &'a str, body: &'a str, repos: &[&Repo]) -> Reverted<'a> {
    let mut found = Reverted { title: quoted_title(title), ..Reverted::default() };
    // Quoted words are the reverted PR's own, and say nothing about this one.
    let own_title = if found.title.is_some() { "" } else { title };
    let statements = lines::with_offsets(body).map(|(_, line)| line.trim()).chain([own_title]);
    for line in statements.filter(|line| !line.starts_with('>') && mentions(line, &["revert"])) {
        let is_partial = line.split('"').step_by(2).any(|unquoted| mentions(unquoted, &PARTIAL));
        found.partial |= is_partial;
        for at in find_any_case(line, "revert").take(MOST_STATEMENTS_IN_A_LINE) {
            let opening = line[..at].trim_matches([' ', '-', '*']).to_lowercase();
            let opens =
                ["", "this", "this pr", "this change", "this is a"].contains(&opening.as_str());
            let rest =
                line[at..].trim_start_matches(char::is_alphabetic).trim_start_matches([' ', ':']);
            let rest = ["part ", "parts ", "of ", "pr "]
                .iter()
                .fold(rest, |r, w| strip_prefix_any_case(r, w).unwrap_or(r));
            if let Some(commit) = rest.strip_prefix("commit ").filter(|_| opens) {
                let length = commit.bytes().take_while(u8::is_ascii_hexdigit).count();
                found.commits.extend((length >= 7).then_some(&commit[..length]));
            }
            let (numbers, after) = references(rest, repos, false);
            let doubtful = !opens || is_partial || !ends_statement(after);
            found.pulls.extend(numbers.into_iter().map(|pull| Revert { pull, doubtful }));
        }
    }
    found
}

fn ends_statement(after: &str) -> bool {
    let after = after.trim_start_matches([' ', '/', ',']);
    after.is_empty()
        || after.starts_with(['.', '!', '"'])
        || ["because", "due to", "since", "as it", "which"]
            .iter()
            .any(|word| after.starts_with(word))
}

/// The `X` of a title that is only `Revert "X"`, perhaps with a branch tag before it.
pub fn quoted_title(title: &str) -> Option<&str> {
    let title = title.trim();
    let title = title
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("] "))
        .map_or(title, |(_, rest)| rest);
    let rest = strip_prefix_any_case(title, "revert")?.trim_start_matches(['s', 'e', 'd']);
    rest.trim_start_matches([' ', ':']).strip_prefix('"')?.trim_end_matches('.').strip_suffix('"')
}

/// A subject without its closing `(#12)`, and that number.
pub fn split_number(subject: &str) -> Option<(&str, u64)> {
    let (before, number) = subject.trim_end().strip_suffix(')')?.rsplit_once("(#")?;
    Some((before.trim_end(), number.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repo() -> Repo {
        Repo::parse("example/widgets").unwrap()
    }

    #[test]
    fn picks_are_read_from_body_branch_or_title() {
        let parents = |title, branch, body| picks(title, branch, body, &[&repo()]);
        assert_eq!(parents("", "", "Cherry pick of #10 #11 on release-1.2."), [10, 11]);
        assert_eq!(parents("", "", "This is an automated cherry-pick of #10"), [10]);
        assert_eq!(
            parents("", "automated-cherry-pick-of-#10-#11-upstream-release-1.2", ""),
            [10, 11]
        );
        assert_eq!(parents("", "cherry-pick-10-to-release-1.2", ""), [10]);
        assert_eq!(parents("[Cherrypick #10][1.2] Mend gears", "", ""), [10]);
        assert_eq!(parents("Partial backport of #10", "", "Cherry pick of #10"), [0; 0]);
        assert_eq!(parents("", "backport-1.2", "We should cherry-pick #10 too."), [0; 0]);
        assert_eq!(parents("", "", "Cherry pick of other/repo#10"), [0; 0]);
    }

    #[test]
    fn only_a_plain_statement_is_a_sure_revert() {
        let doubts = |body| {
            reverts("", body, &[&repo()]).pulls.iter().map(|r| r.doubtful).collect::<Vec<_>>()
        };
        assert_eq!(doubts("Reverts example/widgets#12"), [false]);
        assert_eq!(doubts("revert of https://github.com/example/widgets/pull/12/."), [false]);
        assert_eq!(doubts("Reverts #12, while keeping its flag."), [true]);
        assert_eq!(doubts("This reverts part of #12"), [true]);
        assert_eq!(doubts("We may have to revert #12."), [true]);
        assert_eq!(doubts("Reverts other/repo#12"), [false; 0]);
    }
}
