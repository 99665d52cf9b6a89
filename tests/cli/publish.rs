//! `publish changelog` and `publish release`.

use insta::assert_snapshot;

use crate::support::{Place, assert_has};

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
