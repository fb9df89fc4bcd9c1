name: no502
description: Proves that a Kubernetes workload can be redeployed and lose pods with zero 502s and no SIGKILL
branding: { icon: check-circle, color: green }

inputs:
  command:
    description: verify, run, certify, tune, preflight or lint
    default: verify
  args:
    description: The command's arguments. Quotes group words, and nothing is expanded
    default: ''
  out:
    description: The run's folder
    default: no502-run
  against:
    description: An earlier run, or a folder of them. A regression fails the step
    default: ''
  artifact:
    description: The name to upload the run's folder under. Empty uploads nothing
    default: no502-run

outputs:
  exit-code:
    description: 0 pass, 1 fail, 2 bad input, 3 inconclusive, 4 the environment failed
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false

    - name: Install no502
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        scripts/build

    - name: Run no502
      id: run
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_AGAINST: ${{ inputs.against }}
      run: |
        trap 'echo "exit-code=$?" >>"$GITHUB_OUTPUT"' EXIT
        no502() { node "$GITHUB_ACTION_PATH/harness/bin/no502.js" "$@"; }

        words=("$INPUT_COMMAND")
        [[ $INPUT_COMMAND == lint ]] || words+=(--out "$INPUT_OUT")
        # xargs splits at spaces and honours quotes as a shell does, but runs and expands nothing.
        xargs -r printf '%s\0' <<<"$INPUT_ARGS" >"$RUNNER_TEMP/no502-args" || exit 2
        while IFS= read -r -d '' word; do words+=("$word"); done <"$RUNNER_TEMP/no502-args"
        no502 "${words[@]}"

        [[ -n $INPUT_AGAINST ]] || exit 0
        # The run has written its summary, and only a regression is worth a second one.
        GITHUB_STEP_SUMMARY='' no502 report "$INPUT_OUT" --against "$INPUT_AGAINST" --out "$INPUT_OUT/trend" || code=$?
        [[ ${code:-0} != 1 ]] || cat "$INPUT_OUT/trend/summary.md" >>"$GITHUB_STEP_SUMMARY"
        exit "${code:-0}"

    - name: Upload the run
      if: always() && inputs.artifact != '' && inputs.command != 'lint'
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
        include-hidden-files: true
