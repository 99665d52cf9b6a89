//! A PR is told by its repository as well as its number, and a note by its place in time.

use crate::support::{Place, assert_has, block};

const TWO_REPOS: &str =
    "- Oiled the crank. (example/widgets#7, @dev-a)\n- Cut new teeth. (example/gears#7, @dev-b)\n";

fn with_map(map: &str) -> String {
    let place = Place::new();
    place.write("maps/map.yaml", map);
    place.pipe("render --repo example/widgets --maps maps --links plain -", TWO_REPOS).ok().out
}

#[test]
fn a_map_leaves_another_repository_s_pr_alone() {
    let out = with_map("pr: 7\nreleasenote:\n  text: Greased the crank.\n");
    assert_has(&out, &["Greased the crank. (#7,", "Cut new teeth. (example/gears#7,"]);
}

#[test]
fn a_map_can_name_its_repository() {
    let out = with_map(
        "pr: 7\nreleasenote:\n  text: Filed the teeth.\nrelnote:\n  repo: example/gears\n",
    );
    assert_has(&out, &["Oiled the crank. (#7,", "Filed the teeth. (example/gears#7,"]);
}

#[test]
fn a_number_released_in_another_repository_proves_nothing() {
    let log = "# v2.1.0\n- Oiled the long crank. (example/gears#7, @dev-a)\n# v2.0.1\n- Oiled the crank. (example/widgets#7, @dev-a)\n";
    assert_eq!(Place::new().pipe("render --since v2.0.1 --format json -", log).numbers(), [7]);
}

#[test]
fn a_pick_from_another_repository_needs_its_own_note() {
    let body = format!("Cherry pick of example/gears#3 on release-2.0.\n{}", block(""));
    assert_eq!(Place::new().pipe("check --repo example/widgets -", &body).status, 1);
}

#[test]
fn an_unreleased_known_issue_is_after_every_release() {
    let log =
        "## Unreleased\n### Known Issues\nThe crank squeaks.\n## 2.0.0\n- Oiled it. (#7, @dev-a)\n";
    assert!(!Place::new().pipe("render --until 2.0.0 -", log).ok().out.contains("squeaks"));
}

#[test]
fn a_note_of_no_known_release_is_not_called_unreleased() {
    let out =
        Place::new().pipe("render --group-by release -", "- Oiled it. (#7, @dev-a)\n").ok().out;
    assert!(out.starts_with("# Release unknown\n"), "{out}");
}

#[test]
fn a_finding_takes_its_level_from_the_settings() {
    for (level, printed) in
        [("off", None), ("note", None), ("warning", Some("warning")), ("error", Some("error"))]
    {
        let place = Place::new();
        place.write(".relnote.yaml", format!("rules: {{unused-map: {level}}}\n"));
        place.write(".relnote/maps/pr-9-map.yaml", "pr: 9\nreleasenote:\n  text: Gone.\n");
        let err = place.pipe("render -", "- Oiled it. (#7, @dev-a)\n").ok().err;
        let line = err.lines().find(|line| line.ends_with("[unused-map]"));
        assert_eq!(line.and_then(|line| line.split(':').next()), printed, "{level}");
    }
}
