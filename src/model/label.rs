use serde::{Deserialize, Serialize};

/// Words spelled as a label is: `API Machinery` gives `api-machinery`.
pub fn slug(words: &str) -> String {
    let mut slug = String::with_capacity(words.len());
    for word in words.split_whitespace() {
        if !slug.is_empty() {
            slug.push('-');
        }
        slug.push_str(word);
    }
    if slug.is_ascii() {
        slug.make_ascii_lowercase();
        slug
    } else {
        slug.to_lowercase()
    }
}

/// What sort of change a note describes: a `kind/` label without its prefix.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Kind(String);

impl Kind {
    pub fn new(name: &str) -> Self {
        Self(slug(name.strip_prefix("kind/").unwrap_or(name)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Kind {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}

/// A special interest group: a `sig/` label without its prefix.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Sig(String);

impl Sig {
    pub fn new(name: &str) -> Self {
        Self(slug(name.strip_prefix("sig/").unwrap_or(name)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name in words, as changelogs print it.
    pub fn title(&self) -> String {
        let mut title = String::with_capacity(self.0.len());
        for word in self.0.split('-') {
            if !title.is_empty() {
                title.push(' ');
            }
            match word {
                "api" | "aws" | "cli" | "gcp" => title.push_str(&word.to_ascii_uppercase()),
                "vsphere" => title.push_str("vSphere"),
                "vmware" => title.push_str("VMWare"),
                "openstack" => title.push_str("OpenStack"),
                _ => {
                    let mut letters = word.chars();
                    title.extend(letters.next().map(|first| first.to_ascii_uppercase()));
                    title.push_str(letters.as_str());
                }
            }
        }
        title
    }
}

impl From<String> for Sig {
    fn from(name: String) -> Self {
        Self::new(&name)
    }
}
