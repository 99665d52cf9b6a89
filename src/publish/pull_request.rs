//! Commits the draft and its maps on a branch, pushes it, and opens or updates a draft PR. Each
//! step looks at what is already there, so running it again finishes an interrupted job.

use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use serde::Deserialize;
use serde_json::json;

use super::body;
use super::branch::Branch;
pub use super::branch::Files;
use super::draft::Draft;
use super::edits::{self, Edits, Present};
use super::frame::Frame;
use crate::git::Git;
use crate::github::Client;
use crate::github::rest::{PullRequest, Write};
use crate::maps::{self, Maps};
use crate::model::{Notes, Release, Repo};
use crate::render::{Options, fit};
use crate::{files, limits};

/// Where a release's files live, with `{minor}` (1.2) and `{release}` (v1.2.0) filled in.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub draft: String,
    pub json: String,
    pub maps: String,
    pub branch: String,
}

impl Default for Layout {
    fn default() -> Self {
        let in_folder = |name| format!("releases/release-{{minor}}/release-notes/{name}");
        Self {
            draft: in_folder("release-notes-draft.md"),
            json: in_folder("release-notes-draft.json"),
            maps: in_folder("maps"),
            branch: "release-notes-draft-{minor}".to_owned(),
        }
    }
}

impl Layout {
    pub fn for_release(&self, release: &Release) -> Result<Self> {
        let (major, minor) = release.version().line();
        let fill = |pattern: &String| {
            let path = pattern
                .replace("{minor}", &format!("{major}.{minor}"))
                .replace("{release}", release.as_str());
            let path = path.trim_start_matches("./").trim_end_matches('/').to_owned();
            let is_inside =
                Path::new(&path).components().all(|part| matches!(part, Component::Normal(_)));
            ensure!(
                is_inside && !path.is_empty(),
                "the `publish` setting `{pattern}` leaves the checkout; give a path within it"
            );
            Ok(path)
        };
        Ok(Self {
            draft: fill(&self.draft)?,
            json: fill(&self.json)?,
            maps: fill(&self.maps)?,
            branch: fill(&self.branch)?,
        })
    }
}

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
    request: Request<'a>,
    repo: Repo,
    base: String,
    pub remote: String,
    /// `owner:branch`.
    head: String,
    open: Option<PullRequest>,
    branch: Branch<'a>,
    map_files: Files,
}

pub struct Plan {
    /// Each changed file, before and after.
    pub changes: Vec<(String, Vec<u8>, Vec<u8>)>,
    pub write: Option<Write>,
    /// The PR that is already open.
    pub url: Option<String>,
}

pub enum Outcome {
    Ready(Plan),
    /// An existing draft holds editors' work. It is in the working tree, unless it is given.
    Refused(Edits, Option<Draft>),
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
        let owner_of = |remote: &crate::git::Remote| {
            remote.location.as_ref().map(|location| location.repo.owner().to_owned())
        };
        let (remote, owner) = match request.remote {
            Some(name) => {
                let remote = remotes.iter().find(|remote| remote.name == name);
                let remote = remote.with_context(|| {
                    format!(
                        "{} has no remote `{name}`; see `git remote -v` there",
                        git.root.display()
                    )
                })?;
                (remote, owner_of(remote).map_or_else(|| client.login(), Ok)?)
            }
            None => {
                let login = client.login()?;
                let fork = remotes.iter().find(|remote| {
                    owner_of(remote).is_some_and(|owner| owner.eq_ignore_ascii_case(&login))
                });
                let fork = fork.with_context(|| {
                    format!("no remote of {} is a fork that belongs to {login}; add one with `gh repo fork --remote`, or name another with --remote", git.root.display())
                })?;
                (fork, login)
            }
        };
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
        let head = format!("{owner}:{name}");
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
            files::decode(path.clone(), bytes.clone()).map(|file| (file.name, file.text))
        }))
    }

    fn draft_from(&self, read: impl Fn(&str) -> Result<Option<Vec<u8>>>) -> Result<Draft> {
        let text = |path: &String| {
            read(path)?
                .map(|bytes| files::decode(path.clone(), bytes).map(|file| file.text))
                .transpose()
        };
        Ok(Draft {
            markdown: text(&self.request.layout.draft)?,
            json: text(&self.request.layout.json)?,
        })
    }

    fn draft_at(&self, commit: &str) -> Result<Draft> {
        self.draft_from(|path| self.request.git.file_at(commit, path))
    }

    /// Every version of the draft that may hold an editor's work, the newest last. The flag
    /// marks the one in the working tree.
    fn existing_drafts(&self) -> Result<Vec<(Draft, bool)>> {
        let (branch, layout) = (&self.branch, &self.request.layout);
        let local =
            self.draft_from(|path| Ok(std::fs::read(self.request.git.root.join(path)).ok()))?;
        let mut drafts = vec![self.draft_at(&branch.parent)?];
        if branch.base_moved(&layout.draft)? || branch.base_moved(&layout.json)? {
            drafts.push(self.draft_at(&branch.base)?);
        }
        for (path, text) in [(&layout.draft, &local.markdown), (&layout.json, &local.json)] {
            if let Some(text) = text.as_ref().filter(|_| !drafts.contains(&local))
                && !branch.has_seen(path, text.as_bytes())?
            {
                drafts.push(local.clone());
            }
        }
        Ok(drafts
            .into_iter()
            .map(|draft| {
                let is_local = draft == local;
                (draft, is_local)
            })
            .collect())
    }

    /// `sources` has each PR's own note.
    pub fn plan(
        &self,
        notes: &Notes,
        sources: &HashMap<u64, String>,
        maps: &Maps,
        options: Options,
    ) -> Result<Outcome> {
        let (layout, taxonomy) = (&self.request.layout, options.taxonomy);
        let existing = self.existing_drafts()?;
        let draft = Draft::generate(notes, &self.hand_written(&existing)?, options)?;
        let contents = draft.contents(&layout.draft, taxonomy)?;
        let present = Present { contents: &contents, sources, maps, taxonomy };
        for (old, is_local) in &existing {
            let edits = edits::find(&old.contents(&layout.draft, taxonomy)?, &present);
            if !edits.is_empty() {
                return Ok(Outcome::Refused(edits, (!is_local).then(|| old.clone())));
            }
        }
        let mut files = self.map_files.clone();
        files.extend(
            [(&layout.draft, draft.markdown), (&layout.json, draft.json)]
                .map(|(path, text)| (path.clone(), text.unwrap_or_default().into())),
        );
        let changes = self.changes(files)?;
        let is_unmerged = self.branch.parent != self.branch.base;
        // With nothing new to commit, the body is that of the branch's last commit.
        let last = if changes.is_empty() {
            format!("{}^", self.branch.parent)
        } else {
            self.branch.parent.clone()
        };
        let write = (!changes.is_empty() || is_unmerged).then(|| {
            let old = self.draft_at(&last)?.contents(&layout.draft, taxonomy)?;
            Ok::<_, anyhow::Error>(
                self.request_for(|most| body::write(&old.listed, &contents.listed, notes, most)),
            )
        });
        Ok(Outcome::Ready(Plan {
            changes,
            write: write.transpose()?.flatten(),
            url: self.open.as_ref().map(|pull| pull.html_url.clone()),
        }))
    }

    /// The newest hand-written text around the generated part.
    fn hand_written<'d>(&self, existing: &'d [(Draft, bool)]) -> Result<Frame<'d>> {
        let mut frames =
            existing.iter().filter_map(|(draft, _)| draft.markdown.as_deref()).map(Frame::of);
        let mut newest = frames.next().unwrap_or_default();
        let checked_out = self
            .request
            .git
            .find_commit("HEAD")
            .map(|head| self.draft_at(&head))
            .transpose()?
            .unwrap_or_default();
        let old = Frame::of(checked_out.markdown.as_deref().unwrap_or_default());
        let is_same = |a: &Frame, b: &Frame| {
            (a.above.trim(), a.below.trim()) == (b.above.trim(), b.below.trim())
        };
        for frame in frames.filter(|frame| !is_same(frame, &old)) {
            let extends = frame.above.contains(newest.above.trim())
                && frame.below.contains(newest.below.trim());
            if !is_same(&newest, &old)
                && !extends
                && !self.branch.is_own_work(&self.request.layout.draft)?
            {
                bail!(
                    "the hand-written part of {} has changed in two places; join them on the PR's branch first",
                    self.request.layout.draft
                );
            }
            newest = frame;
        }
        Ok(newest)
    }

    fn changes(&self, files: Files) -> Result<Vec<(String, Vec<u8>, Vec<u8>)>> {
        let (git, layout) = (self.request.git, &self.request.layout);
        let mut blobs = git.blobs(&self.branch.parent, &layout.maps)?;
        for path in [&layout.draft, &layout.json] {
            blobs.append(&mut git.blobs(&self.branch.parent, path)?);
        }
        let mut old: Files = blobs.keys().cloned().zip(git.read_blobs(blobs.values())?).collect();
        let all =
            files.into_iter().map(|(path, new)| (old.remove(&path).unwrap_or_default(), path, new));
        let lf =
            |bytes: &[u8]| bytes.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<u8>>();
        Ok(all
            .filter(|(old, _, new)| lf(old) != lf(new))
            .map(|(old, path, new)| (path, old, new))
            .collect())
    }

    fn title(&self) -> String {
        format!("Update the release notes draft for {}", self.request.release)
    }

    /// `None` if the open PR already says just that.
    fn request_for(&self, body: impl Fn(usize) -> String) -> Option<Write> {
        let old = self
            .open
            .as_ref()
            .and_then(|pull| pull.body.as_deref())
            .unwrap_or_default()
            .replace('\r', "");
        let frame = Frame::of(&old);
        let room = fit::PULL_REQUEST_CHARS.saturating_sub(frame.around("", "").chars().count());
        let body = frame.around(&body(room), "");
        let fields = match &self.open {
            Some(_) if body.split_whitespace().eq(old.split_whitespace()) => return None,
            Some(_) => json!({ "body": body }),
            None => {
                json!({ "title": self.title(), "head": self.head, "base": self.base, "body": body, "draft": true })
            }
        };
        Some(Write::to(&self.repo, "pulls", self.open.as_ref().map(|pull| pull.number), fields))
    }

    /// Returns the PR's address, if there is a PR.
    pub fn carry_out(&self, plan: Plan) -> Result<Option<String>> {
        let (git, branch) = (self.request.git, &self.request.layout.branch);
        if !plan.changes.is_empty() {
            let files = plan.changes.into_iter().map(|(path, _, new)| (path, new)).collect();
            let commit = git.commit_files(&self.branch.parent, &files, &self.title())?;
            git.push(&self.remote, branch, &commit, self.branch.tip.as_deref()).with_context(
                || format!("cannot push {branch} to {}; mend that and run this again", self.remote),
            )?;
        }
        Ok(plan.write.map(|write| self.request.client.write(&write)).transpose()?.or(plan.url))
    }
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
