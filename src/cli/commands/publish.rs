use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Subcommand};

use crate::cli::flags::{Shaping, Source};
use crate::cli::input::Input;
use crate::cli::project::{self, Project};
use crate::cli::{output, pipeline, progress};
use crate::curate;
use crate::git::{Git, Location};
use crate::github::rest::Write;
use crate::model::{Entry, Notes, Release, Repo};
use crate::publish::draft::Draft;
use crate::publish::edits::Edits;
use crate::publish::pull_request::{self, Outcome, Target};
use crate::publish::{changelog, release};
use crate::render::Options;
use crate::text::count;
use crate::{files, json, limits};

#[derive(Subcommand)]
pub enum Command {
    /// Insert or replace a release in a changelog file, keeping all else in it
    #[command(
        after_help = "Example:\n  relnote publish changelog --file CHANGELOG/CHANGELOG-1.2.md --release v1.2.0"
    )]
    Changelog {
        /// The changelog to change or create
        #[arg(long, value_name = "FILE")]
        file: PathBuf,
        #[command(flatten)]
        common: Common,
    },
    /// Commit the draft and its maps on a branch of your fork, and open or update a draft PR
    #[command(after_help = "Example:\n  relnote publish pr --into ../sig-release")]
    Pr {
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        common: Common,
    },
    /// Create or update a draft GitHub release
    #[command(after_help = "Example:\n  relnote publish release --release v1.2.0")]
    Release(Common),
}

#[derive(Args)]
pub struct Destination {
    /// A checkout of the repository that keeps the draft; its branch and files are not touched
    #[arg(long, value_name = "CHECKOUT", default_value = ".")]
    into: PathBuf,
    /// That repository, if the checkout's remotes do not say
    #[arg(long, value_name = "OWNER/NAME")]
    into_repo: Option<Repo>,
    /// The remote to push to [default: your fork]
    #[arg(long, value_name = "NAME")]
    remote: Option<String>,
    /// The branch to push [default: release-notes-draft-X.Y]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// The branch that the PR goes to [default: the repository's own]
    #[arg(long, value_name = "NAME")]
    base: Option<String>,
}

#[derive(Args)]
pub struct Common {
    /// The release that the notes are for [default: as the range or the input says]
    #[arg(long, value_name = "VERSION")]
    release: Option<Release>,
    /// Show the diff or the request, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    shaping: Shaping,
}

pub fn run(command: Command, project: &Project) -> Result<()> {
    match command {
        Command::Changelog { file, common } => to_changelog(&file, &common, project),
        Command::Pr { destination, common } => to_pull_request(&destination, &common, project),
        Command::Release(common) => to_release(&common, project),
    }
}

impl Common {
    /// Of a changelog with several releases, only the one that is published counts.
    fn read(&self, project: &Project) -> Result<(Input, Release)> {
        let mut input = self.source.read(project)?;
        // An empty pipe is more likely a failed command than a release without notes.
        ensure!(
            !input.notes.entries.is_empty(),
            "there is nothing to publish, as no note or PR was read"
        );
        let release = input.release(self.release.as_ref())?;
        if input.sole_release().is_none()
            && !input.releases.is_empty()
            && !self.shaping.curating.window().is_set()
        {
            let before = input.notes.entries.len();
            input.notes.entries.retain(|entry| {
                entry.release.is_none() || entry.releases().any(|own| *own == release)
            });
            ensure!(
                !input.notes.entries.is_empty(),
                "the input has several releases, but no notes for {release}; choose them with --since and --until"
            );
            output::say(&format!(
                "Left out {} of other releases",
                count(before - input.notes.entries.len(), "note")
            ));
        }
        Ok((input, release))
    }

    fn curated(&self, project: &Project) -> Result<(Notes, Release)> {
        let maps = project::read_maps(&project.map_files(&self.shaping.curating.maps)?)?;
        let (input, release) = self.read(project)?;
        Ok((pipeline::shape(input, &self.shaping, &maps, project)?, release))
    }

    fn options<'a>(&'a self, project: &'a Project) -> Options<'a> {
        self.shaping.options(&project.config.taxonomy, self.source.repo.or_setting(project))
    }
}

fn show_request(write: Option<&Write>) -> Result<()> {
    let Some(write) = write else { return Ok(()) };
    output::print(&format!("{} {}\n{}", write.method, write.path, json::pretty(&write.body)?))
}

fn to_changelog(path: &Path, common: &Common, project: &Project) -> Result<()> {
    let old = files::read_if_present(path, limits::FILE_BYTES)?.unwrap_or_default();
    let name = path.display().to_string();
    let (notes, release) = common.curated(project)?;
    let updated = changelog::update(&name, &old.text, &release, &notes, common.options(project))?;
    let kept: foldhash::HashSet<u64> =
        notes.entries.iter().flat_map(|entry| &entry.pulls).map(|pull| pull.number).collect();
    let is_gone = |entry: &&Entry| {
        entry.number().map_or_else(
            || !updated.text.contains(entry.text.lines().next().unwrap_or_default()),
            |n| !kept.contains(&n),
        )
    };
    let gone: Vec<String> = updated.replaced.iter().filter(is_gone).map(Entry::name).collect();
    if !gone.is_empty() {
        output::warn(&format!("{release} no longer lists {}", gone.join(", ")));
    }
    if updated.text == old.text {
        output::say(&format!("{name} is up to date"));
    } else if common.dry_run {
        output::print(&output::diff(&name, &old.text, &updated.text))?;
    } else {
        files::create(path, &old.encoding.encode(&updated.text))?;
        output::say(&format!("Wrote {release} to {name}"));
    }
    Ok(())
}

fn to_release(common: &Common, project: &Project) -> Result<()> {
    let (notes, release) = common.curated(project)?;
    let repo =
        common.source.repo.or_setting(project).or(notes.range.as_ref().map(|range| &range.repo));
    let git = Git::open(Path::new(".")).ok();
    let location = git
        .as_ref()
        .and_then(|git| git.project(repo).ok())
        .or(repo.cloned().map(Location::on_github));
    let location = location
        .context("cannot tell which repository the release is for; pass --repo OWNER/NAME")?;
    let is_its_checkout = |git: &Git| {
        git.remotes().is_ok_and(|remotes| {
            remotes.iter().any(|remote| remote.location.as_ref() == Some(&location))
        })
    };
    let git = git.filter(is_its_checkout);
    let tag_prefix = common.source.collecting.tag_prefix(project);
    let tagged = git.as_ref().map_or(Ok(Vec::new()), |git| git.tagged_releases(tag_prefix))?;
    let commit =
        notes.range.as_ref().map(|range| range.commit.clone()).or_else(|| git?.find_commit("HEAD"));
    let request = release::Request {
        repo: &location.repo,
        release: &release,
        tag_prefix,
        commit: commit.filter(|_| !tagged.contains(&release)),
        tagged,
    };

    let (endpoint, report) = (project::endpoint(&location.host)?, progress::reporter());
    let can_skip_github = common.dry_run && endpoint.token()?.is_none();
    let client = (!can_skip_github).then(|| project::sign_in(endpoint, &report)).transpose()?;
    let plan = release::plan(client.as_ref(), request, &notes, common.options(project))?;
    plan.left_out
        .inspect(|what| output::warn(&format!("left out to fit a release's body: {what}")));
    let url = match (&plan.write, client) {
        (None, _) => plan.url.inspect(|_| output::say("The draft release is up to date")),
        (Some(write), Some(client)) if !common.dry_run => Some(client.write(write)?),
        (write, _) => return show_request(write.as_ref()),
    };
    url.map_or(Ok(()), |url| output::print(&output::inert(&format!("{url}\n"))))
}

fn to_pull_request(destination: &Destination, common: &Common, project: &Project) -> Result<()> {
    let git = Git::open(&destination.into)?;
    let (input, release) = common.read(project)?;
    let mut layout = project.config.publish.for_release(&release)?;
    layout.branch = destination.branch.clone().unwrap_or(layout.branch);
    let location = git.project(destination.into_repo.as_ref()).ok();
    let location = location.with_context(|| {
        format!(
            "no remote of {} names a GitHub repository; pass --into-repo OWNER/NAME",
            git.root.display()
        )
    })?;
    let report = progress::reporter();
    let client = project::sign_in(project::endpoint(&location.host)?, &report)?;
    let draft_path = git.root.join(&layout.draft);
    let target = Target::find(pull_request::Request {
        git: &git,
        client: &client,
        other_maps: other_maps(&git.root.join(&layout.maps), &input.notes, common, project)?,
        layout,
        release: &release,
        repo: &location.repo,
        may_be_fork: destination.into_repo.is_none(),
        remote: destination.remote.as_deref(),
        base: destination.base.as_deref(),
        warn: &output::warn,
    })?;
    let (maps, sources) = (target.maps()?, curate::sources(&input.notes.entries));
    let notes = pipeline::shape(input, &common.shaping, &maps, project)?;
    let plan = match target.plan(&notes, &sources, &maps, common.options(project))? {
        Outcome::Ready(plan) => plan,
        Outcome::Refused(edits, remote_draft) => {
            return refuse(&edits, remote_draft, &draft_path, destination, common);
        }
    };
    if plan.changes.is_empty() && plan.write.is_none() {
        output::say("The draft is up to date; nothing was done");
    } else if common.dry_run {
        let diff = |(path, old, new): &(String, Vec<u8>, Vec<u8>)| {
            output::diff(path, &String::from_utf8_lossy(old), &String::from_utf8_lossy(new))
        };
        output::print(&plan.changes.iter().map(diff).collect::<String>())?;
        return show_request(plan.write.as_ref());
    } else if !plan.changes.is_empty() {
        output::say(&format!(
            "Pushing {} to {}",
            count(plan.changes.len(), "changed file"),
            target.remote
        ));
    }
    target.carry_out(plan)?.map_or(Ok(()), |url| output::print(&output::inert(&format!("{url}\n"))))
}

/// The maps for these notes that are kept outside the checkout's folder, and so must be copied in.
fn other_maps(
    own_folder: &Path,
    notes: &Notes,
    common: &Common,
    project: &Project,
) -> Result<pull_request::Files> {
    let own_folder = own_folder.canonicalize().ok();
    let mut paths = project.map_files(&common.shaping.curating.maps)?;
    paths.retain(|path| {
        !own_folder
            .as_ref()
            .is_some_and(|own| path.canonicalize().is_ok_and(|path| path.starts_with(own)))
    });
    let maps = project::read_maps(&paths)?;
    let used = notes.entries.iter().filter_map(Entry::number).flat_map(|number| maps.of(number));
    let read = |path: &Path| {
        Ok((
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            files::read(path, limits::SMALL_FILE_BYTES)?.text.into(),
        ))
    };
    used.map(|map| read(Path::new(&*map.origin.file))).collect()
}

/// A draft that is only on a remote is copied out, since the working tree is not ours to update.
fn refuse(
    edits: &Edits,
    remote_draft: Option<Draft>,
    local_path: &Path,
    destination: &Destination,
    common: &Common,
) -> Result<()> {
    let mut path = local_path.to_owned();
    if let Some(draft) = remote_draft {
        path = tempfile::Builder::new().prefix("relnote-").tempdir()?.keep().join("draft.md");
        files::replace(&path, draft.markdown.unwrap_or_default().as_bytes())?;
        draft
            .json
            .map(|text| files::replace(&path.with_extension("json"), text.as_bytes()))
            .transpose()?;
    }
    let sources: String =
        common.source.paths.iter().map(|path| format!(" {}", path.display())).collect();
    let range =
        common.source.range.as_ref().map_or(String::new(), |range| format!(" --range {range}"));
    let release =
        common.release.as_ref().map_or(String::new(), |release| format!(" --release {release}"));
    let maps: String = common
        .shaping
        .curating
        .maps
        .iter()
        .map(|folder| format!(" --maps {}", folder.display()))
        .collect();
    bail!(
        "the draft holds edits that publishing would undo, so nothing was published:\n  {}\n\
         To keep them as maps, run this and publish again:\n  relnote review{sources}{range}{release}{maps} --into {} --import {}",
        edits.list().join("\n  "),
        destination.into.display(),
        path.display(),
    )
}
