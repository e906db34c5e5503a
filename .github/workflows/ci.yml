# All checks are in .ci/run; this only provides the Debian 12 machine that it expects.
# It passes actionlint, but has not yet run on GitHub.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    container:
      image: node:22-bookworm
      options: --privileged --init # the tests start a Docker engine of their own
      volumes: ["scratch:/tmp"] # its layers cannot lie on the container's own overlay
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the tests update from released commits
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Prepare the machine
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends python3-venv
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
