//! Holds the notes against the bullets that their release already has.

use std::collections::VecDeque;

use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::credit;
use super::file::File;
use super::mentions::{Mention, Mentions};
use crate::model::{Entry, PullId};
use crate::text::blank::Blank;
use crate::text::{digest, excerpt, lines};

#[derive(Default)]
pub struct Differences<'a> {
    /// The notes that the release lacks.
    pub missing: Vec<&'a Entry>,
    /// Each bullet that says something else now, with its note.
    pub outdated: Vec<(usize, &'a Entry)>,
    /// The bullets that none of the notes stands for.
    pub gone: Vec<usize>,
    pub warnings: Vec<String>,
}

/// Equal for two texts that differ only in layout, escapes, the urgency marker or a full stop.
fn key(text: &str) -> String {
    digest(text.trim_end_matches('.'))
}

/// An entry's text alone, and in the two ways that its group may be written with it.
fn keys(entry: &Entry) -> Vec<String> {
    let with_group = |group| [entry.whole_text(), format!("{group}\n- {}", entry.text)];
    let texts = entry.group.iter().flat_map(with_group).chain([entry.text.clone()]);
    texts.map(|text| key(&text)).collect()
}

fn line_keys(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| key(lines::heading(line).map_or(line, |(_, title)| title)))
}

/// What the release has, ready to be looked up.
struct Listed<'a> {
    file: &'a File<'a>,
    by_text: HashMap<(PullId, String), Vec<usize>>,
    by_pull: HashMap<PullId, VecDeque<usize>>,
    /// The keys of its entries and of its lines.
    texts: HashSet<String>,
    /// The bullets that a note stands for.
    claimed: HashSet<usize>,
}

impl<'a> Listed<'a> {
    fn new(file: &'a File<'a>, bullets: &[usize]) -> Self {
        let (mut by_text, mut by_pull) =
            (HashMap::<_, Vec<_>>::default(), HashMap::<_, VecDeque<_>>::default());
        for &bullet in bullets {
            let entry = file.entry(bullet);
            let mut keys = keys(entry);
            // A paragraph under the bullet may be an editor's, and not part of the note.
            keys.extend(
                entry
                    .text
                    .split_once("\n\n")
                    .filter(|_| !file.bullet_text(bullet).contains('\n'))
                    .map(|(own, _)| key(own)),
            );
            // A label that is left with one credited child reads as part of that note.
            keys.extend(
                entry
                    .text
                    .rsplit_once('\n')
                    .and_then(|(_, last)| lines::after_marker(last.trim_start()))
                    .map(key),
            );
            for id in entry.ids() {
                keys.iter().for_each(|key| {
                    by_text.entry((id.clone(), key.clone())).or_default().push(bullet)
                });
                by_pull.entry(id).or_default().push_back(bullet);
            }
        }
        let release = file.request.release;
        let entries =
            file.outline.notes.entries.iter().filter(|entry| entry.release() == Some(release));
        let lines =
            file.blocks_of(release).flat_map(|(_, block)| line_keys(file.block_text(block)));
        let texts = entries.flat_map(keys).chain(lines).collect();
        Self { file, by_text, by_pull, texts, claimed: HashSet::default() }
    }

    /// Whether the release has a note without a PR, as an entry or line by line.
    fn has_text(&self, entry: &Entry) -> bool {
        let body: Vec<&str> =
            entry.text.lines().filter(|line| lines::heading(line).is_none()).collect();
        let body = if body.is_empty() { entry.text.clone() } else { body.join("\n") };
        keys(entry).iter().any(|key| self.texts.contains(key))
            || line_keys(&body).all(|key| self.texts.contains(&key))
    }

    /// The bullets that credit one of a note's PRs and say the same as it.
    fn saying(&self, entry: &Entry) -> Result<Option<Vec<usize>>> {
        let keys = keys(entry);
        let pairs =
            entry.ids().flat_map(|id| keys.iter().map(move |key| (id.clone(), key.clone())));
        let same: Vec<usize> =
            pairs.filter_map(|pair| self.by_text.get(&pair)).flatten().copied().collect();
        if !same.is_empty() {
            return Ok(Some(same));
        }
        // A template may add words of its own, or write no credit at all.
        let written = credit::from_template(self.file.request, entry)?;
        let Some(written) =
            written.filter(|bullet| line_keys(bullet).all(|key| self.texts.contains(&key)))
        else {
            return Ok(None);
        };
        let own = entry.ids().filter_map(|id| self.by_pull.get(&id)).flatten().copied();
        Ok(Some(
            own.filter(|&bullet| key(self.file.bullet_text(bullet)) == key(&written)).collect(),
        ))
    }

    /// Claims the first free bullet that credits one of a note's PRs.
    fn claim_any(&mut self, entry: &Entry) -> Option<usize> {
        entry.ids().find_map(|id| {
            let bullets = self.by_pull.get_mut(&id)?;
            std::iter::from_fn(|| bullets.pop_front()).find(|&bullet| {
                self.file.entry(bullet).notice == entry.notice && self.claimed.insert(bullet)
            })
        })
    }
}

fn not_marked_urgent(file: &File, entry: &Entry, bullets: &[usize]) -> Option<String> {
    let is_marked = bullets.iter().any(|&bullet| file.entry(bullet).action_required);
    (entry.action_required && !bullets.is_empty() && !is_marked)
        .then(|| format!("{} is urgent, but its bullet is not; move it by hand", entry.name()))
}

pub fn compare<'a>(file: &'a File<'a>, bullets: &[usize]) -> Result<Differences<'a>> {
    let request = file.request;
    let mut listed = Listed::new(file, bullets);
    let mut found = Differences::default();
    let mut unmatched = Vec::new();
    for entry in &request.notes.entries {
        if entry.pulls.is_empty() {
            match (listed.has_text(entry), request.keep_edits) {
                (true, _) => {}
                (false, false) => found.missing.push(entry),
                (false, true) => found.warnings.push(format!(
                    "\"{}\" is not added: without a PR, it cannot be told from a bullet that was edited; add it by hand",
                    excerpt(&entry.text, 60)
                )),
            }
            continue;
        }
        let Some(same) = listed.saying(entry)? else {
            unmatched.push(entry);
            continue;
        };
        found.warnings.extend(not_marked_urgent(file, entry, &same));
        let credited: HashSet<PullId> =
            same.iter().flat_map(|&bullet| file.entry(bullet).ids()).collect();
        if same.is_empty() || request.keep_edits || entry.ids().all(|id| credited.contains(&id)) {
            listed.claimed.extend(same);
        } else {
            unmatched.push(entry);
        }
    }
    // Changing a bullet that others stand under would move them, so its whole block is left alone.
    let parents = bullets
        .iter()
        .filter(|&&bullet| file.bullet(bullet).has_children && !listed.claimed.contains(&bullet));
    let mut frozen = HashSet::default();
    for &parent in parents.filter(|_| !request.keep_edits) {
        frozen.insert(file.bullet(parent).block);
        let name = file.entry(parent).name();
        found.warnings.push(format!(
            "the bullet of {name} is out of date, but others stand under it; edit them by hand"
        ));
    }
    let is_free = |bullet: &usize| !frozen.contains(&file.bullet(*bullet).block);
    let mentions = Mentions::within(file);
    for entry in unmatched {
        let is_listed = |id: PullId| listed.by_pull.contains_key(&id);
        // With `keep_edits`, a merged note is missing if the PR whose text it shows is.
        if request.keep_edits && entry.id().is_some_and(is_listed) {
            let bullet = listed.claim_any(entry);
            let (name, text) = (entry.name(), excerpt(&entry.text, 60));
            found.warnings.extend(match bullet {
                Some(bullet) => not_marked_urgent(file, entry, &[bullet]),
                None => Some(format!("{name} has a bullet, so its further note \"{text}\" is not added; add it by hand")),
            });
        } else if let Some(bullet) =
            (!request.keep_edits).then(|| listed.claim_any(entry)).flatten()
        {
            found.outdated.extend(is_free(&bullet).then_some((bullet, entry)));
        } else {
            match mentions.of(entry) {
                Some(Mention::WithItsWords) => continue,
                Some(Mention::At(origin)) => found.warnings.push(format!(
                    "{} is added, though {origin} mentions it; if that is its note, delete one of the two",
                    entry.name()
                )),
                None => {}
            }
            found.missing.push(entry);
        }
    }
    let repos: HashSet<_> =
        request.notes.entries.iter().flat_map(Entry::ids).map(|id| id.repo).collect();
    // What collecting would never give is an editor's: a notice, or another repository's PR.
    let is_ours = |&bullet: &usize| {
        let entry = file.entry(bullet);
        entry.notice.is_none()
            && Blank::of(&entry.text).is_none()
            && entry.ids().all(|id| repos.contains(&id.repo))
    };
    let unclaimed = bullets
        .iter()
        .copied()
        .filter(|bullet| !request.keep_edits && !listed.claimed.contains(bullet));
    found.gone = unclaimed.filter(is_free).filter(is_ours).collect();
    if request.notes.home.is_none() {
        spare_doubtful_links(file, &mut found);
    }
    Ok(found)
}

/// Notes that name no repository are taken to be of the one that the file links. If it links
/// several, no linked bullet goes.
fn spare_doubtful_links(file: &File, found: &mut Differences) {
    let pulls = file.outline.notes.entries.iter().flat_map(|entry| &entry.pulls);
    let linked: HashSet<_> = pulls.filter_map(|pull| pull.repo.as_ref()).collect();
    if linked.len() < 2 {
        return;
    }
    let is_linked = |bullet: &usize| file.entry(*bullet).pulls.iter().any(|it| it.repo.is_some());
    for bullet in found.gone.extract_if(.., |bullet| is_linked(bullet)) {
        found.warnings.push(format!(
            "{} stays, since the notes may be another repository's; to remove it, pass --repo OWNER/NAME",
            file.entry(bullet).name()
        ));
    }
}
