//! A PR's title as its note, for projects whose descriptions have no block.

use unicode_segmentation::UnicodeSegmentation;

use super::visible::is_invisible;
use super::{Dialect, stated};
use crate::model::{Kind, Meaning, Taxonomy, Version, slug};

#[derive(Debug, Default, PartialEq)]
pub struct TitleNote {
    pub text: String,
    pub meanings: Vec<Meaning>,
    /// The scope of `fix(scope):`.
    pub area: Option<String>,
    /// Whether an emoji that means something opens it.
    pub has_emoji: bool,
    /// Whether it has a type such as `fix:` or `[BUGFIX]`.
    pub has_prefix: bool,
}

pub fn parse(title: &str, dialect: Dialect) -> TitleNote {
    let mut note = TitleNote::default();
    let title = title.trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c));
    let mut rest = without_branch_tag(title.trim_end());
    while let Some((meaning, after)) = leading_emoji(rest, dialect.taxonomy) {
        note.has_emoji = true;
        note.add(meaning);
        rest = after.trim_start_matches(|c: char| c.is_whitespace() || is_invisible(c));
        rest = without_branch_tag(rest.trim_start_matches(": "));
    }
    if let Some((meanings, after)) = stated::leading_tags(rest, dialect) {
        note.has_prefix = true;
        note.meanings.extend(meanings);
        rest = after;
    }
    note.text = note.take_prefix(rest, dialect.taxonomy).unwrap_or(rest).to_owned();
    note
}

impl TitleNote {
    /// A title gives one kind, its first.
    fn add(&mut self, meaning: Meaning) {
        let is_kind = |meaning: &Meaning| matches!(meaning, Meaning::Kind(_));
        if !is_kind(&meaning) || !self.meanings.iter().any(is_kind) {
            self.meanings.push(meaning);
        }
    }

    /// Reads `type(scope)!:`, and returns what follows if the prefix can leave the text.
    fn take_prefix<'a>(&mut self, text: &'a str, taxonomy: &Taxonomy) -> Option<&'a str> {
        let (prefix, after) = text.split_once(':')?;
        let head = prefix.trim_end_matches('!');
        let (name, scope) =
            head.strip_suffix(')').and_then(|head| head.split_once('(')).unwrap_or((head, ""));
        // After an emoji has given the type, `Dependency:` names an area.
        if name.contains(' ') || (self.has_emoji && name.starts_with(char::is_uppercase)) {
            return None;
        }
        let meaning = taxonomy.meaning(&name.to_lowercase())?;
        let is_bump = scope.starts_with("deps") && matches!(meaning, Meaning::Kind(_));
        self.meanings.retain(|earlier| !matches!(earlier, Meaning::Kind(_)));
        self.meanings.push(if is_bump { Meaning::Kind(Kind::new("dependency")) } else { meaning });
        self.meanings.extend(prefix.ends_with('!').then_some(Meaning::Urgent));
        self.area = (!scope.is_empty() && !is_bump).then(|| slug(scope));
        self.has_prefix = true;
        // In `Removed: the spin flag`, the prefix is the verb.
        (!name.to_lowercase().ends_with("ed")).then(|| after.trim_start())
    }
}

/// What the emoji or `:short_code:` that opens a text means, and the text after the whole of it.
/// A skin tone or a joined sign changes nothing, so the first character decides.
pub fn leading_emoji<'a>(text: &'a str, taxonomy: &Taxonomy) -> Option<(Meaning, &'a str)> {
    let (length, word) = match text.strip_prefix(':') {
        Some(rest) => rest.find(':').map(|end| (end + 2, &text[..end + 2]))?,
        None => {
            let first = text.chars().next().filter(|c| !c.is_ascii() && !c.is_alphanumeric())?;
            (text.graphemes(true).next()?.len(), &text[..first.len_utf8()])
        }
    };
    Some((taxonomy.meaning(&word.to_lowercase())?, &text[length..]))
}

/// `[release-1.2] Title` names where a PR goes, not what it does.
fn without_branch_tag(title: &str) -> &str {
    let tagged = title.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let names_branch = |tag: &str| {
        let line = tag.strip_prefix("release").map_or(tag, |it| it.trim_start_matches(['-', '/']));
        Version::parse(line).is_some()
    };
    tagged.filter(|(tag, _)| names_branch(tag)).map_or(title, |(_, rest)| rest.trim_start())
}
