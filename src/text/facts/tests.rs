use super::*;

#[test]
fn a_rewording_keeps_the_facts() {
    for (before, after) in [
        ("fix --gear-count in widgetd", "Fixed the `--gear-count` flag in `widgetd`."),
        ("Built with go1.25.1", "Built with Go `v1.25.1`."),
        ("gear pools leak", "Fixed a leak in each `GearPool`."),
        ("Fixed PVC resizing", "Fixed resizing of a PersistentVolumeClaim."),
        ("Gears are generally available", "Promoted gears to GA."),
        ("It doesn't spin for 500ms", "It does not spin for `500 ms`."),
        ("Do not exit, retry", "Retried instead of exiting."),
        ("Added two gears (KEP-12)", "Added 2 gears (KEP #12)."),
        (
            "Set \"mode=fast\" (see <https://example.com/a>)",
            "Set `mode=fast`; see [this](https://example.com/a).",
        ),
        ("widgetd: spin is true by default", "Enabled spin by default in widgetd."),
        ("Fixed the Gear Pool Size", "Fixed `GearPoolSize`."),
        ("Sorts alpha-numerically", "Sorted alphanumerically."),
        ("Added Gear.spec.teeth", "Added Gear `.spec.teeth`."),
        ("Fixed GPs", "Fixed each `GearPool`."),
        ("Fixed the Gear Pool Agent (GPA)", "Fixed the GPA."),
        ("Fixed i18n", "Fixed internationalization."),
        ("Fix agent startup and healthz", "Fixed `gear-agent` startup and `/healthz`."),
        ("See https://example.com/issues/12", "See [#12](https://example.com/issues/12)."),
        ("This PR adds gears", "Added gears."),
        ("Make the agent retry", "Enabled the agent to retry."),
        ("Fixed it not to spin", "Fixed it to not spin."),
        ("It not only spins, it turns", "It spins and turns."),
        ("Do not exit. Instead, retry", "Retried instead of exiting."),
        ("Fix gears not starting", "Fixed gears that failed to start."),
        ("Belts are no longer supported", "Removed support for belts."),
        ("The agent no longer hangs", "Fixed a bug where the agent hung."),
    ] {
        assert_eq!(difference(before, after), None, "{before}");
    }
}

#[test]
fn the_first_fact_that_differs_is_named() {
    for (before, after, named) in [
        ("Added --fast", "Added a flag", "loses the flag `--fast`"),
        ("Added -v", "Added -V", "changes the flag `-v` to `-V`"),
        ("Needs v1.2", "Needs v1.3", "changes the version `v1.2` to `v1.3`"),
        ("Set it to -1", "Set it to 1", "changes the number `-1` to `1`"),
        ("Uses 100m", "Uses 100Mi", "changes the unit `m` to `Mi`"),
        ("Uses 100m", "Uses 100M", "changes the unit `m` to `M`"),
        ("Waits 5 seconds", "Waits 5 minutes", "changes the unit `seconds` to `minutes`"),
        ("Reads HTTP_PROXY", "Reads http_proxy", "changes the name `HTTP_PROXY` to `http_proxy`"),
        ("Allowed `*`", "Allowed `?`", "changes the code `*` to `?`"),
        ("Allowed `a b`", "Allowed `b a`", "loses the code `a b`"),
        ("Allowed C#", "Allowed C", "loses the name `C#`"),
        ("Rejected n < 0", "Rejected n > 0", "changes the symbol `<` to `>`"),
        ("Fixed gears on Windows", "Fixed gears", "loses the name `Windows`"),
        ("widgetd: fixed gears", "Fixed gears", "loses the name `widgetd`"),
        ("Fixed it", "Fixed it: https://example.com.", "adds the link `https://example.com`"),
        ("It warns by default", "It warns", "loses the words `by default`"),
        ("It is not ready", "It is ready", "loses the negation `not`"),
        ("Promoted it to beta", "Promoted it to GA", "changes the word `beta` to `GA`"),
        ("Added gears", "Removed gears", "changes the word `Added` to `Removed`"),
        ("Kept valid gears", "Kept invalid gears", "changes the word `valid` to `invalid`"),
        ("Renamed `a` to `b`", "Renamed `b` to `a`", "swaps the value `b` and `a`"),
        ("Add `a`, remove `b`", "Removed `a`, added `b`", "changes the word `Add` to `Removed`"),
        (
            "It does not turn, but does spin",
            "It does turn, but does not spin",
            "changes the negated word `turn` to `spin`",
        ),
        ("Needs more than 3 gears", "Needs at least 3 gears", "changes the word `more` to `least`"),
        ("Has 5 gears, 7 cogs", "Has 7 gears, 5 cogs", "swaps the value `5` and `7`"),
    ] {
        assert_eq!(
            difference(before, after).map(|d| d.to_string()).as_deref(),
            Some(named),
            "{before}"
        );
    }
}

#[test]
fn what_only_looks_like_a_rewording_changes_a_fact() {
    for (before, after) in [
        ("Fixed the gear-agent", "Fixed the `belt-agent`"),
        ("Fixed gearctl apply", "Fixed `beltctl apply`"),
        ("Fixed `agent`", "Fixed `gear-agent`"),
        ("Fixed the agent", "Fixed the `agent-pool`"),
        ("Fixed the blocking mode", "Fixed the `non-blocking` mode"),
        ("Fixed the GearPool (GP)", "Fixed the GearPump (GP)"),
        ("Fixed what InitScript is", "Fixed what it is"),
        ("Fixed IPv6 addresses", "Fixed IP addresses"),
        ("Set it to `GP`", "Set it to `GearPool`"),
        ("Added `gear_count`", "Added `gearcount`"),
        ("Added the Spin gate", "Enabled the Spin gate"),
        ("Spin is enabled to save time", "Spin is there to save time"),
        ("Fix gears not starting", "Fixed a bug where gears start"),
        ("Fixed a bug where it no longer spins", "Fixed a bug where it spins"),
        ("Belts are not used; remove them", "Removed belts, which are used"),
    ] {
        assert!(difference(before, after).is_some(), "{before}");
    }
}

#[test]
fn a_longer_note_may_hold_all_the_facts_of_a_shorter() {
    let (short, long) = ("Fixed `--fast`.", "Fixed `--fast`, which broke in v1.2.");
    assert_eq!(lost(short, long), None);
    assert_eq!(lost(long, short).unwrap().to_string(), "loses the version `v1.2`");
}
