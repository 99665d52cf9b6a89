//! What environment variables say: where GitHub and the cache are, and the token.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::outside::github::{Client, Endpoint, Environment, Report};

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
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
