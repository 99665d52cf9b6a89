//! How much input is accepted. `docs/formats.md` states these for users.

const KIB: usize = 1024;
const MIB: usize = KIB * KIB;

/// A changelog or a notes JSON file.
pub const FILE_BYTES: usize = 64 * MIB;
/// A PR description, a map, the settings or a template.
pub const SMALL_FILE_BYTES: usize = MIB;
/// One note, or one line of a changelog. No PR description can be longer.
pub const NOTE_BYTES: usize = 256 * KIB;
/// Levels of bullets, or of brackets in YAML.
pub const NESTING: usize = 64;

pub fn describe(bytes: usize) -> String {
    if bytes >= MIB { format!("{} MiB", bytes / MIB) } else { format!("{} KiB", bytes / KIB) }
}
