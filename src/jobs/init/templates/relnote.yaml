# Settings for relnote. Every key is optional, and the defaults suit Kubernetes.
version: 1

# maps: .relnote/maps       # where `relnote review` keeps editors' overrides
# polish: true              # always make the safe style fixes

# sections:                 # titles and order; these replace the default ones
#   - {title: Features, kinds: [feature, api-change]}
#   - {title: Fixes, kinds: [bug, regression]}

# labels:                   # labels that mean a kind, besides kind/*
#   enhancement: feature

# components:               # areas, and the names that notes call them by
#   widgetd: [widget daemon]

# dedupe:                   # off for all PRs, or for some
#   bump: off
#   revert: {except: [412]}

# rules:                    # error, warning or off, for check, lint and --polish
#   missing-kind: error
#   past-tense: off

# style:
#   code: [widgetd]         # words that belong in backticks
#   names: [GearSet]        # names, as they are spelled

# check:
#   exempt_authors: ["*[bot]"]

# collect:
#   note_from: block-or-title
