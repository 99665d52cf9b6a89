//! A release's draft, as markdown and krel JSON, and the record of what was generated in it.

pub mod edits;
pub mod frame;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};

use crate::formats::changelog;
use crate::formats::json;
use crate::model::{Entry, Pull, PullId, Sig, Taxonomy};
use crate::text::digest;
use frame::Frame;

/// The first line of the record in a draft's closing comment.
const RECORD: &str = "record ";
const RECORD_VERSION: &str = "1";

/// The two files. Either may be absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub markdown: Option<String>,
    pub json: Option<String>,
}

/// The record is what relnote last generated: for each PR, the digests of its [`Fact`]s. It
/// stands in the draft's closing comment, and whatever differs from it is an editor's work.
pub type Record = BTreeMap<PullId, Vec<String>>;

/// Something that a draft says about a PR, and that an editor may change.
#[derive(Clone, Copy, PartialEq)]
pub enum Fact {
    Text,
    /// The text's first letter, whose case the digest of the text ignores.
    Initial,
    Section,
    Sigs,
    Credit,
}

impl Fact {
    pub const ALL: [Self; 5] = [Self::Text, Self::Initial, Self::Section, Self::Sigs, Self::Credit];

    /// `None` where the entry does not say.
    pub fn of(self, entry: &Entry, taxonomy: &Taxonomy) -> Option<String> {
        match self {
            Self::Text => Some(entry.text.clone()),
            Self::Initial => Some(format!("initial: {}", entry.text.chars().next()?)),
            Self::Credit => {
                let credit = |pull: &Pull| format!("#{} {}", pull.number, pull.authors.join(" "));
                Some(format!("credit: {}", entry.pulls.iter().map(credit).collect::<String>()))
            }
            Self::Section if entry.action_required => Some("section: urgent".to_owned()),
            Self::Section => taxonomy
                .section_of(&entry.kinds)
                .map(|_| format!("section: {}", taxonomy.section_title(&entry.kinds))),
            Self::Sigs => {
                let mut sigs: Vec<&str> = entry.sigs.iter().map(Sig::as_str).collect();
                sigs.sort_unstable();
                Some(format!("sigs: {}", sigs.join(" ")))
            }
        }
    }
}

/// What a draft holds.
#[derive(Default)]
pub struct Contents {
    /// The generated part of the markdown.
    pub listed: Vec<Entry>,
    pub stored: Vec<Entry>,
    /// The line and text of each paragraph or comment there that is part of no note.
    pub prose: Vec<(usize, String)>,
    /// The line and title of each heading there.
    pub headings: Vec<(usize, String)>,
    /// Absent from a draft that relnote did not write.
    pub record: Option<Record>,
}

impl Draft {
    /// A draft of the generated markdown and JSON, within the hand-written text of `frame`.
    pub fn new(generated: &str, json: String, frame: &Frame, taxonomy: &Taxonomy) -> Result<Self> {
        let mut draft = Self { markdown: Some(frame.around(generated, "")), json: Some(json) };
        // The record is of what the draft reads back as, so that an escape never looks like an edit.
        let record = draft.contents("the draft", taxonomy)?.facts(taxonomy);
        let lines: String = record
            .iter()
            .map(|(pull, digests)| {
                format!("{} {}\n", pull.to_string().trim_start_matches('#'), digests.join(" "))
            })
            .collect();
        let heading =
            format!("{RECORD}{RECORD_VERSION}, by which relnote tells edits from its own text");
        draft.markdown = Some(frame.around(generated, &format!("{heading}\n{lines}")));
        Ok(draft)
    }

    pub fn contents(&self, name: &str, taxonomy: &Taxonomy) -> Result<Contents> {
        let mut contents = Contents::default();
        if let Some(text) = &self.markdown {
            let frame = Frame::of(text);
            // Blank lines in place of the hand-written ones keep the line numbers true.
            let padded = "\n".repeat(frame.above.lines().count()) + frame.generated;
            let mut read = changelog::read(name, &padded, taxonomy)?;
            read.notes.settle_home(None);
            contents.listed = read.notes.entries;
            let lines: Vec<&str> = padded.lines().collect();
            let paragraph = |line: usize| {
                let rest = lines.iter().skip(line.saturating_sub(1)).copied();
                (line, rest.take_while(|line| !line.trim().is_empty()).collect::<String>())
            };
            contents.prose = read.prose_lines.into_iter().map(paragraph).collect();
            contents.headings =
                read.headings.into_iter().map(|heading| (heading.line, heading.title)).collect();
            contents.record =
                frame.record.map(|record| read_record(name, record)).transpose()?.flatten();
        }
        if let Some(text) = &self.json {
            let mut read = json::read(name, text)?;
            read.settle_home(None);
            contents.stored = read.entries;
        }
        Ok(contents)
    }
}

impl Contents {
    /// Its notes as the markdown has them, or the JSON if a template credits no PR.
    pub fn notes(&self) -> &[Entry] {
        if self.listed.iter().any(|entry| !entry.pulls.is_empty()) {
            &self.listed
        } else {
            &self.stored
        }
    }

    pub fn facts(&self, taxonomy: &Taxonomy) -> Record {
        let mut record = Record::new();
        let listed: HashSet<PullId> = self.listed.iter().flat_map(Entry::ids).collect();
        let mut notes_of: HashMap<PullId, usize> = HashMap::default();
        self.stored
            .iter()
            .filter_map(Entry::id)
            .for_each(|id| *notes_of.entry(id).or_default() += 1);
        for entry in self.listed.iter().chain(&self.stored) {
            let id = entry.id().unwrap_or(NO_PULL);
            let mut facts: Vec<String> =
                Fact::ALL.iter().filter_map(|fact| fact.of(entry, taxonomy)).collect();
            if notes_of.get(&id).is_some_and(|&notes| notes > 1) {
                facts.push(SEVERAL.to_owned());
                facts.extend(Fact::Section.of(entry, taxonomy).map(|fact| of_note(&fact, entry)));
            }
            facts.extend((id != NO_PULL && !listed.contains(&id)).then(|| UNLISTED.to_owned()));
            record.entry(id).or_default().extend(facts.iter().map(|fact| digest(fact)));
        }
        let titles = self.headings.iter().chain(&self.prose).map(|(_, text)| digest(text));
        record.entry(NO_PULL).or_default().extend(titles);
        for digests in record.values_mut() {
            digests.sort();
            digests.dedup();
        }
        record
    }
}

/// Recorded for a PR that has several notes.
const SEVERAL: &str = "several notes";
/// Recorded for a PR that the markdown's template leaves out.
const UNLISTED: &str = "unlisted";

/// A fact that is tied to one of a PR's several notes, where the others may have the same.
fn of_note(fact: &str, entry: &Entry) -> String {
    format!("{fact} of {}", digest(&entry.text))
}

/// Where a record keeps the headings, the prose, and the notes that name no PR.
pub const NO_PULL: PullId = PullId { repo: None, number: 0 };

fn read_record(name: &str, text: &str) -> Result<Option<Record>> {
    let Some(rest) = text.trim_start().strip_prefix(RECORD) else { return Ok(None) };
    ensure!(
        rest.split(',').next() == Some(RECORD_VERSION),
        "{name}: a newer relnote wrote this draft; upgrade relnote"
    );
    let line = |line: &str| {
        let mut words = line.split_whitespace();
        Some((PullId::parse(words.next()?)?, words.map(str::to_owned).collect()))
    };
    Ok(Some(rest.lines().skip(1).filter_map(line).collect()))
}
