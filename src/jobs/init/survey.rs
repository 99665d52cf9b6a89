//! Gathers what a checkout shows of a project's habits. It needs no network, and what cannot be
//! read is passed over.

use std::path::{Path, PathBuf};

use crate::jobs::pull_template;
use crate::model::titles::BY_KIND;
use crate::model::{Version, limits};
use crate::outside::files;
use crate::outside::git::Git;

/// Habits change, so only the newest part of a history or a changelog counts.
const RECENT_COMMITS: &str = "--max-count=100";
const RECENT_REFS: &str = "--count=100";
const TOP_LINES: usize = 400;
/// Fewer commits than this show no habit.
pub const FEWEST_SUBJECTS: usize = 5;

/// A file that was found. Its text has LF line ends.
pub struct Found {
    pub path: PathBuf,
    pub text: String,
}

pub struct Survey {
    pub template: Option<Found>,
    /// The top of the newest changelog.
    pub changelog: Option<Found>,
    /// The titles of recent PRs, as far as commits give them.
    pub subjects: Vec<String>,
    pub tags: Vec<String>,
    pub branches: Vec<String>,
    /// Whether it has the `OWNERS` file that Prow reads.
    has_owners: bool,
}

impl Survey {
    pub fn of(root: &Path) -> Self {
        let here = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        let git = Git::open(here).ok();
        let ask =
            |args: &[&str]| git.as_ref().and_then(|git| git.text(args).ok()).unwrap_or_default();
        let refs = |folder: &str, format: &str| -> Vec<String> {
            let args = ["for-each-ref", "--sort=-creatordate", RECENT_REFS, format, folder];
            ask(&args).lines().map(str::to_owned).collect()
        };
        let log = ask(&[
            "rev-list",
            RECENT_COMMITS,
            "--first-parent",
            "--no-commit-header",
            "--format=%B%x00",
            "HEAD",
        ]);
        let mut changelog = newest_changelog(root).map(|path| read(path, limits::FILE_BYTES));
        if let Some(Found { text, .. }) = &mut changelog {
            *text = text.lines().take(TOP_LINES).collect::<Vec<_>>().join("\n");
        }
        Self {
            template: pull_template::paths(root)
                .into_iter()
                .next()
                .map(|path| read(path, limits::SMALL_FILE_BYTES)),
            changelog,
            subjects: log.split('\0').filter_map(title_in).collect(),
            tags: refs("refs/tags", "--format=%(refname:lstrip=2)"),
            branches: [
                refs("refs/heads", "--format=%(refname:lstrip=2)"),
                refs("refs/remotes", "--format=%(refname:lstrip=3)"),
            ]
            .concat(),
            has_owners: root.join("OWNERS").is_file(),
        }
    }

    /// Whether it has habits, and none of them is Prow's. A new project shows nothing either way.
    pub fn lacks_prow(&self) -> bool {
        let has = |file: &Option<Found>, words| file.iter().any(|it| it.text.contains(words));
        let has_habits = self.template.is_some() || self.subjects.len() >= FEWEST_SUBJECTS;
        let has_kinds = has(&self.template, "/kind") || has(&self.changelog, BY_KIND);
        has_habits && !has_kinds && !self.has_owners
    }
}

fn read(path: PathBuf, limit: usize) -> Found {
    let text = files::read(&path, limit).map(|file| file.text).unwrap_or_default();
    Found { path, text: text.replace("\r\n", "\n") }
}

/// A merge commit has its PR's title below its subject.
fn title_in(message: &str) -> Option<String> {
    let mut lines = message.lines().filter(|line| !line.trim().is_empty());
    let subject = lines.next()?;
    if subject.starts_with("Merge ") { lines.next() } else { Some(subject) }.map(str::to_owned)
}

/// What is in the folders under a name that starts so, in any letter case.
fn children(root: &Path, folders: &[&str], starts: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in folders {
        let listed = Path::new(".").join(root).join(folder).read_dir().into_iter().flatten();
        let mut names: Vec<_> = listed.flatten().map(|child| child.file_name()).collect();
        names.sort();
        names.retain(|name| {
            starts.iter().any(|start| name.to_string_lossy().to_lowercase().starts_with(start))
        });
        found.extend(names.into_iter().map(|name| root.join(folder).join(name)));
    }
    found
}

/// The file with the highest version in its name, since a plain `CHANGELOG.md` beside such files
/// only points at them.
fn newest_changelog(root: &Path) -> Option<PathBuf> {
    let names = ["changelog", "changes", "history", "release-notes", "release_notes", "releases"];
    let markdown = |path: PathBuf| match path.is_dir() {
        true => files::walk(&path, &["md"]).unwrap_or_default(),
        false => Vec::from_iter(files::has_extension(&path, &["md"]).then_some(path)),
    };
    let version = |path: &PathBuf| {
        let name = path.file_stem()?.to_str()?;
        Version::parse(name.trim_start_matches(|c: char| !c.is_ascii_digit()))
    };
    let all: Vec<PathBuf> =
        children(root, &["", "docs"], &names).into_iter().flat_map(markdown).collect();
    all.into_iter().rev().max_by_key(version)
}
