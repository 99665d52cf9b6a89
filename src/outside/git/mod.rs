//! Asks git. It is spawned rather than linked, so that partial clones and reftable work.

mod log;
mod range;
mod remote;
pub mod tree;

pub use log::Commit;
pub use range::{Chosen, choose_range};
pub use remote::{Location, Remote};

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

pub struct Git {
    /// The top of the working tree, or a bare repository.
    pub root: PathBuf,
}

impl Git {
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(folder.is_dir(), "{} is not a folder; name a git checkout", folder.display());
        let here = Self { root: folder.to_owned() };
        match here.text(&["rev-parse", "--show-toplevel"]) {
            Ok(top) => Ok(Self { root: top.into() }),
            Err(_)
                if here
                    .text(&["rev-parse", "--is-bare-repository"])
                    .is_ok_and(|bare| bare == "true") =>
            {
                Ok(here)
            }
            Err(error) if error.to_string().contains("not a git repository") => {
                let folder = std::path::absolute(folder)?;
                bail!(
                    "{} is not in a git repository; run relnote in a checkout of the project",
                    folder.display()
                )
            }
            Err(error) => Err(error),
        }
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .arg("-C")
            .arg(&self.root)
            .args(args)
            .env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0");
        command
    }

    pub fn bytes(&self, args: &[&str]) -> Result<Vec<u8>> {
        run(self.command(args), args[0], &[])
    }

    /// The output without its last line end.
    pub fn text(&self, args: &[&str]) -> Result<String> {
        Ok(as_text(&self.bytes(args)?))
    }

    /// The commit that a revision names, if there is one.
    pub fn find_commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        let found =
            self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).ok()?;
        found.bytes().all(|byte| byte.is_ascii_hexdigit()).then_some(found)
    }

    pub fn commit(&self, revision: &str) -> Result<String> {
        self.find_commit(revision).with_context(|| {
            format!("git knows no revision `{revision}` here; check its spelling, or run `git fetch --tags`")
        })
    }

    pub fn refuse_shallow(&self) -> Result<()> {
        ensure!(
            self.text(&["rev-parse", "--is-shallow-repository"])? != "true",
            "this clone is shallow, so PRs would be missed; run `git fetch --unshallow --tags` \
             (in GitHub Actions, give actions/checkout `fetch-depth: 0`)"
        );
        Ok(())
    }

    /// A file at a commit, if it is there.
    pub fn file_at(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>> {
        let blob = self.blobs(commit, path)?.remove(path);
        blob.map(|blob| self.bytes(&["cat-file", "blob", &blob])).transpose()
    }
}

fn as_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches(['\n', '\r']).to_owned()
}

fn run(mut command: Command, name: &str, input: &[u8]) -> Result<Vec<u8>> {
    let spawned =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|error| anyhow!("cannot run git: {error}; install it"))?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its own message says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })?;
    ensure!(
        output.status.success(),
        "git {name} failed: {}",
        without_credentials(&as_text(&output.stderr))
    );
    Ok(output.stdout)
}

/// A remote's URL may hold a token.
fn without_credentials(message: &str) -> String {
    let hide = |(index, part): (usize, &str)| {
        let authority = part.split(['/', ' ', '\n']).next().unwrap_or_default();
        authority.rfind('@').filter(|_| index > 0).map_or(part, |at| &part[at + 1..]).to_owned()
    };
    message.split("://").enumerate().map(hide).collect::<Vec<_>>().join("://")
}
