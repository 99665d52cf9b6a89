//! Which permission a request needs, so that a refusal can name it.

use http::Method;

use crate::outside::retry::Failure;

/// What the queries of `collect` need.
pub const READ_PULLS: &str = "`pull-requests: read` and `contents: read`";

/// What a REST request needs. `path` is `/repos/OWNER/NAME/…`, or `/user`.
pub fn needed_for(method: &Method, path: &str) -> &'static str {
    let collection = path.split(['/', '?']).nth(4);
    match (collection, *method == Method::GET) {
        (Some("pulls"), true) => "`pull-requests: read`",
        (Some("pulls"), false) => {
            "`pull-requests: write`. In Actions, the repository must also allow Actions to create \
             PRs; to open one in another's repository, use a classic token with `public_repo`"
        }
        // Drafts are listed only for those who may write.
        (Some("releases"), true) => "`contents: write`",
        (Some("releases"), false) => {
            "`contents: write`. To tag a commit whose workflows differ from the default branch's, \
             it also needs `workflows: write`; or push the tag first"
        }
        (Some("git"), _) => "`contents: read`",
        _ if path == "/user" => "to be a person's",
        _ => "`metadata: read` on that repository",
    }
}

pub(super) fn forbidden(message: &str, needed: &str) -> Failure {
    Failure::Final(format!("GitHub forbids this ({message}); the token needs {needed}"))
}
