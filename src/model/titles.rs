//! The headings of the Kubernetes layout, which both its readers and its writers need.

pub const SECURITY: &str = "Important Security Information";
pub const URGENT: &str = "Urgent Upgrade Notes";
pub const MUST_READ: &str = "(No, really, you MUST read this before you upgrade)";
pub const KNOWN_ISSUES: &str = "Known Issues";
pub const BY_KIND: &str = "Changes by Kind";
pub const UNCATEGORIZED: &str = "Uncategorized";

/// Whether a line is [`MUST_READ`], which projects reword a little.
pub fn is_must_read(line: &str) -> bool {
    line.contains("No, really")
}
