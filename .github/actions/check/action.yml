name: cuport check
description: Annotates a pull request with what will break on Windows. It runs on ubuntu-24.04.

inputs:
  command:
    description: >-
      "check" reads the sources; "verify" compiles them with NVIDIA's Windows compiler; "build" runs
      the project's own build for Windows; "test" also runs its tests under Wine
    default: check
  paths:
    description: The files and folders to check, one a line; for build and test, the one project
    default: .
  options:
    description: More options for the command, separated by white space, such as --dropin
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF too
    default: ""
  output-folder:
    description: For build and test, where to put the programs and their DLLs
    default: ""
  junit-file:
    description: For test, where to write the results as JUnit XML
    default: ""
  fail-on-findings:
    description: Whether a finding, or a failed build or test, fails the step, "true" or "false"
    default: "true"
  clang-version:
    description: The clang to install, 19 or later
    default: "19"

outputs:
  found:
    description: '"true" if anything was found or failed, and else "false"'
    value: ${{ steps.check.outputs.found }}

runs:
  using: composite
  steps:
    # Inputs go through the environment, so that no shell reads them as code.
    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        CLANG_VERSION: ${{ inputs.clang-version }}
      run: '"$GITHUB_ACTION_PATH/build.sh" "$RUNNER_TEMP/cuport"'
    - id: check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PATHS: ${{ inputs.paths }}
        OPTIONS: ${{ inputs.options }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        OUTPUT_FOLDER: ${{ inputs.output-folder }}
        JUNIT_FILE: ${{ inputs.junit-file }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: '"$GITHUB_ACTION_PATH/check.sh" "$RUNNER_TEMP/cuport/bin/cuport"'
