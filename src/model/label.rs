//! Kinds and SIGs: the labels `kind/*` and `sig/*`, which sort a note.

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

/// A label without its prefix, spelled one way however it was written.
macro_rules! label {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn new(name: &str) -> Self {
                Self(slug(name.strip_prefix($prefix).unwrap_or(name)))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(name: String) -> Self {
                Self::new(&name)
            }
        }
    };
}

label!(
    #[doc = "What sort of change a note describes."]
    Kind,
    "kind/"
);
label!(
    #[doc = "A special interest group."]
    Sig,
    "sig/"
);

impl Sig {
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
