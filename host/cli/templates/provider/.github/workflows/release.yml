# Publishes a release for every platform when a tag such as v0.1.0 is pushed. It needs, in the repository's settings:
#
#   the variable TFWASM_REPOSITORY   OWNER/NAME of the GitHub repository whose releases hold tfwasm
#   the secret GPG_PRIVATE_KEY       the armored RSA key that the registry knows, with no passphrase
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

env:
  GH_TOKEN: ${{ github.token }}
  # The release that wrote vendor/tfwasm.
  TFWASM_VERSION: __tfwasm_version__

jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      - name: Get tfwasm, and its host for each platform
        env:
          REPOSITORY: ${{ vars.TFWASM_REPOSITORY }}
        run: |
          mkdir "$RUNNER_TEMP/hosts"
          cd "$RUNNER_TEMP/hosts"
          gh release download "v$TFWASM_VERSION" --repo "${REPOSITORY:?set the variable TFWASM_REPOSITORY}"
          sha256sum --check SHA256SUMS
          for archive in *.tar.gz; do tar -xzf "$archive"; done
          echo "$PWD/linux_amd64" >>"$GITHUB_PATH"

      - __set_up__

      # Apart from signing, so that no dependency's build script runs while the key is here.
      - name: Build
        run: tfwasm build

      - name: Package and sign
        env:
          KEY: ${{ secrets.GPG_PRIVATE_KEY }}
        run: |
          gpg --batch --import <<<"${KEY:?set the secret GPG_PRIVATE_KEY}"
          fingerprint=$(gpg --list-secret-keys --with-colons | awk -F: '$1 == "fpr" { print $10; exit }')
          tfwasm package --hosts "$RUNNER_TEMP/hosts" --sign "$fingerprint"

      - name: Publish
        run: |
          if ! compgen -G "dist/*_${GITHUB_REF_NAME#v}_SHA256SUMS"; then
            echo "::error::The tag is not the version in tfwasm.toml."
            exit 1
          fi
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
