//! Commits the draft and its maps on a branch, pushes it, and opens or updates a draft PR. Each
//! step looks at what is already there, so running it again finishes an interrupted job.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};

use serde_json::json;

use super::body;
use super::branch::Files;
use super::target::Target;
use crate::formats::draft::Draft;
use crate::formats::draft::edits::{self, Edits, Present};
use crate::formats::draft::frame::Frame;
use crate::formats::maps::{Maps, Sources, seen};
use crate::model::{Notes, PullId, Repo};
use crate::outside::files;
use crate::outside::github::rest::Write;
use crate::render::{self, Options, fit};

pub struct ChangedFile {
    pub path: String,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

pub struct Plan {
    pub changes: Vec<ChangedFile>,
    pub write: Option<Write>,
    /// The PR that is already open.
    pub url: Option<String>,
}

pub enum Outcome {
    Ready(Plan),
    /// An existing draft holds editors' work. It is in the working tree, unless it is given.
    Refused(Edits, Option<Draft>),
}

impl Target<'_> {
    fn draft_from(&self, read: impl Fn(&str) -> Result<Option<Vec<u8>>>) -> Result<Draft> {
        let text = |path: &String| {
            read(path)?
                .map(|bytes| files::decode(path.clone(), &bytes).map(|file| file.text))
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
        sources: &Sources,
        maps: &Maps,
        options: Options,
    ) -> Result<Outcome> {
        let (layout, taxonomy) = (&self.request.layout, options.taxonomy);
        let existing = self.existing_drafts()?;
        let options = Options { release: Some(self.request.release.as_str()), ..options };
        let (draft, warning) =
            render::draft::render(notes, &self.hand_written(&existing)?, options)?;
        warning.inspect(|warning| (self.request.warn)(warning));
        let contents = draft.contents(&layout.draft, taxonomy)?;
        let present =
            Present { contents: &contents, sources, decisions: &notes.decisions, maps, taxonomy };
        let mut corrected = BTreeSet::new();
        for (old, is_local) in &existing {
            let edits = edits::find(&old.contents(&layout.draft, taxonomy)?, &present);
            if !edits.is_empty() {
                return Ok(Outcome::Refused(edits, (!is_local).then(|| old.clone())));
            }
            corrected.extend(edits.corrected);
        }
        if !corrected.is_empty() {
            let names: Vec<String> = corrected.iter().map(PullId::to_string).collect();
            (self.request.warn)(&format!(
                "{} now read differently from both krel's markdown and its JSON. That is taken for \
                 their authors' corrections; if it was an editor's wording, put it back with \
                 `relnote review --pr N`",
                names.join(", ")
            ));
        }
        if self.branch.base_moved(&layout.draft)? {
            (self.request.warn)(&format!(
                "{base} has changed the draft since the PR's branch left it. Its edits are kept, but \
                 if GitHub shows a conflict, run `git merge -X ours {base}` on the branch",
                base = self.base
            ));
        }
        let mut files = self.map_files.clone();
        files.extend(
            [(&layout.draft, draft.markdown), (&layout.json, draft.json)]
                .map(|(path, text)| (path.clone(), text.unwrap_or_default().into())),
        );
        let seen_path = format!("{}/{}", layout.maps, seen::FILE_NAME);
        files.extend(maps.seen_file(sources)?.map(|text| (seen_path, text.into())));
        let changes = self.changes(files)?;
        let is_reviewed = |pull: &PullId| {
            maps.notes(pull, sources).iter().all(|note| note.is_reviewed && note.change.is_none())
        };
        let is_unmerged = self.branch.parent != self.branch.base;
        // With nothing new to commit, the body is that of the branch's last commit.
        let last = if changes.is_empty() {
            format!("{}^", self.branch.parent)
        } else {
            self.branch.parent.clone()
        };
        let write = (!changes.is_empty() || is_unmerged).then(|| {
            let old = self.draft_at(&last)?.contents(&layout.draft, taxonomy)?;
            Ok::<_, anyhow::Error>(self.request_for(|most| {
                body::write(old.notes(), contents.notes(), notes, &is_reviewed, most)
            }))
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

    fn changes(&self, files: Files) -> Result<Vec<ChangedFile>> {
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
            .map(|(old, path, new)| ChangedFile { path, old, new })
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
                let mut fields = json!({ "title": self.title(), "head": self.head.label(), "base": self.base, "body": body, "draft": true });
                // An organisation can hold several forks, which only their names tell apart.
                let is_ambiguous =
                    |head: &&Repo| !head.name().eq_ignore_ascii_case(self.repo.name());
                if let Some(head) = self.head.repo.as_ref().filter(is_ambiguous) {
                    fields["head_repo"] = head.as_str().into();
                }
                fields
            }
        };
        Some(Write::to(&self.repo, "pulls", self.open.as_ref().map(|pull| pull.number), fields))
    }

    /// Pushes the plan's changes, if it has any. Returns how many answers then left the working tree.
    pub fn push(&self, changes: Vec<ChangedFile>) -> Result<usize> {
        let mut commit = self.branch.parent.clone();
        let (git, branch) = (self.request.git, &self.request.layout.branch);
        if !changes.is_empty() {
            let files = changes.into_iter().map(|file| (file.path, file.new)).collect();
            commit = git.commit_files(&self.branch.parent, &files, &self.title())?;
            git.push(&self.remote, branch, &commit, self.branch.tip.as_deref()).with_context(
                || format!("cannot push {branch} to {}; mend that and run this again", self.remote),
            )?;
        }
        self.checkout.note_fetched(&self.branch.base, &commit)?;
        self.checkout.note_published(&commit, &self.local_maps, &self.map_files)
    }
}
