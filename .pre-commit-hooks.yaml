- id: relnote-lint
  name: relnote lint
  description: Checks the notes of changelogs, release-note drafts and maps.
  entry: relnote lint
  language: rust
  files: '(?i)((^|/)(changelog|release-notes)[^/]*(/.*)?\.md|(^|/)(\.relnote|release-notes)/maps/[^/]+\.ya?ml)$'
  # Other projects' changelogs are not yours to mend.
  exclude: '(?i)(^|/)(_?vendor(ed)?|third[_-]?party|node_modules)/'
