name: tooltrial
description: Test tool definitions, with a job summary and annotations on the failing cases.
inputs:
  files:
    description: Suites, folders or globs, one a line. For report, run files.
    required: true
  command:
    description: run, sweep or report.
    default: run
  model:
    description: Models, one a line. The key comes from OPENAI_API_KEY in the environment.
  base-url:
    description: The address of the server.
  counts:
    description: For sweep, the numbers of tools, as in 5,20,128.
  repeat:
    description: Times to ask each case, or auto to ask until the comparison with the baseline is decided.
  margin:
    description: The loss in pass rate that must be ruled out, from 0 to 1.
  shard:
    description: The part of the cases to run, as I/N.
  replay:
    description: Recordings that answer in place of a model, one a line.
  against:
    description: The commit whose definitions these must be no worse than, such as a pull request's base. It is fetched if the checkout lacks it.
  baseline:
    description: In its place, the run file that there must be no regression against.
  min-pass:
    description: The lowest pass rate, from 0 to 1.
  args:
    description: Further arguments, one a line.
  output:
    description: The folder for the run file and the reports.
    default: tooltrial-reports
  artifact:
    description: The name under which that folder is kept.
    default: tooltrial
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build tooltrial
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/tooltrial" ./cmd/tooltrial
    - name: Run tooltrial
      shell: bash
      run: TOOLTRIAL="$RUNNER_TEMP/tooltrial" "$GITHUB_ACTION_PATH/scripts/action"
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_COUNTS: ${{ inputs.counts }}
        INPUT_REPEAT: ${{ inputs.repeat }}
        INPUT_MARGIN: ${{ inputs.margin }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_REPLAY: ${{ inputs.replay }}
        INPUT_AGAINST: ${{ inputs.against }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_MIN_PASS: ${{ inputs.min-pass }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUTPUT: ${{ inputs.output }}
    - name: Keep the reports
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.output }}
        if-no-files-found: ignore
