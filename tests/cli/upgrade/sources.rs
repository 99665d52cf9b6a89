//! Where an operator finds notes: a releases page, a draft, a folder.

use serde_json::json;

use super::listed;
use crate::support::{Place, assert_has};

fn release(tag: &str, body: Option<&str>) -> serde_json::Value {
    json!({
        "html_url": format!("https://github.com/example/widgets/releases/tag/{tag}"),
        "tag_name": tag,
        "draft": tag == "v1.3.0",
        "body": body,
    })
}

#[test]
fn a_list_of_releases_is_read_however_gh_prints_it() {
    let items = [
        release("v1.3.0", Some("- Added turbo. (#31)")),
        release("v1.2.0", Some("## v0.9.0\r\n\r\n- Added cogs. (#21, @dev-a)\r\n")),
        release("nightly", Some("- Broke it. (#22)")),
        release("v1.1.0", Some("- Fixed a leak. (#11, @dev-a)")),
        release("v1.0.0", None),
    ];
    let pages = [json!(items[..2]), json!(items[2..])];
    let bare: String = items.iter().map(|item| format!("{item}\n")).collect();
    for text in [format!("{}{}", pages[0], pages[1]), json!(pages).to_string(), bare] {
        let run = Place::new().pipe("render - --since v1.0.0 --format json", &text).ok();
        let json = run.says(&["`nightly`"]).json();
        assert_eq!(listed(&json, "entries"), ["v1.2.0: Added cogs.", "v1.1.0: Fixed a leak."]);
        assert_eq!(json["entries"][0]["pulls"][0]["repo"], "example/widgets");
    }
}

#[test]
fn a_broken_or_mixed_list_says_the_way_out() {
    let first = release("widgetd-v1.0.0", None);
    let run = |text: String| Place::new().pipe("render -", &text);
    run(format!("[{first},")).refused(&["<stdin>:1:", "cut short"]);
    run(format!("[{first},7]")).refused(&["item 2 is no release", "gh api"]);
    run(json!([first, release("chart-4.0.0", None)]).to_string())
        .ok()
        .says(&["several components"]);
}

#[test]
fn an_address_is_not_fetched() {
    let place = Place::new();
    place
        .run("render https://github.com/example/widgets/releases/tag/v1.0.0")
        .refused(&["gh api repos/example/widgets/releases --paginate >"]);
    let run = place.run("render https://me:secret@git.example.com/example/widgets.git");
    assert!(!run.err.contains("secret"));
    run.refused(&["widgets/releases --paginate --hostname git.example.com"]);
}

#[test]
fn a_draft_has_the_words_of_its_markdown_and_the_labels_of_its_json() {
    let place = Place::new();
    place.write("release-1.1/draft.md", "### Feature\n\n- Gears now lock. (#11, @dev-a)\n");
    let labelled = json!({"text": "lock", "pr_number": 11, "sigs": ["node"], "kinds": ["api-change"], "action_required": true});
    let notes = json!({"11": labelled, "12": {"text": "Cogs spin.", "pr_number": 12}});
    place.write("release-1.1/draft.json", notes.to_string());
    for paths in ["release-1.1", "release-1.1/draft.json release-1.1/draft.md"] {
        let run = place.run(&format!("render {paths} --format json")).ok();
        let json = run.says(&["#12", "not in the markdown"]).json();
        assert_eq!(listed(&json, "entries"), ["v1.1.0: Gears now lock."]);
        for field in ["sigs", "kinds", "action_required"] {
            assert_eq!(json["entries"][0][field], labelled[field], "{field}");
        }
    }
    place.write("release-1.1/draft.md", "- Oil is thicker. (#13, @dev-a)\n");
    assert_eq!(place.run("render release-1.1 --format json").numbers(), [13, 11, 12]);
}

#[test]
fn an_index_and_wrapped_modules_are_no_notes() {
    let place = Place::new();
    place.write(
        "log/README.md",
        "- [v1.1](notes-1.1.md) - 2030-01-02\n- [Older](old/notes-1.0.md)\n",
    );
    place.write(
        "log/notes-1.1.md",
        "- [A guide to oil](oil.md)\n\n## Dependencies\n\n- example.com/cog: v1.0.0 →\n  v1.1.0\n",
    );
    let run = place.run("render log --format json").ok();
    assert!(!run.err.contains("has no notes"), "{}", run.err);
    assert_has(&run.out, &["\"modules\""]);
    assert_eq!(listed(&run.json(), "entries"), ["v1.1.0: [A guide to oil](oil.md)"]);
}
