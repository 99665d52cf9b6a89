# Blocks named `release-note:TYPE`, one note each, published under lines in capitals.
description:
  type_from: fence
  types: [bug, enhancement, feature, new-resource, new-data-source, new-guide, new-ephemeral,
          new-function, new-action, new-list-resource, breaking-change, deprecation, security, doc,
          note, none]
labels:
  improvement: enhancement
  new-datasource: new-data-source
  "changelog: no-release-note": none
sections:
  - {title: SECURITY, kinds: [security]}
  - {title: NOTES, kinds: [note, cleanup, dependency, design, failing-test, flake]}
  - {title: DEPRECATIONS, kinds: [deprecation]}
  - title: FEATURES
    kinds: [feature, new-resource, new-data-source, new-guide, new-ephemeral, new-function,
            new-action, new-list-resource]
  - {title: ENHANCEMENTS, kinds: [enhancement, api-change]}
  - {title: BUG FIXES, kinds: [bug, regression]}
  - {title: DOCS, kinds: [documentation]}
layout: {urgent: BREAKING CHANGES}
