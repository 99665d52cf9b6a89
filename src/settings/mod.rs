//! `.relnote.yaml`, read into the settings that the layers below take.

pub mod publish;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;

use crate::curate::dedupe::{self, Off, Switches};
use crate::curate::style::{self, Style};
use crate::formats::yaml;
use crate::jobs::check::{self, Exemptions, Level, Levels};
use crate::jobs::collect::NoteFrom;
use crate::jobs::lint;
use crate::model::{Kind, Repo, Section, Taxonomy};
use crate::settings::publish::Layout;
use crate::text::suggest;

pub const FILE_NAME: &str = ".relnote.yaml";
const VERSION: u64 = 1;

#[derive(Default)]
pub struct Config {
    pub repo: Option<Repo>,
    /// Relative to the file's folder.
    pub maps: Option<PathBuf>,
    pub polish: bool,
    pub taxonomy: Taxonomy,
    pub switches: Switches,
    pub levels: Levels,
    pub style: Style,
    pub exemptions: Exemptions,
    pub collect: Collect,
    pub publish: Layout,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Collect {
    pub note_from: NoteFrom,
    pub tag_prefix: String,
    pub paths: Vec<String>,
    pub require_labels: Vec<String>,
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
    dedupe: Option<BTreeMap<String, Switch>>,
    rules: Option<BTreeMap<String, Level>>,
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
        let config = Self::of(file);
        let known = |what: &str, used: Vec<&str>, known: Vec<&str>| {
            let Some(wrong) = used.into_iter().find(|name| !known.contains(name)) else {
                return Ok(());
            };
            let hint = suggest(wrong, &known);
            Err(anyhow!("{name}:{}: there is no {what} `{wrong}`; {hint}", line_of(wrong)))
        };
        let other_rules =
            check::rules::RULES.iter().chain(&lint::rules::RULES).map(|rule| &rule.doc);
        let rules = style::RULES.iter().map(|rule| &rule.doc).chain(other_rules);
        known(
            "rule",
            config.levels.0.keys().map(String::as_str).collect(),
            rules.map(|doc| doc.name).collect(),
        )?;
        known(
            "dedupe rule",
            config.switches.0.keys().map(String::as_str).collect(),
            dedupe::RULES.map(|doc| doc.name).into(),
        )?;
        let taxonomy = &config.taxonomy;
        known(
            "section for the kind",
            taxonomy.labels.values().map(Kind::as_str).collect(),
            taxonomy.kinds().map(Kind::as_str).collect(),
        )?;
        Ok(config)
    }

    fn of(file: File) -> Self {
        let mut taxonomy = Taxonomy::default();
        taxonomy.sections = file.sections.unwrap_or(taxonomy.sections);
        taxonomy.labels.extend(
            file.labels.into_iter().flatten().map(|(label, kind)| (label.to_lowercase(), kind)),
        );
        taxonomy.components.extend(file.components.into_iter().flatten());
        let off = |switch| match switch {
            Switch::Flag(true) | Switch::Word(Word::On) => Off::For(Vec::new()),
            Switch::Flag(false) | Switch::Word(Word::Off) => Off::Always,
            Switch::Except(Except { except }) => Off::For(except),
        };
        let levels = file.rules.unwrap_or_default();
        let mut style = file.style.unwrap_or_default();
        style.off.extend(
            levels.iter().filter(|(_, level)| **level == Level::Off).map(|(name, _)| name.clone()),
        );
        Self {
            repo: file.repo,
            maps: file.maps,
            polish: file.polish.unwrap_or_default(),
            taxonomy,
            switches: Switches(
                file.dedupe
                    .into_iter()
                    .flatten()
                    .map(|(name, switch)| (name, off(switch)))
                    .collect(),
            ),
            levels: Levels(levels),
            style,
            exemptions: file.check.unwrap_or_default(),
            collect: file.collect.unwrap_or_default(),
            publish: file.publish.unwrap_or_default(),
        }
    }
}
