//! `-h` fits a screen, and `--help` has everything.

use crate::support::{Place, assert_has};

fn help(command: &str, flag: &str) -> String {
    Place::new().run(&format!("{command} {flag}")).ok().out
}

#[test]
fn every_commands_short_help_has_few_options_and_examples() {
    let mut commands = vec![String::new()];
    let mut checked = 0;
    while let Some(command) = commands.pop() {
        let short = help(&command, "-h");
        let starting = |start| short.lines().filter(|it| it.trim().starts_with(start)).count();
        assert!((1..=14).contains(&starting("-")), "{short}");
        assert!((1..=2).contains(&starting("relnote ")), "{short}");
        let listed = short.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed = listed.take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let names = names.filter(|name| !["", "help"].contains(name));
        commands.extend(names.map(|name| format!("{command} {name}")));
        checked += 1;
    }
    assert!(checked > 10);
}

#[test]
fn long_help_has_the_rest_under_headings() {
    assert_has(&help("collect", "-h"), &["--from-git", "see more with '--help'"]);
    assert!(!help("publish changelog", "-h").contains("--tag-prefix"));
    assert_has(&help("publish changelog", "--help"), &["Collecting:", "--tag-prefix", "Layout:"]);
}
