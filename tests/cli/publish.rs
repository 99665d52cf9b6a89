//! `publish changelog` and `publish release`.

use insta::assert_snapshot;

use crate::support::repo::Project;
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
    project.github.state().releases[0]["draft"] = false.into();
    project.run("publish release").refused(&["already published"]);
}
