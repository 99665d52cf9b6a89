//! What one checkout remembers of each map file between runs. It lies in git's own folder, so it is
//! never committed. Without it, relnote goes by git's history alone.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::model::limits;
use crate::outside::files;
use crate::text::stable_hash;

/// By each file's path within the checkout.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory(pub BTreeMap<String, FileMemory>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileMemory {
    /// The fingerprint of the user's file at the end of the last `publish pr`.
    pub local: Option<String>,
    /// The file's blob in `HEAD` at that time.
    pub checked_out: Option<String>,
    /// The fingerprint of what `review` has written since.
    pub answered: Option<String>,
    /// The fingerprints of the versions that the user's file was made from.
    pub made_from: Vec<String>,
}

impl Memory {
    pub fn load(path: &Path) -> Self {
        let file = files::read(path, limits::FILE_BYTES).ok();
        file.and_then(|file| serde_json::from_str(&file.text).ok()).unwrap_or_default()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::create(path, &serde_json::to_vec(self)?)
    }
}

/// The same for either kind of line end, since git may change those.
pub fn fingerprint(content: &[u8]) -> String {
    format!("{:016x}", stable_hash(content.iter().copied().filter(|byte| *byte != b'\r')))
}
