//! Finds the two ends of the release-notes PR, and the newest maps among them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::branch::{Branch, Files};
use crate::formats::maps::Maps;
use crate::jobs::project::{self, Project};
use crate::jobs::review::checkout::Checkout;
use crate::jobs::review::earlier;
use crate::model::limits;
use crate::model::{Entry, Notes, Release, Repo};
use crate::outside::files;
use crate::outside::git::{Git, Remote};
use crate::outside::github::Client;
use crate::outside::github::rest::{HeadBranch, PullRequest};
use crate::settings::publish::Layout;
use crate::text::count;

pub struct Request<'a> {
    pub git: &'a Git,
    pub client: &'a Client<'a>,
    pub layout: Layout,
    pub release: &'a Release,
    pub repo: &'a Repo,
    /// If `repo` is a fork, the PR goes to what it is a fork of.
    pub may_be_fork: bool,
    /// The remote to push to, in place of the user's fork.
    pub remote: Option<&'a str>,
    pub base: Option<&'a str>,
    /// Map files from outside the checkout, by their names.
    pub other_maps: Files,
    pub warn: &'a dyn Fn(&str),
}

/// The two ends of the PR.
pub struct Target<'a> {
    pub(super) request: Request<'a>,
    pub(super) repo: Repo,
    pub(super) base: String,
    pub remote: String,
    pub(super) head: HeadBranch,
    pub(super) open: Option<PullRequest>,
    pub(super) branch: Branch<'a>,
    pub(super) checkout: Checkout,
    /// The user's own maps.
    pub(super) local_maps: Files,
    /// The maps to publish.
    pub(super) map_files: Files,
}

impl<'a> Target<'a> {
    pub fn find(request: Request<'a>) -> Result<Self> {
        let Request { git, client, .. } = request;
        let name = &request.layout.branch;
        git.text(&["check-ref-format", &format!("refs/heads/{name}")])
            .ok()
            .with_context(|| format!("`{name}` is no branch name; pass another --branch"))?;
        let remotes = git.remotes()?;
        let found = client.repository(request.repo)?;
        let repo = found.parent.as_deref().filter(|_| request.may_be_fork).unwrap_or(&found);
        let base = request.base.unwrap_or(&repo.default_branch).to_owned();
        let remote = push_remote(&request, &remotes)?;
        ensure!(
            *name != base,
            "the PR's branch and its base are both `{base}`; pass another --branch"
        );
        let remote_of = |repo: &Repo| {
            remotes.iter().find(|remote| {
                remote.location.as_ref().is_some_and(|location| location.repo == *repo)
            })
        };
        let upstream = remote_of(&repo.full_name).or_else(|| remote_of(request.repo));
        let base_commit = base_commit(git, &upstream.unwrap_or(remote).name, &base, request.warn)?;
        let head = head_branch(&request, remote, &repo.full_name)?;
        let (mut open, mut merged_tip) = (None, None);
        let pulls = client.pull_requests_from(&repo.full_name, &head)?;
        let was_merged = pulls.first().is_some_and(|last| last.merged_at.is_some());
        for pull in pulls.into_iter().rev() {
            if pull.state == "open" {
                open = Some(pull);
            } else if pull.merged_at.is_some() {
                merged_tip = Some(pull.head.sha);
            }
        }
        let tip = git.fetch_branch(&git.push_url(&remote.name)?, name)?;
        let branch = Branch::new(git, base_commit, tip, merged_tip.as_deref())?;
        let checkout = Checkout::open(&git.root, &request.layout.maps)?;
        let mut local_maps = checkout.local_maps()?;
        for (name, content) in &request.other_maps {
            local_maps.insert(format!("{}/{name}", request.layout.maps), content.clone());
        }
        let mut map_files = newest_maps(&request, &checkout, &branch, local_maps.clone())?;
        let lost = if was_merged { 0 } else { checkout.add_lost(&branch, &mut map_files)? };
        if lost > 0 {
            (request.warn)(&format!(
                "the branch lacks {} that you published before, so this brings them back",
                count(lost, "map")
            ));
        }
        Ok(Self {
            repo: repo.full_name.clone(),
            base,
            remote: remote.name.clone(),
            head,
            open,
            branch,
            checkout,
            local_maps,
            map_files,
            request,
        })
    }

    /// Lets a review in this checkout see the maps of the base and the branch, pulled or not.
    pub fn note_fetched(&self) -> Result<()> {
        self.checkout.note_fetched(&self.branch.base, &self.branch.parent)
    }

    /// The maps to publish. `other_folders` may have krel's sessions beside them too.
    pub fn maps(&self, other_folders: &[PathBuf]) -> Result<Maps> {
        let mut maps = Maps::read(self.map_files.iter().map(|(path, bytes)| {
            files::decode(path.clone(), bytes).map(|file| (file.name, file.text))
        }))?;
        let ends = [self.branch.base.clone(), self.branch.parent.clone()];
        self.checkout.add_earlier_reviews(&mut maps, &ends)?;
        other_folders.iter().try_for_each(|folder| earlier::add_from_folder(&mut maps, folder))?;
        Ok(maps)
    }
}

fn newest_maps(
    request: &Request,
    checkout: &Checkout,
    branch: &Branch,
    local: Files,
) -> Result<Files> {
    let newest = checkout.newest(branch, local)?;
    ensure!(
        newest.conflicts.is_empty(),
        "somebody else has changed these maps too, so nothing was published:\n  {}\n\
         Take theirs with `git -C {} restore --source {} PATH` and publish. Then answer again, \
         with `relnote review --pr N`.",
        newest.conflicts.join("\n  "),
        request.git.root.display(),
        &branch.parent[..12],
    );
    for path in &newest.put_back {
        (request.warn)(&format!("{path} is back at an earlier state, and is published so"));
    }
    Ok(newest.files)
}

/// The remote that was named, or else the one that pushes to the user's fork.
fn push_remote<'r>(request: &Request, remotes: &'r [Remote]) -> Result<&'r Remote> {
    let checkout = request.git.root.display();
    if let Some(name) = request.remote {
        return remotes.iter().find(|remote| remote.name == name).with_context(|| {
            format!("{checkout} has no remote `{name}`; see `git remote -v` there")
        });
    }
    let login = request.client.login()?;
    let is_own = |remote: &&Remote| {
        let pushed_to = request.git.push_location(remote);
        pushed_to.is_some_and(|location| location.repo.owner().eq_ignore_ascii_case(&login))
    };
    remotes.iter().find(is_own).with_context(|| {
        format!(
            "no remote of {checkout} is a fork that belongs to {login}; add one with \
             `gh repo fork --remote`, or name another with --remote"
        )
    })
}

/// Where the branch will be once it is pushed, by that repository's present name.
fn head_branch(request: &Request, remote: &Remote, base_repo: &Repo) -> Result<HeadBranch> {
    let repo = match request.git.push_location(remote).map(|location| location.repo) {
        Some(repo) if repo == *base_repo => Some(repo),
        // A token may be allowed to open the PR, and yet not to see the fork.
        Some(repo) => Some(request.client.repository(&repo).map_or(repo, |found| found.full_name)),
        None => None,
    };
    let owner = match &repo {
        Some(repo) => repo.owner().to_owned(),
        None => request.client.login()?,
    };
    Ok(HeadBranch { owner, repo, name: request.layout.branch.clone() })
}

/// The base's newest commit, or else the checkout's copy of it. An old copy undoes nobody's work,
/// since the PR would then show a conflict.
fn base_commit(git: &Git, remote: &str, base: &str, warn: &dyn Fn(&str)) -> Result<String> {
    let error = match git.fetch_branch(remote, base) {
        Ok(Some(commit)) => return Ok(commit),
        Ok(None) => "it has no such branch".to_owned(),
        Err(error) => error.to_string(),
    };
    let known = [format!("refs/remotes/{remote}/{base}"), format!("refs/heads/{base}")]
        .into_iter()
        .find_map(|name| git.find_commit(&name));
    let commit = known
        .with_context(|| format!("cannot fetch {base} from {remote}: {error}; pass --base"))?;
    warn(&format!("cannot fetch {base} from {remote} ({error}), so the checkout's copy is used"));
    Ok(commit)
}

/// The maps for these notes that are kept outside the checkout's folder, and so must be copied in.
pub fn other_maps(
    own_folder: &Path,
    notes: &Notes,
    folders: &[PathBuf],
    project: &Project,
) -> Result<Files> {
    let own_folder = own_folder.canonicalize().ok();
    let mut paths = project.map_files(folders)?;
    paths.retain(|path| {
        !own_folder
            .as_ref()
            .is_some_and(|own| path.canonicalize().is_ok_and(|path| path.starts_with(own)))
    });
    let maps = project::read_maps(&paths)?;
    let used = notes.entries.iter().filter_map(Entry::id).flat_map(|id| maps.of(&id));
    let read = |path: &Path| {
        Ok((
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            files::read(path, limits::SMALL_FILE_BYTES)?.text.into(),
        ))
    };
    used.map(|map| read(Path::new(&*map.origin.file))).collect()
}
