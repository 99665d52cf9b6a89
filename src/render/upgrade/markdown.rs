//! The upgrade document as markdown.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{About, Contents, Part, Role};
use crate::model::{Entry, ModuleChange, Notes, Place};
use crate::render::fit::{self, Fitted};
use crate::render::{Options, bullet, markdown, toc};
use crate::text::{escape, lines};

/// The level of a passage's own title, before it is moved below a release's heading.
const TITLE_LEVEL: usize = 3;

pub fn render(notes: &Notes, about: &About, options: Options) -> String {
    write(&head(notes, about), &Contents::of(notes, about), &notes.dependencies, about, options)
}

/// Leaves out the highlights first, then the notes that the target lacks, then as `fit` does.
pub fn fit(notes: &Notes, about: &About, options: Options, most_chars: usize) -> Result<Fitted> {
    let whole = Contents::of(notes, about);
    let head = head(notes, about);
    let attempt = |has_stories: bool, has_later: bool| {
        let missing = [
            (!has_stories && !whole.stories.is_empty()).then_some("the highlights"),
            (!has_later && !whole.later.is_empty()).then_some("the notes that the target lacks"),
        ];
        let missing = missing.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        let head = match missing.as_str() {
            "" => head.clone(),
            _ => format!("{head}_Left out to fit {most_chars} characters: {missing}._\n\n"),
        };
        let fitted = fit::with(notes, options, most_chars, 0, |entries, modules, options| {
            let mut entries = entries.to_vec();
            // They come ranked, and their addresses give the order in which they were read.
            entries.sort_by_key(|entry| std::ptr::from_ref(*entry));
            let stories = if has_stories { whole.stories.clone() } else { BTreeMap::new() };
            let later = if has_later { whole.later } else { &[] };
            Ok(write(&head, &Contents { entries, stories, later }, modules, about, options))
        })?;
        anyhow::Ok((fitted, missing))
    };
    let mut tried =
        [true, false].into_iter().filter_map(|has_stories| attempt(has_stories, true).ok());
    let (mut fitted, missing) = match tried.find(|(fitted, _)| fitted.left_out.is_none()) {
        Some(found) => found,
        None => attempt(false, false)?,
    };
    let left_out = [missing].into_iter().filter(|what| !what.is_empty()).chain(fitted.left_out);
    fitted.left_out = left_out.reduce(|first, second| format!("{first}; {second}"));
    Ok(fitted)
}

fn head(notes: &Notes, about: &About) -> String {
    let paragraphs: String = about.summary(notes).into_iter().map(|text| text + "\n\n").collect();
    format!("# {}\n\n{paragraphs}", escape::inline(&about.title(notes)))
}

fn write(
    head: &str,
    contents: &Contents,
    modules: &[ModuleChange],
    about: &About,
    options: Options,
) -> String {
    let mut body = String::new();
    for part in contents.body(about, options) {
        push_part(&mut body, &part, about, options);
    }
    body.push_str(&markdown::modules(modules, options));
    for part in contents.closing(about) {
        push_part(&mut body, &part, about, options);
    }
    let toc =
        if options.toc && !body.is_empty() { toc::render(&body) + "\n" } else { String::new() };
    let mut out = [head, &toc, &body].concat();
    out.truncate(out.trim_end().len());
    out + "\n"
}

fn push_part(out: &mut String, part: &Part, about: &About, options: Options) {
    for (level, title) in &part.headings {
        out.extend([&"#".repeat(*level), " ", &escape::inline(title), "\n\n"]);
    }
    out.extend(part.lead.into_iter().flat_map(|lead| [lead, "\n\n"]));
    let level = part.headings.last().map_or(TITLE_LEVEL, |(level, _)| *level);
    let prose = |text: &str| {
        lines::lower_headings(&bullet::safe(text.trim().to_owned(), TITLE_LEVEL, options), level)
    };
    let options = Options { show_release: part.role == Role::Changes, ..options };
    for run in part.entries.chunk_by(|a, b| !a.is_passage() && !b.is_passage()) {
        if run[0].is_passage() {
            out.extend([&prose(&run[0].text), "\n\n"]);
            let remarks = run[0].tags.iter().cloned().chain(part.remarks(run[0], about));
            let remarks: Vec<String> =
                remarks.map(|text| format!("[{}]", escape::inline(&text))).collect();
            out.extend((!remarks.is_empty()).then(|| remarks.join(" ") + "\n\n"));
            continue;
        }
        for group in run.chunk_by(|a, b| part.group(a).is_some() && a.group == b.group) {
            let bullets =
                group.iter().map(|entry| note(entry, part.remarks(entry, about), options));
            let bullet = match part.group(group[0]) {
                Some(label) => {
                    let children: String = bullets.map(|child| format!("\n- {child}")).collect();
                    bullet::indent(bullet::text(label, options) + &children)
                }
                None => bullets.collect(),
            };
            out.extend(["- ", &bullet, "\n"]);
        }
        out.push('\n');
    }
    for (level, title) in &part.titles {
        let heading = format!("{} {title}", "#".repeat(*level));
        out.extend([&bullet::safe(heading, TITLE_LEVEL, options), "\n\n"]);
    }
    if let Some(story) = part.story {
        out.extend([&prose(story), "\n\n"]);
    }
}

fn note(entry: &Entry, remarks: Vec<String>, options: Options) -> String {
    if remarks.is_empty() && entry.tags.is_empty() {
        return bullet::render(entry, options);
    }
    // A bullet without a credit writes its tags only where it would also write its release.
    let place = if options.show_release { entry.place.clone() } else { Place::Unknown };
    let tagged = Entry { place, tags: [entry.tags.clone(), remarks].concat(), ..entry.clone() };
    bullet::render(&tagged, Options { show_release: true, ..options })
}
