# polish: true              # always make the safe style fixes

# sections:                 # titles and order; these replace the preset's
#   - {title: Features, kinds: [feature, api-change]}
#   - {title: Fixes, kinds: [bug, regression]}

# labels:                   # what a label means: a kind, action-required, security or none
#   type/feature: feature
#   skip-changelog: none

# layout:
#   links: plain            # (#12, @ana) in place of links
#   intro: Changes since `{previous}`.

# exclude:                  # PRs that are never published
#   authors: ["*[bot]"]

# rules:                    # error, warning or off, for check, lint and --polish
#   missing-kind: error
#   past-tense: off

# check:
#   exempt_authors: ["*[bot]"]
