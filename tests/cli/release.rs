//! `publish release`, and other text that goes into a body on GitHub.

use crate::support::repo::{Project, Style, pull};
use crate::support::{Place, assert_has, block};

#[test]
fn a_draft_release_is_made_once_and_then_updated() {
    let project = Project::with_notes(&["Fixed a leak, thanks to @dev-b."]);
    project.git("checkout -q -b release-1.1");
    project.git("tag v1.2.0 v1.1.0");
    assert_has(
        &project.run("publish release --dry-run").ok().out,
        &["POST /repos/example/widgets/releases"],
    );
    assert!(project.github.state().releases.is_empty());
    assert_eq!(project.run("publish release").ok().out, "https://example.com/1\n");
    project.run("publish release").ok().says(&["up to date"]);
    let release = project.github.state().releases[0].clone();
    let fields = ["tag_name", "make_latest", "target_commitish"]
        .map(|name| release[name].as_str().unwrap().to_owned());
    assert_eq!(
        (fields, &release["draft"]),
        (["v1.1.1".into(), "false".into(), project.git("rev-parse HEAD")], &true.into())
    );
    assert_has(release["body"].as_str().unwrap(), &["`@dev-b`"]);

    project.github.state().releases[0]["body"] =
        format!("Our best yet.\r\n\r\n{}", release["body"].as_str().unwrap()).into();
    project.github.edit(1, block("Fixed two leaks."));
    project.run("publish release").ok();
    let releases = project.github.state().releases.clone();
    assert_eq!(releases.len(), 1);
    assert_has(releases[0]["body"].as_str().unwrap(), &["Our best yet.", "two leaks"]);
    let edited = releases[0]["body"].as_str().unwrap().replace("two leaks", "three leaks");
    project.github.state().releases[0]["body"] = edited.into();
    project.run("publish release").refused(&["has been edited"]);
    project.github.state().releases[0]["body"] = "## Urgent Upgrade Notes\n\nBack up first.".into();
    project.run("publish release").ok();
    assert_has(
        project.github.state().releases[0]["body"].as_str().unwrap(),
        &["Back up first.", "two leaks"],
    );
    project.github.state().releases[0]["draft"] = false.into();
    project.run("publish release").refused(&["already published"]);
}

#[test]
fn the_release_chooses_the_range_and_is_spelled_as_the_tags_are() {
    let project = Project::new();
    for (number, tag) in [(1, "1.0.0"), (2, "1.0.1"), (3, "1.1.0")] {
        project.merge(number, pull(&format!("Fixed leak {number}.")), Style::Squash);
        project.git(&format!("tag {tag}"));
    }
    project.merge(4, pull("Fixed leak 4."), Style::Squash);
    for (flags, tag, note) in [(" --release v1.0.1", "1.0.1", "leak 2"), ("", "1.2.0", "leak 4")] {
        let out = project.run(&format!("publish release --dry-run{flags}")).ok().out;
        assert_has(&out, &[&format!("\"tag_name\": \"{tag}\""), note]);
        assert_eq!(out.matches("Fixed leak").count(), 1);
    }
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
