//! Curates and filters what was read, and tells on stderr what that did.

use anyhow::Result;

use super::flags::{Curating, Shaping};
use super::input::Input;
use super::output;
use super::project::Project;
use crate::curate::{self, Settings, Window};
use crate::formats::maps::Maps;
use crate::jobs::collect::{NO_PULL_RULE, NOT_SELECTED_RULE};
use crate::model::Notes;
use crate::text::count;

pub fn settings<'a>(
    flags: &Curating,
    window: &'a Window,
    maps: &'a Maps,
    project: &'a Project,
) -> Settings<'a> {
    let config = &project.config;
    let dedupe = (!flags.no_dedupe).then_some(&config.switches);
    Settings {
        taxonomy: &config.taxonomy,
        maps,
        window,
        dedupe,
        polish: config.polish.then_some(&config.style),
    }
}

pub fn shape(input: Input, flags: &Shaping, maps: &Maps, project: &Project) -> Result<Notes> {
    let window = flags.curating.window();
    window.check(input.releases, &input.baselines)?;
    let settings = settings(&flags.curating, &window, maps, project);
    let polish = settings.polish.or(flags.polish.then_some(&project.config.style));
    let decided = |rule: &str| {
        input
            .notes
            .decisions
            .iter()
            .filter(|decision| input.noun == "PR" && decision.rule == rule)
            .count()
    };
    let (orphans, unselected) = (decided(NO_PULL_RULE), decided(NOT_SELECTED_RULE));
    let (mut notes, mut tally) = curate::curate(input.notes, Settings { polish, ..settings });
    tally.read += unselected;
    (0..unselected).for_each(|_| tally.count_gone("not selected"));
    let filter = flags.filtering.filter(&project.config.taxonomy);
    filter.slips(&notes.entries).iter().for_each(|slip| output::warn(slip));
    let hidden = filter.apply(&mut notes.entries);

    if flags.explain {
        output::decisions(&notes);
    }
    let unshown = output::findings(&notes.findings, flags.explain);
    let mut summary = tally.summary(input.noun);
    if orphans > 0 {
        summary.push_str(&format!("; {} without a PR", count(orphans, "commit")));
    }
    if unshown > 0 {
        summary.push_str(&format!("; {} to look at", count(unshown, "finding")));
    }
    if !flags.explain && (unshown > 0 || !notes.decisions.is_empty()) {
        summary.push_str(" (see --explain)");
    }
    output::say(&summary);
    if !hidden.is_empty() {
        let urgent = hidden.iter().filter(|entry| entry.is_urgent()).count();
        output::say(&format!(
            "The filters show {} and hide {}, {urgent} of them urgent",
            count(notes.entries.len(), "note"),
            hidden.len()
        ));
    }
    Ok(notes)
}
