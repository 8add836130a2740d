name: test

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 4 1 * *"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Take the newest dependencies, once a month
        if: github.event_name == 'schedule'
        run: make lock ARGS=--upgrade && git diff requirements.txt
      # The runner has Chrome. With CI set, a test that lacks it or Poppler fails rather than skips.
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-liberation poppler-utils
      - run: make test test-newest
        env:
          CI: "true"
      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: reports
          path: |
            reports/*.html
            reports/*.pdf
            results/*.csv
            results/manifest.json
