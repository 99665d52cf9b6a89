//! `.relnote.yaml`, and the promise that what users have stored keeps opening.

mod init;

use insta::assert_snapshot;

use crate::support::github::Pull;
use crate::support::repo::{Project, Style, pull};
use crate::support::{Place, assert_has, source};

/// The files in `fixtures/stored` are never changed. A new format version adds files beside them.
#[test]
fn stored_formats_open_whole() {
    let place = Place::with_fixtures();
    let stored: serde_json::Value =
        serde_json::from_str(&place.read("stored/notes-v1.json")).unwrap();
    assert_eq!(place.run("parse stored/notes-v1.json").ok().json(), stored);
    assert_snapshot!(
        place.run("render messy.md --config stored/settings-v1.yaml --links plain").transcript()
    );
    let import =
        place.run("review release-1.2/draft.json --maps fresh --import stored/draft-v1.md").ok();
    assert_eq!(import.out, "#203: reworded to \"Added a turbo mode for gears.\"\n");
}

#[test]
fn slips_in_the_settings_are_errors() {
    let place = Place::with_fixtures();
    for (settings, words) in [
        ("version: 1\nsectoins: []\n", [".relnote.yaml:2", "did you mean `sections`?"]),
        ("rules:\n  past-tens: off\n", [".relnote.yaml:2", "did you mean `past-tense`?"]),
        ("\ndedupe: {bumps: off}\n", [".relnote.yaml:2", "did you mean `bump`?"]),
        ("labels: {x: bgu}\n", [".relnote.yaml:1", "kind `bgu`"]),
        ("\npreset: promethius\n", [".relnote.yaml:2", "did you mean `prometheus`?"]),
        ("preset: cilium\n\nlayout: {link: plain}\n", [".relnote.yaml:3", "did you mean `links`?"]),
        ("exclude:\n  titles: ['(']\n", [".relnote.yaml:2", "no regular expression"]),
        ("version: 2\nnew_key: 1\n", [".relnote.yaml:1", "upgrade relnote"]),
    ] {
        place.write(".relnote.yaml", settings);
        place.run("render messy.md").refused(&words);
    }
}

#[test]
fn a_rule_can_be_off_for_one_pr() {
    let place = Place::with_fixtures();
    place.write(".relnote.yaml", "dedupe:\n  bump: {except: [415]}\n");
    assert_eq!(place.run("render messy.md --format json").numbers(), [415, 418, 421, 423, 425]);
}

#[test]
fn excluded_prs_get_a_decision_and_urgent_ones_a_warning() {
    let project = Project::with_notes(&["Fixed a leak."]);
    let excluded = [
        Pull { author: "oil-bot".into(), ..pull("Oiled a gear.") },
        Pull { labels: vec!["Area/CI".into()], ..pull("ACTION REQUIRED: Pass `--new`.") },
        Pull { title: "Release v1.2.0".into(), ..pull("") },
    ];
    (2..).zip(excluded).for_each(|(number, pull)| project.merge(number, pull, Style::Squash));
    let settings = "exclude: {authors: ['*-BOT'], labels: [area/ci], titles: ['^Release v']}";
    project.place.write(".relnote.yaml", settings);
    let run = project.run("collect --format json").says(&["3 excluded", "#3: its note is urgent"]);
    assert_eq!(run.err.matches("warning").count(), 1, "{}", run.err);
    assert_eq!(run.numbers(), [1]);
}

#[test]
fn the_examples_in_the_manual_work() {
    let example = |page: &str, language: &str| {
        let page = std::fs::read_to_string(source(page)).unwrap();
        let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
        rest.split("```").next().unwrap().to_owned()
    };
    let place = Place::new();
    place.write(".relnote.yaml", example("docs/settings.md", "yaml"));
    place.write(".relnote/maps/12.yaml", example("docs/maps.md", "yaml"));
    place.write("notes.json", example("docs/formats.md", "json"));
    place.write("notes.jinja", example("docs/templates.md", "jinja"));
    place.write("more.md", "- ACTION REQUIRED: fix leak (#12, @dev-a)");
    let run = place.run("render notes.json more.md").ok();
    assert!(!run.err.contains("not-in-template"), "{}", run.err);
    assert_has(
        &run.out,
        &["## Fixes", "### CVE-2030-0001", "* Fixed a leak when logs rotate. #12"],
    );
    assert_has(
        &example("docs/checking.md", "yaml"),
        &[include_str!("../../src/jobs/init/templates/workflow.yml")],
    );
}
