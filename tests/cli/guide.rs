//! Runs the commands of the README and of `docs/guide` in an invented project.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines below it are all
//! that it prints. There, `...` stands for any text, and alone on a line for any lines. Each
//! command must succeed, and the comment `# press k, a` gives it keys. A block that is opened like
//! `yaml file=NAME` is what the reader adds to that file.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use regex::Regex;

use crate::support::github::Pull;
use crate::support::repo::{Project, Style};
use crate::support::{BINARY, Place, Run, assert_has, block, source};

const CHANGELOG: &str = "\
# Changelog

## v1.1.0

### Features

- Added the widget list. (#301, @dev-a)

### Bug fixes

- Fixed a crash when a widget is resized. (#305, @dev-b)

## v1.0.0

### Features

- Added widgets. (#201, @dev-a)

### Bug fixes

- Fixed a hang at shutdown. (#204, @dev-c)
";

fn read(page: &str) -> String {
    std::fs::read_to_string(source(page)).unwrap()
}

/// What follows the opening fence of each code block, and the block's text.
fn code_blocks(page: &str) -> Vec<(String, String)> {
    let text = read(page);
    let (mut events, mut blocks) = (Parser::new(&text), Vec::new());
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let mut code = String::new();
            while let Some(Event::Text(part)) = events.next() {
                code += &part;
            }
            blocks.push((info.to_string(), code));
        }
    }
    blocks
}

fn pull(title: &str, body: String, author: &str, label: &str) -> Pull {
    let labels = vec![label.into()];
    Pull { title: title.into(), body, author: author.into(), labels, ..Pull::default() }
}

/// Four PRs were merged into `main` since v1.1.0. The first is the one that the README shows, and
/// it was backported to `release-1.1`.
fn widgets() -> Project {
    let project = Project::new();
    project.place.write("CHANGELOG.md", CHANGELOG);
    project.git("add .");
    project.commit("Write the changelog");
    project.git("tag v1.1.0");
    project.git("branch release-1.1");
    let description = code_blocks("README.md").remove(0).1;
    let removal = "ACTION REQUIRED: Removed the `--spin` flag. Pass `--turn` instead.";
    for (number, title, body, author, label) in [
        (412, "Fix a leak when logs rotate", description, "dev-a", "kind/bug"),
        (415, "Add paging", block("add paging to the widget list"), "dev-b", "kind/feature"),
        (417, "Refactor the gear pool", block("NONE"), "dev-c", "kind/cleanup"),
        (418, "Remove the --spin flag", block(removal), "dev-a", "kind/cleanup"),
    ] {
        project.merge(number, pull(title, body, author, label), Style::Squash);
    }
    project.git("checkout -q release-1.1");
    let body = format!("Cherry pick of #412 on release-1.1.\n\n{}", block(""));
    project.merge(430, pull("Backport the leak's fix", body, "dev-c", "kind/bug"), Style::Squash);
    project.git("checkout -q main");
    project
}

fn widgets_after_init() -> Project {
    let project = widgets();
    project.run("init").ok();
    project
}

/// Does all that a page shows, and fails with each command that prints something else.
#[track_caller]
fn follow(page: &str, place: &Place) {
    let (mut commands, mut wrong) = (0, String::new());
    for (info, code) in code_blocks(page) {
        if let Some((_, name)) = info.split_once(" file=") {
            place
                .write(name, std::fs::read_to_string(place.path(name)).unwrap_or_default() + &code);
        } else if info == "console" {
            assert!(code.starts_with("$ "), "{page} has a block without a command:\n{code}");
            for step in format!("\n{code}").split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let printed = run(command, place);
                if !fits(shown, &printed) {
                    wrong += &format!("\n$ {command}\n{printed}--- but the page has:\n{shown}\n");
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 0, "{page} has no commands");
    assert!(wrong.is_empty(), "{page} is stale:\n{wrong}");
}

/// Both outputs, in the order that a terminal shows them.
fn run(line: &str, place: &Place) -> String {
    let mut shell = place.command("sh");
    shell.env("NO_COLOR", "1").env("BINARY", BINARY).arg("-c");
    shell.arg(format!("relnote() {{ \"$BINARY\" \"$@\"; }}; exec 2>&1; {line}"));
    if let Some((_, keys)) = line.split_once(" # press ") {
        let mut terminal = rexpect::session::spawn_command(shell, Some(30_000)).unwrap();
        let mut all = String::new();
        for key in keys.split(", ") {
            all += &(terminal.exp_string("[q]uit").unwrap() + "[q]uit");
            terminal.send(key).unwrap();
            terminal.flush().unwrap();
        }
        all += &terminal.exp_eof().unwrap();
        Regex::new(r"\x1b\[[0-9;]*[A-Za-z]|\r").unwrap().replace_all(&all, "").into_owned()
    } else {
        let run = Run::from(shell.output().unwrap());
        assert_eq!(run.status, 0, "$ {line}\n{}", run.out);
        run.out
    }
}

fn fits(shown: &str, printed: &str) -> bool {
    let row = |line: &str| match line.trim_end() {
        "..." => "(?:.*\n)*".to_owned(),
        line => regex::escape(line).replace(r"\.\.\.", ".*") + " *\n",
    };
    let pattern: String = shown.lines().map(row).collect();
    Regex::new(&format!(r"\A{pattern}\z")).unwrap().is_match(printed)
}

#[test]
fn only_dots_stand_for_other_text() {
    assert!(fits("a\n...\nd ...", "a\nb\nc\nd e\n"));
    for shown in ["", "a", "b", "a\nc", "a\nb\nc", "a...", ".\nb"] {
        assert!(!fits(shown, "a\nb\n"), "{shown:?}");
    }
}

#[test]
fn the_readme() {
    let project = widgets();
    follow("README.md", &project.place);
    let bullet = code_blocks("README.md").remove(1).1;
    assert_has(&project.place.read("CHANGELOG.md"), &[&bullet]);
}

#[test]
fn set_up_a_project() {
    follow("docs/guide/set-up.md", &widgets().place);
}

#[test]
fn cut_a_release() {
    let project = widgets_after_init();
    follow("docs/guide/release.md", &project.place);
    assert_eq!(project.github.state().releases[0]["tag_name"], "v1.2.0");
}

#[test]
fn cut_a_patch() {
    let project = widgets_after_init();
    follow("docs/guide/patch.md", &project.place);
    assert_eq!(project.github.state().releases[0]["tag_name"], "v1.1.1");
}

#[test]
fn fix_or_hide_a_note() {
    follow("docs/guide/fix-a-note.md", &widgets_after_init().place);
}

#[test]
fn check_prs() {
    let project = widgets_after_init();
    let open = pull("Sort widgets", block("add a --sort flag"), "dev-b", "kind/feature");
    project.github.state().pulls.insert(425, open);
    follow("docs/guide/check-prs.md", &project.place);
}

#[test]
fn the_weekly_routine() {
    let project = widgets();
    project.git("init -q -b main ../sig-release");
    for (remote, owner) in [("upstream", "example"), ("origin", "dev-a")] {
        let url = format!("https://github.com/{owner}/sig-release");
        let bare = project.place.path(&format!("../{remote}.git"));
        project.git(&format!("init -q --bare -b main ../{remote}.git"));
        let key = format!("url.{}.insteadOf", bare.display());
        project.place.git(&["config", "--global", &key, &url]);
        project.git(&format!("-C ../sig-release remote add {remote} {url}"));
    }
    project.git("-C ../sig-release commit -q --allow-empty -m Start");
    project.git("-C ../sig-release push -q -u upstream main");
    // The draft's PR is merged as soon as it is pushed.
    let merge = "git push -q ../upstream.git release-notes-draft-1.2:main";
    project.place.write_script("../origin.git/hooks/post-receive", merge);
    follow("docs/guide/weekly.md", &project.place);
    assert_eq!(project.github.state().opened.len(), 1);
    assert_has(&project.place.read("CHANGELOG.md"), &["- Added paging"]);
}

#[test]
fn plan_an_upgrade() {
    follow("docs/guide/upgrade.md", &Place::with_fixtures());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let title = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
        Some(title.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', ""))
    };
    let folders = ["docs", "docs/guide"].map(|folder| std::fs::read_dir(source(folder)).unwrap());
    let mut pages = Vec::from_iter(folders.into_iter().flatten().map(|it| it.unwrap().path()));
    pages.retain(|path| path.extension().is_some_and(|it| it == "md"));
    pages.push(source("README.md").into());
    for page in pages {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
                && !dest_url.starts_with("https://")
            {
                let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
                let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
                let text = std::fs::read_to_string(&target).unwrap_or_default();
                let has_heading = text.lines().filter_map(anchor).any(|it| it == heading);
                let is_right = target.is_file() && (heading.is_empty() || has_heading);
                assert!(is_right, "{} links to {dest_url}", page.display());
            }
        }
    }
}
