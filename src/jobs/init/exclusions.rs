//! Learns what a project leaves out of its changelog: the bots and the title prefixes whose PRs its
//! last release had, and did not cite.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use foldhash::HashSet;

use crate::formats::changelog;
use crate::formats::description::{self, Dialect, NoteFrom};
use crate::jobs::collect::{is_bot, pulls_in_git};
use crate::model::{PullData, Release, limits};
use crate::outside::git::Git;
use crate::outside::{Progress, Report, files};
use crate::settings::{Config, FILE_NAME};
use crate::text::{count, is_listed};

/// Fewer PRs than this show no habit.
const FEWEST_PULLS: usize = 5;
/// "Next to none" is at most one in so many.
const PULLS_TO_A_CITED_ONE: usize = 10;
/// The next PR of such a kind may matter, however dull the last ones were.
const KINDS_NEVER_EXCLUDED: &str = "feature api-change bug regression deprecation security";

/// What some PRs have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Bot(String),
    /// A regular expression for a title's prefix.
    Prefix(String),
}

/// A likeness by which PRs are left out, with how many have it and how many of those are cited.
struct Exclusion {
    likeness: Likeness,
    pulls: usize,
    cited: usize,
}

/// The text of new `settings`, with an `exclude` key if the changelog gives reason for one.
pub fn add(settings: String, changelog: &Path, report: Report) -> String {
    // Without git, tags or a readable changelog there is just nothing to learn.
    let Ok((releases, found)) = learn(&settings, changelog) else { return settings };
    if found.is_empty() {
        return settings;
    }
    let releases = releases.iter().map(Release::as_str).collect::<Vec<_>>().join(" and ");
    let (mut authors, mut titles) = (String::new(), String::new());
    for Exclusion { likeness, pulls, cited } in &found {
        let (list, value) = match likeness {
            Likeness::Bot(login) => (&mut authors, login),
            Likeness::Prefix(pattern) => (&mut titles, pattern),
        };
        *list += &format!("    - '{}'  # {cited} of {pulls} cited\n", value.replace('\'', "''"));
    }
    let mut exclude = format!("# PRs that the changelog left out of {releases}\nexclude:\n");
    for (key, list) in [("authors", authors), ("titles_without_block", titles)] {
        if !list.is_empty() {
            exclude += &format!("  {key}:\n{list}");
        }
    }
    let sorts = count(found.len(), "sort");
    report(Progress::Info(&format!(
        "The changelog left {sorts} of PR out of {releases}; see `exclude`"
    )));
    let others = settings.split("\n\n").filter(|paragraph| !paragraph.starts_with("# exclude:"));
    format!("{}\n\n{exclude}", others.collect::<Vec<_>>().join("\n\n").trim_end())
}

/// The releases that were compared with git, and what they show.
fn learn(settings: &str, changelog: &Path) -> Result<(Vec<Release>, Vec<Exclusion>)> {
    let config = Config::read(FILE_NAME, settings)?;
    let file = files::read(changelog, limits::FILE_BYTES)?;
    let outline = changelog::read(&file.name, &file.text, &config.taxonomy)?;
    let entries = &outline.notes.entries;
    let cited: HashSet<u64> = entries.iter().flat_map(|it| it.ids()).map(|id| id.number).collect();

    let git = Git::open(Path::new("."))?;
    git.refuse_shallow()?;
    let mut releases = git.tagged_releases(&config.collect.tag_prefix)?;
    let listed: Vec<&Release> = outline.releases().collect();
    releases.retain(|tag| listed.contains(&tag));
    if releases.iter().any(|tag| !tag.version().is_prerelease()) {
        releases.retain(|tag| !tag.version().is_prerelease());
    }
    // A patch has few PRs and mostly fixes, so its minor release counts too.
    if let Some(last) = releases.last().cloned() {
        let minor = Release::numbered((last.version().major, last.version().minor, 0));
        releases.retain(|release| *release == last || *release == minor);
    }
    let mut pulls = Vec::new();
    for release in &releases {
        pulls.extend(pulls_in_git(&git, release, &config)?);
    }
    // A changelog that cites no PR says nothing about any.
    if !pulls.iter().any(|pull| cited.contains(&pull.number)) {
        pulls.clear();
    }
    Ok((releases, exclusions(&pulls, &cited, &config)))
}

fn exclusions(pulls: &[PullData], cited: &HashSet<u64>, config: &Config) -> Vec<Exclusion> {
    let dialect = Dialect { note_from: NoteFrom::Title, ..config.dialect(&[]) };
    let mut alike: BTreeMap<Likeness, Vec<u64>> = BTreeMap::new();
    let mut mattering = HashSet::default();
    for pull in pulls {
        let reading = description::read(pull, dialect);
        // A backport may be cited under its parent's number, and its title is not its own.
        if !reading.parents.is_empty() {
            continue;
        }
        let note = &reading.notes[0];
        if note.is_urgent()
            || note.kinds.iter().any(|it| is_listed(it.as_str(), KINDS_NEVER_EXCLUDED))
        {
            mattering.insert(pull.number);
        }
        let bot = pull.author.clone().filter(|login| is_bot(login)).map(Likeness::Bot);
        for likeness in
            bot.into_iter().chain(prefixes(&pull.title).into_iter().map(Likeness::Prefix))
        {
            alike.entry(likeness).or_default().push(pull.number);
        }
    }
    // The widest likeness comes first, and a narrower one must add PRs of its own.
    let mut alike: Vec<_> = alike.into_iter().collect();
    alike.sort_by_key(|(_, numbers)| std::cmp::Reverse(numbers.len()));
    let (mut found, mut excluded) = (Vec::new(), HashSet::default());
    for (likeness, numbers) in alike {
        let cited = numbers.iter().filter(|number| cited.contains(number)).count();
        let new = numbers.iter().filter(|number| !excluded.contains(*number)).count();
        let is_prefix = matches!(likeness, Likeness::Prefix(_));
        let matters = is_prefix && numbers.iter().any(|number| mattering.contains(number));
        if new >= FEWEST_PULLS && cited * PULLS_TO_A_CITED_ONE <= numbers.len() && !matters {
            found.push(Exclusion { likeness, pulls: numbers.len(), cited });
            excluded.extend(numbers);
        }
    }
    found
}

/// Patterns for what opens a title: `[tag]`, an emoji, or `type(scope):` with any scope and with
/// its own. None fits `type!:`, which is urgent.
fn prefixes(title: &str) -> Vec<String> {
    let opening = title.split(' ').next().unwrap_or_default().to_lowercase();
    let exactly = |text: &str| format!("(?i)^{}", regex::escape(text));
    if opening.contains(|c: char| c.is_control() || c == '!') {
        return Vec::new();
    }
    if opening.starts_with('[') {
        // A tag with a number in it names a branch or a ticket.
        let tag = opening.split_inclusive(']').next().filter(|tag| tag.ends_with(']'));
        return tag
            .filter(|tag| !tag.contains(char::is_numeric))
            .map(exactly)
            .into_iter()
            .collect();
    }
    let is_emoji =
        opening.starts_with(|c: char| c == ':' || !(c.is_ascii() || c.is_alphanumeric()));
    match opening.strip_suffix(':') {
        _ if is_emoji => vec![exactly(&opening)],
        None => Vec::new(),
        Some(typed) => {
            let name = typed.split('(').next().unwrap_or(typed);
            let any_scope = format!(r"{}(\([^)]*\))?:", exactly(name));
            if name == typed { vec![any_scope] } else { vec![any_scope, exactly(&opening)] }
        }
    }
}
