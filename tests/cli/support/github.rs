//! A GitHub on loopback that knows `example/widgets` and answers what relnote asks.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use regex::Regex;
use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

pub const TOKEN: &str = "mock-token";

#[derive(Clone, Default)]
pub struct Pull {
    pub title: String,
    pub body: String,
    /// Empty for a deleted account.
    pub author: String,
    pub labels: Vec<String>,
    /// The merge commit is the last.
    pub commits: Vec<String>,
    pub edits: usize,
    /// The branch that it was merged into, if that matters.
    pub base: &'static str,
    /// Its branch, if that is not in a fork.
    pub own_branch: Option<&'static str>,
}

pub struct Fault {
    /// It strikes the next request whose method and path contain this.
    pub on: &'static str,
    pub status: u16,
    pub header: &'static str,
    pub body: &'static str,
}

#[derive(Default)]
pub struct State {
    pub pulls: BTreeMap<u64, Pull>,
    pub opened: Vec<Value>,
    pub releases: Vec<Value>,
    pub tags: Vec<&'static str>,
    pub faults: VecDeque<Fault>,
    pub broken: Vec<u64>,
    /// A query for more PRs than this times out.
    pub heaviest: Option<usize>,
    /// The method and URL of each request.
    pub log: Vec<String>,
    pub pulls_served: usize,
}

pub struct GitHub {
    pub url: String,
    state: Arc<Mutex<State>>,
    server: Arc<Server>,
}

impl GitHub {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let state = Arc::new(Mutex::new(State::default()));
        let github = Self {
            url: format!("http://{}", server.server_addr()),
            state: state.clone(),
            server: server.clone(),
        };
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap_or(Value::Null);
                let token =
                    request.headers().iter().find(|header| header.field.equiv("authorization"));
                let token = token.map(|header| header.value.to_string());
                let line = format!("{} {}", request.method(), request.url());
                let (status, header, text) = state.lock().unwrap().answer(line, token, body);
                let mut response = Response::from_string(text).with_status_code(status);
                header.parse::<Header>().into_iter().for_each(|header| response.add_header(header));
                let _ = request.respond(response);
            }
        });
        github
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn edit(&self, number: u64, body: String) {
        let mut state = self.state();
        let pull = state.pulls.get_mut(&number).unwrap();
        (pull.body, pull.edits) = (body, pull.edits + 1);
    }

    pub fn fail(&self, on: &'static str, status: u16, header: &'static str, body: &'static str) {
        self.state().faults.push_back(Fault { on, status, header, body });
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state().log)
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl State {
    fn answer(
        &mut self,
        line: String,
        token: Option<String>,
        body: Value,
    ) -> (u16, &'static str, String) {
        self.log.push(line.clone());
        if let Some(fault) = self.faults.pop_front_if(|fault| line.contains(fault.on)) {
            return (fault.status, fault.header, fault.body.to_owned());
        }
        let (status, reply) = match token {
            Some(token) if !token.ends_with(TOKEN) => {
                (401, json!({ "message": format!("Bad credentials: {token}") }))
            }
            None if !line.starts_with("GET") => {
                (401, json!({ "message": "Requires authentication" }))
            }
            _ if line.ends_with("/graphql") => self.graphql(&body),
            _ => self
                .rest(&line.replace("/api/v3", ""), body)
                .map_or((404, json!({})), |reply| (200, reply)),
        };
        (status, "", reply.to_string())
    }

    fn node(&self, number: u64) -> Value {
        let Some(pull) = self.pulls.get(&number) else { return Value::Null };
        let author = match pull.author.strip_suffix("[bot]") {
            Some(login) => json!({ "__typename": "Bot", "login": login }),
            None if pull.author.is_empty() => Value::Null,
            None => json!({ "__typename": "User", "login": pull.author }),
        };
        json!({
            "number": number, "title": pull.title, "body": pull.body, "author": author, "merged": true,
            "updatedAt": format!("2020-01-01T00:00:{:02}Z", pull.edits), "baseRefName": pull.base,
            "headRefName": pull.own_branch.unwrap_or("topic"), "isCrossRepository": pull.own_branch.is_none(),
            "mergedAt": format!("{}-01-01T00:00:00Z", 2000 + number),
            "mergeCommit": { "oid": pull.commits.last() }, "labels": labels(pull, 0),
            "repository": { "nameWithOwner": "example/widgets" },
        })
    }

    fn graphql(&mut self, request: &Value) -> (u16, Value) {
        static FIELD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?:(\w+): )?(?:pullRequest\(number: (\d+)|object\(oid: "(\w+))"#).unwrap()
        });
        let query = request["query"].as_str().unwrap();
        if !["widgets", "old-name"].contains(&request["variables"]["name"].as_str().unwrap()) {
            return (
                200,
                json!({ "data": { "repository": null }, "errors": [{ "type": "NOT_FOUND", "path": ["repository"] }] }),
            );
        }
        if self.heaviest.is_some_and(|most| query.matches("pullRequest(").count() > most) {
            return (502, json!({ "message": "timed out" }));
        }
        let mut repository = json!({ "nameWithOwner": "example/widgets" });
        let mut errors = Vec::new();
        for field in FIELD.captures_iter(query) {
            let number = field.get(2).map(|number| number.as_str().parse::<u64>().unwrap());
            match (field.get(1).map(|alias| alias.as_str()), number) {
                (None, Some(number)) => {
                    repository["pullRequest"] =
                        json!({ "labels": labels(&self.pulls[&number], 100) })
                }
                (Some(alias), Some(number))
                    if self.broken.contains(&number) || !self.pulls.contains_key(&number) =>
                {
                    let kind = if self.broken.contains(&number) {
                        "SERVICE_UNAVAILABLE"
                    } else {
                        "NOT_FOUND"
                    };
                    errors.push(
                        json!({ "type": kind, "path": ["repository", alias], "message": "no" }),
                    );
                    repository[alias] = Value::Null;
                }
                (Some(alias), Some(number)) => {
                    self.pulls_served += 1;
                    repository[alias] = self.node(number);
                }
                (alias, None) => {
                    let owners = self
                        .pulls
                        .iter()
                        .filter(|(_, pull)| pull.commits.iter().any(|id| *id == field[3]));
                    let nodes: Vec<Value> = owners.map(|(number, _)| self.node(*number)).collect();
                    repository[alias.unwrap()] =
                        json!({ "associatedPullRequests": { "nodes": nodes } });
                }
            }
        }
        static BY_BRANCH: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?:(\w+): )?pullRequests\((\w+RefName): \$(\w+)").unwrap()
        });
        for field in BY_BRANCH.captures_iter(query) {
            let mut nodes: Vec<Value> =
                self.pulls.keys().map(|number| self.node(*number)).collect();
            nodes.retain(|node| node[&field[2]] == request["variables"][&field[3]]);
            repository[field.get(1).map_or("pullRequests", |alias| alias.as_str())] =
                json!({ "totalCount": nodes.len(), "nodes": nodes });
        }
        if query.contains("UPDATED_AT") {
            let mut nodes: Vec<Value> =
                self.pulls.keys().map(|number| self.node(*number)).collect();
            nodes.sort_by_key(|node| std::cmp::Reverse(node["updatedAt"].to_string()));
            repository["pullRequests"] =
                json!({ "nodes": nodes, "pageInfo": { "hasNextPage": false } });
        }
        (200, json!({ "data": { "repository": repository }, "errors": errors }))
    }

    fn rest(&mut self, line: &str, mut body: Value) -> Option<Value> {
        let (method, url) = line.split_once(' ')?;
        let parts: Vec<&str> = url.split('?').next()?.split('/').skip(1).collect();
        let written =
            if parts.get(3) == Some(&"releases") { &mut self.releases } else { &mut self.opened };
        Some(match (method, &parts[..]) {
            ("GET", ["user"]) => json!({ "login": "dev-a" }),
            ("GET", ["repos", owner, name]) => {
                json!({ "full_name": format!("{owner}/{name}"), "default_branch": "main" })
            }
            ("GET", ["repos", _, _, "git", "ref", "tags", tag @ ..])
                if self.tags.contains(&&*tag.join("/")) =>
            {
                json!({})
            }
            ("GET", ["repos", _, _, _]) => written.clone().into(),
            ("GET", ["repos", _, _, "pulls", number]) => {
                let number: u64 = number.parse().ok()?;
                let pull = self.pulls.get(&number)?;
                json!({ "number": number, "body": pull.body, "user": { "login": pull.author }, "labels": labels(pull, 0)["nodes"] })
            }
            ("POST", _) => {
                let id = written.len() + 1;
                let from = body["head"].take();
                let (owner, branch) = from.as_str().and_then(|from| from.split_once(':')).unzip();
                let own_fork = format!("{}/{}", owner.unwrap_or_default(), parts[2]);
                let repo = body["head_repo"].as_str().unwrap_or(&own_fork);
                let head = json!({ "ref": branch, "repo": { "full_name": repo } });
                let own = json!({ "id": id, "number": id, "state": "open", "from": from, "head": head, "html_url": format!("https://example.com/{id}") });
                body.as_object_mut()?.append(&mut own.as_object()?.clone());
                written.push(body.clone());
                body
            }
            ("PATCH", [.., id]) => {
                let item = written.get_mut(id.parse::<usize>().ok()? - 1)?;
                item.as_object_mut()?.append(body.as_object_mut()?);
                item.clone()
            }
            _ => return None,
        })
    }
}

fn labels(pull: &Pull, from: usize) -> Value {
    let nodes: Vec<Value> =
        pull.labels.iter().skip(from).take(100).map(|name| json!({ "name": name })).collect();
    json!({ "nodes": nodes, "pageInfo": { "hasNextPage": pull.labels.len() > from + 100, "endCursor": "100" } })
}
