name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # A test installs from this clone.
          persist-credentials: false

      - name: Let bubblewrap make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Make room for two installs of PyTorch
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet

      # Debian, since Ubuntu's chromium is a snap. Privileged, since bubblewrap mounts a /proc of its own.
      - name: Run .ci/run
        run: |
          docker run --rm --init --privileged --shm-size 1g --env PIP_NO_CACHE_DIR=1 --volume "$PWD:/checkout:ro" \
            python:3.11-bookworm bash -c 'cp -r /checkout /vendsim && /vendsim/.ci/run'
