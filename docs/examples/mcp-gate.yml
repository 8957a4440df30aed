# Gates the tools that an MCP server lists today. Save it in .github/workflows, and fill in OWNER and COMMIT.
# For a real model, put its name in the place of mock, and make the baseline with it too.
name: tool definitions
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with: {repository: OWNER/tooltrial, ref: COMMIT, path: .tooltrial}
      - uses: actions/setup-go@v6
        with: {go-version: "1.26", cache-dependency-path: .tooltrial/go.sum}
      - run: go install -C .tooltrial ./cmd/tooltrial
      - run: tooltrial tools --mcp-config .mcp.json > tools.json
      - run: tooltrial run suite.yaml --model mock --repeat auto --margin 0.1 --baseline baseline.jsonl --report summary.md
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - if: ${{ !cancelled() && hashFiles('summary.md') != '' }}
        run: cat summary.md >> "$GITHUB_STEP_SUMMARY"
