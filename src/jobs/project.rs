//! The project that the command runs in: its settings, its maps and its way to GitHub.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::maps::{self, Maps};
use crate::model::limits;
use crate::outside::github::{Client, Endpoint, Environment};
use crate::outside::{Progress, files};
use crate::settings::{self, Config};

/// Where maps are kept unless a flag or a setting says otherwise.
const DEFAULT_MAPS: &str = ".relnote/maps";

pub struct Project {
    pub config: Config,
    /// The folder of the settings, else the repository's root, else this one.
    root: PathBuf,
    pub surroundings: Surroundings,
}

/// What the command line hands to every job.
pub struct Surroundings {
    pub github: Environment,
    pub cache_folder: Option<PathBuf>,
    pub report: Box<dyn Fn(Progress)>,
}

/// The nearest folder that has settings or is a repository's root, relative to this one.
pub fn root() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let is_root =
        |folder: &Path| folder.join(settings::FILE_NAME).exists() || folder.join(".git").exists();
    let depth = here.ancestors().position(is_root).unwrap_or(0);
    std::iter::repeat_n("..", depth).collect()
}

impl Project {
    pub fn load(settings: Option<&Path>, surroundings: Surroundings) -> Result<Self> {
        let root = settings.and_then(Path::parent).map_or_else(root, Path::to_owned);
        let file = match settings {
            Some(path) => Some(files::read(path, limits::SMALL_FILE_BYTES)?),
            None => {
                files::read_if_present(&root.join(settings::FILE_NAME), limits::SMALL_FILE_BYTES)?
            }
        };
        let config = file.map(|file| Config::read(&file.name, &file.text)).transpose()?;
        Ok(Self { config: config.unwrap_or_default(), root, surroundings })
    }

    pub fn say(&self, message: &str) {
        (self.surroundings.report)(Progress::Info(message));
    }

    pub fn warn(&self, message: &str) {
        (self.surroundings.report)(Progress::Warning(message));
    }

    pub fn endpoint(&self, host: &str) -> Result<Endpoint> {
        Endpoint::new(host, &self.surroundings.github)
    }

    /// A client for work that needs a token.
    pub fn sign_in(&self, endpoint: Endpoint) -> Result<Client<'_>> {
        Client::signed_in(endpoint, &self.surroundings.report)
    }

    /// The maps of the given folders, or of the project's own.
    pub fn maps(&self, folders: &[PathBuf]) -> Result<Maps> {
        let found = self.map_files(folders)?;
        let set = self.config.maps.as_ref().map(|_| self.maps_folder());
        let unmade = set.filter(|folder| folders.is_empty() && !folder.exists());
        let empty = folders.iter().filter(|folder| !found.iter().any(|it| it.starts_with(folder)));
        for folder in empty.chain(&unmade) {
            self.warn(&format!(
                "{} has no maps; check the path, or pull if they were published",
                folder.display()
            ));
        }
        let mut maps = read_maps(&found)?;
        let own = [self.maps_folder()];
        for folder in if folders.is_empty() { &own[..] } else { folders } {
            super::review::earlier::add_seen(&mut maps, folder)?;
        }
        Ok(maps)
    }

    /// The project's changelog, as a file or a folder, if it is where projects usually keep it.
    pub fn changelog(&self) -> Option<PathBuf> {
        let paths = ["CHANGELOG", "CHANGELOG.md"].map(|name| self.root.join(name));
        paths.into_iter().find(|path| path.exists())
    }

    pub fn maps_folder(&self) -> PathBuf {
        self.root.join(self.config.maps.as_deref().unwrap_or(Path::new(DEFAULT_MAPS)))
    }

    /// The map files of the given folders, or of the project's own, which need not exist yet.
    pub fn map_files(&self, folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let own = Some(self.maps_folder()).filter(|folder| folders.is_empty() && folder.exists());
        let list = |folder: &PathBuf| {
            if folder.is_file() {
                Ok(vec![folder.clone()])
            } else {
                files::walk(folder, &maps::EXTENSIONS)
            }
        };
        Ok(folders.iter().chain(&own).map(list).collect::<Result<Vec<_>>>()?.concat())
    }
}

pub fn read_maps(paths: &[PathBuf]) -> Result<Maps> {
    Maps::read(
        paths.iter().map(|path| {
            files::read(path, limits::SMALL_FILE_BYTES).map(|file| (file.name, file.text))
        }),
    )
}
