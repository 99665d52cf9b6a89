use anyhow::Result;

use super::Git;

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    pub message: String,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

impl Git {
    /// The commits that `to` has and `from` lacks, newest first and each before its parents.
    /// Both must be commit ids.
    pub fn commits(&self, from: Option<&str>, to: &str) -> Result<Vec<Commit>> {
        let range = from.map_or(to.to_owned(), |from| format!("{from}..{to}"));
        let options =
            ["--date-order", "--no-commit-header", "--encoding=UTF-8", "--format=%H %P%n%B%x00"];
        let log = self.text(&[&["rev-list"], &options[..], &[&range, "--"]].concat())?;
        let commit = |record: &str| {
            let (ids, message) = record.trim_start().split_once('\n')?;
            let mut ids = ids.split_whitespace().map(str::to_owned);
            Some(Commit { id: ids.next()?, parents: ids.collect(), message: message.to_owned() })
        };
        Ok(log.split('\0').filter_map(commit).collect())
    }

    /// The commits of the range, merges aside, that change something under one of the paths.
    pub fn commits_touching(
        &self,
        from: Option<&str>,
        to: &str,
        paths: &[String],
    ) -> Result<Vec<String>> {
        let range = from.map_or(to.to_owned(), |from| format!("{from}..{to}"));
        let mut args = vec!["rev-list", "--full-history", "--no-merges", &range, "--"];
        args.extend(paths.iter().map(String::as_str));
        Ok(self.text(&args)?.lines().map(str::to_owned).collect())
    }

    /// Whether any commit up to `to` has touched the path.
    pub fn has_path(&self, to: &str, path: &str) -> Result<bool> {
        Ok(!self.text(&["rev-list", "--max-count=1", to, "--", path])?.is_empty())
    }
}
