//! Makes the built-in layout follow a changelog: its links, its frame and its sections' titles.

use serde_json::{Value, json};

use super::choice::Choice;
use super::survey::Found;
use crate::model::titles::{BY_KIND, MUST_READ};
use crate::model::{Meaning, Taxonomy};
use crate::render::Links;
use crate::settings::Config;
use crate::text::{lines, mentions};

/// Words by which a heading that is in no table is still known to be the urgent one.
const URGENT_CUES: [&str; 3] = ["urgent", "before upgrading", "before you upgrade"];

pub fn fit(changelog: &Found, config: &Config, choice: &mut Choice) {
    let (Config { taxonomy, layout, .. }, text) = (config, &changelog.text);
    let titles = titles(text);
    let has = |title: &str| titles.iter().any(|other| other.eq_ignore_ascii_case(title));
    let mut wanted = serde_json::Map::new();

    let numbers_after =
        |mark| text.split(mark).skip(1).filter(|it| it.starts_with(char::is_numeric));
    let (plain, inline) = (numbers_after(" (#").count(), numbers_after("/pull/").count());
    match layout.links {
        Links::Inline if plain > inline => _ = wanted.insert("links".into(), "plain".into()),
        Links::Plain if inline > plain => _ = wanted.insert("links".into(), "inline".into()),
        _ => {}
    }
    let is_urgent = |title: &&&str| {
        let is_known = taxonomy.meaning(&title.to_lowercase()) == Some(Meaning::Urgent);
        !title.eq_ignore_ascii_case(MUST_READ) && (is_known || mentions(title, &URGENT_CUES))
    };
    if let Some(title) = titles.iter().find(is_urgent) {
        if layout.urgent.as_deref() != Some(title) {
            wanted.insert("urgent".into(), (*title).into());
        }
        if layout.urgent_subtitle.is_some() && !has(MUST_READ) {
            wanted.insert("urgent_subtitle".into(), Value::Null);
        }
    }
    let renamed = section_titles(&titles, taxonomy);
    if layout.changes.is_some() && !renamed.is_empty() && !has(BY_KIND) {
        wanted.insert("changes".into(), Value::Null);
    }

    let path = changelog.path.display();
    if !wanted.is_empty() {
        let keys: Vec<&str> = wanted.keys().map(String::as_str).collect();
        choice.seen.push(format!("{path} gives the layout's {}", keys.join(", ")));
        choice.settings["layout"] = wanted.into();
    }
    if renamed.iter().any(|(at, title)| taxonomy.sections[*at].title != *title) {
        choice.seen.push(format!("{path} has titles of its own for some sections"));
        choice.settings["sections"] = sections(&renamed, taxonomy);
    }
}

/// The headings, but for the lists of modules and their own Added, Changed and Removed.
fn titles(text: &str) -> Vec<&str> {
    let mut titles = Vec::new();
    let mut modules_level = None;
    for (level, title) in text.lines().filter_map(lines::heading) {
        modules_level.take_if(|outer| level <= *outer);
        if title == "Dependencies" {
            modules_level = Some(level);
        }
        titles.extend(modules_level.is_none().then_some(title));
    }
    titles
}

/// Each section that the changelog has, by its index, with the first title that it goes by there.
fn section_titles<'a>(titles: &[&'a str], taxonomy: &Taxonomy) -> Vec<(usize, &'a str)> {
    let mut found: Vec<(usize, &str)> = Vec::new();
    for title in titles {
        let Some(Meaning::Kind(kind)) = taxonomy.meaning(&title.to_lowercase()) else { continue };
        let at = taxonomy.section_of(&[kind]);
        found.extend(
            at.filter(|at| found.iter().all(|(other, _)| other != at)).map(|at| (at, *title)),
        );
    }
    found
}

/// The preset's sections in the preset's order, under the changelog's titles.
fn sections(renamed: &[(usize, &str)], taxonomy: &Taxonomy) -> Value {
    let section = |(at, section): (usize, &crate::model::Section)| {
        let own = renamed.iter().find(|(other, _)| *other == at).map(|(_, title)| *title);
        json!({ "title": own.unwrap_or(&section.title), "kinds": section.kinds })
    };
    taxonomy.sections.iter().enumerate().map(section).collect()
}
