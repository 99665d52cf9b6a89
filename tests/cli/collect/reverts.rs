//! What cancels a change, and what only casts doubt on it.

use super::backports::{backport, branched, bullets, commit_of, copy};
use super::titled;
use crate::support::block;
use crate::support::github::Pull;
use crate::support::repo::{Project, Style};

fn with_turbo() -> Project {
    let project = Project::with_notes(&[]);
    project.merge(1, titled("feat: add turbo", "Added a turbo mode."), Style::Squash);
    project
}

fn described(title: &str, text: &str, note: &str) -> Pull {
    Pull { body: format!("{text}\n{}", block(note)), ..titled(title, "") }
}

fn push_revert(project: &Project, subject: &str, id: &str) -> String {
    project.commit(&format!("{subject}\n\nThis reverts commit {id}."))
}

#[test]
fn only_a_sure_revert_cancels() {
    for (title, text, note, left) in [
        ("Undo it", "Reverts example/widgets#1", "NONE", &[][..]),
        ("Revert \"feat: add turbo\"", "", "NONE", &[]),
        ("revert: feat: add turbo", "", "NONE", &[]),
        ("revert: add turbo", "", "NONE", &[]),
        ("Undo it", "", "Reverted #1.", &[]),
        ("Undo it", "Reverts #1", "Removed the turbo mode.", &[]),
        ("Undo it", "Reverts #1", "engine: Revert \"add turbo\"", &[]),
        ("Undo it", "Reverts #1", "Added a turbo mode.", &[]),
        ("Undo it", "Reverts #1", "Removed the turbo mode and `--fast`.", &[2]),
        ("Revert \"feat: add turbo\"", "", "Added a `--backend` flag.", &[2]),
        ("revert: add turbo tests", "", "NONE", &[1]),
        ("Revert \"feat: add turbo\"", "This partially reverts it.", "NONE", &[1]),
        ("Mend it", "Options:\n* Revert #1.\n* Patch it.", "Fixed a leak.", &[1, 2]),
    ] {
        let project = with_turbo();
        project.merge(2, described(title, text, note), Style::Squash);
        assert_eq!(project.collected(""), left, "{title} {text} {note}");
    }
}

#[test]
fn a_revert_of_a_part_is_flagged() {
    let project = with_turbo();
    project.merge(2, described("Trim it", "This reverts part of #1", "NONE"), Style::Squash);
    assert_eq!(project.run("collect --format json").says(&["#1: #2 may revert it"]).numbers(), [1]);
}

#[test]
fn a_description_may_name_the_commit() {
    let project = with_turbo();
    let text = format!("This reverts commit {}.", commit_of(&project, 1, 0));
    project.merge(2, described("Undo it", &text, "NONE"), Style::Squash);
    assert!(project.collected("").is_empty());
}

#[test]
fn reverting_a_revert_restores_the_change() {
    let project = with_turbo();
    project.merge(2, described("Undo it", "Reverts #1", "NONE"), Style::Squash);
    project.merge(3, described("Redo it", "Reverts #2", "NONE"), Style::Squash);
    assert_eq!(project.collected(""), [1]);
}

#[test]
fn a_pushed_revert_cancels_until_it_is_reverted() {
    let project = with_turbo();
    let revert =
        push_revert(&project, "Revert \"feat: add turbo (#1)\"", &commit_of(&project, 1, 0));
    assert!(
        project
            .run("collect --format json --explain")
            .says(&["which has no PR, reverts it"])
            .numbers()
            .is_empty()
    );
    assert_eq!(project.collected("--no-dedupe"), [1]);
    push_revert(&project, "Reapply \"feat: add turbo (#1)\"", &revert);
    assert_eq!(project.collected(""), [1]);
}

#[test]
fn a_pushed_commit_that_does_more_is_flagged() {
    let project = with_turbo();
    push_revert(&project, "Rework the engine", &commit_of(&project, 1, 0));
    assert_eq!(project.run("collect --format json").says(&["may revert it"]).numbers(), [1]);
}

#[test]
fn a_pushed_revert_of_a_released_change_is_flagged() {
    let project = with_turbo();
    project.git("tag v1.2.0");
    push_revert(&project, "Revert \"feat: add turbo (#1)\"", &commit_of(&project, 1, 0));
    project.run("collect").ok().says(&["reverts #1, but has no PR"]);
}

#[test]
fn a_backport_of_a_revert_cancels_the_backport_of_its_target() {
    for numbers in ["own", "parent", "both"] {
        let project = branched();
        project.merge(20, backport("Backports", "Backport of #7 #8"), Style::Squash);
        project.git("checkout -q main");
        project.merge(9, described("Undo it", "Reverts #7", "NONE"), Style::Squash);
        project.git("checkout -q release-1.1");
        project.merge(21, backport("Backport of #9", ""), Style::Squash);
        project.place.write(".relnote.yaml", format!("collect: {{pick_numbers: {numbers}}}\n"));
        let left = bullets(&project);
        assert!(left.len() == 1 && left[0].starts_with("Added a crank."), "{numbers}: {left:?}");
    }
}

#[test]
fn a_pick_that_is_made_again_after_its_revert_stays() {
    let project = branched();
    let original = commit_of(&project, 7, 0);
    copy(&project, &original);
    project.merge(20, described("Undo it", "Reverts #7", "NONE"), Style::Squash);
    assert!(bullets(&project).is_empty());
    copy(&project, &original);
    assert_eq!(bullets(&project), ["Fixed a stall. (#7, @dev-a)"]);
}

#[test]
fn a_reapplied_change_is_back_once() {
    for (revert, again, note, left) in [
        ("Revert \"Add turbo\"", "Reapply \"Add turbo\"", "NONE", 1),
        ("Revert #1", "[1.2] Re-apply \"Add turbo (#1)\"", "", 1),
        ("revert: add turbo", "Reland #1", "NONE", 1),
        ("Revert #1", "Reapply \"Add turbo\"", "Added a safer turbo.", 3),
    ] {
        let project = Project::with_notes(&[]);
        project.merge(1, titled("Add turbo", "Added turbo."), Style::Squash);
        project.merge(2, titled(revert, "NONE"), Style::Squash);
        project.merge(3, titled(again, note), Style::Squash);
        assert_eq!(project.collected(""), [left], "{again}");
        if again.contains('"') {
            assert_eq!(project.collected("--from-git"), [1], "{again}");
        }
        project.merge(4, titled("Revert #3", "NONE"), Style::Squash);
        assert!(project.collected("").is_empty(), "{again}");
    }
}
