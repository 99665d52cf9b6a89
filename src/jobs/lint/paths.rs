//! Which files `lint` reads.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::formats::maps;
use crate::jobs::load;
use crate::model::limits;
use crate::outside::files;

/// A folder means its markdown and its maps, but not its other YAML.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_linted = |path: &Path| {
        let is_named_map = || path.parent().is_some_and(|folder| folder.ends_with("maps"));
        let holds_map = || {
            files::read(path, limits::SMALL_FILE_BYTES)
                .is_ok_and(|file| file.text.contains("releasenote:"))
        };
        files::has_extension(path, &load::MARKDOWN) || is_named_map() || holds_map()
    };
    let mut expanded = Vec::new();
    for path in paths {
        if path.is_dir() {
            let before = expanded.len();
            expanded.extend(
                files::walk(path, &[load::MARKDOWN, maps::EXTENSIONS].concat())?
                    .into_iter()
                    .filter(|path| is_linted(path)),
            );
            ensure!(
                expanded.len() > before,
                "{} holds no markdown and no maps; name the files themselves",
                path.display()
            );
        } else {
            expanded.push(path.clone());
        }
    }
    Ok(expanded)
}
