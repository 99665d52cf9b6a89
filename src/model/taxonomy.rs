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

impl Taxonomy {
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
