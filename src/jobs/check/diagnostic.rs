//! A finding that points into a text, and the levels that a project gives to rules.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use crate::curate::style::{Remark, RuleDoc};
use crate::model::Severity;
use crate::text::align::Alignment;

/// A rule about something other than style.
pub struct Rule {
    pub doc: RuleDoc,
    pub severity: Severity,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub severity: Severity,
    pub span: Range<usize>,
    pub message: String,
    /// What to put in place of `span`, where that is safe.
    pub fix: Option<String>,
}

impl Diagnostic {
    pub fn new(rule: &Rule, span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            rule: rule.doc.name,
            severity: rule.severity,
            span,
            message: message.into(),
            fix: None,
        }
    }

    pub fn of_remark(remark: Remark, alignment: &Alignment) -> Self {
        Self {
            rule: remark.rule,
            severity: Severity::Warning,
            span: alignment.near(&remark.span),
            fix: remark.fix.filter(|_| alignment.exact(&remark.span).is_some()),
            message: remark.message,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Clone, Debug, Default)]
pub struct Levels(pub BTreeMap<String, Level>);

impl Levels {
    /// Gives each diagnostic its rule's level, and puts them in the order of the text.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            match self.0.get(diagnostic.rule) {
                Some(Level::Off) => return false,
                Some(Level::Warning) => diagnostic.severity = Severity::Warning,
                Some(Level::Error) => diagnostic.severity = Severity::Error,
                None => {}
            }
            true
        });
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    }
}
