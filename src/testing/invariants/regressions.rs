//! What the fuzzers have found, each cut down to the smallest input that showed it.

#[test]
fn html_that_interrupts_a_code_span_stays_text() {
    super::description("```releasenote`\n<!--y`");
}

#[test]
fn a_fix_that_would_move_a_code_span_is_not_made() {
    super::style(",\n+  `\n  t`");
}

#[test]
fn the_stored_formats_keep_the_invariants() {
    super::json(include_str!("../../../fixtures/stored/notes-v1.json"));
    super::json(include_str!("../../../fixtures/release-1.2/draft.json"));
    super::yaml(include_str!("../../../fixtures/stored/maps-v1/pr-425-map.yaml"));
}
