//! Writes a bullet with the marker, the tag and the style of credit that a file's own bullets have.

use anyhow::Result;
use foldhash::HashMap;

use super::Request;
use super::file::{File, Section};
use crate::formats::changelog::{self, Credit};
use crate::model::{Entry, Pull};
use crate::render::{Links, Options, bullet, release};
use crate::text::lines;
use crate::text::marker::Urgency;

/// What two credits of one style have in common, however many PRs they name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    is_in_front: bool,
    is_in_parentheses: bool,
    has_links: bool,
    has_authors: bool,
}

pub struct Writer<'a> {
    file: &'a File<'a>,
    /// A bullet to copy for each style, and each list of how many authors its PRs have.
    models: HashMap<(Style, Vec<usize>), usize>,
    /// The leading tag that the file gives to the notes of each section.
    tags: HashMap<Section, &'a str>,
    shows_sigs: bool,
}

/// The bullet that the project's template writes for an entry, if there is a template.
pub fn from_template(request: Request, entry: &Entry) -> Result<Option<String>> {
    if request.options.template().is_none() {
        return Ok(None);
    }
    let text = release::of_parts(request.notes, &[entry], &[], request.options)?.text;
    let outline = changelog::read("the template's result", &text, request.options.taxonomy)?;
    let credited = outline.bullets.first().map(|bullet| &outline.blocks[bullet.block]);
    let block = credited
        .or_else(|| outline.blocks.iter().rfind(|block| block.role == changelog::Role::Note));
    Ok(block.map(|block| text[block.span.start..block.text_end].to_owned()))
}

impl<'a> Writer<'a> {
    /// `nearby` are the bullets whose habits count most.
    pub fn new(file: &'a File<'a>, nearby: &[usize]) -> Self {
        let shows_sigs = nearby.iter().any(|&index| file.bullet_text(index).contains("[SIG "));
        let mut writer =
            Self { file, models: HashMap::default(), tags: HashMap::default(), shows_sigs };
        let mut uses: HashMap<(Section, &str), usize> = HashMap::default();
        for index in nearby.iter().copied().chain(0..file.outline.bullets.len()) {
            if let Some(style) = writer.style_of(index).filter(|_| writer.is_plain(index)) {
                writer.models.entry((style, shape(file.entry(index), style))).or_insert(index);
            }
            if let Some(tag) = file.bullet(index).tag.clone() {
                let section = Section::of(file.entry(index), file.request.options.taxonomy);
                *uses.entry((section, &file.text[tag])).or_default() += 1;
            }
        }
        let mut uses: Vec<_> = uses.into_iter().collect();
        // Of a section's tags, the one that bears its name wins, or else the commonest.
        let taxonomy = file.request.options.taxonomy;
        let is_named = |(section, tag): (Section, &str)| {
            tag.trim_matches(['[', ']', ' ']).eq_ignore_ascii_case(section.usual_title(taxonomy))
        };
        uses.sort_by_key(|&(tag, count)| (is_named(tag), count, tag));
        writer.tags = uses.into_iter().map(|(tag, _)| tag).collect();
        writer
    }

    /// Whether a bullet has the tag that a section's notes are given.
    pub fn is_tagged_for(&self, bullet: usize, section: Section) -> bool {
        let own = self.file.bullet(bullet).tag.clone().map(|tag| &self.file.text[tag]);
        own.is_some() && own == self.tags.get(&section).copied()
    }

    fn credit_of(&self, index: usize) -> Option<&'a str> {
        match &self.file.bullet(index).credit {
            Credit::Front(span) | Credit::Behind(span) => Some(&self.file.text[span.clone()]),
            Credit::Inside | Credit::Scattered => None,
        }
    }

    fn style_of(&self, index: usize) -> Option<Style> {
        let credit = self.credit_of(index)?;
        Some(Style {
            is_in_front: matches!(self.file.bullet(index).credit, Credit::Front(_)),
            is_in_parentheses: credit.trim_start().starts_with('('),
            has_links: credit.contains("://"),
            has_authors: self.file.entry(index).pulls.iter().any(|pull| !pull.authors.is_empty()),
        })
    }

    /// Whether a credit is fit to be copied: on one line, of home PRs, and with nothing left open.
    fn is_plain(&self, index: usize) -> bool {
        let credit = self.credit_of(index).unwrap_or_default();
        !credit.contains(['\n', '\r'])
            && credit.matches('(').count() == credit.matches(')').count()
            && self.file.entry(index).ids().all(|id| id.repo.is_none())
    }

    /// A whole bullet like `neighbour`. `is_marked` says whether its heading tells its urgency.
    pub fn write(&self, entry: &Entry, neighbour: usize, is_marked: bool) -> Result<String> {
        let (file, options) = (self.file, self.file.request.options);
        if let Some(written) = from_template(file.request, entry)? {
            return Ok(written);
        }
        let model = file.bullet(neighbour);
        let marker = Some(&file.text[model.span.start..model.start])
            .filter(|marker| !marker.trim().is_empty())
            .unwrap_or("- ");
        let section =
            Section::of(&Entry { action_required: false, ..entry.clone() }, options.taxonomy);
        let tag = model.tag.as_ref().and(self.tags.get(&section)).copied().unwrap_or_default();
        let needs_marker =
            entry.action_required && !is_marked && !Urgency::of(&entry.text).is_required();
        let text = [tag, if needs_marker { "ACTION REQUIRED: " } else { "" }, &entry.whole_text()]
            .concat();
        let sigs = if self.shows_sigs { entry.sigs.clone() } else { Vec::new() };
        let entry = Entry { text, sigs, group: None, ..entry.clone() };
        let has_links = self.style_of(neighbour).is_none_or(|style| style.has_links);
        let usual = || {
            bullet::render(
                &entry,
                Options { links: if has_links { Links::Inline } else { Links::Plain }, ..options },
            )
        };
        let body = self
            .copied(&entry, neighbour)
            .filter(|body| reads_back(body, &entry, options))
            .unwrap_or_else(usual);
        // Later lines line up with the first, and stay in its quotation.
        let indent: String =
            marker.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect();
        Ok([marker, &body.replace("\n  ", &format!("\n{indent}"))].concat())
    }

    /// The bullet without its marker, if the file has a credit of the right shape to copy.
    fn copied(&self, entry: &Entry, neighbour: usize) -> Option<String> {
        let (file, options) = (self.file, self.file.request.options);
        let text = bullet::indent(bullet::text(&entry.text, options));
        let labels = bullet::render(
            &Entry { text: "x".into(), pulls: Vec::new(), ..entry.clone() },
            options,
        );
        if entry.pulls.is_empty() || entry.ids().any(|id| id.repo.is_some()) {
            return None;
        }
        if file.bullet(neighbour).credit == Credit::Inside {
            let [only] = &entry.pulls[..] else { return None };
            let url =
                Pull { number: only.number, ..file.entry(neighbour).pulls[0].clone() }.url()?;
            let words = text.trim_end_matches('.');
            return Some(format!("[{words}]({url}){}", &text[words.len()..]));
        }
        let style = self.style_of(neighbour)?;
        let is_fit =
            self.is_plain(neighbour) && shape(file.entry(neighbour), style) == shape(entry, style);
        let model =
            if is_fit { neighbour } else { *self.models.get(&(style, shape(entry, style)))? };
        let credit = self.recredited(model, entry)?;
        let parts = if style.is_in_front {
            [&credit, "", &text, &labels[1..]]
        } else {
            // A login that touched the text would read as a part of it.
            [&*text, if credit.starts_with('@') { " " } else { "" }, &credit, &labels[1..]]
        };
        Some(parts.concat())
    }

    /// A model's credit with an entry's numbers and logins in place of its own.
    fn recredited(&self, model: usize, entry: &Entry) -> Option<String> {
        let (mut numbers, mut logins) = (HashMap::default(), HashMap::default());
        for (old, new) in self.file.entry(model).pulls.iter().zip(&entry.pulls) {
            numbers.insert(old.number.to_string(), new.number.to_string());
            logins.extend(
                old.authors.iter().zip(&new.authors).map(|(old, new)| {
                    (old.as_str(), (new.as_str(), entry.pulls[0].author_url(new)))
                }),
            );
        }
        let (mut credit, mut rest) = (String::new(), self.credit_of(model)?);
        while let Some(first) = rest.chars().next() {
            let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
            // In a URL, a login is the last part; the repository's owner may have the same name.
            let login = logins.iter().find(|(old, _)| {
                rest.strip_prefix(**old)
                    .is_some_and(|after| !after.starts_with(|c| is_word(c) || c == '-' || c == '/'))
            });
            let (old, new) = match login {
                Some((old, (new, _))) => (*old, *new),
                None => (
                    &rest[..length],
                    numbers.get(&rest[..length]).map_or(&rest[..length], String::as_str),
                ),
            };
            rest = &rest[old.len()..];
            credit.push_str(new);
            // A link by reference needs a definition, which a new author may not have.
            if let Some((_, (new, url))) = login
                && credit.ends_with(&format!("[@{new}"))
                && rest.starts_with(']')
                && !rest.starts_with("](")
                && !self.defines(&format!("@{new}"))
            {
                credit.extend(["](", url, ")"]);
                rest = rest[1..].trim_start_matches("[]");
            }
        }
        Some(credit)
    }

    fn defines(&self, label: &str) -> bool {
        let definitions = self
            .file
            .outline
            .blocks
            .iter()
            .rev()
            .take_while(|block| block.role != changelog::Role::Note);
        definitions
            .filter_map(|block| lines::link_definition(self.file.block_text(block)))
            .any(|(own, _)| own.eq_ignore_ascii_case(label))
    }
}

/// How many authors a style would show for each of an entry's PRs.
fn shape(entry: &Entry, style: Style) -> Vec<usize> {
    entry.pulls.iter().map(|pull| if style.has_authors { pull.authors.len() } else { 0 }).collect()
}

/// A copied credit can fail where the usual one cannot: after "to", a bare `#12` is a reference.
fn reads_back(body: &str, entry: &Entry, options: Options) -> bool {
    let Ok(outline) = changelog::read("a bullet", &format!("- {body}"), options.taxonomy) else {
        return false;
    };
    let numbers = |entry: &Entry| entry.pulls.iter().map(|pull| pull.number).collect::<Vec<_>>();
    matches!(&outline.notes.entries[..], [only] if numbers(only) == numbers(entry) )
        && !entry.text.ends_with("```")
}
