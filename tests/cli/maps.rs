//! Editors' maps, and krel's JSON.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::Place;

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
