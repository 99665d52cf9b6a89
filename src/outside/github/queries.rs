//! The GraphQL that relnote sends. Only numbers and commit ids are written into a query; names
//! and cursors go as variables.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::permissions::{READ_PULLS, forbidden};
use crate::model::Repo;
use crate::outside::retry::Failure;

const PULL_FRAGMENT: &str = "fragment P on PullRequest { number title body merged updatedAt \
    headRefName isCrossRepository author { __typename login } mergeCommit { oid } \
    labels(first: 100) { nodes { name } pageInfo { hasNextPage endCursor } } }";

/// `texts` are the names and values of the variables that `fields` uses.
fn request(repo: &Repo, fields: &str, fragment: &str, texts: &[(&str, Option<&str>)]) -> Value {
    let mut declared = String::new();
    let mut variables = json!({ "owner": repo.owner(), "name": repo.name() });
    for &(name, text) in texts {
        declared += &format!(", ${name}: String");
        variables[name] = text.into();
    }
    let query = format!(
        "query($owner: String!, $name: String!{declared}) {{ repository(owner: $owner, name: $name) \
         {{ nameWithOwner {fields} }} }} {fragment}"
    );
    json!({ "query": query, "variables": variables })
}

/// The field that answers the key at `index` of a batch.
pub fn alias(index: usize) -> String {
    format!("a{index}")
}

pub fn pulls(repo: &Repo, numbers: &[u64]) -> Value {
    let field =
        |(index, number)| format!("{}: pullRequest(number: {number}) {{ ...P }} ", alias(index));
    request(repo, &numbers.iter().enumerate().map(field).collect::<String>(), PULL_FRAGMENT, &[])
}

pub fn commits(repo: &Repo, ids: &[String]) -> Value {
    let fragment = "fragment C on Commit { associatedPullRequests(first: 25) { nodes { number merged repository { nameWithOwner } } } }";
    let field = |(index, id)| format!("{}: object(oid: \"{id}\") {{ ...C }} ", alias(index));
    request(repo, &ids.iter().enumerate().map(field).collect::<String>(), fragment, &[])
}

pub fn more_labels(repo: &Repo, number: u64, cursor: &str) -> Value {
    let fields = format!(
        "pullRequest(number: {number}) {{ labels(first: 100, after: $after) {{ nodes {{ name }} pageInfo {{ hasNextPage endCursor }} }} }}"
    );
    request(repo, &fields, "", &[("after", Some(cursor))])
}

pub fn recently_updated(repo: &Repo, cursor: Option<&str>) -> Value {
    let fields = "pullRequests(states: MERGED, first: 100, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) \
        { nodes { number updatedAt mergeCommit { oid } } pageInfo { hasNextPage endCursor } }";
    request(repo, fields, "", &[("after", cursor)])
}

/// How many PRs were merged into each branch.
pub fn count_merged_into(repo: &Repo, branches: &[&str]) -> Value {
    let names: Vec<String> = (0..branches.len()).map(alias).collect();
    let field = |name: &String| {
        format!(
            "{name}: pullRequests(baseRefName: ${name}, states: MERGED, first: 1) {{ totalCount }} "
        )
    };
    let texts: Vec<_> = names.iter().zip(branches).map(|(name, it)| (&**name, Some(*it))).collect();
    request(repo, &names.iter().map(field).collect::<String>(), "", &texts)
}

/// The merged PRs whose `side`, `baseRefName` or `headRefName`, is this branch. Newest first.
pub fn merges(repo: &Repo, side: &str, branch: &str, cursor: Option<&str>) -> Value {
    let fields = format!(
        "pullRequests({side}: $branch, states: MERGED, first: 100, after: $after, orderBy: {{field: CREATED_AT, direction: DESC}}) \
         {{ nodes {{ number mergedAt baseRefName isCrossRepository }} pageInfo {{ hasNextPage endCursor }} }}"
    );
    request(repo, &fields, "", &[("branch", Some(branch)), ("after", cursor)])
}

/// A reply's repository, and the errors about single fields of it.
pub struct Answer {
    pub repository: Value,
    pub errors: Vec<Value>,
}

pub async fn ask(client: &Client<'_>, query: &Value) -> Result<Answer, Failure> {
    let no_repo = || {
        let (owner, name) = (text(&query["variables"]["owner"]), text(&query["variables"]["name"]));
        Failure::Final(format!(
            "{} has no repository {owner}/{name} that the token may read; check --repo and the token",
            client.endpoint.host
        ))
    };
    let mut reply = match client.query(query).await {
        Err(Failure::Missing(_)) => {
            return Err(Failure::Final(format!(
                "{} has no GraphQL API; check GITHUB_API_URL",
                client.endpoint.graphql
            )));
        }
        reply => reply?,
    };
    let errors = reply["errors"].as_array().cloned().unwrap_or_default();
    // Asking again, or for less, cannot mend a missing permission.
    let is_refusal =
        |error: &&Value| matches!(text(&error["type"]), "FORBIDDEN" | "INSUFFICIENT_SCOPES");
    if let Some(refusal) = errors.iter().find(is_refusal) {
        return Err(forbidden(&client.quote(text(&refusal["message"])), READ_PULLS));
    }
    if let Some(repository) =
        reply.pointer_mut("/data/repository").filter(|found| found.is_object())
    {
        return Ok(Answer { repository: repository.take(), errors });
    }
    let error = errors.first().unwrap_or(&Value::Null);
    let why = format!("GitHub could not run the query ({})", client.quote(text(&error["message"])));
    Err(match text(&error["type"]) {
        "NOT_FOUND" => no_repo(),
        _ => Failure::Passing(why),
    })
}

/// As [`ask`], for a query that is of no use unless all of it is answered.
pub async fn ask_whole<T: DeserializeOwned>(
    client: &Client<'_>,
    query: &Value,
) -> Result<T, Failure> {
    let answer = ask(client, query).await?;
    match answer.errors.first() {
        Some(error) => Err(Failure::Passing(format!(
            "GitHub answered in part ({})",
            client.quote(text(&error["message"]))
        ))),
        None => serde_json::from_value(answer.repository)
            .map_err(|error| Failure::Passing(format!("GitHub answered in part ({error})"))),
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
