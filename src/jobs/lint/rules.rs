//! The rules about a file of notes as a whole.

use crate::curate::style::RuleDoc;
use crate::jobs::check::Rule;
use crate::model::Severity;

pub static RULES: [&Rule; 4] = [&LINK_MISMATCH, &DUPLICATE, &INVALID_MAP, &MAP_KEY];

pub const LINK_MISMATCH: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "link-mismatch",
        summary: "A link's text and its target name the same number. Never fixed, since either may \
            be the slip.",
        bad: "- Fixed a leak in the pool. ([#12](https://github.com/example/widgets/pull/21))",
        good: "- Fixed a leak in the pool. ([#12](https://github.com/example/widgets/pull/12))",
    },
};

pub const DUPLICATE: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "duplicate-bullet",
        summary: "A release lists a note once. Never fixed; `relnote render` merges them.",
        bad: "- Fixed a leak in the pool. (#11, @dev-a)\n- Fixed a leak in the pool. (#12, @dev-b)",
        good: "- Fixed a leak in the pool. (#11, @dev-a, #12, @dev-b)",
    },
};

pub const INVALID_MAP: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "invalid-map",
        summary: "A map is YAML that krel and relnote can read.",
        bad: "pr: 12\nreleasenote:\n  text: `widgetd` no longer leaks.",
        good: "pr: 12\nreleasenote:\n  text: |-\n    `widgetd` no longer leaks.",
    },
};

pub const MAP_KEY: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "map-key",
        summary: "A key that is misspelled or misplaced is ignored, and so is a file with no keys.",
        bad: "pr: 12\nkinds: [bug]",
        good: "pr: 12\nreleasenote:\n  kinds: [bug]",
    },
};
