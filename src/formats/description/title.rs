//! A PR's title as its note, for projects whose descriptions have no block.

use crate::model::Kind;

#[derive(Debug, Default, PartialEq)]
pub struct TitleNote {
    pub text: String,
    pub kind: Option<Kind>,
    /// The scope of `fix(scope):`.
    pub area: Option<String>,
    pub breaking: bool,
}

/// The emoji of kubebuilder and gitmoji, and their short codes. No kind means a breaking change.
const EMOJI: [(&str, &str, Option<&str>); 13] = [
    ("⚠", ":warning:", None),
    ("💥", ":boom:", None),
    ("✨", ":sparkles:", Some("feature")),
    ("🐛", ":bug:", Some("bug")),
    ("🚑", ":ambulance:", Some("bug")),
    ("📖", ":book:", Some("documentation")),
    ("📝", ":memo:", Some("documentation")),
    ("🌱", ":seedling:", Some("cleanup")),
    ("🏃", ":running:", Some("cleanup")),
    ("♻", ":recycle:", Some("cleanup")),
    ("🚀", ":rocket:", Some("cleanup")),
    ("⬆", ":arrow_up:", Some("dependency")),
    ("🗑", ":wastebasket:", Some("deprecation")),
];

pub fn read(title: &str) -> TitleNote {
    let mut note = TitleNote::default();
    let mut rest = without_branch_tag(title.trim());
    while let Some((after, kind)) = EMOJI.iter().find_map(|(emoji, code, kind)| {
        Some((rest.strip_prefix(emoji).or_else(|| rest.strip_prefix(code))?, kind))
    }) {
        note.breaking |= kind.is_none();
        note.kind = note.kind.or(kind.map(Kind::new));
        rest = after.trim_start_matches(['\u{fe0f}', ' ']).trim_start_matches(": ");
    }
    if let Some((prefix, after)) = rest.split_once(':') {
        let head = prefix.trim_end_matches('!');
        let (name, scope) =
            head.strip_suffix(')').and_then(|h| h.split_once('(')).unwrap_or((head, ""));
        if let Some(kind) = conventional_kind(&name.to_lowercase()) {
            let is_bump = scope.starts_with("deps");
            note.kind = Some(Kind::new(if is_bump { "dependency" } else { kind }));
            note.area = (!scope.is_empty() && !is_bump).then(|| crate::model::slug(scope));
            note.breaking |= prefix.ends_with('!');
            rest = after.trim_start();
        }
    }
    note.text = rest.to_owned();
    note
}

/// `[release-1.2] Title` names where a PR goes, not what it does.
fn without_branch_tag(title: &str) -> &str {
    let tagged = title.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let names_branch =
        |tag: &str| crate::model::Version::parse(tag.trim_start_matches("release-")).is_some();
    tagged.filter(|(tag, _)| names_branch(tag)).map_or(title, |(_, rest)| rest.trim_start())
}

fn conventional_kind(name: &str) -> Option<&'static str> {
    Some(match name {
        "feat" | "feature" | "perf" => "feature",
        "fix" | "bugfix" => "bug",
        "docs" | "doc" => "documentation",
        "deps" => "dependency",
        "deprecate" => "deprecation",
        "chore" | "refactor" | "style" | "test" | "tests" | "ci" | "build" => "cleanup",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_gives_the_kind_and_leaves_the_text() {
        let note = read("[release-1.2] feat(gears)!: add a pool");
        assert_eq!(
            (note.text.as_str(), note.kind, note.breaking),
            ("add a pool", Some(Kind::new("feature")), true)
        );
        assert_eq!(note.area.as_deref(), Some("gears"));
        assert_eq!(read("🐛 Fix a leak").kind, Some(Kind::new("bug")));
        assert!(read("⚠️ Drop the old flag").breaking);
        assert_eq!(read("widgetd: fix a leak").text, "widgetd: fix a leak");
    }
}
