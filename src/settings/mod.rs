//! `.relnote.yaml`, read into the settings that the layers below take.

mod collect;
pub mod publish;

pub use collect::Collect;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;

use crate::curate::style::Style;
use crate::curate::{Settings, Window};
use crate::formats::maps::Maps;

use crate::formats::description::Dialect;
use crate::formats::yaml;
use crate::model::{Kind, Level, Page, Repo, Rule, Rules, Section, Taxonomy};
use crate::text::suggest;
use publish::Layout;

pub const FILE_NAME: &str = ".relnote.yaml";
const VERSION: u64 = 1;

#[derive(Default)]
pub struct Config {
    pub repo: Option<Repo>,
    /// Relative to the file's folder.
    pub maps: Option<PathBuf>,
    pub polish: bool,
    pub taxonomy: Taxonomy,
    pub rules: Rules,
    pub style: Style,
    pub exemptions: Exemptions,
    pub collect: Collect,
    pub publish: Layout,
}

/// The PRs that are not checked.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exemptions {
    /// Logins. `*` at the start stands for anything, as in `*[bot]`.
    pub exempt_authors: Vec<String>,
    pub exempt_labels: Vec<String>,
}

/// Every key may be left empty, as it is when its lines are commented out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "settings, as `key: value` lines")]
struct File {
    #[serde(rename = "version")]
    _version: Option<u64>,
    repo: Option<Repo>,
    maps: Option<PathBuf>,
    polish: Option<bool>,
    sections: Option<Vec<Section>>,
    labels: Option<BTreeMap<String, Kind>>,
    components: Option<BTreeMap<String, Vec<String>>>,
    dedupe: Option<BTreeMap<Rule, Switch>>,
    rules: Option<BTreeMap<Rule, Level>>,
    style: Option<Style>,
    check: Option<Exemptions>,
    collect: Option<Collect>,
    publish: Option<Layout>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a dedupe rule is `on`, `off` or `{except: [PR, PR]}`")]
enum Switch {
    Flag(bool),
    Word(Word),
    Except(Except),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Word {
    On,
    Off,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Except {
    except: Vec<u64>,
}

impl Config {
    pub fn read(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "settings, as `key: value` lines")]
        struct Versioned {
            version: Option<u64>,
        }
        let line_of = |word: &str| {
            text.lines()
                .position(|line| line.split('#').next().is_some_and(|code| code.contains(word)))
                .unwrap_or(0)
                + 1
        };
        // A newer file's keys are unknown here, which its version explains better.
        let versions = yaml::documents::<Versioned>(name, text)?;
        if let Some(version) = versions
            .iter()
            .flatten()
            .filter_map(|file| file.version)
            .find(|version| *version > VERSION)
        {
            bail!(
                "{name}:{}: this is version {version}, and this relnote reads version {VERSION}; upgrade relnote",
                line_of("version")
            );
        }
        let mut files = yaml::documents::<File>(name, text)?.into_iter().flatten();
        let file = files.next().unwrap_or_default();
        ensure!(
            files.next().is_none(),
            "{name}:{}: the settings are one YAML document; remove the `---`",
            line_of("---")
        );

        let known = |what: &str, used: Vec<&str>, known: Vec<&str>| {
            let Some(wrong) = used.into_iter().find(|name| !known.contains(name)) else {
                return Ok(());
            };
            let hint = suggest(wrong, &known);
            Err(anyhow!("{name}:{}: there is no {what} `{wrong}`; {hint}", line_of(wrong)))
        };
        let names = |page: Option<Page>| {
            let rules = Rule::ALL.iter().filter(|rule| page.is_none_or(|page| rule.page() == page));
            rules.map(|rule| rule.name()).collect()
        };
        known(
            "rule",
            file.rules.iter().flatten().map(|(rule, _)| rule.name()).collect(),
            names(None),
        )?;
        known(
            "dedupe rule",
            file.dedupe.iter().flatten().map(|(rule, _)| rule.name()).collect(),
            names(Some(Page::Dedupe)),
        )?;
        let config = Self::of(file);
        let taxonomy = &config.taxonomy;
        known(
            "section for the kind",
            taxonomy.labels.values().map(Kind::as_str).collect(),
            taxonomy.kinds().map(Kind::as_str).collect(),
        )?;
        Ok(config)
    }

    /// How these settings curate, with dedupe on.
    pub fn curation<'a>(&'a self, maps: &'a Maps, window: &'a Window) -> Settings<'a> {
        let Self { taxonomy, rules, style, polish, .. } = self;
        Settings { taxonomy, maps, window, rules, style, dedupe: true, polish: *polish }
    }

    /// How the project writes its PRs. `repos` are the names of its repository.
    pub fn dialect<'a>(&'a self, repos: &'a [&'a Repo]) -> Dialect<'a> {
        Dialect { taxonomy: &self.taxonomy, note_from: self.collect.note_from, repos }
    }

    fn of(file: File) -> Self {
        let mut taxonomy = Taxonomy::default();
        taxonomy.sections = file.sections.unwrap_or(taxonomy.sections);
        taxonomy.labels.extend(
            file.labels.into_iter().flatten().map(|(label, kind)| (label.to_lowercase(), kind)),
        );
        taxonomy.components.extend(file.components.into_iter().flatten());
        let mut rules = Rules { levels: file.rules.unwrap_or_default(), ..Rules::default() };
        for (rule, switch) in file.dedupe.into_iter().flatten() {
            match switch {
                Switch::Flag(true) | Switch::Word(Word::On) => {}
                Switch::Flag(false) | Switch::Word(Word::Off) => {
                    _ = rules.levels.insert(rule, Level::Off)
                }
                Switch::Except(Except { except }) => _ = rules.exceptions.insert(rule, except),
            }
        }
        Self {
            repo: file.repo,
            maps: file.maps,
            polish: file.polish.unwrap_or_default(),
            taxonomy,
            rules,
            style: file.style.unwrap_or_default(),
            exemptions: file.check.unwrap_or_default(),
            collect: file.collect.unwrap_or_default(),
            publish: file.publish.unwrap_or_default(),
        }
    }
}
