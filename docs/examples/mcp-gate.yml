# Gates the tools that an MCP server lists today. Save it in .github/workflows, and fill in OWNER and COMMIT.
# For a real model, put its name in the place of mock. The base side is the tools.json of the pull request's base.
name: tool definitions
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 2} # the merge, and its first parent
      - uses: actions/checkout@v5
        with: {repository: OWNER/tooltrial, ref: COMMIT, path: .tooltrial}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache-dependency-path: .tooltrial/go.sum}
      - run: go install -C .tooltrial ./cmd/tooltrial
      - run: tooltrial tools --mcp-config .mcp.json > tools.json
      - run: git diff --exit-code tools.json # or the next pull request's base side would be stale
      - run: tooltrial run suite.yaml --model mock --against HEAD^ --margin 0.1 --report summary.md
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - if: ${{ !cancelled() && hashFiles('summary.md') != '' }}
        run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
