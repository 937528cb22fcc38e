name: cvlint
description: Finds cross-validation mistakes in scripts and notebooks
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files or folders to check, one on each line
    default: "."
  args:
    description: More options for `cvlint check`, separated by spaces or lines
    default: ""
  output-format:
    description: github, sarif, gitlab, json, concise or full
    default: github
  python-version:
    description: The Python that runs cvlint, 3.11 or newer. The job's own Python is left as it is.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # Inputs reach the shell as variables, so that their text is never run.
    - name: Install cvlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/cvlint"
        export PATH="$(cd "$RUNNER_TEMP/cvlint" && echo "$PWD/bin:$PWD/Scripts"):$PATH"
        python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Run cvlint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        FORMAT: ${{ inputs.output-format }}
      run: |
        export PATH="$(cd "$RUNNER_TEMP/cvlint" && echo "$PWD/bin:$PWD/Scripts"):$PATH"
        set -f
        options=($ARGS)
        IFS=$'\n'
        cvlint check --output-format "$FORMAT" "${options[@]}" -- $PATHS
