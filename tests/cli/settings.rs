//! `.relnote.yaml`, and the promise that what users have stored keeps opening.

use insta::assert_snapshot;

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
fn init_writes_what_works_and_overwrites_nothing() {
    let place = Place::with_fixtures();
    place.write(".github/PULL_REQUEST_TEMPLATE.md", "ours");
    place.run("init --github --action example/relnote@v1").ok().says(&["Kept"]);
    assert_eq!(place.read(".github/PULL_REQUEST_TEMPLATE.md"), "ours");
    assert_has(&place.read(".github/workflows/release-note.yml"), &["uses: example/relnote@v1"]);
    place.run("render messy.md").ok();
    let uncommented: Vec<String> = place
        .read(".relnote.yaml")
        .lines()
        .skip(1)
        .map(|line| line.strip_prefix("# ").unwrap_or(line).to_owned())
        .collect();
    place.write(".relnote.yaml", uncommented.join("\n"));
    place.run("init --config other.yaml").ok();
    assert_has(&place.read("other.yaml"), &["version: 1"]);
    place.run("init").ok();
    assert_has(&place.run("render messy.md").ok().out, &["### Fixes"]);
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
    place.write(".relnote/maps/12.yaml", example("docs/formats.md", "yaml"));
    place.write("notes.json", example("docs/formats.md", "json"));
    place.write("urgent.j2", example("docs/formats.md", "jinja"));
    place.write("more.md", "- ACTION REQUIRED: fix leak (#12, @dev-a)");
    assert_has(
        &place.run("render notes.json more.md").ok().out,
        &["### Fixes", "### CVE-2030-0001"],
    );
    let urgent = place.run("render notes.json more.md --template urgent.j2").ok();
    assert_eq!(urgent.out.trim(), "* Fixed a leak when logs rotate.");
    assert_has(
        &example("docs/checking.md", "yaml"),
        &[include_str!("../../src/jobs/init/templates/workflow.yml")],
    );
}
