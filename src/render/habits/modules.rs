//! How a project lists the Go modules that a release changes, and writing that list.

use super::{Past, SectionHeading};
use crate::formats::changelog::modules::NONE;
use crate::formats::changelog::{Role, WrittenRelease};
use crate::model::{ModuleChange, What};
use crate::text::escape;
use crate::text::references::commit_id;

const PARTS: [&str; 3] = ["Added", "Changed", "Removed"];

#[derive(Clone, Debug)]
pub struct ModuleHabit {
    heading: SectionHeading,
    /// A model for the headings of its parts, unless it is one list.
    part: Option<SectionHeading>,
    marker: String,
    /// The versions of a module on GitHub link to its tree or to a comparison, and one that
    /// only names a commit is shortened to that.
    has_links: bool,
    /// An empty part is written too, and says so.
    writes_empty_parts: bool,
    /// The project's nearest release has such a list.
    pub is_listed: bool,
}

impl ModuleHabit {
    pub fn built_in(level: usize) -> Self {
        Self {
            heading: SectionHeading::plain(level, "Dependencies"),
            part: Some(SectionHeading::plain(level + 1, PARTS[0])),
            marker: "- ".to_owned(),
            has_links: false,
            writes_empty_parts: false,
            is_listed: false,
        }
    }

    pub(super) fn learn(past: &Past) -> Option<Self> {
        let releases = past.listing();
        let lines = || releases.iter().flat_map(|(written, _)| lists_of(written));
        let (nearest, _) = releases.iter().find(|(it, _)| lists_of(it).next().is_some())?;
        let file = nearest.file;
        let own =
            nearest.blocks().iter().find(|it| it.role == Role::Skipped(What::Modules))?.section?;
        let is_part = PARTS.contains(&&*file.heading(own).title);
        let top = if is_part { file.heading(own).parent? } else { own };
        let bullet = lines().find(|line| line.starts_with(['-', '*']));
        Some(Self {
            heading: SectionHeading::of(file, top),
            part: is_part.then(|| SectionHeading::of(file, own)),
            marker: format!("{} ", bullet.map_or("-", |line| &line[..1])),
            has_links: lines().any(|line| line.contains("](")),
            writes_empty_parts: lines().any(|line| line == NONE),
            is_listed: std::ptr::eq(*nearest, releases[0].0),
        })
    }

    /// Nothing, if no module has changed and that need not be said. `is_known` tells that the
    /// modules were compared.
    pub fn write(&self, modules: &[ModuleChange], is_known: bool) -> String {
        if modules.is_empty() && !(is_known && self.writes_empty_parts) {
            return String::new();
        }
        let mut out = self.heading.markdown.clone();
        let Some(model) = &self.part else {
            return out + &modules.iter().map(|it| self.line(it)).collect::<String>() + "\n";
        };
        for (title, ends) in PARTS.into_iter().zip([(false, true), (true, true), (true, false)]) {
            let listed = modules.iter().filter(|it| (it.from.is_some(), it.to.is_some()) == ends);
            let lines: String = listed.map(|change| self.line(change)).collect();
            if !lines.is_empty() {
                out.extend([&model.retitled(title).markdown, &lines, "\n"]);
            } else if self.writes_empty_parts {
                out.extend([&model.retitled(title).markdown, NONE, "\n\n"]);
            }
        }
        out
    }

    fn line(&self, change: &ModuleChange) -> String {
        let ends = [&change.from, &change.to].into_iter().flatten();
        let ends: Vec<&str> =
            ends.map(|it| if self.has_links { short_version(it) } else { it }).collect();
        let (module, versions) =
            (escape::inline(&change.module), escape::inline(&ends.join(" → ")));
        let url = if self.has_links { page_on_github(&change.module, &ends) } else { None };
        match url {
            Some(url) => format!("{}{module}: [{versions}]({url})\n", self.marker),
            None => format!("{}{module}: {versions}\n", self.marker),
        }
    }
}

/// Go's `v0.0.0-20300102150405-0a1b2c3d4e5f` stands for the commit `0a1b2c3`.
pub fn short_version(version: &str) -> &str {
    match version.rsplit_once('-').and_then(|(_, last)| commit_id(last)) {
        Some((id, "")) if id.len() == 12 => &id[..7],
        _ => version,
    }
}

/// The tree of one version, or the comparison of two. A module in a folder has that in its tags.
fn page_on_github(module: &str, versions: &[&str]) -> Option<String> {
    let parts: Vec<&str> = module.split('/').collect();
    let ["github.com", owner, name, folders @ ..] = &parts[..] else { return None };
    let is_major = |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let folder: String =
        folders.iter().filter(|part| !is_major(part)).flat_map(|it| [*it, "/"]).collect();
    let revision = |version: &&str| {
        if version.starts_with('v') {
            [&folder, version.trim_end_matches("+incompatible")].concat()
        } else {
            (*version).to_owned()
        }
    };
    let revisions: Vec<String> = versions.iter().map(revision).collect();
    let page = if versions.len() == 1 { "tree" } else { "compare" };
    escape::web_url(&format!("https://github.com/{owner}/{name}/{page}/{}", revisions.join("...")))
}

fn lists_of<'a>(written: &WrittenRelease<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let file = written.file;
    let lists = written.blocks().iter().filter(|block| block.role == Role::Skipped(What::Modules));
    lists.map(move |block| file.block_text(block))
}
