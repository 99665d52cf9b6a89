//! What a bullet's own words say about its kind and urgency: `[BUGFIX]`, `:bug:`, `BREAKING:`.

use super::heading::is_emoji_code;
use crate::model::{Entry, Meaning, Notice, Taxonomy};
use crate::text::find_any_case;

const LONGEST_TAG: usize = 32;
/// Whom a note is for, in projects that say so with a tag.
const AUDIENCES: [&str; 4] = ["USER", "OPERATOR", "DEVELOPER", "DEPENDENCY"];

/// Takes a known leading tag off the entry's text, and gives the entry what it means. Returns the
/// length of what was taken.
pub fn take(entry: &mut Entry, taxonomy: &Taxonomy) -> Option<usize> {
    let head = &entry.text[..entry.text.floor_char_boundary(LONGEST_TAG)];
    let word = head.split_once(' ')?.0;
    let bracketed = word
        .trim_matches(['`', '*', ':'])
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let capitals = bracketed.filter(|tag| tag.bytes().all(|b| b.is_ascii_uppercase() || b == b'/'));
    let length = entry.text.len() - entry.text[word.len()..].trim_start_matches(' ').len();
    let is_emoji =
        is_emoji_code(word) || !word.contains(|c: char| c.is_ascii() || c.is_alphanumeric());
    let meanings: Vec<Meaning> = match capitals {
        Some(audience) if word.starts_with('`') && AUDIENCES.contains(&audience) => {
            entry.tags.push(audience.to_owned());
            Vec::new()
        }
        Some(tags) => tags
            .split('/')
            .map(|tag| taxonomy.meaning(&tag.to_lowercase()))
            .collect::<Option<_>>()?,
        // A warning sign stays, since it also marks what is merely worth a look.
        None if is_emoji => {
            vec![taxonomy.meaning(word).filter(|found| matches!(found, Meaning::Kind(_)))?]
        }
        None => {
            guess_from_type(entry, taxonomy);
            return None;
        }
    };
    if meanings.iter().any(|meaning| matches!(meaning, Meaning::Kind(_))) {
        entry.kinds.clear();
    }
    for meaning in meanings {
        if let Meaning::Kind(kind) = meaning {
            entry.kinds.push(kind);
        } else if meaning == Meaning::Security {
            entry.notice = Some(Notice::Security);
        } else {
            entry.action_required |= meaning == Meaning::Urgent;
        }
    }
    entry.text.drain(..length);
    Some(length)
}

/// `fix(pool): …` or `feat!: …` gives a kind where no heading does, and stays in the text.
fn guess_from_type(entry: &mut Entry, taxonomy: &Taxonomy) {
    let Some(prefix) = entry.text.split(' ').next().and_then(|word| word.strip_suffix(':')) else {
        return;
    };
    let name = prefix.split(['(', '!']).next().unwrap_or(prefix);
    if name.bytes().all(|b| b.is_ascii_lowercase())
        && let Some(Meaning::Kind(kind)) = taxonomy.meaning(name)
    {
        entry.action_required |= prefix.ends_with('!');
        entry.kinds.extend(entry.kinds.is_empty().then_some(kind));
    }
}

/// Whether a note calls itself breaking: as a marker such as `BREAKING:` or `(breaking change)`,
/// or, if `in_sentences`, by saying that it is a breaking change.
pub fn says_breaking(text: &str, in_sentences: bool) -> bool {
    const MOST_MENTIONS: usize = 8;
    find_any_case(text, "breaking").take(MOST_MENTIONS).any(|at| {
        let (before, rest) =
            (text[..at].to_lowercase(), text[at + "breaking".len()..].to_lowercase());
        let change = rest
            .strip_prefix([' ', '-', '_'])
            .map(|rest| rest.trim_start_matches("api "))
            .and_then(|rest| rest.strip_prefix("change"));
        let after = change.map_or(&*rest, |rest| rest.trim_start_matches('s'));
        let clause = before.rsplit(['.', ';', ':', '\n', '(', '[']).next().unwrap_or_default();
        let words: Vec<&str> = clause
            .split(|c: char| !c.is_alphabetic() && c != '\'')
            .filter(|word| !word.is_empty())
            .collect();
        let is_hedge = |word: &&str| {
            matches!(*word, "potentially" | "possibly" | "potential" | "minor" | "api")
        };
        let words: Vec<&str> = words.into_iter().filter(|word| !is_hedge(word)).collect();
        let is_marker = words.is_empty() && after.starts_with([':', ']', ')', '*', '_', '!']);
        let is_shouted = text[at..].starts_with("BREAKING") && words.is_empty();
        let is_stated = change.is_some()
            && matches!(words[..], [.., "is" | "it's" | "be" | "introduces", "a"] | [.., "are"])
            && !words
                .iter()
                .any(|word| matches!(*word, "not" | "no" | "none" | "shouldn't" | "won't"));
        let is_denied = after.trim_start_matches([':', '*', ' ']).trim_end_matches('.') == "none";
        !is_denied
            && ((is_marker || is_shouted) && (in_sentences || at <= LONGEST_TAG)
                || (in_sentences && is_stated))
    })
}
