//! Headings such as `### Helm chart`, above notes that have their own PRs. Such notes mostly stand
//! on their own, so the heading labels them only where it is all that tells two apart.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::model::Entry;
use crate::text::sameness::Wording;

/// The index of each entry that stands under a topic, with that topic.
#[derive(Default)]
pub struct Topics(Vec<(usize, Arc<str>)>);

impl Topics {
    pub fn add(&mut self, topic: &Arc<str>, entries: Range<usize>) {
        self.0.extend(entries.map(|index| (index, Arc::clone(topic))));
    }

    /// Labels the notes of one release that say the same but for a version, under other topics.
    pub fn label_lookalikes(&self, entries: &mut [Entry]) {
        let mut alike: HashMap<_, Vec<&(usize, Arc<str>)>> = HashMap::default();
        for listed in self.0.iter().filter(|(index, _)| entries[*index].group.is_none()) {
            let entry = &entries[listed.0];
            let unversioned = entry.text.trim_end_matches(|c: char| !c.is_alphabetic() || c == 'v');
            let release = entry.release().map(|release| release.version().clone());
            alike.entry((release, Wording::of(unversioned).key())).or_default().push(listed);
        }
        for lookalikes in alike.into_values() {
            let (first, first_topic) = lookalikes[0];
            let is_other = |(index, topic): &&(usize, Arc<str>)| {
                topic != first_topic && entries[*index].id() != entries[*first].id()
            };
            if lookalikes.iter().any(is_other) {
                for (index, topic) in lookalikes {
                    entries[*index].group = Some(Arc::clone(topic));
                }
            }
        }
    }
}
