//! Texts that stand where a note would, and say nothing.

/// What `check` offers to fill in. Pasted as they are, they are placeholders.
pub const NOTE_TEMPLATE: &str = "<what changed for users, or NONE>";
pub const DEPRECATION_TEMPLATE: &str = "Deprecated <what>. Use <its replacement> instead.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blank {
    Empty,
    None,
    NotApplicable,
    Placeholder,
}

impl Blank {
    pub fn of(text: &str) -> Option<Self> {
        const LONGEST: usize = "noreleasenotesneeded".len();
        if [NOTE_TEMPLATE, DEPRECATION_TEMPLATE].contains(&text) {
            return Some(Self::Placeholder);
        }
        let mut word = [0; LONGEST];
        let mut length = 0;
        for letter in text.chars().filter(|c| c.is_alphanumeric()) {
            *word.get_mut(length)? = u8::try_from(letter).ok()?.to_ascii_lowercase();
            length += 1;
        }
        match &word[..length] {
            b"" => Some(Self::Empty),
            b"none"
            | b"no"
            | b"nonenone"
            | b"releasenotenone"
            | b"noreleasenote"
            | b"noreleasenotes"
            | b"noreleasenoteneeded"
            | b"noreleasenotesneeded" => Some(Self::None),
            b"na" | b"notapplicable" => Some(Self::NotApplicable),
            b"tbd" | b"todo" | b"wip" | b"releasenote" => Some(Self::Placeholder),
            _ => None,
        }
    }
}
