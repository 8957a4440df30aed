name: tooltrial
description: Test tool definitions, with a job summary and annotations on the failing cases.
inputs:
  files:
    description: Suites, folders or globs, one a line. For report, run files.
    required: true
  command:
    description: run, sweep or report.
    default: run
  app:
    description: The command of your own program, whose requests are then what is tested.
  run-tools:
    description: With true, the program gets the model's calls and runs its tools.
  judge:
    description: The model that checks what texts say.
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
    - name: Look at the source and the runner
      id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sum=$(find go.mod go.sum cmd harness internal mockmodel reports suites -type f -print0 | sort -z | xargs -0 cat | cksum)
        echo "key=tooltrial-$RUNNER_OS-$RUNNER_ARCH-${sum// /-}" >>"$GITHUB_OUTPUT"
        # From 1.21 on, Go fetches the version that go.mod asks for.
        echo "go=$(cd / && go env GOTOOLCHAIN 2>/dev/null)" >>"$GITHUB_OUTPUT"
    - name: Restore tooltrial
      id: binary
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/tooltrial
    - name: Install Go where the runner has none
      if: ${{ steps.binary.outputs.cache-hit != 'true' && steps.source.outputs.go == '' }}
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build tooltrial
      if: ${{ steps.binary.outputs.cache-hit != 'true' }}
      shell: bash
      run: env -u GOFLAGS -u GOOS -u GOARCH GOTOOLCHAIN=auto GOWORK=off go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/tooltrial" ./cmd/tooltrial
    - name: Keep tooltrial for the next run
      if: ${{ steps.binary.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/tooltrial
    - name: Run tooltrial
      shell: bash
      run: TOOLTRIAL="$RUNNER_TEMP/tooltrial" "$GITHUB_ACTION_PATH/scripts/action"
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_APP: ${{ inputs.app }}
        INPUT_RUN_TOOLS: ${{ inputs.run-tools }}
        INPUT_JUDGE: ${{ inputs.judge }}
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
