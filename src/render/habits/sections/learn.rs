//! Learns a project's sections, and finds one for each kind of note that it has never had.

use super::example::{HeadingStyle, PastRelease, seen_sections};
use super::listed::{ListedSection, key_of, sections_of};
use super::order::in_order;
use super::{SectionHabit, SectionHeading, SectionRole, Sections};
use crate::curate::classify;
use crate::model::{Kind, Meaning, Taxonomy};
use crate::render::Layout;
use crate::render::habits::kinds::{KindLabel, label_for};
use crate::render::habits::vote::Vote;
use crate::render::habits::{BulletHabit, Past};

/// Where a project has no section for a kind, its notes go with this broader one.
const BROADER: [(&str, &str); 7] = [
    ("api-change", "feature"),
    ("design", "feature"),
    ("regression", "bug"),
    ("dependency", "cleanup"),
    ("documentation", "cleanup"),
    ("failing-test", "cleanup"),
    ("flake", "cleanup"),
];

impl Sections {
    /// `None` if no past release lists a change.
    pub fn learn(
        past: &Past,
        layout: &Layout,
        taxonomy: &Taxonomy,
        bullet: &BulletHabit,
    ) -> Option<Self> {
        let example =
            |(written, weight)| PastRelease { written, sections: sections_of(written), weight };
        let mut examples: Vec<PastRelease> = past.listing().into_iter().map(example).collect();
        let vote: Vote<bool> =
            examples.iter().filter_map(|it| Some((it.is_sectioned()?, it.weight))).collect();
        let is_sectioned = vote.winner().unwrap_or(true);
        examples.retain(|example| example.is_sectioned() != Some(!is_sectioned));

        let styles: Vote<_> =
            examples.iter().filter_map(|it| Some((it.style()?.key(), it.weight))).collect();
        let winner = styles.winner()?;
        let nearest = examples.iter().find(|it| it.style().is_some_and(|it| it.key() == winner))?;
        let mut style = nearest.style()?;
        let file = nearest.written.file;
        let below_release = nearest.written.heading.map_or(2, |it| file.heading(it).level + 1);
        let top_level = style.top_level().unwrap_or(below_release).min(6);
        if layout.written.changes && is_sectioned {
            let parents = Vec::from_iter(
                layout.changes.iter().map(|it| SectionHeading::plain(top_level, it)),
            );
            if parents.iter().map(|it| &it.title).ne(style.parents.iter().map(|it| &it.title)) {
                style = HeadingStyle {
                    model: Some(SectionHeading::plain(top_level + parents.len(), "title")),
                    parents,
                };
            }
        }

        let mut learner = Learner {
            sections: seen_sections(&examples, &style, top_level),
            is_krels: nearest.written.is_sorted_by_krel(),
            examples: &examples,
            built_in: Sections::built_in(layout, taxonomy, top_level),
            style,
            taxonomy,
        };
        let had =
            |role| examples.iter().flat_map(|it| &it.sections).any(|it| it.habit.role == role);
        let rest = if is_sectioned { learner.sort_by_kind() } else { learner.keep_flat() };
        let is_urgent_apart = if layout.written.urgent {
            layout.urgent.is_some()
        } else {
            had(SectionRole::Urgent)
                || (is_sectioned && layout.urgent.is_some() && !learner.has_urgent_notes())
        };
        let goes_by_kind = bullet.tag_meaning(Meaning::Security).is_some()
            || (is_sectioned && taxonomy.security_section().is_some());
        learner.add_notices(layout);
        let all = in_order(
            learner.sections,
            &examples,
            &learner.built_in,
            learner.style.top_level().is_some(),
        );
        Some(Self {
            rest: all.iter().position(|section| key_of(section.title()) == rest)?,
            all,
            is_urgent_apart,
            is_security_apart: had(SectionRole::Security) || !goes_by_kind,
            top_level,
        })
    }
}

struct Learner<'a> {
    /// The most used first, until they are put in order.
    sections: Vec<SectionHabit>,
    examples: &'a [PastRelease<'a>],
    style: HeadingStyle,
    built_in: Sections,
    is_krels: bool,
    taxonomy: &'a Taxonomy,
}

impl Learner<'_> {
    /// Takes from each section the kind that its heading means, to give the kinds out anew.
    fn labels(&mut self) -> Vec<KindLabel> {
        let label = |section: &mut SectionHabit| {
            let own = section.kinds.pop();
            KindLabel::of(
                if section.role == SectionRole::Changes { section.title() } else { "" },
                own,
            )
        };
        self.sections.iter_mut().map(label).collect()
    }

    /// Returns the key of the one list.
    fn keep_flat(&mut self) -> String {
        let (mut lists, mut apart) = (Vote::default(), Vote::default());
        for example in self.examples {
            let is_dependencies = |section: &&ListedSection| !section.habit.kinds.is_empty();
            let main = example
                .changes()
                .filter(|it| !is_dependencies(it))
                .max_by_key(|it| it.blocks.len());
            main.into_iter().for_each(|section| lists.add(section.key(), example.weight));
            apart.add(example.changes().any(|it| is_dependencies(&it)), example.weight);
        }
        let (labels, dependency) = (self.labels(), Kind::new("dependency"));
        let own = labels.iter().position(|label| label.own.as_ref() == Some(&dependency));
        if let Some(at) = own
            && apart.winner() == Some(true)
        {
            self.sections[at].kinds.push(dependency);
        }
        lists.winner().unwrap_or_default()
    }

    /// Gives each kind a section. Returns the key of the one for the rest.
    fn sort_by_kind(&mut self) -> String {
        let (labels, taxonomy) = (self.labels(), self.taxonomy);
        let is_stock =
            |title: &str| taxonomy.sections.iter().any(|it| key_of(&it.title) == key_of(title));
        let titles = self.examples.iter().flat_map(|example| {
            let sorted = example.changes().filter(|section| section.sorts_by_kind());
            sorted.map(|section| (is_stock(section.habit.title()), example.weight))
        });
        // A project that uses the stock titles would use the others too.
        let uses_stock_titles =
            self.is_krels || titles.collect::<Vote<bool>>().winner() == Some(true);
        let label = |name: &str| label_for(&Kind::new(name), &labels, taxonomy);
        let own_rest = self.sections.iter().position(|section| section.role == SectionRole::Rest);
        let rest = if self.is_krels { own_rest } else { own_rest.or(label("cleanup")) };
        let rest_title =
            if self.is_krels { self.built_in.all[self.built_in.rest].title() } else { "Other" };
        let rest = rest.unwrap_or_else({
            let title = rest_title.to_owned();
            || self.add(title, SectionRole::Rest)
        });
        for kind in taxonomy.kinds().chain(labels.iter().flat_map(|label| &label.own)) {
            let name = kind.as_str();
            let broader =
                BROADER.iter().find(|(narrow, _)| *narrow == name).map(|(_, broad)| *broad);
            let is_minor = name == "cleanup" || broader == Some("cleanup");
            let mut section = label(name);
            if section.is_none() && name == "dependency" {
                section = self.holder_of(kind);
            }
            if section.is_none() && !uses_stock_titles {
                section = broader.and_then(label).or(if is_minor { Some(rest) } else { own_rest });
            }
            let title = taxonomy.section_title(std::slice::from_ref(kind));
            let at = section.unwrap_or_else(|| self.add(title.to_owned(), SectionRole::Changes));
            self.sections[at].kinds.push(kind.clone());
        }
        key_of(self.sections[rest].title())
    }

    /// The section in which most of the notes have stood that read as being of this kind.
    fn holder_of(&self, kind: &Kind) -> Option<usize> {
        const MOST_READ: usize = 32;
        let mut vote = Vote::default();
        for example in self.examples {
            let file = example.written.file;
            for section in example.changes() {
                let blocks = section.blocks.iter().take(MOST_READ);
                for bullet in blocks.flat_map(|&block| file.bullets_in(&(block..block + 1))) {
                    if classify::guess(file.entry(bullet), self.taxonomy).as_ref() == Some(kind) {
                        vote.add(section.key(), example.weight);
                    }
                }
            }
        }
        let key = vote.winner()?;
        self.sections.iter().position(|section| key_of(section.title()) == key)
    }

    /// Whether urgent notes have stood among the others.
    fn has_urgent_notes(&self) -> bool {
        let mut releases = self.examples.iter().map(|example| example.written);
        !self.is_krels
            && releases.any(|it| it.bullets().any(|at| it.file.entry(at).action_required))
    }

    /// Returns the index of the section, which may have been added before.
    fn add(&mut self, title: String, role: SectionRole) -> usize {
        let known = self.sections.iter().position(|it| key_of(it.title()) == key_of(&title));
        known.unwrap_or_else(|| {
            self.sections.push(self.style.section(&title, role, self.built_in.top_level));
            self.sections.len() - 1
        })
    }

    /// Leaves one section for each sort of notice: the most used, or else a new one.
    fn add_notices(&mut self, layout: &Layout) {
        let is_krels_title = layout.urgent == Layout::standard().urgent;
        for role in SectionRole::NOTICES {
            let stock = self.built_in.all[self.built_in.of_role(role)].clone();
            let own = self.sections.iter().find(|section| section.role == role).cloned();
            self.sections.retain(|section| section.role != role);
            let mut section = own.unwrap_or_else(|| {
                let is_foreign = role == SectionRole::Urgent && is_krels_title && !self.is_krels;
                let title = if is_foreign { "Breaking Changes" } else { stock.title() };
                let subtitle = if self.is_krels { stock.subtitle.clone() } else { None };
                SectionHabit {
                    subtitle,
                    ..self.style.section(title, role, self.built_in.top_level)
                }
            });
            if role == SectionRole::Urgent && layout.written.urgent {
                section.heading = section.heading.map(|heading| heading.retitled(stock.title()));
            }
            if role == SectionRole::Urgent && layout.written.urgent_subtitle {
                section.subtitle = stock.subtitle;
            }
            self.sections.push(section);
        }
    }
}
