# Fails when a crate that we patch has a newer compatible release, which would displace the patch for
# whoever requires it. It is apart from CI, so that such a release fails no unrelated change.
name: Upstream releases

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  upstream:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --component rustfmt && rustup default stable
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/downstream upstream
