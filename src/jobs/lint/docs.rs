//! The reference for what `lint` finds in a file as a whole.

use crate::model::{Rule, RuleDoc};

pub const DOCS: &[RuleDoc] = &[
    RuleDoc {
        rule: Rule::LinkMismatch,
        summary: "A link's text and its target name the same number. Never fixed, since either may \
            be the slip.",
        bad: "- Fixed a leak in the pool. ([#12](https://github.com/example/widgets/pull/21))",
        good: "- Fixed a leak in the pool. ([#12](https://github.com/example/widgets/pull/12))",
    },
    RuleDoc {
        rule: Rule::DuplicateBullet,
        summary: "A release lists a note once. Never fixed; `relnote render` merges them.",
        bad: "- Fixed a leak in the pool. (#11, @dev-a)\n- Fixed a leak in the pool. (#12, @dev-b)",
        good: "- Fixed a leak in the pool. (#11, @dev-a, #12, @dev-b)",
    },
    RuleDoc {
        rule: Rule::InvalidMap,
        summary: "A map is YAML that krel and relnote can read.",
        bad: "pr: 12\nreleasenote:\n  text: `widgetd` no longer leaks.",
        good: "pr: 12\nreleasenote:\n  text: |-\n    `widgetd` no longer leaks.",
    },
    RuleDoc {
        rule: Rule::MapKey,
        summary: "A key that is misspelled or misplaced is ignored, and so is a file with no keys, or the rest of an unquoted text after ` #`.",
        bad: "pr: 12\nkinds: [bug]\nreleasenote:\n  text: Fixed a leak in the pool.",
        good: "pr: 12\nreleasenote:\n  text: Fixed a leak in the pool.\n  kinds: [bug]",
    },
    RuleDoc {
        rule: Rule::KrelMap,
        summary: "A map passes `krel release-notes validate`: it has a `text`, which ends in `.`, `!` \
            or `?`. Only the Kubernetes preset asks for this.",
        bad: "pr: 12\nreleasenote:\n  kinds: [bug]",
        good: "pr: 12\nreleasenote:\n  text: Fixed a leak in the pool.\n  kinds: [bug]",
    },
];
