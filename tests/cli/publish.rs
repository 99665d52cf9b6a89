//! `publish changelog` and `publish release`.

use insta::assert_snapshot;

use crate::support::repo::{Project, Style, pull};
use crate::support::{Place, assert_has, block};

#[test]
fn a_release_goes_in_by_version_and_every_other_byte_stays() {
    let place = Place::new();
    let (head, tail) = (
        "# Changelog\r\n\r\n## Unreleased\r\n\r\n## 1.10.0 - 2030-01-02\r\n\r\n* a  note (#9, [@dev-a])\r\n\r\n",
        "## 1.2.0\r\n\r\n* old\r\n\r\n[@dev-a]: https://example.com\r\n",
    );
    place.write("log.md", [head, tail].concat());
    let publish = |args: &str, note: &str| {
        place
            .pipe(
                &format!("publish changelog - --file log.md --links plain {args}"),
                &format!("### Fixed\n- {note}\n"),
            )
            .ok()
    };
    assert_has(&publish("--release 1.9.0 --dry-run", "First. (#1)").out, &["+## 1.9.0"]);
    assert_eq!(place.read("log.md"), [head, tail].concat());
    publish("--release 1.9.0", "First. (#1)");
    publish("--release v1.9.0", "Second. (#2)").says(&["no longer lists #1"]);
    publish("--release 1.9.0", "Second. (#2)").says(&["up to date"]);
    let section = "## 1.9.0\r\n\r\n### Changes by Kind\r\n\r\n#### Bug or Regression\r\n\r\n- Second. (#2)\r\n\r\n";
    assert_eq!(place.read("log.md"), [head, section, tail].concat());
    publish("--release 1.2.0", "Third. (#3)");
    assert!(
        place.read("log.md").ends_with("- Third. (#3)\r\n\r\n[@dev-a]: https://example.com\r\n")
    );
    place.run("publish changelog - --file log.md --release 1.9.0").refused(&["nothing to publish"]);
}

#[test]
fn downloads_stay_and_the_contents_are_refreshed() {
    let place = Place::with_fixtures();
    place.run("publish changelog release-1.2/draft.json --file CHANGELOG/CHANGELOG-1.2.md --links plain").ok();
    assert_snapshot!(place.read("CHANGELOG/CHANGELOG-1.2.md"));
}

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
fn the_text_around_a_replaced_release_s_notes_stays() {
    let place = Place::new();
    let head = "# v1.2.0\n\nBack up first.\n\n## Changelog since v1.1.0\n\n";
    let tail = "[gear]: https://example.com\n\n## Dependencies\n\n### Added\n\n- example.com/gear: v1.0.0\n\n## Thanks\n\nTo all.\n";
    let old = "### Helm chart\n\n- Old. (#1)\n\n### Fixed\n\nMind the gap.\n\n- Older. (#2)\n\n";
    place.write("log.md", [head, old, tail].concat());
    let publish = || {
        place
            .pipe("publish changelog - --file log.md --release 1.2.0", "### Added\n- New. (#3)")
            .ok()
    };
    publish().says(&["no longer lists #1, #2", "Mind the gap."]);
    let new = "## Changes by Kind\n\n### Feature\n\n- New. (#3)\n\n";
    assert_eq!(place.read("log.md"), [head, new, tail].concat());
    publish().says(&["up to date"]);
}

#[test]
fn unreleased_notes_go_to_a_new_release_only() {
    let place = Place::new();
    let log = "## [Unreleased]\n- Added dark mode. (#5)\n## [1.0.0]\n- Fixed a leak. (#1)\n";
    for (release, number) in [("1.0.0", 1), ("1.1.0", 5)] {
        place
            .pipe(&format!("publish changelog - --file {release}.md --release {release}"), log)
            .ok();
        assert_eq!(
            place.run(&format!("parse {release}.md --repo example/widgets")).ok().numbers(),
            [number]
        );
    }
    assert_eq!(place.pipe("render --until 1.0.0 --format json", log).ok().numbers(), [1]);
    assert_eq!(place.pipe("render --since 1.0.0 --format json", log).ok().numbers(), [5]);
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
