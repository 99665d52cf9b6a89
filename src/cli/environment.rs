//! What environment variables say: where GitHub and the cache are, and the token.

use std::path::PathBuf;

use super::progress;
use crate::jobs::project::Surroundings;
use crate::outside::github::Environment;

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub fn surroundings() -> Surroundings {
    let own_cache = variable("RELNOTE_CACHE_DIR").map(PathBuf::from);
    Surroundings {
        github: Environment {
            token: variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN")),
            chosen_host: variable("GH_HOST"),
            enterprise_token: variable("GH_ENTERPRISE_TOKEN")
                .or_else(|| variable("GITHUB_ENTERPRISE_TOKEN")),
            api_url: variable("GITHUB_API_URL"),
            graphql_url: variable("GITHUB_GRAPHQL_URL"),
        },
        cache_folder: own_cache.or_else(|| Some(dirs::cache_dir()?.join("relnote"))),
        report: Box::new(progress::reporter()),
    }
}
