//! Sections, templates and presets.

use crate::support::Place;

#[test]
fn grouping_changes_the_sections() {
    let place = Place::with_fixtures();
    let headings = |field: &str| {
        let out =
            place.run(&format!("render CHANGELOG/CHANGELOG-1.1.md --group-by {field}")).ok().out;
        out.lines()
            .filter(|line| line.starts_with("# ") || line.starts_with("### "))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(headings("sig"), "### SIG Apps ### SIG CLI ### SIG Node");
    assert_eq!(headings("area"), "### widgetd ### No area");
    assert_eq!(
        headings("release"),
        "# v1.1.2 ### Bug or Regression # v1.1.1 ### Bug or Regression # v1.1.0 ### Feature"
    );
}

#[test]
fn a_template_sees_the_json() {
    let place = Place::with_fixtures();
    place.write("list.j2", "{% for entry in entries %}{{ entry.pulls[0].number }} {% endfor %}");
    assert_eq!(place.run("render messy.md --template list.j2").ok().out, "418 421 423 425 ");
    place.write("wrong.j2", "\n{{ entries[0].txet }}");
    place.run("render messy.md --template wrong.j2").refused(&["wrong.j2:2"]);
}
