//! What the headings above a bullet say about it.

use std::sync::Arc;

use crate::model::titles::UNCATEGORIZED;
use crate::model::{Kind, Notice, Place, Release, Sig, Taxonomy};
use crate::text::strip_prefix_any_case;

/// The level given to a bold line that serves as a heading.
pub const BOLD_LEVEL: usize = 7;

/// What holds for everything under a heading.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub level: usize,
    pub kind: Option<Kind>,
    pub sig: Option<Sig>,
    pub urgent: bool,
    /// The notice, and the level of the heading that began it.
    pub notice: Option<(Notice, usize)>,
    /// Contents, downloads and contributors hold no notes.
    pub skipped: bool,
    /// The nearest heading, if it says more than a kind.
    pub topic: Option<Arc<str>>,
    /// `Removed` or `Deprecated`, if a heading says that in place of its bullets.
    pub verb: Option<&'static str>,
    pub lists_modules: bool,
    pub is_release: bool,
}

pub struct Outline<'a> {
    taxonomy: &'a Taxonomy,
    outer: Vec<Scope>,
    pub scope: Scope,
    pub place: Place,
}

impl<'a> Outline<'a> {
    pub fn new(taxonomy: &'a Taxonomy) -> Self {
        let scope = Scope::default();
        Self { taxonomy, outer: Vec::new(), scope, place: Place::Unknown }
    }

    pub fn enter(&mut self, level: usize, title: &str) {
        while self.scope.level >= level {
            self.scope = self.outer.pop().unwrap_or_default();
        }
        let plain = plain(title);
        let words = plain.to_lowercase();
        let within_notice = self.scope.notice.is_some() && level > 2;
        let release = release_of(level, &plain).filter(|_| !within_notice);
        let mut scope = Scope { level, topic: None, is_release: false, ..self.scope.clone() };
        if release.is_some() || words.starts_with("unreleased") {
            self.place = release.map_or(Place::Unreleased, Place::In);
            scope = Scope { level, is_release: true, ..Scope::default() };
        } else if !within_notice {
            self.interpret(&plain, &words, &mut scope);
        }
        self.outer.push(std::mem::replace(&mut self.scope, scope));
    }

    fn interpret(&self, plain: &str, words: &str, scope: &mut Scope) {
        let own_section =
            self.taxonomy.sections.iter().find(|s| s.title.eq_ignore_ascii_case(plain));
        let kind = own_section.and_then(|section| section.kinds.first().cloned());
        // Alone, "Security" is as often a topic as an advisory; right under a release it is one.
        let is_advisory = words == "security" && self.scope.is_release;
        if let Some(notice) = notice_of(words).or(is_advisory.then_some(Notice::Security)) {
            scope.notice = Some((notice, scope.level));
            scope.skipped = false;
        } else if let Some(kind) = kind.or_else(|| kind_of(words).map(Kind::new)) {
            let lists_modules = matches!(words, "added" | "changed" | "removed")
                && scope.kind.as_ref().is_some_and(|outer| outer.as_str() == "dependency");
            if !lists_modules {
                scope.kind = Some(kind);
                scope.lists_modules = words == "dependencies";
                scope.verb = verb_of(plain);
            }
            scope.skipped = false;
        } else if is_urgent(words) {
            scope.urgent = true;
            scope.skipped = false;
        } else if holds_no_notes(words) {
            scope.skipped = true;
        } else if let Some(sig) = sig_of(plain) {
            scope.sig = Some(sig);
        } else if !is_structural(words) {
            let topical_kind =
                [("deprecat", "deprecation"), ("removed ", "deprecation"), ("added ", "feature")]
                    .iter()
                    .find_map(|(start, kind)| words.starts_with(start).then(|| Kind::new(kind)));
            scope.kind = topical_kind.or(scope.kind.take());
            scope.topic = Some(plain.into());
        }
    }
}

/// A title without emphasis, backticks, link targets, emoji or a closing colon.
fn plain(title: &str) -> String {
    let mut plain = String::with_capacity(title.len());
    for (index, part) in title.split("](").enumerate() {
        let shown = if index == 0 { part } else { part.split_once(')').map_or(part, |(_, r)| r) };
        plain.extend(shown.chars().filter(|c| !"*`[]".contains(*c)));
    }
    let is_emoji_code = |word: &&str| {
        let name = word.strip_prefix(':').and_then(|rest| rest.strip_suffix(':'));
        name.is_some_and(|name| {
            name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_:".contains(&b))
        })
    };
    let plain = plain.split(' ').filter(|word| !is_emoji_code(word)).collect::<Vec<_>>().join(" ");
    let plain = plain.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    plain.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ')').to_owned()
}

fn release_of(level: usize, plain: &str) -> Option<Release> {
    let words: Vec<&str> = plain.split_whitespace().take(12).collect();
    let parse = |word: &str| Release::parse(word.trim_end_matches([':', ',']));
    let at = words.iter().position(|word| parse(word).is_some())?;
    let (before, after) = (words[..at].join(" "), words[at + 1..].join(" "));
    let (before, after) = (before.to_lowercase(), after.to_lowercase());
    let is_whole = words[at].matches('.').count() >= 2;
    let says_release = before.starts_with("release") || after.starts_with("release notes");
    let ends_there = !after.starts_with(char::is_alphabetic);
    let starts_release = match at {
        _ if before.contains("since") || before.contains("download") => false,
        _ if says_release || before == "version" => true,
        0 => ends_there || is_whole,
        1 => is_whole && ends_there && level <= 2 && before != "go",
        _ => is_whole && before == "changelog for",
    };
    let release = parse(words[at]).filter(|_| starts_release)?;
    let is_short = !is_whole && !release.version().is_prerelease();
    Some(if is_short { Release::numbered(release.version().core()) } else { release })
}

fn kind_of(words: &str) -> Option<&'static str> {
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
        (
            "dependency",
            "dependency|dependencie|dependency update|external dependencie|updated|update",
        ),
        (
            "cleanup",
            "other (cleanup or flake)|other (bug, cleanup or flake)|cleanup|chore|changed|maintenance|refactoring",
        ),
    ];
    let singular = words.strip_suffix('s').unwrap_or(words);
    TITLES
        .iter()
        .find(|(_, titles)| titles.split('|').any(|title| title == singular))
        .map(|row| row.0)
}

/// The kind that a parent bullet such as `Bug fixes:` gives its children.
pub fn kind_in(label: &str) -> Option<Kind> {
    kind_of(&plain(label).to_lowercase()).map(Kind::new)
}

/// One section takes both what is removed and what is deprecated, so it cannot say which.
pub fn verb_of(label: &str) -> Option<&'static str> {
    ["Removed", "Deprecated"].into_iter().find(|verb| verb.eq_ignore_ascii_case(label))
}

/// The `v1.1.0` of `Changelog since v1.1.0`.
pub fn baseline_of(title: &str) -> Option<Release> {
    let (_, rest) = title.split_once(" since ")?;
    Release::parse(&plain(rest))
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

fn is_urgent(words: &str) -> bool {
    const CUES: [&str; 9] = [
        "urgent",
        "breaking",
        "action required",
        "actions required",
        "attention needed",
        "before upgrading",
        "before you upgrade",
        "upgrade notes",
        "important registry change",
    ];
    !words.starts_with("no ")
        && !words.contains("non-breaking")
        && CUES.iter().any(|cue| words.contains(cue))
}

fn holds_no_notes(words: &str) -> bool {
    matches!(words, "contents" | "table of contents" | "downloads" | "thanks" | "acknowledgements")
        || words.starts_with("downloads for")
        || words.ends_with("contributors")
}

fn sig_of(plain: &str) -> Option<Sig> {
    let name = strip_prefix_any_case(plain, "sig")?.strip_prefix([' ', '-'])?;
    (name.len() <= 48 && name.split(' ').count() <= 2).then(|| Sig::new(name))
}

/// A heading that only divides the page.
pub fn is_structural(words: &str) -> bool {
    words.eq_ignore_ascii_case(UNCATEGORIZED)
        || matches!(words, "general" | "misc" | "changes" | "what's changed")
        || ["other", "changelog", "changes by", "changes since", "release notes"]
            .iter()
            .any(|start| strip_prefix_any_case(words, start).is_some())
}
