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
      - uses: actions/checkout@v7
      # Other projects get a released binary. This one checks with the code under review.
      - id: cache
        uses: actions/cache@v6
        with:
          path: target/debug/relnote
          key: relnote-${{ hashFiles('Cargo.lock', 'src/**') }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: rustup update stable && cargo build --locked
      - uses: ./
        with: {binary: target/debug/relnote}
