name: Rules
on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install agentweir
        env:
          PACKAGE: ${{ vars.AGENTWEIR_PACKAGE }}
        run: pip install "${PACKAGE:?set the repository variable AGENTWEIR_PACKAGE}"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/agentweir
          key: agentweir-${{ hashFiles('ruleset.lock') }}
      - run: agentweir rules lint --rules .
      - run: agentweir rules test --rules .
      # To give up a critical alert or rule on purpose, add --accept ID in the same pull request.
      - name: Compare alerts
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: agentweir rules diff "$BASE" . samples --format markdown --max-gained 20 --max-lost 20 --keep-critical > diff.md
      - name: Comment
        if: ${{ !cancelled() && hashFiles('diff.md') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          cat diff.md >> "$GITHUB_STEP_SUMMARY"
          # A pull request from a fork may not comment; the summary has the same text.
          gh pr comment "$NUMBER" --body-file diff.md || true
