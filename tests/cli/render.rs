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
fn no_dedupe_merges_nothing() {
    assert_eq!(
        Place::with_fixtures().run("render messy.md --no-dedupe --format json").numbers(),
        [412, 415, 418, 421, 423, 425]
    );
}

#[test]
fn doubtful_pairs_stay_apart() {
    for pair in [
        ["Updated gearctl to v1.1.5 to fix CVE-2030-0001. (#1)", "Updated gearctl to v1.1.6. (#2)"],
        ["Updated gearctl to v1.1.5. (#1)", "Updated the gearctl client to v1.1.6. (#2)"],
        [
            "Updated the default backoff factor to 2.5. (#1)",
            "Updated the default backoff factor to 1.5. (#2)",
        ],
        ["Built with Go 1.31rc2. (#1)", "Built with Go 1.30.5. (#2)"],
        ["Added the `--gear` flag to widgetd. (#1)", "Added the `--cog` flag to widgetd. (#1)"],
        ["Added a turbo mode. (#1)", "Reverted part of #1. (#2)"],
    ] {
        let run =
            Place::new().pipe("render --format json", &format!("- {}\n- {}\n", pair[0], pair[1]));
        assert_eq!(run.numbers().len(), 2, "{pair:?}");
    }
}

#[test]
fn maps_reword_hide_add_and_advise() {
    let run = Place::with_fixtures().run("render release-1.2/draft.json --maps release-1.2/maps --links plain --doc-links --toc --explain");
    assert_snapshot!(run.transcript());
}

#[test]
fn an_empty_map_and_a_misspelled_kind_get_warnings() {
    let place = Place::with_fixtures();
    place.write("maps/a.yaml", "# to do\n");
    place.write("maps/b.yaml", "pr: 425\nreleasenote:\n  kinds: [features, support]\n");
    let run = place.run("render messy.md --maps maps").ok();
    assert!(!run.err.contains("`support`"));
    run.says(&["a.yaml:1", "holds no map", "`features`", "did you mean `feature`?"]);
}

#[test]
fn all_bad_maps_are_reported_at_once() {
    let place = Place::with_fixtures();
    place.write("maps/a.yaml", "pr: 1\nreleasenote:\n  text: `widgetd` leaks\n");
    place.write("maps/b.yaml", "pr: 2\nreleasenote:\n  kinds: bug\n");
    place
        .run("render messy.md --maps maps")
        .refused(&["a.yaml:3", "backtick", "text: |-", "b.yaml:3"]);
    place.write("other/c.yaml", "pr: 9\nkinds: [bug]\n");
    place.run("render messy.md --maps other").ok().says(&[
        "c.yaml:1",
        "matches no PR",
        "indent it under",
    ]);
}

#[test]
fn krel_json_keeps_credit_and_leaves_guesses_out() {
    let place = Place::with_fixtures();
    let written = place.run("render messy.md --repo example/widgets --format krel-json").ok();
    assert_eq!(
        place.pipe("render", &written.out).out,
        place.run("render messy.md --repo example/widgets").out
    );
    let note = &written.json()["423"];
    assert_eq!(
        (&note["kinds"], &note["areas"], &note["sigs"][0]),
        (&Value::Null, &Value::Null, &"node".into())
    );
    assert_eq!(note["pr_url"], "https://github.com/example/widgets/pull/423");
}

#[test]
fn upgrade_notes_give_each_new_change_once() {
    let place = Place::with_fixtures();
    assert_snapshot!(
        place
            .run("render CHANGELOG --since v1.1.1 --until v1.2.0 --links plain --explain")
            .transcript()
    );
    place
        .run("render CHANGELOG --since v1.1.3")
        .refused(&["nearest are v1.1.1, v1.1.2, v1.2.0-rc.1"]);
    place.run("render messy.md --since v1.1.0").refused(&["no release can be told"]);
    place
        .run("render CHANGELOG messy.md --since v1.2.0")
        .ok()
        .says(&["no release can be told for 7 notes"]);
    assert_eq!(place.run("render release-1.2/draft.json CHANGELOG/CHANGELOG-1.1.md --since v1.1.2 --format json").numbers(), [201, 203, 204]);
}

#[test]
fn filters_select_and_tell_of_urgent_notes() {
    let place = Place::with_fixtures();
    let select = |filter: &str| {
        place.run(&format!("render CHANGELOG/CHANGELOG-1.2.md --format json {filter}"))
    };
    assert_eq!(
        select("--sig cli,apps --kind feature").says(&["2 of them urgent"]).numbers(),
        [140, 152]
    );
    assert_eq!(select("--area widgetd --author @dev-b").numbers(), [130]);
    assert_eq!(select("--action-required").numbers(), [150]);
    assert_eq!(select("--grep (?i)CRASH").numbers(), [120]);
}

#[test]
fn grouping_changes_the_sections() {
    let place = Place::with_fixtures();
    let headings = |field: &str| {
        let out =
            place.run(&format!("render CHANGELOG/CHANGELOG-1.1.md --group-by {field}")).ok().out;
        out.lines()
            .filter(|line| line.starts_with("# ") || line.starts_with("### "))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(headings("sig"), "### SIG Apps ### SIG CLI ### SIG Node");
    assert_eq!(headings("area"), "### widgetd ### No area");
    assert_eq!(
        headings("release"),
        "# v1.1.2 ### Bug or Regression # v1.1.1 ### Bug or Regression # v1.1.0 ### Feature"
    );
}

#[test]
fn max_chars_keeps_the_urgent_and_notifies_nobody() {
    let mut notes: String =
        (1..200).map(|n| format!("- Fixed leak {n}, as @dev-b asked. (#{n}, @dev-a)\n")).collect();
    notes.push_str("- ACTION REQUIRED: Zero the gears. (#200, @dev-a)\n");
    let run =
        Place::new().pipe("render --max-chars 1000 --links plain", &notes).ok().says(&["left out"]);
    let shown = run.out.matches("\n- ").count();
    assert!(
        (900..=1000).contains(&run.out.chars().count()) && !run.out.contains(" @"),
        "{}",
        run.out
    );
    assert_has(&run.out, &["Zero the gears", &format!("{} notes._", 200 - shown)]);
}

#[test]
fn a_template_sees_the_json() {
    let place = Place::with_fixtures();
    place.write("list.j2", "{% for entry in entries %}{{ entry.pulls[0].number }} {% endfor %}");
    assert_eq!(place.run("render messy.md --template list.j2").ok().out, "418 421 423 425 ");
    place.write("wrong.j2", "\n{{ entries[0].txet }}");
    place.run("render messy.md --template wrong.j2").refused(&["wrong.j2:2"]);
}

#[test]
fn markup_stays_text_in_html() {
    let note = "- Fixed <img src=x> in ![a](https://example.com/a.png) [b](javascript:b) %%script%% (#1, @dev-a) [SIG \"><i>]\n";
    let page = Place::new().pipe("render --format html", note).ok().out;
    assert_has(
        &page,
        &["Fixed &lt;img src=x&gt; in <a href=\"https://example.com/a.png\">a</a> b %%script%%"],
    );
    assert!(!page.contains("<i>") && !page.contains("<img"));
}

#[test]
fn a_deprecation_is_taken_at_its_word() {
    let place = Place::new();
    place.write("notes.md", "- widgetd: deprecated the `--spin` flag. (#11, @dev-a)");
    assert_has(&place.run("render notes.md").ok().out, &["### Deprecation"]);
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
