//! A language model behind the OpenAI chat-completions protocol. Only `suggest` calls it.

pub mod cache;

use std::cell::Cell;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use reqwest::{Url, header};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::retry::{self, Failure};
use super::{Progress, Report, web};
use crate::model::limits;
use crate::text::{excerpt, mentions};

const MOST_TRIES: u32 = 4;
/// What a reply may take beyond the note's own length. Some models reason before they answer.
const SPARE_TOKENS: usize = 2048;
/// How much of a server's complaint is quoted.
const LONGEST_COMPLAINT: usize = 300;

/// Where the model is, and how hard to press it.
pub struct Server {
    pub url: String,
    pub model: String,
    pub key: Option<String>,
    pub timeout: Duration,
    pub most_in_flight: usize,
}

#[derive(Clone, Serialize)]
pub struct Message {
    pub role: &'static str,
    pub content: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    /// The server stopped the model before it had finished.
    pub is_cut_off: bool,
}

/// A reply, or why the server would not take this one note, though it may take another.
pub type ReplyOrRefusal = Result<Reply, String>;

pub struct Client<'a> {
    server: &'a Server,
    url: Url,
    http: reqwest::Client,
    report: Report<'a>,
    /// Some hosted models refuse `temperature` and `max_tokens`.
    takes_options: Cell<bool>,
}

impl<'a> Client<'a> {
    pub fn new(server: &'a Server, report: Report<'a>) -> Result<Self> {
        let url = Url::parse(server.url.trim()).ok();
        let mut url = url.filter(|url| matches!(url.scheme(), "http" | "https")).context(
            "RELNOTE_MODEL_URL is no HTTP address; write it like http://localhost:11434/v1",
        )?;
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{base}/chat/completions"));
        let is_sendable = |key: &String| key.bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(
            server.key.iter().all(is_sendable),
            "RELNOTE_MODEL_KEY holds a space or another character that no key has; set it again"
        );
        let is_plain = url.scheme() == "http";
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        if is_plain && !is_local && server.key.is_some() {
            report(Progress::Warning("RELNOTE_MODEL_KEY is sent unencrypted; prefer https://"));
        }
        // A redirect would take the notes to a host that the user never named.
        let mut builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        if is_local {
            builder = builder.no_proxy();
        }
        let http = web::client(builder, server.timeout, is_plain)?;
        Ok(Self { server, url, http, report, takes_options: Cell::new(true) })
    }

    /// The server's address, without any password or query.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Sends `prompt` and one note a request, and hands each outcome to `keep` as it arrives. After
    /// a failure no further note is sent, but the requests under way are waited for.
    pub fn ask_all(
        &self,
        prompt: &[Message],
        notes: &[&'a str],
        mut keep: impl FnMut(&'a str, ReplyOrRefusal),
    ) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let total = notes.len();
        let progress = |done| (self.report)(Progress::Fetched { done, total, noun: "suggestions" });
        let has_failed = Cell::new(false);
        let requests = notes.iter().take_while(|_| !has_failed.get());
        let requests = requests.map(|&note| async move { (note, self.ask(prompt, note).await) });
        let mut outcomes =
            stream::iter(requests).buffer_unordered(self.server.most_in_flight).enumerate();
        let mut result = Ok(());
        progress(0);
        while let Some((index, (note, outcome))) = runtime.block_on(outcomes.next()) {
            match outcome {
                Ok(outcome) => keep(note, outcome),
                Err(error) => {
                    has_failed.set(true);
                    result = result.and(Err(error));
                }
            }
            progress(index + 1);
        }
        progress(total);
        result
    }

    async fn ask(&self, prompt: &[Message], note: &str) -> Result<ReplyOrRefusal> {
        loop {
            let has_options = self.takes_options.get();
            let attempt = async || self.send(self.body(prompt, note, has_options)).await;
            match retry::persist(MOST_TRIES, self.report, attempt).await? {
                Err(why) if has_options && mentions(&why, &["temperature", "max_tokens"]) => {
                    self.takes_options.set(false);
                }
                outcome => return Ok(outcome),
            }
        }
    }

    fn body(&self, prompt: &[Message], note: &str, has_options: bool) -> Value {
        let messages = [prompt, &[Message { role: "user", content: note.to_owned() }]].concat();
        let mut body = json!({ "model": self.server.model, "messages": messages });
        if has_options {
            body["temperature"] = json!(0);
            body["max_tokens"] = json!(SPARE_TOKENS + note.len() / 2);
        }
        body
    }

    async fn send(&self, body: Value) -> Result<ReplyOrRefusal, Failure> {
        let mut request = self.http.post(self.url.clone());
        if let Some(key) = &self.server.key {
            request = request.bearer_auth(key);
        }
        let request = request.header(header::CONTENT_TYPE, "application/json");
        let sent = request.body(body.to_string()).send().await;
        let mut response = sent.map_err(|error| self.broken(error))?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.broken(error))? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > limits::SMALL_FILE_BYTES {
                return Ok(Ok(Reply { text: String::new(), is_cut_off: true }));
            }
        }
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if !response.status().is_success() {
            return self.refusal(&response, &body);
        }
        let choice = &body["choices"][0];
        if !choice["message"].is_object() {
            return Err(Failure::Final(format!(
                "{} sent no chat completion; check RELNOTE_MODEL_URL, which usually ends in /v1",
                self.origin()
            )));
        }
        let text = self.without_key(choice["message"]["content"].as_str().unwrap_or_default());
        let is_cut_off =
            matches!(choice["finish_reason"].as_str(), Some("length" | "content_filter"));
        Ok(Ok(Reply { text, is_cut_off }))
    }

    fn broken(&self, error: reqwest::Error) -> Failure {
        let origin = self.origin();
        let why = if error.is_timeout() && !error.is_connect() {
            let seconds = self.server.timeout.as_secs();
            format!("{origin} gave no answer in {seconds} s; raise --timeout or lower --jobs")
        } else {
            let cause = web::root_cause(&error.without_url());
            format!("cannot reach {origin} ({cause}); check the server and RELNOTE_MODEL_URL")
        };
        Failure::Passing(why)
    }

    fn refusal(
        &self,
        response: &reqwest::Response,
        body: &Value,
    ) -> Result<ReplyOrRefusal, Failure> {
        let status = response.status();
        let mut why = format!("{} answered {status}", self.origin());
        let places = [&body["error"]["message"], &body["error"], &body["message"], &body["detail"]];
        if let Some(complaint) = places.iter().find_map(|place| place.as_str()) {
            why += &format!(" ({})", excerpt(&self.without_key(complaint), LONGEST_COMPLAINT));
        }
        let wait = response.headers().get(header::RETRY_AFTER);
        let wait = wait.and_then(|value| value.to_str().ok()?.parse().ok());
        match (status.as_u16(), wait) {
            (400 | 413 | 422, _) => Ok(Err(why)),
            (401 | 403, _) => Err(Failure::Final(why + "; check RELNOTE_MODEL_KEY")),
            (408 | 429 | 500.., Some(wait)) => {
                Err(Failure::Limited(why, Duration::from_secs(wait)))
            }
            (408 | 429 | 500.., None) => Err(Failure::Passing(why)),
            _ => Err(Failure::Final(why + "; check RELNOTE_MODEL and RELNOTE_MODEL_URL")),
        }
    }

    /// Some servers quote the key back. A key as short as a word is a local server's placeholder.
    fn without_key(&self, text: &str) -> String {
        const SHORTEST_SECRET: usize = 12;
        match self.server.key.as_ref().filter(|key| key.len() >= SHORTEST_SECRET) {
            Some(key) => text.replace(key, "[key]"),
            None => text.to_owned(),
        }
    }
}
