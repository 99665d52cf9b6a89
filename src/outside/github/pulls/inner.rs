//! A PR's *inner* PRs are those that were merged into its branch before it was merged itself.

use anyhow::Result;
use serde::Deserialize;

use super::Pulls;
use crate::outside::github::batch::{self, Job};
use crate::outside::github::replies::{self, Connection};
use crate::outside::github::{Client, queries};

const BRANCH_BATCH: usize = 100;
/// Only a trunk has more merged PRs than these pages hold.
const MOST_PAGES: usize = 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Count {
    total_count: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Merges {
    pull_requests: Connection<Merge>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Merge {
    number: u64,
    merged_at: String,
    base_ref_name: String,
    is_cross_repository: bool,
}

impl Merge {
    fn time(&self) -> u64 {
        replies::seconds(&self.merged_at)
    }
}

impl Pulls<'_> {
    /// Oldest first. [`Pulls::fetch_inner`] finds them.
    pub fn inner(&self, number: u64) -> &[u64] {
        self.cache.inner_pulls.get(&number).map_or(&[], Vec::as_slice)
    }

    /// Finds and fetches the inner PRs of these. A PR from a fork has none, and costs no request.
    pub fn fetch_inner(&mut self, numbers: &[u64]) -> Result<()> {
        let wanted: Vec<(u64, String)> = numbers
            .iter()
            .filter_map(|&number| self.get(number))
            .filter(|pull| pull.is_own_branch && !self.cache.inner_pulls.contains_key(&pull.number))
            .map(|pull| (pull.number, pull.branch.clone()))
            .collect();
        let result = self.online(wanted.len(), |this, client| this.ask_inner(client, &wanted));
        let missing = wanted.iter().filter(|(it, _)| !self.cache.inner_pulls.contains_key(it));
        let missing = missing.map(|(number, _)| format!("the branch of #{number}"));
        self.explain(result, "PR", missing.collect())?;
        let inner: Vec<u64> = numbers.iter().flat_map(|&it| self.inner(it)).copied().collect();
        self.fetch(inner)
    }

    /// Few branches have any PRs, so they are counted in batches before any are listed.
    fn ask_inner(&mut self, client: &Client, wanted: &[(u64, String)]) -> Result<()> {
        let repo = self.repo.clone();
        let mut to_list = Vec::new();
        let mut store = |key: &(u64, String), count: Option<Count>, name: &str| {
            if count.is_some_and(|count| count.total_count > 0) {
                to_list.push(key.clone());
            } else {
                self.store_inner(client, name, key.0, Vec::new());
            }
        };
        let query = |keys: &[(u64, String)]| {
            let branches: Vec<&str> = keys.iter().map(|(_, branch)| branch.as_str()).collect();
            queries::count_merged_into(&repo, &branches)
        };
        let job =
            Job { noun: "branches", batch_size: BRANCH_BATCH, query: &query, store: &mut store };
        batch::run(client, wanted.to_vec(), job)?;
        for (number, branch) in to_list {
            let into = self.merges(client, "baseRefName", &branch)?;
            let from = self.merges(client, "headRefName", &branch)?;
            self.store_inner(client, "", number, carried_by(number, into, &from));
        }
        Ok(())
    }

    fn store_inner(&mut self, client: &Client, name: &str, number: u64, inner: Vec<u64>) {
        self.store(client, name, |cache, _| {
            cache.inner_pulls.insert(number, inner);
        });
    }

    fn merges(&self, client: &Client, side: &str, branch: &str) -> Result<Vec<Merge>> {
        let (mut merges, mut cursor) = (Vec::new(), None);
        for _ in 0..MOST_PAGES {
            let query = queries::merges(&self.repo, side, branch, cursor.as_deref());
            let page: Merges = client.persist(async || queries::ask_whole(client, &query).await)?;
            merges.extend(page.pull_requests.nodes().cloned());
            cursor = page.pull_requests.next_page();
            if cursor.is_none() {
                break;
            }
        }
        Ok(merges)
    }
}

/// Of the PRs `into` a branch, those that one of the PRs `from` it carried. A branch may live on, or
/// its name be used again, so they are those since it was last merged to the same place.
fn carried_by(number: u64, mut into: Vec<Merge>, from: &[Merge]) -> Vec<u64> {
    let Some(outer) = from.iter().find(|merge| merge.number == number) else { return Vec::new() };
    let is_earlier = |merge: &&Merge| {
        !merge.is_cross_repository
            && merge.base_ref_name == outer.base_ref_name
            && merge.time() < outer.time()
    };
    let since = from.iter().filter(is_earlier).map(Merge::time).max().unwrap_or(0);
    into.retain(|merge| since < merge.time() && merge.time() <= outer.time());
    into.sort_by_key(Merge::time);
    into.iter().map(|merge| merge.number).collect()
}
