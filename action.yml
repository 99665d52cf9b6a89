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
        SERVER: ${{ github.server_url }}
      run: |
        if [ -z "$BINARY" ]; then
          own=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
          version=${VERSION:-$own}
          case "$RUNNER_OS-$RUNNER_ARCH" in
            Linux-X64) target=x86_64-unknown-linux-musl ;;
            Linux-ARM64) target=aarch64-unknown-linux-musl ;;
            macOS-X64) target=x86_64-apple-darwin ;;
            macOS-ARM64) target=aarch64-apple-darwin ;;
            Windows-*) target=x86_64-pc-windows-msvc ;;
            *) echo "::error::No relnote is released for this runner; give the input 'binary'."; exit 1 ;;
          esac
          archive=relnote-$target-v${version#v}.tgz
          folder=$RUNNER_TEMP/relnote
          mkdir -p "$folder"
          (
            cd "$folder"
            for file in "$archive" "$archive.sha256"; do
              curl --fail --silent --show-error --location --retry 3 --output "$file" \
                "$SERVER/$REPOSITORY/releases/download/v${version#v}/$file"
            done
            actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$archive")
            if [ "${actual%% *}" != "$(cut -d ' ' -f 1 "$archive.sha256")" ]; then
              echo "::error::$archive does not match its checksum."
              exit 1
            fi
            tar -xzf "$archive"
          )
          BINARY=$folder/relnote
        fi
        echo "binary=$BINARY" >>"$GITHUB_OUTPUT"
    - id: check
      shell: bash
      env:
        BINARY: ${{ steps.install.outputs.binary }}
        STRICT: ${{ inputs.strict }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        if [ "$STRICT" = true ]; then "$BINARY" check --strict; else "$BINARY" check; fi
