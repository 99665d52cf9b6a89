use insta::assert_snapshot;

use crate::support::{Place, assert_has};

const LOG: &str = "<!-- fix this -->\r\n# v1.0.0\r\n\r\n*   fix the --gear flag (#1, @dev-a)\r\n    - in cronjobs too\r\n\
    *   We added paging ([#2](https://github.com/example/widgets/pull/3))\r\n*   Fixed a hang. (#4, @dev-a)\r\n*   Fixed a hang. (#5, @dev-a)\r\n";

#[test]
fn findings_have_a_file_and_a_line() {
    let place = Place::new();
    place.write("docs/log.md", LOG);
    place.write("docs/maps/bad.yaml", "pr: 1\nreleasenote:\n  text: `a` b\n");
    place.write("docs/site.yaml", "not: [a map");
    assert_snapshot!(place.run("lint docs").transcript().replace('\\', "/"));
    assert_has(
        &place.run("lint docs/log.md --format github").out,
        &["::error file=docs/log.md,line=6,col=23,title=relnote link-mismatch::"],
    );
    assert_eq!(place.run("lint docs/log.md --format json").json()["findings"][0]["line"], 4);
}

#[test]
fn a_fix_changes_only_its_own_bytes() {
    let place = Place::new();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    place.write("log.md", utf16(LOG));
    assert_has(&place.run("lint --diff log.md").out, &["+*   Fixed the `--gear` flag"]);
    assert_eq!(std::fs::read(place.path("log.md")).unwrap(), utf16(LOG));
    let fixed = LOG
        .replace("fix the --gear", "Fixed the `--gear`")
        .replace("cronjobs", "CronJobs")
        .replace("paging (", "paging. (");
    for _ in 0..2 {
        place.run("lint --fix log.md");
        assert_eq!(std::fs::read(place.path("log.md")).unwrap(), utf16(&fixed));
    }
}

#[test]
fn a_fix_never_breaks_a_map() {
    let place = Place::new();
    let maps = "# fix me\npr: 1\nreleasenote:\n  text: >-\n    fix the\n    --gear flag\n---\npr: 2\nreleasenote:\n  text: --gear is gone # why\n---\npr: 3\nreleasenote:\n  text: 'add it''s twin'\n";
    place.write("maps/all.yaml", maps);
    place.run("lint --fix maps").ok();
    let fixed = maps
        .replace("fix the\n    --gear flag", "Fixed the\n    `--gear` flag.")
        .replace("gone #", "gone. #")
        .replace("add it''s twin", "Added it''s twin.");
    assert_eq!(place.read("maps/all.yaml"), fixed);
    assert_eq!(place.run("lint --strict maps").status, 1);
}

#[test]
fn a_diff_shows_control_characters_and_keeps_line_ends() {
    let place = Place::new();
    place.write(
        "log.md",
        "- fix a \u{1b}[2J leak (#1, @dev-a)\r\n- Rang \u{7} once. (#2, @dev-a)\r\n",
    );
    let out = place.run("lint --diff log.md").out;
    assert_has(&out, &["+- Fixed a ␛[2J leak. (#1, @dev-a)\r\n", " - Rang ␇ once."]);
    assert!(!out.contains(['\u{1b}', '\u{7}']));
}
