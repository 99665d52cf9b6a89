//! Guesses the area of a note that has no label for one, from its prefix or the component it names.

use aho_corasick::{AhoCorasick, MatchKind};

use crate::model::{Entry, Field, Taxonomy, slug};
use crate::text::{is_listed, split_prefix, verbs};

/// Words that make a prefix a remark rather than a component.
const NOT_COMPONENTS: &str = "a action alpha an attention beta breaking bug bugfix caution changes \
    chore cleanup deprecation deprecations docs documentation example experimental feat feature \
    features for ga important in is issue issues known new no none note notice regression release \
    releases reminder security see stable the this todo warning wip";

/// A component named later than this is seldom the note's subject.
const SUBJECT_BYTES: usize = 200;

pub fn infer(entries: &mut [Entry], taxonomy: &Taxonomy) {
    let components = Components::new(taxonomy);
    for entry in entries.iter_mut().filter(|entry| entry.areas.is_empty() && !entry.is_passage()) {
        let label = entry.group.as_deref().map(|group| group.trim_matches([':', '`', '*']));
        let prefix = split_prefix(&entry.text).map(|(name, _)| name);
        let from_prefix =
            |name: &str| components.named_in(name).map(str::to_owned).or_else(|| own_area(name));
        let area = prefix
            .and_then(from_prefix)
            .or_else(|| label.and_then(|label| components.named_in(label)).map(str::to_owned))
            .or_else(|| {
                components
                    .named_in(&entry.text[..entry.text.floor_char_boundary(SUBJECT_BYTES)])
                    .map(str::to_owned)
            });
        if let Some(area) = area {
            entry.areas.push(area);
            entry.mark_inferred(Field::Areas);
        }
    }
}

/// The area that `name` means: a component's, or itself.
pub fn canonical(name: &str, taxonomy: &Taxonomy) -> String {
    let name = name.strip_prefix("area/").unwrap_or(name);
    let is_named = |(_, names): &(&String, &Vec<String>)| {
        names.iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    taxonomy.components.iter().find(is_named).map_or_else(|| slug(name), |(area, _)| area.clone())
}

fn own_area(prefix: &str) -> Option<String> {
    let is_remark = |word: &str| is_listed(word, NOT_COMPONENTS);
    let first = prefix.split(' ').next()?;
    let is_component = first.starts_with(char::is_alphabetic)
        && !first.starts_with("CVE-")
        && verbs::look_up(first).is_none()
        && !prefix.split([' ', '-', '/']).any(is_remark);
    is_component.then(|| slug(&prefix.replace('`', "")))
}

struct Components<'a> {
    names: Option<AhoCorasick>,
    /// The area of each name.
    areas: Vec<&'a str>,
}

impl<'a> Components<'a> {
    fn new(taxonomy: &'a Taxonomy) -> Self {
        let pairs = taxonomy.components.iter().flat_map(|(area, names)| {
            names
                .iter()
                .chain([area])
                .filter(|name| !name.is_empty())
                .map(move |name| (name, area.as_str()))
        });
        let (names, areas): (Vec<_>, Vec<_>) = pairs.unzip();
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
        Self { names: builder.build(names).ok(), areas }
    }

    /// The first component that the text names as a whole word.
    fn named_in(&self, text: &str) -> Option<&'a str> {
        let joins = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '/');
        let mut found = self.names.as_ref()?.find_iter(text);
        let whole = found.find(|name| {
            !text[..name.start()].ends_with(joins) && !text[name.end()..].starts_with(joins)
        })?;
        Some(self.areas[whole.pattern()])
    }
}
