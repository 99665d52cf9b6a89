//! The cache, and a GitHub that misbehaves.

use std::path::PathBuf;

use crate::support::repo::Project;
use crate::support::{assert_has, block};

fn project() -> Project {
    Project::with_notes(&["Fixed a leak.", "Fixed a hang.", "Fixed a crash.", "Fixed a race."])
}

fn cache_file(project: &Project) -> PathBuf {
    let host = project.place.path("../cache").read_dir().unwrap().next().unwrap().unwrap();
    host.path().join("example/widgets.json")
}

#[test]
fn the_cache_saves_requests_and_sees_edits() {
    let project = project();
    project.commit("No PR (#999)");
    project.run("collect --offline").refused(&["#1, #2, #3, #4", "without --offline"]);
    let cold = project.run("collect").ok().out;
    project.github.requests();
    assert_eq!((project.run("collect").ok().out, project.github.requests().len()), (cold, 1));
    project.github.edit(2, block("Reworded after the merge."));
    let edited = project.run("collect").ok().out;
    assert_has(&edited, &["Reworded"]);
    assert_eq!(project.github.state().pulls_served, 5);
    project.github.requests();
    assert_eq!(
        (project.run("collect --offline").ok().out, project.github.requests().len()),
        (edited, 0)
    );
    project.run("collect --refresh").ok();
    assert_eq!(project.github.state().pulls_served, 9);
}

#[test]
fn a_damaged_cache_heals() {
    let project = project();
    let clean = project.run("collect").ok().out;
    let cached = std::fs::read_to_string(cache_file(&project)).unwrap();
    assert!(!cached.contains(crate::support::github::TOKEN));
    for damaged in [&cached[..cached.len() / 2], &cached.replace("a leak", "a leek")] {
        std::fs::write(cache_file(&project), damaged).unwrap();
        assert_eq!(project.run("collect").ok().out, clean);
    }
}

#[test]
fn runs_can_share_a_cache() {
    let project = project();
    std::thread::scope(|scope| {
        for range in ["", "HEAD~2", "", "HEAD~1"] {
            let project = &project;
            scope.spawn(move || project.run(&format!("collect {range}")).ok());
        }
    });
    assert_eq!(project.collected("--offline HEAD~1"), [4]);
    assert_eq!(project.collected(""), [1, 2, 3, 4]);
}

#[test]
fn passing_faults_are_waited_out() {
    let project = project();
    for (status, header, body) in [
        (502, "", "<html>Bad Gateway</html>"),
        (200, "", r#"{"data":{"repos"#),
        (403, "retry-after: 1", r#"{"message":"You have exceeded a secondary rate limit."}"#),
        (200, "retry-after: 1", r#"{"errors":[{"type":"RATE_LIMITED"}]}"#),
    ] {
        project.github.fail("graphql", status, header, body);
        assert_eq!(
            project.run("collect --refresh --format json").says(&["trying again in"]).numbers(),
            [1, 2, 3, 4]
        );
    }
    project.github.state().heaviest = Some(1);
    assert_eq!(project.collected("--refresh"), [1, 2, 3, 4]);
}

#[test]
fn a_missing_permission_stops_the_run_at_once() {
    let project = project();
    let refusal = r#"{"data":{"repository":{"a0":null}},"errors":[{"type":"FORBIDDEN","path":["repository","a0"],"message":"No."}]}"#;
    project.github.fail("graphql", 200, "", refusal);
    project.run("collect").refused(&["`pull-requests: read`"]);
    assert_eq!(project.github.requests().len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_machine_without_root_certificates_is_told_what_to_install() {
    let mut project = project();
    project.place.write("../no-roots.pem", "");
    project.place.set("SSL_CERT_FILE", "../no-roots.pem");
    project.run("collect").ok();
    project.place.set("GITHUB_API_URL", project.github.url.replace("http:", "https:"));
    project.run("collect").refused(&["install", "ca-certificates"]);
}

#[test]
fn lasting_faults_name_the_prs_and_the_next_run_resumes() {
    let mut project = project();
    project.github.fail("graphql", 403, "retry-after: 3000", r#"{"message":"rate limit"}"#);
    project.run("collect").refused(&["in 50 minutes", "#1, #2, #3, #4"]);
    project.github.fail("graphql", 403, "", r#"{"message":"Resource not accessible"}"#);
    project.run("collect").refused(&["Resource not accessible"]);
    project.github.state().broken = vec![3];
    project.run("collect -o notes.md").refused(&["Missing: #3\n"]);
    assert!(!project.place.path("notes.md").exists());
    project.github.state().broken.clear();
    assert_eq!(project.collected(""), [1, 2, 3, 4]);
    assert_eq!(project.github.state().pulls_served, 4);
    for token in ["wrong-secret", "wrong-secret\nmore"] {
        project.place.set("GITHUB_TOKEN", token);
        assert!(!project.run("collect").refused(&["token"]).err.contains("wrong-secret"));
    }
}

#[test]
fn an_answer_of_the_wrong_shape_is_not_asked_for_again() {
    let project = project();
    let reply = r#"{"data": {"repository": {"a0": {}, "a1": {}, "a2": {}, "a3": {}}}}"#;
    project.github.fail("graphql", 200, "", reply);
    project.run("collect").refused(&["not like GitHub's", "missing field", "GITHUB_API_URL"]);
    assert_eq!(project.github.requests().len(), 1);
}
