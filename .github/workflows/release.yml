# Builds and tries the packages of each platform. A tag also gets a draft release that holds them.
# Nothing is sent to a registry: docs/contributing.md has those steps.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux on offer, since its C library is the oldest that the binary will run on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    env:
      CARGO_PROFILE_RELEASE_STRIP: "true"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
          npm install --global typescript@7.1.2
          npm install --prefix extensions --no-save @types/node@26.6.12
          python scripts/package.py --out dist
      - name: Install each package outside the checkout, and use it
        run: |
          cp -R extensions/tests/project "$RUNNER_TEMP/project"
          cp extensions/tests/users/* dist/*.whl dist/*.tgz "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          python -m pip install --no-index ./*.whl
          python python_user.py
          npm install --prefix . --offline ./*.tgz
          node node_user.mts
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: built
      # Every platform builds the main npm package, and one copy is kept.
      - run: |
          mkdir dist
          for folder in built/*; do cp "$folder"/* dist; done
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag dist/*
        env:
          GH_TOKEN: ${{ github.token }}
