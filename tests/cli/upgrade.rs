//! `--since`, `--until`, filters and the HTML page.

use insta::assert_snapshot;

use crate::support::{Place, assert_has};

#[test]
fn upgrade_notes_give_each_new_change_once() {
    let place = Place::with_fixtures();
    assert_snapshot!(
        place
            .run("render CHANGELOG --since v1.1.1 --until v1.2.0 --links plain --explain")
            .transcript()
    );
    place
        .run("render CHANGELOG --since v1.1.3")
        .refused(&["nearest are v1.1.1, v1.1.2, v1.2.0-rc.1"]);
    place.run("render messy.md --since v1.1.0").refused(&["no release can be told"]);
    place
        .run("render CHANGELOG messy.md --since v1.2.0")
        .ok()
        .says(&["no release can be told for 7 notes"]);
    assert_eq!(place.run("render release-1.2/draft.json CHANGELOG/CHANGELOG-1.1.md --since v1.1.2 --format json").numbers(), [201, 203, 204]);
}

#[test]
fn filters_select_and_tell_of_urgent_notes() {
    let place = Place::with_fixtures();
    let select = |filter: &str| {
        place.run(&format!("render CHANGELOG/CHANGELOG-1.2.md --format json {filter}"))
    };
    assert_eq!(
        select("--sig cli,apps --kind feature").says(&["2 of them urgent"]).numbers(),
        [140, 152]
    );
    assert_eq!(select("--area widgetd --author @dev-b").numbers(), [130]);
    assert_eq!(select("--action-required").numbers(), [150]);
    assert_eq!(select("--grep (?i)CRASH").numbers(), [120]);
}

#[test]
fn markup_stays_text_in_html() {
    let note = "- Fixed <img src=x> in ![a](https://example.com/a.png) [b](javascript:b) %%script%% (#1, @dev-a) [SIG \"><i>]\n";
    let page = Place::new().pipe("render --format html", note).ok().out;
    assert_has(
        &page,
        &["Fixed &lt;img src=x&gt; in <a href=\"https://example.com/a.png\">a</a> b %%script%%"],
    );
    assert!(!page.contains("<i>") && !page.contains("<img"));
}
