//! The cache of PRs: one file for each repository. The file is always replaced whole, so two runs
//! can share it. It holds its own checksum, and a damaged one is ignored and filled again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::model::{PullData, Repo};
use crate::text::stable_hash;

const FORMAT: &str = "relnote-cache-2";

/// Everything in it was true at `synced_at`, or later.
#[derive(Default, Serialize, Deserialize)]
pub struct Cache {
    /// By GitHub's clock, as is `filled_at`. Zero until something is stored.
    pub synced_at: u64,
    pub filled_at: u64,
    /// The repository's present name, if it was renamed.
    pub name: Option<Repo>,
    pub pulls: BTreeMap<u64, Record>,
    /// Each commit's merged PRs. `None` is a commit that GitHub did not have.
    pub commits: BTreeMap<String, Option<Vec<u64>>>,
    /// For a merged PR, the PRs that had been merged into its branch.
    pub inner_pulls: BTreeMap<u64, Vec<u64>>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// `None` is a number that is no PR.
    pub pull: Option<PullData>,
    pub fetched_at: u64,
}

pub fn path(folder: &Path, host: &str, repo: &Repo) -> PathBuf {
    let host = host.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    folder.join(host).join(format!("{}.json", repo.as_str().to_lowercase()))
}

fn header(body: &[u8]) -> String {
    format!("{FORMAT} {:016x}\n", stable_hash(body.iter().copied()))
}

impl Cache {
    /// `None` if the file is missing, damaged or of another version.
    pub fn load(path: &Path) -> Option<Self> {
        let bytes = fs::read(path).ok()?;
        let (head, body) = bytes.split_at_checked(header(&[]).len())?;
        if head != header(body).as_bytes() {
            return None;
        }
        serde_json::from_slice(body).ok()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut folder = fs::DirBuilder::new();
        // The repository may be private, so other users must not read the cache.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        if let Some(parent) = path.parent() {
            folder.recursive(true).create(parent)?;
        }
        let body = serde_json::to_vec(self)?;
        crate::outside::files::replace(path, &[header(&body).as_bytes(), &body].concat())
    }
}
