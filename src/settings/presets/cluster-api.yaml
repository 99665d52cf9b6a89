# The PR's title is its note, and an emoji in front of it gives the section.
collect: {note_from: title}
description:
  type_from: title
  types: [🐛, ✨, ⚠️, 📖, 🌱]
labels: {🚀: none, ":rocket:": none, area/documentation: documentation}
# The list of changed modules says what Dependabot did.
exclude: {authors: ["dependabot[bot]"]}
sections:
  - {title: ":memo: Proposals", kinds: [design]}
  - {title: ":sparkles: New Features", kinds: [feature, api-change]}
  - {title: ":bug: Bug Fixes", kinds: [bug, regression]}
  - {title: ":seedling: Others", kinds: [cleanup, dependency, deprecation, failing-test, flake]}
  - {title: ":book: Documentation", kinds: [documentation]}
layout: {links: plain, urgent: ":warning: Breaking Changes"}
dedupe: {bump: off}
