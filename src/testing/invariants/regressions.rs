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
fn a_merge_does_not_change_which_repository_is_home() {
    let elsewhere = "- Oil it https://github.com/example/cogs/pull/10\n";
    super::changelog(&format!(
        "- Remove the spin ([#2](https://github.com/example/widgets/pull/2))\n\
         - Remove the spin for good (#2)\n{elsewhere}{elsewhere}"
    ));
}

#[test]
fn a_note_beside_an_indented_paragraph_gets_a_marker() {
    super::publishing("# 1.2.0\n## Fixes\n* w\n  - #2 @b)0\n# \n #9 @d");
}

#[test]
fn publishing_again_removes_no_further_repository() {
    super::publishing("# 1.2.0\nr(http:///e/ws/pull/3[@a]\n1. N(http:///e/s/pull/6[s]");
}

#[test]
fn the_stored_formats_keep_the_invariants() {
    super::json(include_str!("../../../fixtures/stored/notes-v1.json"));
    super::json(include_str!("../../../fixtures/release-1.2/draft.json"));
    super::yaml(include_str!("../../../fixtures/stored/maps-v1/pr-425-map.yaml"));
}
