name: Test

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
  linux:
    runs-on: ubuntu-24.04
    # Ubuntu's chromium is a snap, and the system packages are named as Debian names them.
    container:
      image: debian:12
      options: --init --shm-size 1g
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make python3
      - uses: actions/checkout@v4
      - run: make test

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # A runner's desktop is nobody's, so the live tests may type and click on it.
      DESKHAND_TEST_ON_THIS_DESKTOP: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: python -m pip install -e ".[dev]"
      - run: mypy daemon parsers service
      # The rest of the suite is written for Linux.
      - run: pytest tests/desktop/test_live.py tests/desktop/test_frame.py
      - run: deskhand demo
        timeout-minutes: 15
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: demo-${{ matrix.os }}
          path: deskhand-demo
          if-no-files-found: ignore
