//! How much input is accepted. `docs/formats.md` states these for users.

use super::FileError;

const KIB: usize = 1024;
const MIB: usize = KIB * KIB;

/// A changelog or a notes JSON file.
pub const FILE_BYTES: usize = 64 * MIB;
/// A PR description, a map, the settings or a template.
pub const SMALL_FILE_BYTES: usize = MIB;
/// One note, or one line of a changelog. No PR description can be longer.
pub const NOTE_BYTES: usize = 256 * KIB;
/// A changelog's notes and lines. Each takes far more memory than the few bytes that it may be.
pub const NOTES_IN_A_FILE: usize = 250_000;
pub const LINES_IN_A_FILE: usize = 2_000_000;
/// Levels of bullets.
pub const BULLET_NESTING: usize = 64;
/// Levels of JSON or YAML values. The YAML parser stops at this depth by itself.
pub const VALUE_NESTING: usize = 128;

pub fn describe(bytes: usize) -> String {
    if bytes >= MIB { format!("{} MiB", bytes / MIB) } else { format!("{} KiB", bytes / KIB) }
}

pub fn too_deep(file: &str, line: usize) -> FileError {
    let message =
        format!("brackets or values are nested more than {VALUE_NESTING} deep; flatten them");
    FileError::new(file, line, message)
}
