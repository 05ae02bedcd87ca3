name: Reins
description: Replay a project's scenarios, and keep the run for the Studio
inputs:
  working-directory:
    description: The folder of reins.config.yaml
    default: .
  args:
    description: More arguments of `reins run`, one on each line
    default: ''
  artifact:
    description: The name under which the run is uploaded. Each job of a matrix needs its own
    default: reins-run
runs:
  using: composite
  steps:
    - name: Build Reins
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm run build
    - name: Install Chromium's headless shell, which is faster than the runner's Chrome
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npx --no playwright install --only-shell chromium
    - name: Replay
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REINS_ARGS: ${{ inputs.args }}
      run: |
        args=()
        while IFS= read -r line; do
          if [ -n "$line" ]; then args+=("$line"); fi
        done <<< "$REINS_ARGS"
        node "$GITHUB_ACTION_PATH/scripts/reins.js" run "${args[@]}"
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.working-directory }}/runs
        if-no-files-found: ignore
