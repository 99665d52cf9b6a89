# A `release-notes` block of tagged lines, published as one flat list.
description:
  block: release-notes
  type_from: line
  types: [BUGFIX, FEATURE, ENHANCEMENT, PERF, CHANGE, SECURITY]
sections:
  - {title: SECURITY, kinds: [security]}
  - {title: CHANGE, kinds: [api-change, deprecation]}
  - {title: FEATURE, kinds: [feature]}
  - {title: ENHANCEMENT, kinds: [enhancement, design, documentation, dependency, cleanup]}
  - {title: PERF, kinds: [performance]}
  - {title: BUGFIX, kinds: [bug, regression, failing-test, flake]}
layout: {links: plain, urgent: null}
rules: {misspelled-block: error}
