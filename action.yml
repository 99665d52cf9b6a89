name: relnote check
description: Checks a pull request's release note, and shows what it will publish.

inputs:
  strict:
    description: Fail on warnings too.
    default: "false"
  version:
    description: The release to install, such as v0.1.0. By default, the action's own version.
    default: ""
  repository:
    description: The repository whose releases have the binary. By default, the action's own.
    default: ""
  server:
    description: The server of that repository, such as https://github.com. By default, the one that the action came from.
    default: ""
  release-token:
    description: Reads that repository's releases, if it is private and `token` cannot.
    default: ""
  binary:
    description: A relnote binary to use instead of installing one.
    default: ""
  token:
    description: Reads the live description, so that a re-run sees edits. It can be read-only.
    default: ${{ github.token }}

outputs:
  verdict:
    description: note, none, action-required or missing.
    value: ${{ steps.check.outputs.verdict }}
  label:
    description: The label that Prow would give the PR.
    value: ${{ steps.check.outputs.label }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        VERSION: ${{ inputs.version }}
        REPOSITORY: ${{ inputs.repository || github.action_repository }}
        SERVER: ${{ inputs.server }}
        TOKEN: ${{ inputs.token }}
        RELEASE_TOKEN: ${{ inputs.release-token }}
      run: |
        if [ -n "$BINARY" ]; then
          echo "binary=$BINARY" >>"$GITHUB_OUTPUT"
        else
          bash "$GITHUB_ACTION_PATH/.ci/install"
        fi
    - id: check
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        STRICT: ${{ inputs.strict }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ "$STRICT" = true ]; then "$BINARY" check --strict; else "$BINARY" check; fi
