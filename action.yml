name: Epimesh
description: Installs Epimesh, runs your OpenSHMEM or Epiphany tests on it, and uploads its findings

inputs:
  run:
    description: Commands for bash that build and test your project. Without them, Epimesh is only installed.
    default: ''
  options:
    description: Options for every oshrun that the commands start, such as --strict
    default: ''
  artifact:
    description: The name of the artifact with the findings. Each job of a workflow needs its own.
    default: epimesh-findings
  code-scanning:
    description: Whether the findings also go to code scanning, which needs security-events write
    default: 'false'

outputs:
  prefix:
    description: Where Epimesh is installed
    value: ${{ steps.prepare.outputs.prefix }}
  findings:
    description: The SARIF file with the findings
    value: ${{ steps.prepare.outputs.findings }}

runs:
  using: composite
  steps:
    # Epimesh is built from this action's own checkout, so no secret or variable is needed.
    - id: prepare
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/packaging/action" prepare
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/packaging/action" install
    # Now, so that it is kept when the tests fail too.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.key }}
    - id: test
      if: inputs.run != ''
      shell: bash
      env:
        COMMANDS: ${{ inputs.run }}
        OPTIONS: ${{ inputs.options }}
      run: |
        "$GITHUB_ACTION_PATH/packaging/action" run "$COMMANDS" "$OPTIONS"
    - if: ${{ !cancelled() && steps.test.outcome != 'skipped' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.prepare.outputs.findings }}
    # A pull request from a fork has a token that cannot write.
    - if: >-
        !cancelled() && steps.test.outcome != 'skipped' && inputs.code-scanning == 'true' &&
        (!github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository)
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.prepare.outputs.findings }}
        category: ${{ inputs.artifact }}
