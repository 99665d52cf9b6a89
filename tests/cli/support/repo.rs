//! A real git repository whose PRs the mock GitHub knows.

use std::sync::atomic::{AtomicU64, Ordering};

use super::github::{GitHub, Pull, TOKEN};
use super::{Place, Run, block};

pub enum Style {
    Merge,
    Squash,
    Rebase,
}

pub struct Project {
    pub place: Place,
    pub github: GitHub,
}

pub fn pull(note: &str) -> Pull {
    Pull {
        title: "A change".into(),
        body: block(note),
        author: "dev-a".into(),
        labels: vec!["kind/bug".into()],
        ..Pull::default()
    }
}

impl Place {
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Run::from(self.command("git").args(args).output().unwrap()).ok().out.trim().to_owned()
    }
}

impl Project {
    /// On `main`, with one commit.
    pub fn new() -> Self {
        let (mut place, github) = (Place::new(), GitHub::start());
        place.set("GITHUB_API_URL", &github.url);
        place.set("GITHUB_TOKEN", TOKEN);
        let project = Self { place, github };
        project.git("init -q -b main");
        project.git("remote add origin https://github.com/example/widgets.git");
        project.commit("Start");
        project
    }

    /// With v1.1.0 tagged, and these notes merged since as #1, #2 and so on.
    pub fn with_notes(notes: &[&str]) -> Self {
        let project = Self::new();
        project.git("tag v1.1.0");
        (1..)
            .zip(notes)
            .for_each(|(number, note)| project.merge(number, pull(note), Style::Squash));
        project
    }

    #[track_caller]
    pub fn git(&self, args: &str) -> String {
        self.place.git(&args.split(' ').collect::<Vec<_>>())
    }

    pub fn commit(&self, message: &str) -> String {
        // Two commits with one author, date and subject would pass for a cherry-pick and its original.
        static CLOCK: AtomicU64 = AtomicU64::new(1_600_000_000);
        let date = format!("--date={} +0000", CLOCK.fetch_add(1, Ordering::Relaxed));
        self.place.git(&["commit", "-q", "--allow-empty", &date, "-m", message]);
        self.git("rev-parse HEAD")
    }

    /// Lands a PR with whatever is staged.
    pub fn merge(&self, number: u64, mut pull: Pull, style: Style) {
        pull.commits = match style {
            Style::Squash => vec![self.commit(&format!("{} (#{number})", pull.title))],
            Style::Rebase => vec![self.commit("Prepare"), self.commit(&pull.title)],
            Style::Merge => {
                self.git("checkout -q -B topic");
                let own = self.commit(&pull.title);
                self.git("checkout -q -");
                self.place.git(&[
                    "merge",
                    "-q",
                    "--no-ff",
                    "-m",
                    &format!("Merge pull request #{number} from dev-a/topic"),
                    "topic",
                ]);
                vec![own, self.git("rev-parse HEAD")]
            }
        };
        self.github.state().pulls.insert(number, pull);
    }

    pub fn run(&self, args: &str) -> Run {
        self.place.run(args)
    }

    #[track_caller]
    pub fn collected(&self, args: &str) -> Vec<u64> {
        self.run(&format!("collect --format json {args}")).numbers()
    }
}
