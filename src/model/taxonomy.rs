use std::collections::BTreeMap;

use serde::Deserialize;

use super::titles::UNCATEGORIZED;
use super::{Entry, Kind, Sig};

/// A project's names for things: its sections, its kind labels and its components.
#[derive(Clone, Debug)]
pub struct Taxonomy {
    pub sections: Vec<Section>,
    /// Labels, in lower case, that mean a kind other than their name says.
    pub labels: BTreeMap<String, Kind>,
    /// Each area, with the names by which a text may mention it.
    pub components: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    pub title: String,
    pub kinds: Vec<Kind>,
}

const SECTIONS: [(&str, &[&str]); 9] = [
    ("Deprecation", &["deprecation"]),
    ("API Change", &["api-change"]),
    ("Feature", &["feature"]),
    ("Design", &["design"]),
    ("Documentation", &["documentation"]),
    ("Failing Test", &["failing-test"]),
    ("Bug or Regression", &["bug", "regression"]),
    ("Dependency", &["dependency"]),
    ("Other (Cleanup or Flake)", &["cleanup", "flake"]),
];

const TITLES: [(&str, &str); 10] = [
    (
        "deprecation",
        "deprecation|deprecated|removed|removal|deprecations and removal|other deprecation",
    ),
    ("api-change", "api change|other api change"),
    ("feature", "feature|new feature|notable feature|added|enhancement|improvement"),
    ("design", "design"),
    ("documentation", "documentation|doc"),
    ("failing-test", "failing test"),
    (
        "bug",
        "bug or regression|bug|bug fix|bug fixe|bugfixe|bugfix|fixed|fixe|fixes of bugs or regression",
    ),
    ("regression", "regression"),
    ("dependency", "dependency|dependencie|dependency update|external dependencie|updated|update"),
    (
        "cleanup",
        "other (cleanup or flake)|other (bug, cleanup or flake)|cleanup|chore|changed|maintenance|refactoring",
    ),
];

const COMPONENTS: [(&str, &[&str]); 8] = [
    ("apiserver", &["kube-apiserver", "API server", "api-server"]),
    ("client-go", &[]),
    ("controller-manager", &["kube-controller-manager"]),
    ("kube-proxy", &[]),
    ("kubeadm", &[]),
    ("kubectl", &[]),
    ("kubelet", &[]),
    ("scheduler", &["kube-scheduler"]),
];

impl Default for Taxonomy {
    fn default() -> Self {
        let section = |(title, kinds): (&str, &[&str])| Section {
            title: title.to_owned(),
            kinds: kinds.iter().map(|kind| Kind::new(kind)).collect(),
        };
        let component = |(area, names): (&str, &[&str])| {
            (area.to_owned(), names.iter().map(|name| (*name).to_owned()).collect())
        };
        Self {
            sections: SECTIONS.map(section).into(),
            labels: BTreeMap::new(),
            components: COMPONENTS.map(component).into(),
        }
    }
}

/// What one of a project's words says about a note.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Kind(Kind),
    Urgent,
    Security,
}

impl Taxonomy {
    /// Looks up a heading or a leading tag, in lower case and without its markup.
    pub fn meaning(&self, words: &str) -> Option<Meaning> {
        let own = self.sections.iter().find(|section| section.title.eq_ignore_ascii_case(words));
        let singular = words.strip_suffix('s').unwrap_or(words);
        let usual = || TITLES.iter().find(|(_, titles)| titles.split('|').any(|t| t == singular));
        match own
            .and_then(|section| section.kinds.first().cloned())
            .or_else(|| Some(Kind::new(usual()?.0)))
        {
            Some(kind) => Some(Meaning::Kind(kind)),
            None if words == "breaking" => Some(Meaning::Urgent),
            None => (words == "security").then_some(Meaning::Security),
        }
    }
    /// The index of the first section that takes one of the kinds.
    pub fn section_of(&self, kinds: &[Kind]) -> Option<usize> {
        self.sections.iter().position(|section| kinds.iter().any(|k| section.kinds.contains(k)))
    }

    pub fn section_title(&self, kinds: &[Kind]) -> &str {
        self.section_of(kinds).map_or(UNCATEGORIZED, |index| &self.sections[index].title)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.sections.iter().flat_map(|section| &section.kinds)
    }

    pub fn knows(&self, kind: &Kind) -> bool {
        self.kinds().any(|known| known == kind)
    }

    /// Puts kinds in the order of their sections, unknown ones last.
    pub fn sort_kinds(&self, kinds: &mut Vec<Kind>) {
        if kinds.len() > 1 {
            let rank = |kind: &Kind| self.kinds().position(|k| k == kind).unwrap_or(usize::MAX);
            kinds.sort_by(|a, b| (rank(a), a).cmp(&(rank(b), b)));
            kinds.dedup();
        }
    }

    /// Fills an entry's kinds, SIGs and areas from labels.
    pub fn apply_labels(&self, labels: &[String], entry: &mut Entry) {
        for label in labels.iter().map(|label| label.to_lowercase()) {
            match (self.labels.get(&label), label.split_once('/')) {
                (Some(kind), _) => entry.kinds.push(kind.clone()),
                (_, Some(("kind", name))) => entry.kinds.push(Kind::new(name)),
                (_, Some(("sig", name))) => entry.sigs.push(Sig::new(name)),
                (_, Some(("area", name))) => entry.areas.push(name.to_owned()),
                _ => {}
            }
        }
        self.sort_kinds(&mut entry.kinds);
        entry.sigs.sort();
        entry.sigs.dedup();
        entry.areas.sort();
        entry.areas.dedup();
    }
}
