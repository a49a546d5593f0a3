name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  MODEL_SOURCE: huggingface
  WORKBOOK_CACHE: ${{ github.workspace }}/.cache

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: .cache
          key: ${{ matrix.os }}-${{ hashFiles('scripts/setup/**') }}
      - name: Lint, types, tests and a short live run
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Tests, and every lesson on recorded replies
        if: runner.os != 'Linux'
        run: npm test
