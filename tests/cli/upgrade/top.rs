//! The top of the answer holds all that can break an upgrade.

use super::{answer, assert_in_order};
use crate::support::{Place, assert_has};

const OLD: (&str, &str) = ("v1.0.0", "- Added gears. #1");

/// The answer's top, and the rest.
fn split(flags: &str, releases: &[(&str, &str)]) -> (String, String) {
    let mut top =
        answer(&format!("--since v1.0.0 --links plain {flags}"), &[releases, &[OLD]].concat()).out;
    let end = ["## Highlights", "## Changes by"].iter().filter_map(|title| top.find(title)).min();
    let rest = top.split_off(end.unwrap_or(top.len()));
    (top, rest)
}

const MIXED: &[(&str, &str)] = &[
    ("v1.2.0", "- Dropped support for wooden cogs. #21\n- ACTION REQUIRED: Removed `--oil`. #22"),
    (
        "v1.1.0",
        "- Removed the `teeth` field. #11\n- Fixed a hang. #12\n- Gears are typed. You must name a type. #13",
    ),
];

#[test]
fn removals_follow_the_steps_by_release_and_are_called_guesses() {
    let (top, rest) = split("", MIXED);
    assert_in_order(
        &top,
        &[
            "5 notes, 4 of them urgent (3 by the words alone)",
            "name a type. (#13, @dev-a) [urgent by its words]",
            "--oil",
            "## Removed or no longer supported\n\nThese are picked by their words",
            "### v1.1.0\n\n- Removed the `teeth`",
            "### v1.2.0\n\n- Dropped",
        ],
    );
    assert!(rest.contains("a hang") && !rest.contains("teeth"), "{rest}");
}

#[test]
fn a_guess_is_marked_in_the_json_of_an_upgrade_only() {
    let stored = answer("--until v1.1.0 --format json", MIXED);
    let json: serde_json::Value = serde_json::from_str(&stored.out).unwrap();
    let step = &json["entries"][2];
    assert_eq!(
        (&json["entries"][0]["impact"], &step["impact"]),
        (&"removal".into(), &"step".into())
    );
    assert!(step["inferred"].to_string().contains("impact") && step["action_required"] == false);
    let again = Place::new().pipe("render - --until v1.1.0 --format json", &stored.out).ok().json();
    assert_eq!(again["entries"], json["entries"]);
    assert!(!answer("--format json", MIXED).out.contains("impact"));
}

#[test]
fn a_step_in_prose_comes_to_the_top_under_its_own_title() {
    let body = "## Themes\n\n### Locks\n\n**Warning:** gears now lock.\n\n### Speed\n\nGears turn faster.\n\n\
        ## Bug Fixes\n\nYou must empty the pool first:\n\n- Fixed the pool's layout on disk. #11\n\n\
        ## Breaking Changes\n\nThe pool needs a new role. Give it one in each zone:\n\n- Zones have pools now. #12";
    let (top, rest) = split("", &[("v1.1.0", body)]);
    assert_has(&top, &["#### Locks\n\n**Warning:**", "empty the pool", "Give it one"]);
    assert_has(&rest, &["#### Themes\n\n##### Speed\n\nGears turn faster."]);
    assert!(!top.contains("faster") && !rest.contains("now lock"));
}

#[test]
fn a_warning_against_the_target_is_first_wherever_it_stands() {
    let urgent = "- ACTION REQUIRED: Oil the gears. #11";
    let own = format!("Do not use this release\n\n{urgent}");
    for releases in [
        [("v1.1.1", "- Fixed a hang. #12"), ("v1.1.0", &*own)],
        [("v1.1.1", "- Fixed a hang. #12"), ("[v1.1.0] [YANKED]", urgent)],
        [("v1.1.1", "Please skip v1.1.0, which loses gears."), ("v1.1.0", urgent)],
    ] {
        let (top, _) = split("--until v1.1.0", &releases);
        assert_in_order(&top, &["## Warning against v1.1.0", "## Urgent", "Oil the"]);
        let (top, _) = split("", &releases);
        assert!(!top.contains("Warning against"), "{top}");
    }
}

#[test]
fn a_candidate_warns_of_itself_alone() {
    let candidate = "This is a pre-release, so keep it out of production.\n\nGears will turn faster.\n\n\
        ## Known Issues\n\nDo not install this version.";
    let (top, rest) = split("", &[("v1.1.0", "- Fixed a hang. #11"), ("v1.1.0-rc.1", candidate)]);
    assert!(!top.contains("Warning against") && rest.contains("turn faster"), "{top}{rest}");
    assert!(!(top + &rest).contains("pre-release"));
}

#[test]
fn the_minors_that_the_files_lack_are_named() {
    let releases = [
        ("v2.1.0", "- Added cogs. #30"),
        ("v1.2.1", "- Fixed a hang. #21"),
        ("v1.3.0", "- Added oil. #25"),
        OLD,
    ];
    for format in ["markdown", "html", "json"] {
        let run = answer(&format!("--since v1.0.0 --format {format}"), &releases);
        assert_has(&run.says(&["missing-release"]).out, &["no notes of v1.1.0, v1.2.0, v2.0.0,"]);
    }
    assert!(!answer("--since v1.2.1 --until v1.3.0", &releases).out.contains("Incomplete"));
}

#[test]
fn a_change_that_is_taken_back_names_the_release() {
    let changes = "- Cache all gears #11\n- Made cogs smaller. #12\n- Enabled turbo by default. #13\n\
        - Removed the `--oil` flag. #14\n- Fixed a hang. #15";
    let undoing = "- Revert \"Cache all gears\", as it was slow. #21\n- pool: reverted #12, since #15 is enough. #22\n\
        - Disabled turbo by default. #23\n- Restored `--oil`. #24";
    let (top, rest) = split("--until v1.1.0", &[("v1.1.1", undoing), ("v1.1.0", changes)]);
    let text = top + &rest;
    for number in 11..=15 {
        let is_tagged = text.contains(&format!("(#{number}, @dev-a) [taken back in v1.1.1]"));
        assert_eq!(is_tagged, number != 15, "#{number} in {text}");
    }
}

#[test]
fn a_story_that_notes_interrupt_keeps_its_heading() {
    let body = "## Locks\n\nGears lock.\n\n- Added locks. #11\n\nLocks expire.\n\n## Other\n\nThe logo is new.";
    let same_end = "## Cogs\n\nCogs lock.\n\n- Added cogs. #21\n\nLocks expire.";
    let (_, rest) = split("", &[("v1.2.0", same_end), ("v1.1.0", body)]);
    assert_has(
        &rest,
        &["logo is new.\n\n#### Locks\n\nGears lock.\n\nLocks expire.\n\n### v1.2.0"],
    );
}

#[test]
fn nothing_is_guessed_for_a_release_that_is_published() {
    let place = Place::new();
    let body = "You must oil the gears.\n\n- Fixed a hang. #11";
    place.write("notes.md", super::log(&[("v1.1.0", body), OLD]));
    place.run("publish changelog notes.md --since v1.0.0 --release v1.1.0 --file OUT.md").ok();
    let text = place.read("OUT.md");
    assert!(text.contains("a hang") && !text.contains("Urgent"), "{text}");
}
