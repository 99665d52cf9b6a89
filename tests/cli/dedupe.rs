//! What is merged, and what stays apart.

use crate::support::{Place, assert_has};

fn render(args: &str, log: &str) -> String {
    Place::new().pipe(format!("render --links plain {args}").trim(), log).ok().out
}

#[test]
fn no_dedupe_merges_nothing() {
    assert_eq!(
        Place::with_fixtures().run("render messy.md --no-dedupe --format json").numbers(),
        [412, 415, 418, 421, 423, 425]
    );
}

#[test]
fn doubtful_pairs_stay_apart() {
    for pair in [
        ["Updated gearctl to v1.1.5 to fix CVE-2030-0001. (#1)", "Updated gearctl to v1.1.6. (#2)"],
        ["Updated gearctl to v1.1.5. (#1)", "Updated the gearctl client to v1.1.6. (#2)"],
        [
            "Updated the default backoff factor to 2.5. (#1)",
            "Updated the default backoff factor to 1.5. (#2)",
        ],
        ["Built with Go 1.31rc2. (#1)", "Built with Go 1.30.5. (#2)"],
        ["Added the `--gear` flag to widgetd. (#1)", "Added the `--cog` flag to widgetd. (#1)"],
        ["Added a turbo mode. (#1)", "Reverted part of #1. (#2)"],
    ] {
        let run =
            Place::new().pipe("render --format json", &format!("- {}\n- {}\n", pair[0], pair[1]));
        assert_eq!(run.numbers().len(), 2, "{pair:?}");
    }
}

#[test]
fn a_removal_is_no_repeat_of_the_addition() {
    let log = "## 1.1.0\n### Removed\n- The exporter (#9)\n- Dropped gears. (#8)\n## 1.0.0\n### Added\n- The exporter (#1)\n";
    let out = render("--since 1.0.0", log);
    assert_has(&out, &["\n- Dropped gears. (#8)", "\n- Removed\n  - The exporter (#9)"]);
    assert_has(&render("", &out), &["\n- Removed\n  - The exporter (#9)"]);
}

#[test]
fn what_is_done_again_is_news() {
    let log = "# v1.2.0\n- Enabled the cache. (#30)\n- Fixed a crash. (#31)\n\
        # v1.1.0\n- Disabled the cache. (#20)\n- Fixed a hang. (#8)\n\
        # v1.0.0\n- Enabled the cache. (#10)\n- Fixed a crash. (#11)\n- Fixed a hang. (#9)\n";
    let mut numbers = Place::new().pipe("render --since v1.0.0 --format json", log).ok().numbers();
    numbers.sort_unstable();
    assert_eq!(numbers, [20, 30, 31]);
    assert_has(&render("", log), &["cache. (#10)", "cache. (#30)"]);
}
