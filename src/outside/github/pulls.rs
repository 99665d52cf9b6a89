//! A repository's PRs, from the cache where it is still true and from GitHub otherwise.

mod inner;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::batch::{self, Job};
use super::cache::{self, Cache, Record};
use super::replies::{self, CommitPulls, Connection, MoreLabels, Updates};
use super::{Client, queries};
use crate::model::{PullData, Repo};

use crate::outside::Progress;
use crate::text::{count, list_some};

const PULL_BATCH: usize = 50;
const COMMIT_BATCH: usize = 100;
/// How much of a commit's id a message shows.
const SHORT_ID: usize = 12;
/// GitHub's listing can lag behind an edit by this many seconds.
const SYNC_MARGIN: u64 = 300;
/// Renaming a label or an account moves no `updatedAt`, so a cache is refilled after a month.
const LIFETIME: u64 = 30 * 24 * 3600;
/// How much work a killed run can lose.
const SAVE_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum CacheUse {
    Check,
    Ignore,
}

pub struct Pulls<'a> {
    /// `None` is offline.
    client: Option<&'a Client<'a>>,
    repo: Repo,
    file: Option<PathBuf>,
    cache: Cache,
    /// When to write what is not yet in the file.
    save_at: Option<Instant>,
}

/// A repository's cache, before GitHub has been asked whether it is still true.
pub struct Unchecked {
    repo: Repo,
    file: Option<PathBuf>,
    cache: Cache,
}

impl<'a> Pulls<'a> {
    pub fn open(
        client: Option<&'a Client<'a>>,
        host: &str,
        repo: &Repo,
        folder: Option<&Path>,
        usage: CacheUse,
    ) -> Result<Self> {
        Self::check(Self::load(host, repo, folder, usage), client)
    }

    /// The first half of [`Pulls::open`], which another thread can do.
    pub fn load(host: &str, repo: &Repo, folder: Option<&Path>, usage: CacheUse) -> Unchecked {
        let file = folder.map(|folder| cache::path(folder, host, repo));
        let cache = match usage {
            CacheUse::Check => file.as_deref().and_then(Cache::load),
            CacheUse::Ignore => None,
        };
        Unchecked { repo: repo.clone(), file, cache: cache.unwrap_or_default() }
    }

    /// The second half, which forgets the PRs that have changed.
    pub fn check(loaded: Unchecked, client: Option<&'a Client<'a>>) -> Result<Self> {
        let Unchecked { repo, file, cache } = loaded;
        let mut pulls = Self { client, repo, file, cache, save_at: None };
        if let Some(client) = client
            && pulls.cache.synced_at > 0
        {
            pulls
                .forget_changed(client)
                .map_err(|error| anyhow!("cannot ask GitHub which PRs have changed: {error}"))?;
        }
        Ok(pulls)
    }

    /// The repository's present name.
    pub fn repo(&self) -> &Repo {
        self.cache.name.as_ref().unwrap_or(&self.repo)
    }

    pub fn get(&self, number: u64) -> Option<&PullData> {
        self.cache.pulls.get(&number)?.pull.as_ref()
    }

    pub fn of_commit(&self, id: &str) -> &[u64] {
        self.cache.commits.get(id).and_then(Option::as_deref).unwrap_or_default()
    }

    fn forget_changed(&mut self, client: &Client) -> Result<()> {
        let cache = &mut self.cache;
        let horizon = cache.synced_at.saturating_sub(SYNC_MARGIN);
        // Pages are fetched one by one, and PRs six batches at a time. With more pages than this,
        // it is quicker to fetch every PR again.
        let most_pages = 2 + cache.pulls.len() / (4 * PULL_BATCH);
        let (mut cursor, mut started) = (None, None);
        cache.commits.retain(|_, pulls| pulls.is_some());
        let contents = |cache: &Cache| (cache.pulls.len(), cache.commits.len(), cache.name.clone());
        let before = contents(cache);
        for earlier_pages in 0..most_pages {
            let query = queries::recently_updated(&self.repo, cursor.as_deref());
            let updates: Updates =
                client.persist(async || queries::ask_whole(client, &query).await)?;
            let now = *started.get_or_insert(client.clock.get());
            if now.saturating_sub(cache.filled_at) > LIFETIME {
                break;
            }
            cache.name = Some(updates.name_with_owner);
            let page = updates.pull_requests;
            for node in page.nodes() {
                let (number, updated_at) = (node.number, replies::seconds(&node.updated_at));
                // `updatedAt` counts whole seconds, so an edit just after a fetch may not move it.
                let is_current = |record: &Record| {
                    record.pull.as_ref().is_some_and(|pull| {
                        pull.updated_at == updated_at && pull.merge_commit.is_some()
                    }) && updated_at.saturating_add(1) < record.fetched_at
                };
                if !cache.pulls.get(&number).is_some_and(is_current) {
                    cache.pulls.remove(&number);
                    let commit = node.merge_commit.as_ref().map_or("", |commit| &commit.oid);
                    if cache
                        .commits
                        .get(commit)
                        .is_some_and(|known| !known.iter().flatten().any(|n| *n == number))
                    {
                        cache.commits.remove(commit);
                    }
                }
            }
            let is_past_horizon =
                page.nodes().any(|node| replies::seconds(&node.updated_at) < horizon);
            cursor = if is_past_horizon { None } else { page.next_page() };
            if cursor.is_none() {
                // A cache that is all still true is not worth writing again for its time alone,
                // unless that spares the next run a page.
                if earlier_pages > 0 || contents(cache) != before {
                    self.save_at = Some(Instant::now());
                }
                cache.synced_at = now;
                return Ok(());
            }
        }
        *cache = Cache::default();
        Ok(())
    }

    pub fn fetch(&mut self, numbers: impl IntoIterator<Item = u64>) -> Result<()> {
        // GraphQL's integers end here, and so do PR numbers.
        let is_wanted = |number: &u64| {
            (1..=i32::MAX as u64).contains(number) && !self.cache.pulls.contains_key(number)
        };
        let wanted: BTreeSet<u64> = numbers.into_iter().filter(is_wanted).collect();
        let result = self.online(wanted.len(), |this, client| {
            let repo = this.repo.clone();
            let mut unfinished = Vec::new();
            let mut store = |&number: &u64, node: Option<replies::Pull>, name: &str| {
                let cursor = node.as_ref().and_then(|pull| pull.labels.as_ref()?.next_page());
                match (node.map(PullData::from), cursor) {
                    (Some(pull), Some(cursor)) => unfinished.push((pull, cursor)),
                    (pull, _) => this.store(client, name, |cache, fetched_at| {
                        cache.pulls.insert(number, Record { pull, fetched_at });
                    }),
                }
            };
            let query = |numbers: &[u64]| queries::pulls(&repo, numbers);
            batch::run(
                client,
                wanted.iter().copied().collect(),
                Job { noun: "PRs", batch_size: PULL_BATCH, query: &query, store: &mut store },
            )?;
            unfinished
                .into_iter()
                .try_for_each(|(pull, cursor)| this.finish_labels(client, pull, cursor))
        });
        let missing = wanted.iter().filter(|number| !self.cache.pulls.contains_key(number));
        self.explain(result, "PR", missing.map(|number| format!("#{number}")).collect())
    }

    fn finish_labels(&mut self, client: &Client, mut pull: PullData, cursor: String) -> Result<()> {
        const MOST_PAGES: usize = 20;
        let mut cursor = Some(cursor);
        for _ in 0..MOST_PAGES {
            let Some(after) = cursor else { break };
            let query = queries::more_labels(&self.repo, pull.number, &after);
            let more: MoreLabels =
                client.persist(async || queries::ask_whole(client, &query).await)?;
            let labels = more.pull_request.labels;
            pull.labels.extend(labels.iter().flat_map(Connection::nodes).map(|l| l.name.clone()));
            cursor = labels.and_then(|labels| labels.next_page());
        }
        self.store(client, "", |cache, fetched_at| {
            cache.pulls.insert(pull.number, Record { pull: Some(pull), fetched_at });
        });
        Ok(())
    }

    /// Asks which PRs these commits belong to, and fetches those. The ids must be whole.
    pub fn fetch_commits(&mut self, ids: &[&str]) -> Result<()> {
        let unknown = ids.iter().filter(|id| !self.cache.commits.contains_key(**id));
        let wanted: BTreeSet<String> = unknown.map(|id| (*id).to_owned()).collect();
        let result = self.online(wanted.len(), |this, client| {
            let repo = this.repo.clone();
            let mut store = |id: &String, node: Option<CommitPulls>, name: &str| {
                let numbers = node.map(|commit| {
                    let pulls = commit.associated_pull_requests.nodes();
                    let ours = pulls.filter(|p| p.merged && p.repository.name_with_owner == name);
                    ours.map(|pull| pull.number).collect()
                });
                this.store(client, name, |cache, _| {
                    cache.commits.insert(id.clone(), numbers);
                });
            };
            let query = |ids: &[String]| queries::commits(&repo, ids);
            batch::run(
                client,
                wanted.iter().cloned().collect(),
                Job { noun: "commits", batch_size: COMMIT_BATCH, query: &query, store: &mut store },
            )
        });
        let missing = wanted.iter().filter(|id| !self.cache.commits.contains_key(*id));
        self.explain(
            result,
            "commit",
            missing.map(|id| id.chars().take(SHORT_ID).collect()).collect(),
        )?;
        let numbers: Vec<u64> = ids.iter().flat_map(|id| self.of_commit(id)).copied().collect();
        self.fetch(numbers)
    }

    fn online(
        &mut self,
        wanted: usize,
        fetch: impl FnOnce(&mut Self, &Client) -> Result<()>,
    ) -> Result<()> {
        match self.client {
            _ if wanted == 0 => Ok(()),
            Some(client) => fetch(self, client),
            None => Err(anyhow!("the cache lacks them; run once without --offline")),
        }
    }

    fn explain(&self, result: Result<()>, noun: &str, missing: Vec<String>) -> Result<()> {
        const MOST_NAMED: usize = 100;
        result.map_err(|error| {
            let names = list_some(&missing, MOST_NAMED);
            let kept = if self.client.is_some() { " The next run resumes from here." } else { "" };
            anyhow!(
                "cannot get {}: {error}\nMissing: {names}\nNothing was written.{kept}",
                count(missing.len(), noun)
            )
        })
    }

    fn store(&mut self, client: &Client, name: &str, insert: impl FnOnce(&mut Cache, u64)) {
        let now = client.clock.get();
        if self.cache.synced_at == 0 {
            (self.cache.synced_at, self.cache.filled_at) = (now, now);
        }
        if let Some(name) = Repo::parse(name) {
            self.cache.name = Some(name);
        }
        insert(&mut self.cache, now);
        if *self.save_at.get_or_insert_with(|| Instant::now() + SAVE_EVERY) <= Instant::now() {
            let started = Instant::now();
            self.save();
            // However large the file grows, saving takes a twentieth of the time at most.
            self.save_at = Some(Instant::now() + SAVE_EVERY.max(started.elapsed() * 20));
        }
    }

    fn save(&mut self) {
        let (Some(client), Some(file), Some(_)) = (self.client, &self.file, self.save_at.take())
        else {
            return;
        };
        if let Err(error) = self.cache.save(file) {
            (client.report)(Progress::Warning(&format!(
                "the cache is not kept: {error:#}; set RELNOTE_CACHE_DIR"
            )));
            self.file = None;
        }
    }
}

/// A run that fails keeps what it fetched, too.
impl Drop for Pulls<'_> {
    fn drop(&mut self) {
        self.save();
    }
}
