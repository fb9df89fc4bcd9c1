name: nightly

on:
  schedule:
    - cron: '12 3 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: npm test -- --project nightly
      - if: always()
        uses: actions/upload-artifact@v6
        with: { name: runs, path: .no502/runs, include-hidden-files: true, if-no-files-found: ignore }

  # The action, used as another repository would use it.
  action:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: ./
        with: { command: run }
