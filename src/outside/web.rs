//! Sets up HTTP, for GitHub and the language model alike.

use std::error::Error;
use std::time::Duration;

use anyhow::{Chain, Result, anyhow};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A client that gives each request this long. Plain HTTP needs no certificates, so a machine that
/// has none may still use it.
pub fn client(
    mut builder: reqwest::ClientBuilder,
    timeout: Duration,
    is_plain_http: bool,
) -> Result<reqwest::Client> {
    #[expect(deprecated, reason = "ring lacks post-quantum keys, but builds without CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    if is_plain_http {
        builder = builder.tls_certs_only([]);
    }
    builder.timeout(timeout).connect_timeout(CONNECT_TIMEOUT).build().map_err(|error| {
        anyhow!(
            "cannot set up HTTPS ({}); install the root certificates, which most systems call \
             `ca-certificates`, or set SSL_CERT_FILE",
            root_cause(&error)
        )
    })
}

/// The first line of the innermost error, which says most.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let cause = Chain::new(error).last().map(ToString::to_string).unwrap_or_default();
    cause.lines().next().unwrap_or_default().to_owned()
}
