# An example: a sweep in three shards, gated after merging. In another repository,
# write tooltrial/tooltrial@COMMIT in place of ./ and give a real model and its key.
name: shards
on: workflow_dispatch
permissions:
  contents: read
jobs:
  sweep:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          command: sweep
          files: suites/examples/shop.yaml
          model: mock
          counts: 5,20,128
          shard: ${{ matrix.shard }}/3
          artifact: shard-${{ matrix.shard }}
  gate:
    needs: sweep
    # A skipped job would count as passed, so it also runs after a failed shard.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - uses: ./
        with:
          command: report
          files: shards/*/run.jsonl
          min-pass: "0.6"
