//! What the headings above a bullet say about it.

use std::sync::{Arc, LazyLock};

use super::Purpose;
use super::releases::{self, Start};
use crate::model::titles::{BY_KIND, UNCATEGORIZED};
use crate::model::{Kind, Meaning, Notice, Place, Sig, Taxonomy, What};
use crate::text::marker::Urgency;
use crate::text::marks::{is_urgent_title, removal_verb};
use crate::text::strip_prefix_any_case;

/// The level of a line that serves as a heading without being one, such as `**Bug fixes:**`.
pub const LABEL_LEVEL: usize = 7;

/// What holds for everything under a heading.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub level: usize,
    /// The heading's index in the outline.
    pub heading: Option<usize>,
    pub kind: Option<Kind>,
    pub sig: Option<Sig>,
    pub urgent: bool,
    /// The notice, and the level of the heading that began it.
    pub notice: Option<(Notice, usize)>,
    /// What stands here in place of notes.
    pub skipped: Option<What>,
    /// This heading's title, if it names a component or a theme.
    pub topic: Option<Arc<str>>,
    /// The nearest such title, this heading's or an outer one's.
    pub component: Option<Arc<str>>,
    /// `Removed` or `Deprecated`, if a heading says that in place of its bullets.
    pub verb: Option<&'static str>,
    /// It is under What's New, Highlights or the like.
    pub is_story: bool,
    /// It is under `Changes by Kind`, where a tool has already taken out the urgent notes.
    pub is_sorted: bool,
    is_release: bool,
}

/// The headings that are open at some line.
pub struct Scopes<'a> {
    pub taxonomy: &'a Taxonomy,
    outer: Vec<Scope>,
    pub scope: Scope,
    pub place: Place,
}

impl<'a> Scopes<'a> {
    pub fn new(taxonomy: &'a Taxonomy, place: Place) -> Self {
        Self { taxonomy, outer: Vec::new(), scope: Scope::default(), place }
    }

    /// Opens the heading numbered `index`, and returns its purpose and its parent.
    pub fn enter(
        &mut self,
        index: usize,
        level: usize,
        title: &str,
        start: Option<&Start>,
    ) -> (Purpose, Option<usize>) {
        while self.scope.level >= level {
            self.scope = self.outer.pop().unwrap_or_default();
        }
        let plain = plain(title);
        let words = plain.to_lowercase();
        let within_notice =
            if level > 2 { self.scope.notice.map(|(notice, _)| notice) } else { None };
        let parent = if self.scope.is_release { None } else { self.scope.heading };
        let own = Scope { level, heading: Some(index), ..Scope::default() };
        let purpose = match (within_notice, start) {
            (Some(notice), _) => Purpose::Notice(notice),
            (None, Some(Start { release, is_series: true, .. })) => {
                Purpose::Series(release.clone())
            }
            (None, Some(Start { release, .. })) => Purpose::Release(release.clone()),
            (None, None) if words.starts_with("unreleased") => Purpose::Unreleased,
            (None, None) => self.purpose(&plain, &words),
        };
        let place = match &purpose {
            Purpose::Release(release) | Purpose::Series(release) => {
                Some(Place::In(release.clone()))
            }
            Purpose::Unreleased => Some(Place::Unreleased),
            _ => None,
        };
        if let Some(place) = place {
            self.begin_release(place);
            self.outer.push(std::mem::replace(&mut self.scope, Scope { is_release: true, ..own }));
            return (purpose, None);
        }
        let mut scope = Scope {
            level,
            heading: own.heading,
            topic: None,
            is_release: false,
            ..self.scope.clone()
        };
        if within_notice.is_none() {
            scope.apply(&purpose, &plain, &words);
        }
        self.outer.push(std::mem::replace(&mut self.scope, scope));
        (purpose, parent)
    }

    /// Closes every heading: nothing that one release's headings say holds in the next.
    pub fn begin_release(&mut self, place: Place) {
        self.outer.clear();
        self.scope = Scope::default();
        self.place = place;
    }

    fn purpose(&self, plain: &str, words: &str) -> Purpose {
        let meaning = self.taxonomy.meaning(words);
        // Alone, "Security" is as often a topic as an advisory; right under a release it is one.
        let is_advisory = words == "security" && self.scope.is_release;
        let is_in_dependencies =
            self.scope.kind.as_ref().is_some_and(|kind| kind.as_str() == "dependency");
        if let Some(notice) = notice_of(words).or(is_advisory.then_some(Notice::Security)) {
            Purpose::Notice(notice)
        } else if is_in_dependencies && matches!(words, "added" | "changed" | "removed") {
            Purpose::Structure
        } else if let Some(Meaning::Kind(kind)) = meaning {
            Purpose::Kind(kind)
        } else if meaning == Some(Meaning::Urgent) || is_urgent_title(words) {
            Purpose::Urgent
        } else if let Some(what) = holds_no_notes(words) {
            Purpose::Skipped(what)
        } else if releases::baseline_of(plain).is_some() {
            Purpose::Baseline
        } else if is_structural(words) {
            Purpose::Structure
        } else {
            Purpose::Topic
        }
    }
}

impl Scope {
    fn apply(&mut self, purpose: &Purpose, plain: &str, words: &str) {
        match purpose {
            Purpose::Notice(notice) => {
                (self.notice, self.skipped) = (Some((*notice, self.level)), None)
            }
            Purpose::Kind(kind) => {
                (self.kind, self.verb, self.skipped) =
                    (Some(kind.clone()), removal_verb(plain), None);
            }
            Purpose::Urgent => (self.urgent, self.skipped) = (true, None),
            Purpose::Skipped(what) => self.skipped = Some(*what),
            Purpose::Topic if sig_of(plain).is_some() => self.sig = sig_of(plain),
            Purpose::Topic => {
                let kinds = [
                    ("deprecat", "deprecation"),
                    ("removed ", "deprecation"),
                    ("added ", "feature"),
                ];
                let kind = kinds.iter().find(|(start, _)| words.starts_with(start));
                self.kind = kind.map(|(_, kind)| Kind::new(kind)).or(self.kind.take());
                self.is_story |= ["what's new", "what’s new", "highlight", "theme"]
                    .iter()
                    .any(|cue| words.contains(cue));
                self.topic = Some(plain.into());
                self.component.clone_from(&self.topic);
            }
            _ => self.is_sorted |= plain == BY_KIND,
        }
    }
}

/// A title without emphasis, backticks, link targets, emoji or a closing colon.
pub fn plain(title: &str) -> String {
    let mut plain = String::with_capacity(title.len());
    for (index, part) in title.split("](").enumerate() {
        let shown = if index == 0 { part } else { part.split_once(')').map_or(part, |(_, r)| r) };
        plain.extend(shown.chars().filter(|c| !matches!(c, '*' | '`' | '[' | ']')));
    }
    if plain.contains(['<', '{']) {
        plain = without_anchors(&plain);
    }
    if plain.contains(':') {
        plain = plain.split(' ').filter(|word| !is_emoji_code(word)).collect::<Vec<_>>().join(" ");
    }
    let plain = plain.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    plain.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')').to_owned()
}

/// Leaves out HTML tags and a `{#id}`.
fn without_anchors(title: &str) -> String {
    let mut parts = title.split(['<', '{']);
    let first = parts.next();
    first
        .into_iter()
        .chain(parts.map(|part| part.split_once(['>', '}']).map_or(part, |(_, rest)| rest)))
        .collect()
}

fn is_emoji_code(word: &str) -> bool {
    let name = word.strip_prefix(':').and_then(|rest| rest.strip_suffix(':'));
    name.is_some_and(|name| name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_:".contains(&b)))
}

/// Whether a heading with this title would say nothing of the notes under it.
pub fn is_mere_topic(title: &str, taxonomy: &Taxonomy) -> bool {
    let mut scopes = Scopes::new(taxonomy, Place::Unknown);
    let (purpose, _) = scopes.enter(0, 4, title, None);
    purpose == Purpose::Topic && scopes.scope.kind.is_none() && scopes.scope.sig.is_none()
}

/// The kind that a parent bullet such as `Bug fixes:` gives its children.
pub fn kind_in(label: &str, taxonomy: &Taxonomy) -> Option<Kind> {
    match taxonomy.meaning(&plain(label).to_lowercase()) {
        Some(Meaning::Kind(kind)) => Some(kind),
        _ => None,
    }
}

/// The kind that a title usually means, or else the last such word of a short title.
pub fn kind_in_words(title: &str) -> Option<Kind> {
    const MOST_WORDS: usize = 5;
    static USUAL: LazyLock<Taxonomy> = LazyLock::new(Taxonomy::default);
    // What follows a comma is an afterthought.
    let title = title.split(',').next().unwrap_or(title);
    let words: Vec<&str> = title.split([' ', '/']).collect();
    let whole = kind_in(title, &USUAL);
    if whole.is_some() || words.len() > MOST_WORDS {
        return whole;
    }
    // "Change" alone is a tag, but says little within a title.
    let telling = words.iter().rev().filter(|word| !word.eq_ignore_ascii_case("change"));
    telling
        .filter_map(|word| kind_in(word, &USUAL))
        .min_by_key(|kind| kind.as_str() == "dependency")
}

/// Whether a line is all bold, or all capitals before a colon.
pub fn looks_like_label(line: &str) -> bool {
    let is_bold = line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
    is_bold || line.strip_suffix(':').is_some_and(|title| !title.contains(char::is_lowercase))
}

/// The title of a line that serves as a heading: a bold or `CAPS:` one, or a plain one that ends
/// in a colon and says what a heading would.
pub fn label_title<'t>(line: &'t str, taxonomy: &Taxonomy) -> Option<&'t str> {
    const LONGEST: usize = 48;
    if line.len() > LONGEST + "****:".len() {
        return None;
    }
    if let Some(title) =
        line.strip_prefix("**").and_then(|rest| rest.trim_end_matches(':').strip_suffix("**"))
    {
        return (!title.contains("**") && !title.ends_with(['.', '!'])).then_some(title);
    }
    let title = line.trim_matches(['_', '*']).strip_suffix(':')?;
    let words = plain(title).to_lowercase();
    let is_capitals = title.bytes().all(|b| b.is_ascii_uppercase() || b" /&-".contains(&b));
    let is_known = taxonomy.meaning(&words).is_some()
        || holds_no_notes(&words).is_some()
        || matches!(&*words, "changes" | "breaking changes" | "known issues");
    (is_known || (is_capitals && !words.is_empty())).then_some(title)
}

/// Whether a title is that of a notice or of urgent notes.
pub fn is_a_warning(words: &str) -> bool {
    notice_of(words).is_some() || is_urgent_title(words)
}

fn notice_of(words: &str) -> Option<Notice> {
    let has = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
    let advisories = ["information", "content", "advisor", "notice", "fix", "update", "vulnerab"];
    let after_security = words.split_once("security ").map_or("", |(_, rest)| rest);
    if has(&["known issue", "known bug", "known limitation"]) {
        Some(Notice::KnownIssue)
    } else if words.starts_with("cve-") || advisories.iter().any(|a| after_security.starts_with(a))
    {
        Some(Notice::Security)
    } else if words == "upgrading"
        || has(&["upgrading step", "upgrade step", "upgrade instruction", "how to upgrade"])
        || has(&["upgrade guide", "migration step", "migration guide"])
    {
        Some(Notice::Upgrade)
    } else {
        None
    }
}

/// Whether a parent bullet or a lead-in makes its list urgent, as a heading would.
pub fn makes_urgent(label: &str) -> bool {
    const MOST_WORDS: usize = 8;
    let words = plain(label).to_lowercase();
    Urgency::of(label).is_required()
        || (words.split(' ').count() <= MOST_WORDS && is_urgent_title(&words))
}

fn holds_no_notes(words: &str) -> Option<What> {
    let names_people = words.ends_with("contributors") && !words.contains(" for ");
    match words {
        "contents" | "table of contents" => Some(What::Contents),
        "downloads" | "checksums" => Some(What::Downloads),
        "thanks" | "acknowledgements" | "acknowledgments" => Some(What::Contributors),
        _ if words.starts_with("downloads for") => Some(What::Downloads),
        _ => names_people.then_some(What::Contributors),
    }
}

fn sig_of(plain: &str) -> Option<Sig> {
    const LONGEST: usize = 48;
    let name = strip_prefix_any_case(plain, "sig")?.strip_prefix([' ', '-'])?;
    (name.len() <= LONGEST && name.split(' ').count() <= 2).then(|| Sig::new(name))
}

/// Whether a title only divides the page.
pub fn is_structural(words: &str) -> bool {
    words.eq_ignore_ascii_case(UNCATEGORIZED)
        || matches!(words, "general" | "misc" | "changes" | "all changes" | "what's changed")
        || ["other", "changelog", "changes by", "changes since", "release notes"]
            .iter()
            .any(|start| strip_prefix_any_case(words, start).is_some())
}
