//! Generates `docs/rules.md` from the rules, and fails when that page is stale.

use std::fmt::Write;

use crate::curate::dedupe::{self, Switches};
use crate::curate::style::{self, RuleDoc};
use crate::curate::{self, Settings, Window};
use crate::formats::changelog;
use crate::formats::maps::Maps;
use crate::jobs::check;
use crate::jobs::lint;
use crate::model::{Release, Severity, Taxonomy};
use crate::render::{Links, Options, bullet};
use crate::text::lines;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from the rules by `UPDATE_DOCS=1 cargo test reference`. -->

Each rule's name appears in decisions and findings, and can be used in [the settings](settings.md).
";

fn push_rule(page: &mut String, doc: &RuleDoc, level: &str, [before, after]: [&str; 2]) {
    let _ = write!(page, "\n### {}\n\n{}{level}\n", doc.name, doc.summary);
    let fence = lines::fence_around(&[doc.bad, doc.good].concat());
    let _ = write!(
        page,
        "\n{before}:\n\n{fence}text\n{}\n{fence}\n\n{after}:\n\n{fence}text\n{}\n{fence}\n",
        doc.bad, doc.good
    );
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    page.push_str("\n## Dedupe\n\nThe `dedupe` setting switches a rule off, and `--no-dedupe` all of them. A merge keeps every PR, author and SIG, and the action-required flag.\n");
    dedupe::RULES.iter().for_each(|doc| push_rule(&mut page, doc, "", ["Read", "Written"]));
    page.push_str("\n## Style\n\n`check` and `lint` warn of these. `--polish` and `lint --fix` make the safe fixes, and none touches a code span, a URL or a quotation.\n");
    style::RULES.iter().for_each(|rule| push_rule(&mut page, &rule.doc, "", ["Bad", "Good"]));
    for (title, rules) in
        [("Descriptions", &check::rules::RULES[..]), ("Files", &lint::rules::RULES)]
    {
        let _ = write!(page, "\n## {title}\n");
        for rule in rules {
            let level = if rule.severity == Severity::Error {
                " An error by default."
            } else {
                " A warning by default."
            };
            push_rule(&mut page, &rule.doc, level, ["Bad", "Good"]);
        }
    }
    page
}

#[test]
fn the_rule_reference_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(stored == page(), "docs/rules.md is stale; run `UPDATE_DOCS=1 cargo test reference`");
}

#[test]
fn each_dedupe_example_is_true() {
    let taxonomy = Taxonomy::default();
    for doc in dedupe::RULES {
        let window = Window {
            since: Release::parse("v1.1.1").filter(|_| doc.name == dedupe::ALREADY_RELEASED),
            until: None,
        };
        let curated = |switches: Switches| {
            let read = changelog::read("file", doc.bad, &taxonomy).unwrap().notes;
            let settings = Settings {
                taxonomy: &taxonomy,
                maps: &Maps::default(),
                window: &window,
                dedupe: Some(&switches),
                polish: None,
            };
            let notes = curate::curate(read, settings).0;
            let options = Options { links: Links::Plain, ..Options::new(&taxonomy) };
            let bullets: Vec<String> = notes
                .entries
                .iter()
                .map(|entry| format!("- {}", bullet::render(entry, options)))
                .collect();
            let mut rules = notes
                .decisions
                .iter()
                .map(|d| &d.rule)
                .chain(notes.findings.iter().map(|f| &f.rule));
            (bullets.join("\n"), rules.any(|rule| rule == doc.name))
        };
        assert_eq!(curated(Switches::default()), (doc.good.to_owned(), true), "{}", doc.name);
        assert!(
            !curated(Switches([(doc.name.to_owned(), dedupe::Off::Always)].into())).1,
            "{} cannot be switched off",
            doc.name
        );
    }
}
