name: CI
on:
  push:
    branches: [main]
  pull_request:
  merge_group:
permissions: {contents: read}
jobs:
  ci:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: {node-version: 20}
      - run: rustup update stable
      - run: .ci/run
