name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          cache: npm
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/proflens
            ~/.cargo/registry
            target
          key: test-${{ hashFiles('Cargo.lock', 'wasm-pack.toml') }}
          restore-keys: test-
      - run: .ci/run
        env:
          # Ubuntu's own Chromium is a snap, which the tests cannot drive.
          CHROMIUM: google-chrome
