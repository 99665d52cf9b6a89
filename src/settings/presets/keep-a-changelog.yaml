# A `release-note` block, or else the title, under the six headings of Keep a Changelog.
collect: {note_from: block-or-title}
description:
  type_from: label
  types: [fixed, added, changed, deprecated, removed, security]
sections:
  - {title: Added, kinds: [feature]}
  - {title: Changed, kinds: [cleanup, api-change, dependency, design, documentation]}
  - {title: Deprecated, kinds: [deprecation]}
  - {title: Removed, kinds: [removal]}
  - {title: Fixed, kinds: [bug, regression, failing-test, flake]}
  - {title: Security, kinds: [security]}
layout: {urgent: null}
