//! Finds the two ends of the release-notes PR, and the newest maps among them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::branch::{Branch, Files};
use crate::formats::maps::{self, Maps};
use crate::jobs::project::{self, Project};
use crate::model::limits;
use crate::model::{Entry, Notes, Release, Repo};
use crate::outside::files;
use crate::outside::git::{Git, Remote};
use crate::outside::github::Client;
use crate::outside::github::rest::{HeadBranch, PullRequest};
use crate::settings::publish::Layout;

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
        for pull in client.pull_requests_from(&repo.full_name, &head)?.into_iter().rev() {
            if pull.state == "open" {
                open = Some(pull);
            } else if pull.merged_at.is_some() {
                merged_tip = Some(pull.head.sha);
            }
        }
        let tip = git.fetch_branch(&git.push_url(&remote.name)?, name)?;
        let branch = Branch::new(git, base_commit, tip, merged_tip.as_deref())?;
        let map_files = branch.newest(&request.layout.maps, local_maps(&request)?)?;
        Ok(Self {
            repo: repo.full_name.clone(),
            base,
            remote: remote.name.clone(),
            head,
            open,
            branch,
            map_files,
            request,
        })
    }

    pub fn maps(&self) -> Result<Maps> {
        let is_map = |(path, _): &(&String, &Vec<u8>)| {
            files::has_extension(Path::new(path), &maps::EXTENSIONS)
        };
        Maps::read(self.map_files.iter().filter(is_map).map(|(path, bytes)| {
            files::decode(path.clone(), bytes).map(|file| (file.name, file.text))
        }))
    }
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

/// An older base cannot undo anybody's work: git would show a conflict instead.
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

fn local_maps(request: &Request) -> Result<Files> {
    let (root, folder) = (&request.git.root, &request.layout.maps);
    let mut found = Files::new();
    if root.join(folder).is_dir() {
        for path in files::walk(&root.join(folder), &maps::EXTENSIONS)? {
            let file = files::read(&path, limits::SMALL_FILE_BYTES)?;
            found.insert(
                path.strip_prefix(root)?.to_string_lossy().replace('\\', "/"),
                file.encoding.encode(&file.text),
            );
        }
    }
    found.extend(
        request
            .other_maps
            .iter()
            .map(|(name, content)| (format!("{folder}/{name}"), content.clone())),
    );
    Ok(found)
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
