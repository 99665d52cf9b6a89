use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::{Common, show_request, show_url};
use crate::cli::output;
use crate::formats::draft::Draft;
use crate::formats::draft::edits::Edits;
use crate::formats::maps::Sources;
use crate::jobs::project::Project;

use crate::jobs::publish::pull_request::{ChangedFile, Outcome};
use crate::jobs::publish::target::{Request, Target, other_maps};
use crate::model::Repo;
use crate::outside::files;
use crate::outside::git::Git;
use crate::text::count;

#[derive(Args)]
pub struct Destination {
    /// A checkout of the repository that keeps the draft; your branch and your own work in it are not touched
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

pub fn run(destination: &Destination, common: &Common, project: &mut Project) -> Result<()> {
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
    let client = project.sign_in(project.endpoint(&location.host)?)?;
    let draft_path = git.root.join(&layout.draft);
    let target = Target::find(Request {
        git: &git,
        client: &client,
        other_maps: other_maps(
            &git.root.join(&layout.maps),
            &input.notes,
            &common.shaping.curating.maps,
            project,
        )?,
        layout,
        release: &release,
        repo: &location.repo,
        may_be_fork: destination.into_repo.is_none(),
        remote: destination.remote.as_deref(),
        base: destination.base.as_deref(),
        warn: &output::warn,
    })?;
    let (mut maps, sources) =
        (target.maps(&common.shaping.curating.maps)?, Sources::of(&input.notes.entries));
    let notes = common.shaping.shape(input, &mut maps, project)?.notes;
    let plan = match target.plan(&notes, &sources, &maps, common.options(project))? {
        Outcome::Ready(plan) => plan,
        Outcome::Refused(edits, remote_draft) => {
            if !common.dry_run {
                target.note_fetched()?;
            }
            return refuse(&edits, remote_draft, &draft_path, destination, common);
        }
    };
    if plan.changes.is_empty() && plan.write.is_none() {
        output::say("The draft is up to date; nothing was done");
    } else if common.dry_run {
        let diff = |ChangedFile { path, old, new }: &ChangedFile| {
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
    let moved = if common.dry_run { 0 } else { target.push(plan.changes)? };
    if moved > 0 {
        output::say(&format!(
            "Moved {} from the working tree to the PR's branch; `review --into` still sees them",
            count(moved, "map")
        ));
    }
    show_url(plan.write.map(|write| client.write(&write)).transpose()?.or(plan.url))
}

/// Fails with the command that saves the edits. A draft that is only on the remote is first copied
/// to a temporary folder, so that the command has a file to read.
fn refuse(
    edits: &Edits,
    remote_draft: Option<Draft>,
    local_path: &Path,
    destination: &Destination,
    common: &Common,
) -> Result<()> {
    let refusal = format!(
        "the draft holds edits that publishing would undo, so nothing was published:\n  {}",
        edits.list().join("\n  ")
    );
    ensure!(!edits.changes.is_empty(), "{refusal}");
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
        "{refusal}\nTo keep them as maps, run this and publish again:\n  relnote review{sources}{range}{release}{maps} --into {} --import {}",
        destination.into.display(),
        path.display(),
    )
}
