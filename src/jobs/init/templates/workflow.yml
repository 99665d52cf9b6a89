name: Release note
on:
  pull_request:
    types: [opened, edited, reopened, synchronize, labeled, unlabeled]
  merge_group:
permissions: {contents: read, pull-requests: read}
jobs:
  release-note:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7 # for .relnote.yaml
      - uses: OWNER/relnote@VERSION
