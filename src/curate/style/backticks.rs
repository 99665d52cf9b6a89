use super::Note;
use super::vocabulary;
use crate::model::{Remark, Rule, Version};
use crate::text::split_prefix;

#[cfg(test)]
pub const DOC: crate::model::RuleDoc = crate::model::RuleDoc {
    rule: Rule::Backticks,
    summary: "Flags, commands, fields, feature gates, metrics, paths and versions go in \
        backticks. Fixed where the shape of the word, the word next to it or the \
        vocabulary leaves no doubt. `style.code` adds words.",
    bad: "Added the --gear-count flag and the gear_turns_total metric.",
    good: "Added the `--gear-count` flag and the `gear_turns_total` metric.",
};

pub fn check(note: &Note) -> Vec<Remark> {
    // A new backtick would pair with a stray one, and turn prose into code.
    if let Some((at, _)) = note.text.match_indices('`').find(|&(at, _)| !note.verbatim.contains(at))
    {
        return vec![Remark::new(Rule::Backticks, at..at + 1, "close this backtick")];
    }
    let prefix_end = split_prefix(note.text).map_or(0, |(_, rest)| note.text.len() - rest.len());
    let mut remarks = Vec::new();
    let mut index = 0;
    while let Some(word) = note.words.get(index) {
        let length = command_length(note, index).or_else(|| is_code(note, index).then_some(1));
        if let Some(length) = length.filter(|_| word.start >= prefix_end) {
            let span = word.start..note.words[index + length - 1].span().end;
            let code = format!("`{}`", &note.text[span.clone()]);
            remarks.push(
                Remark::new(Rule::Backticks, span, format!("write {code}, in backticks"))
                    .with_fix(code),
            );
        }
        index += length.unwrap_or(1);
    }
    remarks
}

/// How many words a known command such as `kubectl get --watch` takes.
fn command_length(note: &Note, index: usize) -> Option<usize> {
    let mut command = note.words[index].text.to_owned();
    let mut length = 1;
    while let Some(next) = note.following(index, length).filter(|_| length < 8) {
        command = format!("{command} {next}");
        let is_on_line = note.text[note.words[index].start..].starts_with(&command);
        // `kubectl get pods` is typed as it stands.
        let is_resource = length == 2
            && next.bytes().all(|b| b.is_ascii_lowercase())
            && vocabulary::proper_name(next, note.style).is_some();
        let is_argument = is_resource || (length > 1 && is_flag(next));
        if !is_on_line || !(is_argument || vocabulary::is_code(&command, note.style)) {
            break;
        }
        length += 1;
    }
    // "The kubectl version skew" and "updated kubectl version to v1.2" are about no command.
    let is_noun = length == 2
        && note.words[index + 1].text == "version"
        && !matches!(note.following(index, 2), Some("command" | "output" | "now" | "no"));
    (length > 1 && !is_noun).then_some(length)
}

fn is_code(note: &Note, index: usize) -> bool {
    let word = note.words[index].text;
    if !word.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_./=:".contains(&b)) {
        return false;
    }
    let next = note.following(index, 1).unwrap_or_default();
    let names_it =
        ["feature", "field", "fields", "gate", "method", "function", "option", "featuregate"]
            .contains(&next)
            || matches!(note.preceding(index), Some("gate" | "field"));
    // `GitHub` or `OpenShift` may be a product, but no product is three words in one.
    let is_humped = humps(word) >= if names_it { 1 } else { 2 }
        && (names_it || word.chars().all(char::is_alphanumeric));
    is_flag(word)
        || is_version(word)
        || is_path(word)
        || is_identifier(word)
        || (is_humped && !vocabulary::is_name(word, note.style))
        || vocabulary::is_code(word, note.style)
}

fn is_flag(word: &str) -> bool {
    word.strip_prefix("--").is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_./=:".contains(&b))
    })
}

/// `v1.2`, `1.2.3` or `v1beta1`, but not `1.5`, which may be any number.
fn is_version(word: &str) -> bool {
    let is_api = word.strip_prefix('v').is_some_and(|rest| {
        matches!(rest.trim_matches(|c: char| c.is_ascii_digit()), "alpha" | "beta")
            && rest.starts_with(|c: char| c.is_ascii_digit())
    });
    is_api
        || (Version::parse(word).is_some()
            && (word.starts_with('v') || word.matches('.').count() >= 2))
}

fn is_path(word: &str) -> bool {
    let is_absolute = word
        .strip_prefix('/')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
    is_absolute
        || word.split_once('/').is_some_and(|(group, rest)| {
            group.ends_with(".io") || is_version(rest) && !is_version(group)
        })
}

/// `snake_case`, `lowerCamel` or `spec.field`.
fn is_identifier(word: &str) -> bool {
    let inner = word.trim_start_matches('.');
    let is_snake =
        inner.contains('_') && inner.starts_with(char::is_alphabetic) && !inner.ends_with('_');
    let is_field = ["spec.", "status.", "metadata."].iter().any(|root| inner.starts_with(root));
    let is_camel =
        inner.bytes().take_while(u8::is_ascii_lowercase).count() >= 2 && humps(inner) > 0;
    !word.contains(['/', '-', ':']) && (is_snake || is_field || is_camel)
}

fn humps(word: &str) -> usize {
    let is_hump = |three: &&[u8]| {
        three[0].is_ascii_alphanumeric()
            && three[1].is_ascii_uppercase()
            && three[2].is_ascii_lowercase()
            && three[2] != b's'
    };
    word.as_bytes().windows(3).filter(is_hump).count()
}
