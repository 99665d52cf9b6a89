//! The action's script steps, the release archive, completions and the man page.

use serde_yaml::Value;

use crate::check::in_actions;
use crate::support::{BINARY, Place, Run, assert_has, block, source};

/// Runs a step of `action.yml` as a runner does, with `env` in place of its expressions.
fn step(place: &Place, id: &str, env: &[(&str, &str)]) -> Run {
    let action: Value =
        serde_yaml::from_str(&std::fs::read_to_string(source("action.yml")).unwrap()).unwrap();
    let step = action["runs"]["steps"]
        .as_sequence()
        .unwrap()
        .iter()
        .find(|step| step["id"] == id)
        .unwrap();
    let script = step["run"].as_str().unwrap();
    assert!(!script.contains("${{"), "inputs must go through env");
    let mut command = place.command("bash");
    command.args(["--noprofile", "--norc", "-eo", "pipefail", "-c", script]);
    command.envs(step["env"].as_mapping().unwrap().keys().map(|name| (name.as_str().unwrap(), "")));
    command
        .envs(env.iter().copied())
        .env("GITHUB_ACTION_PATH", source(""))
        .env("RUNNER_TEMP", place.path("temp"));
    command.output().unwrap().into()
}

#[test]
fn the_action_checks_with_a_given_binary() {
    let mut place = Place::new();
    in_actions(&mut place, "dev-a", Some(&block("fix a leak in the pool")));
    step(&place, "install", &[("BINARY", BINARY)]).ok();
    assert_eq!(place.read("output.txt"), format!("binary={BINARY}\n"));
    step(&place, "check", &[("BINARY", BINARY), ("STRICT", "false")]).ok();
    assert_has(&place.read("output.txt"), &["verdict=note\nlabel=release-note\n"]);
    assert_eq!(step(&place, "check", &[("BINARY", BINARY), ("STRICT", "true")]).status, 1);
}

#[test]
fn the_action_installs_what_the_release_packs_and_verifies_it() {
    let mut place = Place::new();
    let version = concat!("v", env!("CARGO_PKG_VERSION"));
    let folder = format!("example/relnote/releases/download/{version}");
    place.write_script("built/relnote", "echo released");
    Run::from(
        place
            .command("bash")
            .args([
                &source(".ci/pack"),
                "built/relnote",
                "x86_64-unknown-linux-musl",
                version,
                &folder,
            ])
            .output()
            .unwrap(),
    )
    .ok();
    place.set("GITHUB_OUTPUT", "output.txt");
    place.set("RUNNER_OS", "Linux");
    place.set("RUNNER_ARCH", "X64");
    let server = format!("file://{}", place.path("").display());
    let env = [("REPOSITORY", "example/relnote"), ("SERVER", &server)];
    step(&place, "install", &env).ok();
    let binary = place.read("output.txt").trim().replace("binary=", "");
    assert_eq!(Run::from(place.command(&binary).output().unwrap()).out, "released\n");

    place.write(&format!("{folder}/relnote-x86_64-unknown-linux-musl-{version}.tgz"), "tampered");
    let tampered = step(&place, "install", &env);
    assert!(tampered.status != 0 && tampered.out.contains("checksum"), "{tampered:?}");
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    let place = Place::new();
    assert_has(&place.run("completions bash").ok().out, &["--note-from"]);
    assert_has(&place.run("man").ok().out, &[".TH relnote 1", "RELNOTE PUBLISH PR", "max\\-chars"]);
}
