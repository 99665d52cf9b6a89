//! How notes are worded and classified.

use crate::support::{Place, assert_has};

#[test]
fn a_deprecation_is_taken_at_its_word() {
    let place = Place::new();
    place.write("notes.md", "- widgetd: deprecated the `--spin` flag. (#11, @dev-a)");
    assert_has(&place.run("render notes.md").ok().out, &["### Deprecation"]);
}
