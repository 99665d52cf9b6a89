use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Place, assert_has, source};

#[test]
fn the_readme_shows_what_really_happens() {
    let place = Place::with_fixtures();
    let run = place.run("render messy.md --polish --links plain").ok();
    let readme = std::fs::read_to_string(source("README.md")).unwrap();
    assert_has(&readme, &[&place.read("messy.md"), &run.out, &run.err]);
}

#[test]
fn every_form_of_a_changelog_is_read() {
    let notes = Place::with_fixtures().run("parse forms.md").ok().json();
    let line = |entry: &Value| {
        let credit = |pull: &Value| {
            format!("{}#{}{}", pull["repo"].as_str().unwrap_or(""), pull["number"], pull["authors"])
        };
        let pulls: Vec<String> = entry["pulls"].as_array().unwrap().iter().map(credit).collect();
        let is_set = |value: &Value| {
            !value.is_null()
                && *value != false
                && value.as_array().is_none_or(|list| !list.is_empty())
        };
        let fields = [
            "release",
            "kinds",
            "sigs",
            "areas",
            "tags",
            "group",
            "notice",
            "action_required",
            "cut_off",
        ];
        let fields: Vec<String> = fields
            .iter()
            .filter(|name| is_set(&entry[name]))
            .map(|name| format!("{name}={}", entry[name]))
            .collect();
        format!(
            "{}: {}\n    {} {}\n",
            entry["origin"]["line"],
            entry["text"],
            pulls.join(" "),
            fields.join(" ").replace('"', "")
        )
    };
    assert_snapshot!(notes["entries"].as_array().unwrap().iter().map(line).collect::<String>());
}

#[test]
fn rendering_is_stable_through_markdown_and_json() {
    let place = Place::with_fixtures();
    let render = |args: &str, input: &str| {
        place.pipe(&format!("render --repo example/widgets {args}"), input).ok().out
    };
    let markdown = render("forms.md", "");
    assert_eq!(render("-", &markdown), markdown);
    assert_eq!(render("-", &render("forms.md --format json", "")), markdown);
}

#[test]
fn explain_lists_every_decision() {
    assert_snapshot!(
        Place::with_fixtures().run("render messy.md --explain --repo example/widgets").transcript()
    );
}

#[test]
fn a_label_too_long_to_repeat_stays_a_note_of_its_own() {
    let place = Place::new();
    let label = "Gears turn. ".repeat(200);
    place.write("notes.md", format!("- {label}\n  - One. (#11, @dev-a)\n  - Two. (#12, @dev-a)"));
    let notes = place.run("parse notes.md").ok().json();
    let texts: Vec<_> = notes["entries"].as_array().unwrap().iter().map(|e| &e["text"]).collect();
    assert_eq!(texts, [label.trim(), "One.", "Two."]);
}

#[test]
fn explain_leads_with_drops_and_rewordings_and_counts_repeats() {
    let log = "# v1.1.0\n- NONE (#1)\n- Fixed a leak. (#2)\n- Added a crank. (#3)\n\
        - Gears lock at night and at noon. (#4)\n- Added a horn. (#5, @bot)\n\
        # v1.1.0-rc.1\n- Fixed a leak. (#2)\n- added a crank (#3)\n- Gears lock at night. (#4)\n";
    let place = Place::new();
    place.write(".relnote.yaml", "exclude: {authors: [bot]}");
    let run = place.pipe("render --explain", log).ok();
    let lines: Vec<&str> = run.err.lines().collect();
    assert_has(lines[0], &["dropped: ", "Added a horn."]);
    assert_has(lines[1], &["[same-pr]: \"Gears lock at night.\""]);
    assert_has(lines[2], &["[none]"]);
    assert_has(lines[3], &["merged: 2 repeats of a PR's note [same-pr]"]);
}
