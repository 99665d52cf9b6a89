//! A note's area is the part of the project that it is about. This guesses it where no label
//! gives it, and picks the one to group a note under.

mod names;
mod table;
#[cfg(test)]
mod tests;

use foldhash::{HashMap, HashSet};

use crate::model::{Entry, Field, Taxonomy, slug};
use crate::text::{split_prefix, verbs};
use names::{AreaName, NameIndex, Tier};
use table::TABLE;

/// An area named later than this is seldom the note's subject.
const SUBJECT_BYTES: usize = 200;
/// A PR with more area labels than this merely touched many folders.
const FEW_LABELS: usize = 2;

/// Guesses the areas of the entries that have none.
pub fn infer(entries: &mut [Entry], taxonomy: &Taxonomy) {
    let areas = Areas::new(taxonomy);
    let shared = shared_prefixes(entries);
    for entry in entries.iter_mut().filter(|entry| entry.areas.is_empty() && !entry.is_passage()) {
        let Mentions { prefix, platform, subject } = areas.mentions(entry);
        let main = match (prefix, own_prefix(entry)) {
            (None, Some(own)) if shared.contains(&own) => Some(own),
            _ => prefix.or(subject).map(str::to_owned),
        };
        entry.areas.extend(main.into_iter().chain(platform.map(str::to_owned)));
        entry.areas.sort();
        entry.areas.dedup();
        if !entry.areas.is_empty() {
            entry.mark_inferred(Field::Areas);
        }
    }
}

/// The prefixes that are some note's area already, or that two different notes have.
fn shared_prefixes(entries: &[Entry]) -> HashSet<String> {
    let labels: HashSet<&String> = entries.iter().flat_map(|entry| &entry.areas).collect();
    let mut first_with: HashMap<String, &Entry> = HashMap::default();
    let mut shared = HashSet::default();
    for entry in entries {
        let Some(prefix) = own_prefix(entry) else { continue };
        let first = *first_with.entry(prefix.clone()).or_insert(entry);
        let is_same_pull = entry.id().is_some() && entry.id() == first.id();
        if labels.contains(&prefix) || (entry.text != first.text && !is_same_pull) {
            shared.insert(prefix);
        }
    }
    shared
}

/// The note's `prefix:` spelled as an area, unless it is a remark.
fn own_prefix(entry: &Entry) -> Option<String> {
    let (prefix, _) = split_prefix(&entry.text)?;
    let area = slug(&prefix.replace('`', ""));
    let is_name = area.starts_with(char::is_alphabetic) && !is_remark(&area);
    is_name.then_some(area)
}

fn is_remark(prefix: &str) -> bool {
    let mut words = prefix.split(['-', '/']);
    words.clone().next().and_then(verbs::look_up).is_some()
        || words.any(|word| TABLE.remark_words.contains(word))
}

/// The known areas that a note's text names.
struct Mentions<'a> {
    /// The one that its `prefix:` opens with.
    prefix: Option<&'a str>,
    platform: Option<&'a str>,
    /// The first of the most telling tier, platforms aside.
    subject: Option<&'a str>,
}

/// The areas that a project knows: its own components, and those of `areas.txt`.
pub struct Areas<'a>(NameIndex<'a>);

impl<'a> Areas<'a> {
    pub fn new(taxonomy: &'a Taxonomy) -> Self {
        let own = taxonomy.components.iter().flat_map(|(area, names)| {
            let tier = Tier::Component;
            let name =
                move |spelling: &'a String| AreaName { spelling, area, tier, is_proper: false };
            names.iter().chain([area]).map(name)
        });
        let usual = TABLE.names.iter().filter(|name| !taxonomy.components.contains_key(name.area));
        Self(NameIndex::new(own.chain(usual.copied())))
    }

    /// The area that a name means: a known one, or itself.
    pub fn canonical(&self, name: &str) -> String {
        let name = name.strip_prefix("area/").unwrap_or(name);
        self.0.spelled(name).map_or_else(|| slug(name), |known| known.area.to_owned())
    }

    /// The one area to list a note under. Labels follow the folders that a PR touched, so the more
    /// it has, the more its text counts. Without either, its only SIG may point to one.
    pub fn most_telling<'e>(&'e self, entry: &'e Entry) -> Option<&'e str> {
        let telling = entry.areas.iter().filter(|area| !TABLE.vague_labels.contains(area.as_str()));
        let labels: Vec<&str> =
            telling.map(|area| self.of_label("area", area).unwrap_or(area)).collect();
        if entry.areas.len() == 1 && labels.len() == 1 {
            return Some(labels[0]);
        }
        let Mentions { prefix, platform, subject } = self.mentions(entry);
        if prefix.is_some() {
            return prefix;
        }
        let own_prefix = own_prefix(entry);
        let mut named = [own_prefix.as_deref(), platform, subject].into_iter().flatten();
        if let Some(label) = named.find_map(|area| labels.iter().find(|label| **label == area)) {
            return Some(label);
        }
        let in_text = platform.or(subject);
        let names_component = in_text.is_some_and(|area| self.0.tier_of(area) <= Tier::Component);
        if entry.areas.len() > FEW_LABELS && names_component {
            return in_text;
        }
        if (1..=FEW_LABELS).contains(&labels.len()) {
            return labels.into_iter().min_by_key(|label| self.0.tier_of(label));
        }
        let of_sigs = entry.sigs.iter().filter_map(|sig| self.of_label("sig", sig.as_str()));
        match of_sigs.collect::<Vec<_>>()[..] {
            [of_only_sig] => in_text.or(Some(of_only_sig)),
            _ => in_text,
        }
    }

    fn of_label(&self, sort: &str, name: &str) -> Option<&'a str> {
        self.0.spelled(&format!("{sort}/{name}")).map(|known| known.area)
    }

    fn mentions(&self, entry: &Entry) -> Mentions<'a> {
        let (mut prefix, mut text) = (None, entry.text.as_str());
        if let Some((name, rest)) = split_prefix(text) {
            prefix = self.0.opening(name).map(|known| known.area);
            if prefix.is_none() && is_remark(&slug(name)) {
                text = rest;
            }
        }
        let (mut platform, mut subject) = (None, None::<AreaName>);
        for text in [entry.group.as_deref().unwrap_or_default(), text] {
            for name in self.0.find_in(&text[..text.floor_char_boundary(SUBJECT_BYTES)]) {
                if name.tier == Tier::Platform {
                    platform.get_or_insert(name.area);
                } else if subject.is_none_or(|best| name.tier < best.tier) {
                    subject = Some(name);
                }
            }
        }
        Mentions { prefix, platform, subject: subject.map(|name| name.area) }
    }
}
