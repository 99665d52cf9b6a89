//! What `init` makes of the project's changelog: the settings that follow from it, and a proof that
//! its habits are understood.

use std::path::Path;

use anyhow::Result;

use super::choice::Choice;
use crate::formats::changelog::{Changelog, Purpose, WrittenRelease};
use crate::jobs::changelogs;
use crate::render::habits::{Habits, Past, key_of, section_over};
use crate::render::{Options, bullet, placement};
use crate::settings::Config;
use crate::text::{count, lines};

/// `path` is the newest changelog, below `root`.
pub fn fit(path: &Path, root: &Path, config: &Config, choice: &mut Choice) -> Result<()> {
    let texts = changelogs::read_with_siblings(path)?;
    let files = changelogs::parse_all(&texts, &config.taxonomy, None);
    let files = Vec::from_iter(&files);
    let setting = changelogs::as_setting(path.strip_prefix(root).unwrap_or(path));
    choice.seen.push(format!("Releases go in {setting}, and are written like the ones there"));
    choice.settings["publish"]["changelog"] = setting.into();

    let mut headings = files.iter().take(1).flat_map(|file| &file.outline.headings);
    if headings.any(|heading| heading.purpose == Purpose::Unreleased) {
        choice.seen.push("What stands under Unreleased will move into the next release".to_owned());
        choice.settings["publish"]["promote"] = true.into();
    }
    let learn =
        |past: &Past| Habits::learn(past, &config.layout, &config.taxonomy, config.layout.links);
    let past = Past::of(&files, None);
    let Some(habits) = learn(&past) else { return Ok(()) };
    if habits.modules.is_listed && root.join("go.mod").is_file() {
        choice.seen.push("The last release lists Go modules, so the next will too".to_owned());
        choice.settings["collect"]["dependencies"] = true.into();
    }
    if let Some(last) = past.all().iter().find(|written| !written.bullets().is_empty()) {
        let earlier = learn(&Past::before(&files, last.release));
        let source = if earlier.is_some() {
            "from the releases before it"
        } else {
            "with only itself to learn from"
        };
        let options = Options {
            layout: &config.layout,
            habits: Some(earlier.as_ref().unwrap_or(&habits)),
            ..Options::new(&config.taxonomy)
        };
        choice.seen.push(proof(last, source, options));
    }
    Ok(())
}

/// Writes a release's bullets again from their notes, and says how many come out as they are.
fn proof(written: &WrittenRelease, source: &str, options: Options) -> String {
    let differences: Vec<String> =
        written.bullets().filter_map(|it| difference(written.file, it, options)).collect();
    let all = written.bullets().len();
    let (release, same, all) = (written.release, all - differences.len(), count(all, "bullet"));
    let mut proof = format!("{release}: {same} of {all} come out the same, written again {source}");
    if let Some(first) = differences.first() {
        proof.extend([". The first that differs:\n", first]);
    }
    proof
}

/// The white space at the ends of lines does not count.
fn difference(file: &Changelog, index: usize, options: Options) -> Option<String> {
    let (entry, own) = (file.entry(index), file.bullet(index));
    let origin = entry.origin.as_ref()?;
    let sections = options.section_habits();
    let section = &sections.all[placement::section_of(entry, &sections, options.taxonomy)];
    let heading = section_over(file, file.heading_over(index)).map(|it| &file.outline.headings[it]);
    let is_placed =
        heading.is_some_and(|it| matches!(it.purpose, Purpose::Kind(_) | Purpose::Urgent));
    if let Some(heading) = heading
        && is_placed
        && key_of(&heading.title) != key_of(section.title())
    {
        return Some(format!(
            "  {origin} is under \"{}\", and would go under \"{}\"",
            heading.title,
            section.title()
        ));
    }
    let marker = if file.is_at_margin(index) {
        &options.bullet_habit().marker
    } else {
        &file.text[own.span.start..own.start]
    };
    let mut again = String::new();
    bullet::push_with_marker(&mut again, marker, &bullet::render(entry, options));
    let rows = |text| lines::with_offsets(text).map(|(_, line): (usize, &str)| line.trim());
    let real = file.bullet_text(index);
    let own_rows = if own.has_children { rows(&again).count() } else { usize::MAX };
    let is_same = rows(real).take(own_rows).eq(rows(&again));
    (!is_same).then(|| format!("  {origin}: {}\n  would be: {again}", real.replace('\r', "")))
}
