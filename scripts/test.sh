#!/usr/bin/env bash
# Installs the programs that the tests need into .tools/, then runs every check and every test.
#
# It needs Rust, Git, Node.js, Python 3 and micromamba. Set TOOLS_DIR to install elsewhere.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="${TOOLS_DIR:-$PWD/.tools}"
scripts/install-test-tools.sh "$tools"
export PATH="$tools/bin:$PATH" OPENSEARCH_PREFIX="$tools/opensearch"

# No test may touch the cache, sessions or configuration of whoever runs it.
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export CTX_CACHE_DIR="$scratch/cache" CTX_STATE_DIR="$scratch/state" CTX_CONFIG_DIR="$scratch/config"

step() {
  echo "+ $*" >&2
  "$@"
}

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

step cargo test --locked --workspace
step cargo test --locked --workspace --test opensearch
step cargo test --locked --package context-embed --features download
for example in ask backend cache graph harness; do
  step cargo run --locked --quiet --example "$example" >/dev/null
done
step python3 benches/ranking.py "${CARGO_TARGET_DIR:-target}/debug/ctx"
step scripts/check-api.sh
step scripts/test-agents.sh
