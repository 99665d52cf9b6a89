use super::*;

/// What the marks give an entry, and the text after them.
fn read(text: &str) -> String {
    let marks = Marks::read(text, &Taxonomy::default(), TagCase::Capitals);
    let mut entry = Entry::default();
    marks.apply(&mut entry);
    let mut said: Vec<&str> = entry.kinds.iter().map(Kind::as_str).collect();
    said.extend((entry.action_required || is_urgent(text)).then_some("urgent"));
    said.extend(entry.tags.iter().map(String::as_str));
    format!("{} <{}>", marks.rest, said.join(" "))
}

#[test]
fn each_shape_of_mark_is_read() {
    for (text, wanted) in [
        ("[BUGFIX] Oil it", "Oil it <bug>"),
        ("**[FEATURE/BUGFIX]**: Oil it", "Oil it <feature bug>"),
        ("[BUGFIX][CHANGE] Oil it", "Oil it <bug api-change>"),
        ("`[OPERATOR]` Oil it", "Oil it <OPERATOR>"),
        ("[REMOVED] The crank", "[REMOVED] The crank <deprecation>"),
        ("[Docs] Oil it", "[Docs] Oil it <>"),
        ("[BUG](https://example.com) reports", "[BUG](https://example.com) reports <>"),
        ("🐛 Oil it", "Oil it <bug>"),
        (":sparkles: 🐛 Oil it", "Oil it <feature>"),
        ("💥 Drop it", "Drop it <urgent>"),
        ("⚠️ Drop it", "Drop it <urgent>"),
        ("fix(deps): bump it", "bump it <dependency>"),
        ("feat(crank)!: drop it", "drop it <feature urgent>"),
        ("🌱 Dependency: bump it", "Dependency: bump it <cleanup>"),
        ("Fixed: the crank", "Fixed: the crank <bug>"),
        ("[Release 1.2] 🐛 Oil it", "Oil it <bug>"),
        ("🐛 [backport v1.2.x] Oil it", "Oil it <bug>"),
        ("release-1.2: fix: oil it", "oil it <bug>"),
        ("[oil 1.2] Needs thin oil", "[oil 1.2] Needs thin oil <>"),
        ("Breaking: none", "Breaking: none <>"),
    ] {
        assert_eq!(read(text), wanted);
    }
}

#[test]
fn one_denial_serves_every_way_to_be_urgent() {
    for denied in [
        "No further user action required.",
        "Non-breaking: moved the cog",
        "This isn't a breaking change.",
        "Not a breaking change: turned the crank",
    ] {
        assert!(!is_urgent(denied), "{denied}");
        assert!(!is_urgent_title(&denied.to_lowercase()), "{denied}");
    }
    assert!(is_urgent("Cranks are no longer oiled ACTION REQUIRED: oil yours"));
    assert!(is_urgent_title("breaking change: cranks are no longer oiled"));
}

#[test]
fn a_name_keeps_its_spelling() {
    for (text, wanted) in [
        ("the crank is gone", "The crank is gone"),
        ("cranks now lock", "Cranks now lock"),
        ("widgetd now locks", "widgetd now locks"),
        ("gearPaths are sorted", "gearPaths are sorted"),
        ("metrics: dropped one", "metrics: dropped one"),
        ("dns is off", "dns is off"),
    ] {
        assert_eq!(with_capital(text), wanted);
    }
}
