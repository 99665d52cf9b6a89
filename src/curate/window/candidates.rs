//! A note of a candidate, such as v1.2.0-rc.1, reaches operators with the final release.

use crate::model::{Entry, Place, Release};

/// Moves each candidate's notes to its final release, if the upgrade gets that far.
pub fn move_to_finals(entries: &mut [Entry], target: Option<&Release>) {
    let newest = target.or_else(|| entries.iter().flat_map(Entry::releases).max()).cloned();
    for entry in entries {
        let Some(own) = entry.release().filter(|own| own.version().is_prerelease()).cloned() else {
            continue;
        };
        let Some(last) = super::Window::final_of(&own).filter(|last| Some(last) <= newest.as_ref())
        else {
            continue;
        };
        entry.also_in.retain(|other| *other != last);
        entry.also_in.push(own);
        entry.also_in.sort();
        entry.place = Place::In(last);
    }
}
