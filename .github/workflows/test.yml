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
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Take the newest dependencies, once a month
        if: github.event_name == 'schedule'
        run: make lock ARGS=--upgrade && git diff requirements.txt
      - run: make test
      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports-${{ matrix.python }}
          path: |
            reports/report.*
            results/*.csv
            results/manifest.json
