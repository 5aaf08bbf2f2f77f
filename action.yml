name: pctcheck
description: Checks a project's percent-encoding functions against their standards and its baseline
inputs:
  arguments:
    description: Further arguments of `pctcheck check`, with a shell's quoting and nothing else of a shell
    default: ""
  working-directory:
    description: The folder of pctcheck.toml
    default: .
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" key >> "$GITHUB_OUTPUT"'
    - if: steps.find.outputs.key != ''
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/pctcheck
        key: ${{ steps.find.outputs.key }}
    - if: steps.find.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" build'
    # Saved at once, since a failing check would skip the usual step at the end of the job.
    - if: steps.find.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/pctcheck
        key: ${{ steps.find.outputs.key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" check'
