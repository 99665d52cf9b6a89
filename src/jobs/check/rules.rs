//! The rules about a description's block and labels.

use super::Rule;
use crate::curate::style::RuleDoc;
use crate::model::Severity;

pub static RULES: [&Rule; 12] = [
    &MISSING_NOTE,
    &UNNAMED_BLOCK,
    &UNCLOSED_BLOCK,
    &PLACEHOLDER,
    &DEPRECATION,
    &MISSPELLED_BLOCK,
    &TWO_BLOCKS,
    &NOT_APPLICABLE,
    &NO_ACTION,
    &ACTION_SPELLING,
    &MISSING_KIND,
    &UNKNOWN_KIND,
];

pub const MISSING_NOTE: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "missing-note",
        summary: "A description needs a `release-note` block with a note or NONE in it. The label \
            `release-note-none` will do instead, and a cherry-pick may leave its block empty.",
        bad: "Makes it faster.",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};

pub const UNNAMED_BLOCK: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "unnamed-block",
        summary: "A bare or `text` fence under the template's question is collected with a warning, \
            but Prow blocks the merge.",
        bad: "Does this PR introduce a user-facing change?\n```\nFixed a leak in the gear pool.\n```",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};

pub const UNCLOSED_BLOCK: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "unclosed-block",
        summary: "A block that is never closed is collected up to the next heading, with a warning.",
        bad: "```release-note\nFixed a leak in the gear pool.",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};

pub const PLACEHOLDER: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "placeholder",
        summary: "TBD, TODO or WIP alone is no note.",
        bad: "/kind bug\n```release-note\nTBD\n```",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};

pub const DEPRECATION: Rule = Rule {
    severity: Severity::Error,
    doc: RuleDoc {
        name: "deprecation-without-note",
        summary: "A PR of the kind `deprecation` needs a note.",
        bad: "/kind deprecation\n```release-note\nNONE\n```",
        good: "/kind deprecation\n```release-note\nDeprecated the `--old` flag.\n```",
    },
};

pub const MISSPELLED_BLOCK: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "misspelled-block",
        summary: "`release-notes`, a space by the name, or text on the line of a fence is read here, \
            but not by every tool.",
        bad: "```release-note Fixed a leak in the gear pool.```",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};

pub const TWO_BLOCKS: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "two-blocks",
        summary: "Two blocks are published as a paragraph each, but other tools take only the first.",
        bad: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```\n```release-note\nAdded a gear cache.\n```",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n\nAdded a gear cache.\n```",
    },
};

pub const NOT_APPLICABLE: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "not-applicable",
        summary: "N/A is read as NONE here, but Prow takes it for a note. Both take \
            \"No user-facing change\" or \"NONE (tests only)\" for one.",
        bad: "/kind bug\n```release-note\nN/A\n```",
        good: "/kind bug\n```release-note\nNONE\n```",
    },
};

pub const NO_ACTION: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "no-action-required",
        summary: "Prow labels \"No action required\" as action required. Here the note is not urgent \
            where those words stand alone; otherwise its label decides.",
        bad: "/kind bug\n```release-note\nRenamed the gear label. No action required.\n```",
        good: "/kind bug\n```release-note\nRenamed the gear label.\n```",
    },
};

pub const ACTION_SPELLING: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "action-spelling",
        summary: "`Action-required` is urgent here, but Prow needs a space between the words.",
        bad: "/kind bug\n```release-note\nAction-required: pass `--new` instead.\n```",
        good: "/kind bug\n```release-note\nACTION REQUIRED: pass `--new` instead.\n```",
    },
};

pub const MISSING_KIND: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "missing-kind",
        summary: "A note needs a kind, from a label or a `/kind` line, to find its section. The \
            classifier's guess is suggested.",
        bad: "```release-note\nFixed a leak in the gear pool.\n```",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};

pub const UNKNOWN_KIND: Rule = Rule {
    severity: Severity::Warning,
    doc: RuleDoc {
        name: "unknown-kind",
        summary: "A kind that no section takes is most likely a slip.",
        bad: "/kind bgu\n```release-note\nFixed a leak in the gear pool.\n```",
        good: "/kind bug\n```release-note\nFixed a leak in the gear pool.\n```",
    },
};
