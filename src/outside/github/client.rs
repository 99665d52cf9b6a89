//! One request, and what its failure means.

use std::cell::Cell;
use std::error::Error;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Result, anyhow};
use http::{HeaderMap, Method, StatusCode};
use octocrab::Octocrab;
use serde_json::Value;
use tokio::runtime::Runtime;

use super::endpoint::{self, Endpoint};
use super::permissions;
use crate::outside::{Progress, Report};
use crate::text::excerpt;

/// GitHub itself gives up on a query after ten seconds.
const TIMEOUT: Duration = Duration::from_secs(20);
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// Enough failures in a row to halve a batch down to one PR, and to try that again.
const MOST_STRIKES: u32 = 8;
/// How many of a reply's errors are quoted.
const MOST_COMPLAINTS: usize = 6;

pub struct Client<'a> {
    pub(super) runtime: Runtime,
    rest: Octocrab,
    graphql: Octocrab,
    pub(super) endpoint: Endpoint,
    token: Option<String>,
    pub(super) report: Report<'a>,
    /// GitHub's clock at its last reply, in seconds.
    pub(super) clock: Cell<u64>,
}

#[derive(Debug)]
pub(super) enum Failure {
    /// The query may have been too heavy, or the fault may pass.
    Passing(String),
    Unreachable(String),
    Limited(Duration),
    Missing,
    Final(String),
}

impl Failure {
    /// How long to wait before the next try, or the error to give up with. `strikes` counts the
    /// failures in a row, and this one is added to it.
    pub(super) fn pause(&self, strikes: &mut u32) -> Result<Duration> {
        let backoff = Duration::from_millis(250 << (*strikes).min(4));
        let (weight, wait) = match self {
            Self::Passing(_) => (1, backoff),
            Self::Unreachable(_) => (3, backoff),
            Self::Limited(wait) if *wait <= LONGEST_WAIT => (1, *wait),
            Self::Limited(wait) => {
                return Err(anyhow!(
                    "{}; run this again in {} minutes",
                    self.why(),
                    wait.as_secs().div_ceil(60)
                ));
            }
            Self::Missing | Self::Final(_) => return Err(anyhow!("{}", self.why())),
        };
        *strikes += weight;
        if *strikes > MOST_STRIKES {
            Err(anyhow!("{}, time after time; try again later", self.why()))
        } else {
            Ok(wait)
        }
    }

    pub(super) fn why(&self) -> &str {
        match self {
            Self::Passing(why) | Self::Unreachable(why) | Self::Final(why) => why,
            Self::Limited(_) => "GitHub's rate limit is reached",
            Self::Missing => {
                "GitHub has no such thing, or the token may not see it; check the name and the token"
            }
        }
    }
}

impl<'a> Client<'a> {
    /// A client for work that needs a token.
    pub fn signed_in(endpoint: Endpoint, report: Report<'a>) -> Result<Self> {
        let missing =
            || anyhow!("there is no token for {}; {}", endpoint.host, endpoint.how_to_sign_in());
        let token = endpoint.token()?.ok_or_else(missing)?;
        Self::new(endpoint, Some(token), report)
    }

    pub fn new(endpoint: Endpoint, token: Option<String>, report: Report<'a>) -> Result<Self> {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum keys, but builds anywhere without CMake"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let entered = runtime.enter();
        let http = reqwest::Client::builder().timeout(TIMEOUT).connect_timeout(TIMEOUT / 2);
        // Plain HTTP needs no certificates, so a machine that has none may still use it.
        let is_plain =
            [&endpoint.rest, &endpoint.graphql].iter().all(|url| url.starts_with("http:"));
        let http = if is_plain { http.tls_certs_only([]) } else { http };
        let http = http.build().map_err(|error| {
            anyhow!(
                "cannot set up HTTPS ({}); install the root certificates, which most systems call \
                 `ca-certificates`, or set SSL_CERT_FILE",
                root_cause(&error)
            )
        })?;
        // octocrab sends the token to its base's host only, and would prefix a base's path.
        let connect = |url: &str| -> Result<Octocrab> {
            let mut builder = Octocrab::builder()
                .base_uri(endpoint::origin(url)?)?
                .upload_uri(endpoint::origin(url)?)?;
            if let Some(token) = &token {
                builder = builder.personal_token(token.clone());
            }
            Ok(builder.build_with_reqwest(http.clone())?)
        };
        let (rest, graphql) = (connect(&endpoint.rest)?, connect(&endpoint.graphql)?);
        drop(entered);
        Ok(Self { runtime, rest, graphql, endpoint, token, report, clock: Cell::new(0) })
    }

    /// The reply to a query, which may hold errors beside its data.
    pub(super) async fn query(&self, body: &Value) -> Result<Value, Failure> {
        let (url, needed) = (&self.endpoint.graphql, permissions::READ_PULLS);
        self.send(&self.graphql, Method::POST, url, Some(body), needed).await
    }

    pub(super) async fn request(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, Failure> {
        let needed = permissions::needed_for(&method, path);
        self.send(&self.rest, method, &format!("{}{path}", self.endpoint.rest), body, needed).await
    }

    /// Repeats an attempt, with visible waits, until it works or its failures say to stop.
    pub(super) fn persist<T>(&self, attempt: impl AsyncFn() -> Result<T, Failure>) -> Result<T> {
        self.runtime.block_on(async {
            let mut strikes = 0;
            loop {
                let failure = match attempt().await {
                    Ok(value) => return Ok(value),
                    Err(failure) => failure,
                };
                let time = failure.pause(&mut strikes)?;
                (self.report)(Progress::Waiting { why: failure.why(), time });
                tokio::time::sleep(time).await;
            }
        })
    }

    async fn send(
        &self,
        via: &Octocrab,
        method: Method,
        url: &str,
        body: Option<&Value>,
        permission: &str,
    ) -> Result<Value, Failure> {
        let cut = |error: octocrab::Error| self.transport_failure(&error);
        let request = via.build_request(http::Request::builder().method(method).uri(url), body);
        let response = via
            .execute(request.map_err(|_| Failure::Final(format!("{url} is no web address")))?)
            .await
            .map_err(cut)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let date = header(&headers, "date").and_then(|date| httpdate::parse_http_date(date).ok());
        self.clock.set(seconds(date.unwrap_or_else(SystemTime::now)));
        let text = via.body_to_string(response).await.map_err(cut)?;
        self.judge(status, &headers, serde_json::from_str(&text).ok(), permission)
    }

    fn transport_failure(&self, error: &octocrab::Error) -> Failure {
        let cause = root_cause(error);
        if cause.contains("UnknownIssuer") {
            Failure::Final(format!(
                "this machine does not trust the certificate of {}; update `ca-certificates`, or \
                 set SSL_CERT_FILE to your organisation's root certificate",
                self.endpoint.host
            ))
        } else if causes(error)
            .filter_map(|error| error.downcast_ref::<reqwest::Error>())
            .any(reqwest::Error::is_connect)
        {
            Failure::Unreachable(format!("cannot reach {} ({cause})", self.endpoint.host))
        } else {
            Failure::Passing(format!("the request to GitHub broke off ({cause})"))
        }
    }

    fn judge(
        &self,
        status: StatusCode,
        headers: &HeaderMap,
        reply: Option<Value>,
        permission: &str,
    ) -> Result<Value, Failure> {
        let body = reply.as_ref().unwrap_or(&Value::Null);
        let errors = body["errors"].as_array().map_or(&[][..], Vec::as_slice);
        let messages = [body].into_iter().chain(errors).filter_map(complaint);
        let message = self.quote(&messages.take(MOST_COMPLAINTS).collect::<Vec<_>>().join("; "));
        let number = |name| header(headers, name).and_then(|value| value.parse::<u64>().ok());
        let is_spent = number("x-ratelimit-remaining") == Some(0);
        let says_limit = message.to_lowercase().contains("rate limit")
            || errors.iter().any(|error| {
                error["type"].as_str().is_some_and(|kind| kind.starts_with("RATE_LIMIT"))
            });
        let code = status.as_u16();
        if code == 429 || (says_limit && matches!(code, 200 | 403)) || (code == 403 && is_spent) {
            let reset = number("x-ratelimit-reset")
                .filter(|_| is_spent)
                .map(|at| at.saturating_sub(self.clock.get()));
            return Err(Failure::Limited(Duration::from_secs(
                number("retry-after").or(reset).unwrap_or(60).max(1),
            )));
        }
        match code {
            200..=299 => {
                reply.ok_or_else(|| Failure::Passing("GitHub's reply was cut short".to_owned()))
            }
            401 => Err(Failure::Final(format!(
                "GitHub refused the token ({message}); {}",
                self.endpoint.how_to_sign_in()
            ))),
            403 => Err(permissions::forbidden(&message, permission)),
            404 => Err(Failure::Missing),
            408 | 500..=599 => Err(Failure::Passing(format!("GitHub answered {code}"))),
            _ => Err(Failure::Final(format!("GitHub answered {code} ({message})"))),
        }
    }

    /// A server's words, for a message of ours.
    pub(super) fn quote(&self, message: &str) -> String {
        excerpt(
            &self.token.as_ref().map_or(message.to_owned(), |token| message.replace(token, "***")),
            300,
        )
    }
}

/// One error of a reply, in words. Those of a 422 often have only a field and a code.
fn complaint(error: &Value) -> Option<String> {
    let message = error.as_str().or(error["message"].as_str());
    match (error["field"].as_str(), message.or(error["code"].as_str())) {
        (Some(field), problem) => Some(format!("`{field}`: {}", problem.unwrap_or("invalid"))),
        (None, problem) => problem.map(str::to_owned),
    }
}

fn causes<'e>(error: &'e (dyn Error + 'static)) -> impl Iterator<Item = &'e (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&error| error.source())
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    let cause = causes(error).last().map(ToString::to_string).unwrap_or_default();
    cause.lines().next().unwrap_or_default().to_owned()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

pub(super) fn seconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
