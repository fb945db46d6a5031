name: Repo Doctor
description: Reviews a pull request for what it breaks, also outside the diff. It needs no secret.
branding:
  icon: activity
  color: green

inputs:
  base:
    description: The branch to compare with. By default the pull request's target, else the default branch.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  fail-on:
    description: The least severity that fails the job (error, warning or never). By default the base's setting.
    default: ""
  path:
    description: The folder to review.
    default: "."

outputs:
  sarif:
    description: The path of the SARIF report, for github/codeql-action/upload-sarif.
    value: ${{ steps.review.outputs.sarif }}

# Inputs reach the scripts only as environment variables: a branch name can hold shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv repo-doctor-env
        PATH="$PWD/repo-doctor-env/bin:$PWD/repo-doctor-env/Scripts:$PATH"
        python -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Restore the index
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/repo-doctor-cache
        key: repo-doctor-${{ runner.os }}-${{ github.sha }}
        restore-keys: repo-doctor-${{ runner.os }}-

    - name: Fetch the base
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE: ${{ inputs.base }}
      run: |
        base="refs/remotes/origin/$BASE"
        head="$(git rev-parse HEAD)"
        fetch() { git fetch --quiet --no-tags "$@" origin "+refs/heads/$BASE:$base" "$head"; }
        is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
        for more in --depth=2 --deepen=200 --unshallow; do
          if git merge-base "$base" HEAD >/dev/null 2>&1; then break; fi
          if is_shallow; then fetch "$more"; else fetch; break; fi
        done

    - id: review
      name: Review
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPO_DOCTOR_CACHE_DIR: ${{ runner.temp }}/repo-doctor-cache
      run: |
        PATH="$RUNNER_TEMP/repo-doctor-env/bin:$RUNNER_TEMP/repo-doctor-env/Scripts:$PATH"
        review() { repo-doctor review --offline --repo . --base "origin/$BASE" ${FAIL_ON:+"--fail-on=$FAIL_ON"} "$@"; }
        sarif="$RUNNER_TEMP/repo-doctor.sarif"
        review --format sarif >"$sarif" || [ $? = 1 ]
        echo "sarif=$sarif" >>"$GITHUB_OUTPUT"
        review --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || [ $? = 1 ]
        review --format github 2>/dev/null
