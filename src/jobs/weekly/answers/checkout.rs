//! The checkout that keeps a release's draft, and which version of each map is the newest: the
//! user's own file, or the one on the PR's branch or its base.
//!
//! `review` writes its answers into the working tree, where git would refuse to pull over them. So
//! once they are pushed, `publish pr` takes them out again, and keeps the pushed commit under a
//! ref of its own. The next review reads them from there, without the network.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::earlier;
use super::memory::{FileMemory, Memory, fingerprint};
use crate::formats::maps::{self, Maps, edit};
use crate::jobs::weekly::pull_request::branch::{Branch, is_map};
use crate::model::limits;
use crate::outside::files;
use crate::outside::git::Git;
use crate::outside::git::tree::{Blobs, Files};

/// What the names of the refs for the PR's two ends finish in.
const ENDS: [&str; 2] = ["base", "tip"];

pub struct Checkout {
    pub git: Git,
    /// The folder of maps, within the checkout.
    folder: String,
    memory_file: PathBuf,
    /// The ref that holds what was last published from here.
    published_ref: String,
}

/// The newest version of each map.
pub struct Newest {
    pub files: Files,
    /// The files that two people have changed in different ways.
    pub conflicts: Vec<String>,
    /// The files that the user has put back to an earlier state.
    pub put_back: Vec<String>,
}

impl Checkout {
    pub fn new(git: Git, folder: &str) -> Result<Self> {
        let name = format!("relnote/maps-{}", fingerprint(folder.as_bytes()));
        let memory_file =
            git.root.join(git.text(&["rev-parse", "--git-path", &format!("{name}.json")])?);
        let (folder, published_ref) = (folder.to_owned(), format!("refs/{name}"));
        Ok(Self { git, folder, memory_file, published_ref })
    }

    pub fn maps_folder(&self) -> PathBuf {
        self.git.root.join(&self.folder)
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.git.root.join(name)
    }

    /// A file's path as git writes it, if the file is among this checkout's maps.
    fn name_of(&self, path: &Path) -> Option<String> {
        let within = path.strip_prefix(self.maps_folder()).ok()?;
        Some(format!("{}/{}", self.folder, within.to_string_lossy().replace('\\', "/")))
    }

    /// The maps in the working tree.
    pub fn local_maps(&self) -> Result<Files> {
        let (mut found, folder) = (Files::new(), self.maps_folder());
        if folder.is_dir() {
            for path in files::walk(&folder, &maps::EXTENSIONS)? {
                let Some(name) = self.name_of(&path) else { continue };
                let file = files::read(&path, limits::SMALL_FILE_BYTES)?;
                found.insert(name, file.encoding.encode(&file.text));
            }
        }
        Ok(found)
    }

    fn last_published(&self) -> Option<String> {
        self.git.find_commit(&self.published_ref)
    }

    /// Keeps the two ends of the PR as they were just fetched, for the next review.
    pub fn note_fetched(&self, base: &str, tip: &str) -> Result<()> {
        for (end, commit) in ENDS.into_iter().zip([base, tip]) {
            self.git.text(&["update-ref", &format!("{}-{end}", self.published_ref), commit])?;
        }
        Ok(())
    }

    /// The base and the tip of the PR, as `publish pr` last saw them.
    pub(super) fn last_fetched(&self) -> Option<[String; 2]> {
        let [base, tip] =
            ENDS.map(|end| self.git.find_commit(&format!("{}-{end}", self.published_ref)));
        Some([base?, tip?])
    }

    /// The newest maps that can be known offline.
    pub(super) fn maps_for_review(&self, local: Files) -> Result<Files> {
        let Some([base, tip]) = self.last_fetched() else { return Ok(local) };
        let is_ahead = |head: &String| self.git.merge_base(head, &base).as_ref() != Some(head);
        let head = self.git.find_commit("HEAD").filter(is_ahead);
        match Branch::new(&self.git, head.unwrap_or(base), Some(tip), None) {
            Ok(branch) => Ok(self.newest(&branch, local)?.files),
            Err(_) => Ok(local),
        }
    }

    /// Adds krel's sessions and the notes as first seen, from these commits and the working tree.
    pub fn add_earlier_reviews(&self, maps: &mut Maps, commits: &[String]) -> Result<()> {
        let published = self.last_published();
        for commit in commits.iter().chain(&published) {
            earlier::add_from_commit(maps, &self.git, commit, &self.folder)?;
        }
        earlier::add_from_folder(maps, &self.maps_folder())
    }

    fn checked_out(&self) -> Result<Blobs> {
        let head = self.git.find_commit("HEAD");
        head.map_or(Ok(Blobs::new()), |head| self.git.blobs(&head, &self.folder))
    }

    /// Lays the user's `local` changes over the maps of the branch and its base.
    pub fn newest(&self, branch: &Branch, local: Files) -> Result<Newest> {
        let (remote, conflicts) = branch.blobs(&self.folder)?;
        let files = self.git.read_blobs(&remote)?;
        let mut newest = Newest { files, conflicts, put_back: Vec::new() };
        let (memory, checked_out) = (Memory::load(&self.memory_file), self.checked_out()?);
        // The last commit that the checkout shares with the remote.
        let shared = self.git.merge_base("HEAD", &branch.parent);
        let shared =
            shared.map_or(Ok(Blobs::new()), |commit| self.git.blobs(&commit, &self.folder))?;
        for (path, content) in local {
            let (theirs, ours) = (newest.files.get(&path), fingerprint(&content));
            if theirs.is_some_and(|theirs| fingerprint(theirs) == ours) {
                continue;
            }
            let mark = memory.0.get(&path).cloned().unwrap_or_default();
            let is_answer = mark.answered.as_ref() == Some(&ours);
            let is_untouched = !is_answer && mark.local.as_ref() == Some(&ours);
            let started_from_theirs = remote.get(&path).is_some_and(|blob| {
                [&checked_out, &shared].iter().any(|blobs| blobs.get(&path) == Some(blob))
            });
            if is_untouched && theirs.is_some() {
                continue;
            }
            if !is_answer && branch.has_seen(&path, &content)? {
                // An earlier state is either the user's choice, or a file that is out of date.
                let may_be_pulled = mark.checked_out.as_ref() != checked_out.get(&path);
                let is_edited = mark.local.is_some() && !is_untouched && !may_be_pulled;
                if !is_edited && !started_from_theirs {
                    continue;
                }
                newest.put_back.push(path.clone());
            }
            let is_safe = match theirs {
                None => true,
                Some(theirs) => {
                    started_from_theirs
                        || mark.made_from.contains(&fingerprint(theirs))
                        || edit::builds_on(&content, theirs)
                        || (!memory.0.contains_key(&path) && branch.is_own_work(&path)?)
                }
            };
            if !is_safe {
                newest.conflicts.push(path.clone());
            }
            newest.files.insert(path, content);
        }
        newest.conflicts.dedup();
        Ok(newest)
    }

    /// Adds the maps that were published from here and that the remote has lost, as when a PR is
    /// closed and its branch deleted. Returns how many those are.
    pub fn add_lost(&self, branch: &Branch, newest: &mut Files) -> Result<usize> {
        let Some(published) = self.last_published() else { return Ok(0) };
        if self.git.merge_base(&published, &branch.parent).as_ref() == Some(&published) {
            return Ok(0);
        }
        let (blobs, remote) =
            (self.git.blobs(&published, &self.folder)?, branch.blobs(&self.folder)?.0);
        let mut lost = 0;
        for (path, content) in &self.git.read_blobs(&blobs)? {
            if remote.get(path) == blobs.get(path) || newest.get(path) == Some(content) {
                continue;
            }
            let is_newer = match newest.get(path) {
                Some(present) => {
                    branch.has_seen(path, present)?
                        && self.git.ever_held(&published, path, present)?
                }
                None => true,
            };
            if is_newer && is_map(path) && !branch.has_seen(path, content)? {
                newest.insert(path.clone(), content.clone());
                lost += 1;
            }
        }
        Ok(lost)
    }

    /// Notes that `review` has replaced one version of a file with another.
    pub(super) fn note_answer(&self, path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
        let Some(name) = self.name_of(path) else { return Ok(()) };
        let mut memory = Memory::load(&self.memory_file);
        let mark = memory.0.entry(name).or_default();
        mark.answered = Some(fingerprint(new));
        mark.made_from.push(fingerprint(old));
        memory.save(&self.memory_file)
    }

    /// Notes that `commit` has the `published` maps, and takes the answers that are among them out
    /// of the working tree. `local` is what the user had. Returns how many it took out.
    pub fn note_published(&self, commit: &str, local: &Files, published: &Files) -> Result<usize> {
        let _lock = files::lock(&self.maps_folder().join("any"))?;
        self.git.text(&["update-ref", &self.published_ref, commit])?;
        let (mut memory, checked_out) = (Memory::load(&self.memory_file), self.checked_out()?);
        let staged =
            self.git.text(&["diff", "--cached", "--name-only", "-z", "--", &self.folder])?;
        let mut moved = 0;
        for (path, content) in local {
            let (file, mut ours) = (self.path_of(path), Some(fingerprint(content)));
            let on_disk = || std::fs::read(&file).ok().map(|bytes| fingerprint(&bytes));
            let is_published = published.get(path).map(|content| fingerprint(content)) == ours;
            let mark = memory.0.remove(path).unwrap_or_default();
            if mark.answered.is_some() && on_disk().is_some_and(|now| Some(now) != ours) {
                // It was answered again while this run was under way.
                memory.0.insert(path.clone(), mark);
                continue;
            }
            // A new file with a `relnote:` block is an answer too, even if no memory says so.
            let is_answer = mark.answered.is_some()
                || (!checked_out.contains_key(path)
                    && on_disk() == ours
                    && memchr::memmem::find(content, b"\nrelnote:").is_some());
            if is_answer && is_published && !staged.split('\0').any(|own| own == path) {
                if checked_out.contains_key(path) {
                    self.git.text(&["checkout-index", "--force", "--index", "--", path])?;
                } else {
                    std::fs::remove_file(&file)?;
                }
                moved += usize::from(on_disk() != ours);
                ours = on_disk();
            }
            let mark = FileMemory {
                made_from: ours.iter().cloned().collect(),
                local: ours,
                checked_out: checked_out.get(path).cloned(),
                answered: None,
            };
            memory.0.insert(path.clone(), mark);
        }
        memory.save(&self.memory_file)?;
        Ok(moved)
    }
}
