#!/usr/bin/env bash
# Checks the formatting, lints, documentation and public API. Its linters are installed into .tools/.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/steps.sh

use_tools
step cargo fmt --all --check
step cargo fmt --manifest-path api/Cargo.toml --check
step shellcheck .ci/run install.sh scripts/*.sh benches/score/*.sh
step ruff check --quiet benches extensions scripts
step ruff format --quiet --check benches extensions scripts
step mypy --cache-dir "$scratch/mypy" benches scripts extensions/python

# Every feature, none, and a host's pick of one language.
step cargo clippy --locked --workspace --all-targets --features context-cli/embed -- --deny warnings
step cargo clippy --locked --package context-router --no-default-features -- --deny warnings
step cargo clippy --locked --package context-router --no-default-features --features python -- --deny warnings
step cargo clippy --locked --manifest-path api/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}/api" \
  --examples -- --deny warnings
RUSTDOCFLAGS="--deny warnings" step cargo doc --locked --workspace --lib --no-deps
step scripts/check-api.sh
