//! Each project's own form of a note, as `collect` reads it and as `check` asks for it.

use crate::support::github::Pull;
use crate::support::repo::{Project, Style};
use crate::support::{Place, assert_has, block};

fn merged(settings: &str, title: &str, body: &str, labels: &[&str]) -> Project {
    let project = Project::with_notes(&[]);
    let labels = labels.iter().map(|&label| label.into()).collect();
    let (title, body, author) = (title.into(), body.into(), "dev-a".into());
    project.merge(1, Pull { title, body, author, labels, ..Pull::default() }, Style::Squash);
    project.place.write(".relnote.yaml", settings);
    project
}

/// Each note of a PR that passes the check, as `stated kinds, urgency: text`.
fn notes(settings: &str, title: &str, body: &str, labels: &[&str]) -> Vec<String> {
    let project = merged(settings, title, body, labels);
    project.run("check --pr 1").ok();
    let describe = |entry: &serde_json::Value| {
        let is_stated = !entry["inferred"].to_string().contains("kinds");
        let kinds = entry["kinds"].as_array().unwrap().iter().filter(|_| is_stated);
        let mut words: Vec<&str> =
            kinds.chain(entry.get("notice")).flat_map(|w| w.as_str()).collect();
        words.extend((entry["action_required"] == true).then_some("urgent"));
        format!("{}: {}", words.join(" "), entry["text"].as_str().unwrap())
    };
    let collected = project.run("collect --format json").ok().json();
    collected["entries"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn typed_blocks_and_tagged_lines_need_no_settings() {
    let cases: &[(&str, &[&str])] = &[
        (
            "```release-note:bug\nOiled a gear.\n```\n```releasenote:Breaking-Change\nNo spin.\n```",
            &["bug: Oiled a gear.", "cleanup urgent: No spin."],
        ),
        (
            "```release-note fix\n- Oiled a gear.\n- Oiled a cog.\n```",
            &["bug: Oiled a gear.", "bug: Oiled a cog."],
        ),
        ("```release-note:security\nHid the key.\n```", &["cleanup security: Hid the key."]),
        ("```release-note:none\n```", &[]),
        ("```release-note Fixed\na leak.\n```", &["cleanup: Fixed\na leak."]),
        (
            "```release-notes\r\n[FEATURE] A crank,\r\nand a lever.\r\n\r\n* [SECURITY/BUGFIX] A lock.\r\n```",
            &["feature: A crank,\nand a lever.", "bug security: A lock."],
        ),
        ("```release-note\n[Docs] A guide.\n```", &["cleanup: [Docs] A guide."]),
        (
            "```release-note\n[REMOVED] The spin flag.\n```",
            &["deprecation: [REMOVED] The spin flag."],
        ),
        (
            "```release-note\n[FIX](https://example.com) it.\n```",
            &["cleanup: [FIX](https://example.com) it."],
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(notes("", "A change", body, &["kind/cleanup"]), *expected, "{body}");
    }
}

#[test]
fn a_preset_reads_its_own_form() {
    for (preset, title, body, label, expected) in [
        (
            "prometheus",
            "",
            "```release-notes\n[perf] Less heat.\n```",
            "",
            "performance: Less heat.",
        ),
        ("hashicorp", "", "```release-note:new-resource\n`gear`\n```", "", "new-resource: `gear`"),
        ("gardener", "", "```Action USER\nNo spin.\n```\n```go\nx\n```", "", "urgent: No spin."),
        ("gardener", "", "No block.", "", ""),
        ("cilium", "Oil gears", "", "release-note/none", "other: Oil gears"),
        (
            "cluster-api",
            "[release-1.2] :bug: Dependency: Pin it",
            "",
            "",
            "bug: Dependency: Pin it",
        ),
        ("cluster-api", "🚀 Release v1.2.0", "", "", ""),
        ("conventional", "perf(pool)!: drop the lock", "", "", "performance urgent: Drop the lock"),
        ("conventional", "chore(deps): bump oil", "", "", "dependency: Bump oil"),
        ("keep-a-changelog", "Removed: the spin flag", "", "", "removal: Removed: the spin flag"),
    ] {
        let found = notes(&format!("preset: {preset}"), title, body, &[label]);
        assert_eq!(found.concat(), expected, "{preset}");
    }
}

#[test]
fn marks_mean_the_same_in_a_block_and_in_a_title() {
    for (note, wanted) in [
        ("BREAKING: Dropped the crank", "urgent"),
        ("💥 Dropped the crank", "urgent"),
        ("fix(deps): bump oil", "dependency"),
        (":bug: Oil the crank", "bug"),
        ("Non-breaking: moved the crank", ""),
    ] {
        let in_block = notes("", "A change", &block(note), &[]);
        let in_title = notes("collect: {note_from: title}", note, "", &[]);
        for found in [in_block, in_title] {
            assert_eq!(found[0].split(':').next(), Some(wanted), "{note}");
        }
    }
}

#[test]
fn a_breaking_change_footer_is_part_of_the_note() {
    let read = |body| notes("preset: conventional", "feat: turn gears", body, &[]).concat();
    let footer = "Why.\n\nBREAKING CHANGE: the spin flag\nis gone.\nSigned-off-by: dev-a";
    assert_eq!(read(footer), "feature urgent: Turn gears\n\nThe spin flag\nis gone.");
    for calm in ["BREAKING CHANGE: none", "<details>\n\nBREAKING CHANGE: theirs\n</details>"] {
        assert_eq!(read(calm), "feature: Turn gears");
    }
}

#[test]
fn a_projects_own_label_wins_over_a_kind_label() {
    let kinds = |settings, labels| notes(settings, "", &block("Oil gears."), labels).concat();
    assert_eq!(kinds("preset: cilium", &["kind/bug", "release-note/misc"]), "cleanup: Oil gears.");
    assert_eq!(kinds("preset: cilium", &["kind/bug"]), "bug: Oil gears.");
    let both = kinds("labels: {kind/oiling: cleanup}", &["kind/bug", "kind/oiling"]);
    assert_eq!(both, "bug cleanup: Oil gears.");
}

#[test]
fn notes_without_a_kind_share_the_heading_of_other_changes() {
    let project = merged("preset: cilium", "Oil gears", "", &["release-note/none"]);
    project.merge(2, Pull { title: "Zzz".into(), ..Pull::default() }, Style::Squash);
    assert_eq!(
        project.run("collect").ok().out,
        "**Other Changes:**\n* Oil gears (#1, @dev-a)\n* Zzz (#2)\n"
    );
}

#[test]
fn each_new_thing_of_a_provider_is_a_feature_under_its_own_name() {
    for (kind, name) in [
        ("new-ephemeral", "Ephemeral Resource"),
        ("new-function", "Function"),
        ("new-action", "Action"),
        ("new-list-resource", "List Resource"),
    ] {
        let project =
            merged("preset: hashicorp", "", &format!("```release-note:{kind}\n`gear`\n```"), &[]);
        project.run("check --pr 1").ok();
        assert_has(
            &project.run("collect").ok().out,
            &[&format!("FEATURES:\n\n* **New {name}:** `gear`")],
        );
    }
}

#[test]
fn emoji_titles_get_the_areas_usual_prefix_and_leave_dependabot_out() {
    let project = merged(
        "preset: cluster-api",
        "🐛 Oil gears",
        "",
        &["area/ci", "area/provider/control-plane-kubeadm"],
    );
    for (number, author, label) in [
        (2, "dependabot[bot]", "area/dependency"),
        (3, "dev-a", "area/dependency"),
        (4, "dev-a", "area/documentation"),
    ] {
        let (title, labels) = (format!(":seedling: Bump oil to v{number}"), vec![label.into()]);
        project.merge(
            number,
            Pull { title, author: author.into(), labels, ..Pull::default() },
            Style::Squash,
        );
    }
    let run = project.run("collect --explain").ok().says(&["#2", "dependabot[bot]"]);
    assert_has(
        &run.out,
        &[
            "- CI/KCP: Oil gears (#1)",
            "- Dependency: Bump oil to v3",
            "Documentation\n- Bump oil to v4",
        ],
    );
    assert!(!run.out.contains("#2"));
}

#[test]
fn a_pr_may_be_named_by_a_link_that_starts_with_www() {
    let project = merged("", "", &block("Oiled the gears."), &[]);
    assert_has(
        &project.run("check www.github.com/example/widgets/pull/1").ok().out,
        &["Oiled the gears."],
    );
}

#[test]
fn a_block_can_name_its_audience_and_its_author() {
    let body = "```bugfix operator github.com/example/widgets #1 @dev-b\nOiled a gear.\n```";
    let run = merged("preset: gardener", "", body, &[]).run("collect --links plain").ok();
    assert_eq!(run.out, "## 🐛 Bug Fixes\n- `[OPERATOR]` Oiled a gear. by @dev-b [#1]\n");
}

#[test]
fn a_backport_names_both_prs_and_the_first_author() {
    let project = merged("preset: cilium", "Oil gears", "", &["release-note/bug"]);
    project.git("checkout -q -b release-1.1 v1.1.0");
    let (title, body) = ("Backports".into(), "```upstream-prs\n1\n```".into());
    project.merge(
        2,
        Pull { title, body, author: "dev-b".into(), ..Pull::default() },
        Style::Squash,
    );
    let bullet = "* Oil gears (Backport PR #2, Upstream PR #1, @dev-a)";
    assert_eq!(project.run("collect").ok().out, format!("**Bugfixes:**\n{bullet}\n"));
}

#[test]
fn the_summary_tells_prs_from_their_notes() {
    let body = "```release-notes\n[FEATURE] A crank.\n[BUGFIX] A lock.\n```";
    merged("", "", body, &[]).run("collect").ok().says(&["1 PR gave 2 items: 2 notes"]);
}

#[test]
fn a_label_can_mean_more_than_a_kind() {
    let settings = "labels: {Impact: action-required, cve: security, skip: none}";
    let with = |labels: &[&str]| notes(settings, "", &block("Oiled it."), labels).concat();
    assert_eq!(with(&["impact", "kind/bug"]), "bug urgent: Oiled it.");
    assert_eq!(with(&["cve"]), "security: Oiled it.");
    assert_eq!(with(&["enhancement"]), "feature: Oiled it.");
    assert_eq!(with(&["enhancement", "kind/bug"]), "bug: Oiled it.");
    let declined = merged(settings, "", &block("Oiled it."), &["skip", "impact"]);
    let run = declined.run("collect --explain").ok();
    assert_eq!(run.out, "");
    run.says(&["labelled skip [none]: \"Oiled it.\"", "warning: #1: its note is urgent"]);
}

#[test]
fn a_description_is_read_as_it_was_pasted() {
    for (body, text) in [
        (
            "\u{feff}\u{200b}```release\u{ad}-note\u{200e}\n\u{200b}Oiled it.\u{2060}\n\u{200b}```",
            "Oiled it.",
        ),
        ("```release-note Oiled it 👩\u{200d}🔧```", "Oiled it 👩\u{200d}🔧"),
        ("```release-note\n    gears:\n      - <n>\n```", "```\ngears:\n  - <n>\n```"),
        ("```release-note\n\tmake gears\n```", "```\nmake gears\n```"),
        ("```release-note\n    Oiled the gears\n```", "Oiled the gears"),
        ("    ```release-note\n    oiled it\n    ```", "oiled it"),
        (
            "````release-note\nRun:\n```make\nall:\n\toil  \n```\n````",
            "Run:\n```make\nall:\n\toil  \n```",
        ),
    ] {
        assert_eq!(notes("", "", body, &["kind/bug"]), [format!("bug: {text}")], "{body}");
    }
    for title in ["🏃🏿\u{200d}♀\u{fe0f} Tidy up", "\u{200b}♻\u{fe0f}Tidy up", ":seedling:: Tidy up"]
    {
        assert_eq!(notes("collect: {note_from: title}", title, "", &[]), ["cleanup: Tidy up"]);
    }
}

#[test]
fn check_asks_for_the_project_s_form_and_passes_what_it_offers() {
    for (preset, body, offered) in [
        ("prometheus", "```release-notes\nFixed a leak.\n```", "[BUGFIX] Fixed a leak."),
        (
            "prometheus",
            "```release-note\n[PERF] A.\n[BUGFX] Fixed it.\n```",
            "s\n[PERF] A.\n[BUGFIX] Fixed it.",
        ),
        ("hashicorp", "```release-note:bgu\nFixed a leak.\n```", "```release-note:bug\n"),
        ("gardener", "```feature admin\nA crank\n```", "```feature operator\nA crank\n"),
    ] {
        let place = Place::new();
        place.write(".relnote.yaml", format!("preset: {preset}"));
        let run = place.pipe("check - --format json", body);
        assert!(run.status == 1 && run.out.contains("missing-type") && !run.out.contains("/kind"));
        let corrected = run.json()["corrected"].as_str().unwrap().to_owned();
        assert_has(&corrected, &[offered]);
        place.pipe("check - --strict", &corrected).ok();
    }
}

#[test]
fn a_title_needs_the_project_s_own_sort_of_type() {
    for (preset, title, status) in [
        ("cluster-api", ":bug:Oil", 0),
        ("cluster-api", "fix:oil", 1),
        ("conventional", "fix:oil", 0),
        ("conventional", "🐛Oil", 1),
        ("conventional", "gears:oil", 1),
    ] {
        let place = Place::new();
        place.write(".relnote.yaml", format!("preset: {preset}"));
        let run = place.run(&format!("check - --strict --title {title}"));
        assert_eq!(
            (run.status, run.out.contains("--> the title")),
            (status, status == 1),
            "{title}"
        );
    }
}
