//! The project that the command runs in: its settings, and what the environment adds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::{self, Config};
use crate::github::{Client, Endpoint, Environment, Report};
use crate::maps::{self, Maps};
use crate::{files, limits};

/// Where maps are kept unless a flag or a setting says otherwise.
const DEFAULT_MAPS: &str = ".relnote/maps";

pub struct Project {
    pub config: Config,
    /// The folder of the settings, else the repository's root, else this one.
    root: PathBuf,
}

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// The nearest folder that has settings or is a repository's root, relative to this one.
pub fn root() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let is_root =
        |folder: &Path| folder.join(config::FILE_NAME).exists() || folder.join(".git").exists();
    let depth = here.ancestors().position(is_root).unwrap_or(0);
    std::iter::repeat_n("..", depth).collect()
}

impl Project {
    pub fn load(settings: Option<&Path>) -> Result<Self> {
        let root = settings.and_then(Path::parent).map_or_else(root, Path::to_owned);
        let file = match settings {
            Some(path) => Some(files::read(path, limits::SMALL_FILE_BYTES)?),
            None => {
                files::read_if_present(&root.join(config::FILE_NAME), limits::SMALL_FILE_BYTES)?
            }
        };
        let config = file.map(|file| Config::read(&file.name, &file.text)).transpose()?;
        Ok(Self { config: config.unwrap_or_default(), root })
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

pub fn cache_folder() -> Option<PathBuf> {
    variable("RELNOTE_CACHE_DIR")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("relnote")))
}

pub fn token_variable() -> Option<String> {
    variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN"))
}

pub fn endpoint(host: &str) -> Result<Endpoint> {
    let environment = Environment {
        token: token_variable(),
        enterprise: variable("GH_HOST").zip(variable("GH_ENTERPRISE_TOKEN")),
        api_url: variable("GITHUB_API_URL"),
        graphql_url: variable("GITHUB_GRAPHQL_URL"),
    };
    Endpoint::new(host, environment)
}

/// A client for work that needs a token.
pub fn sign_in<'a>(endpoint: Endpoint, report: Report<'a>) -> Result<Client<'a>> {
    let token = endpoint.token()?.with_context(|| {
        format!("there is no token for {}; {}", endpoint.host, endpoint.how_to_sign_in())
    })?;
    Client::new(endpoint, Some(token), report)
}

/// A client that uses a token if there is one.
pub fn visit<'a>(endpoint: Endpoint, report: Report<'a>) -> Result<Client<'a>> {
    let token = endpoint.token()?;
    Client::new(endpoint, token, report)
}
