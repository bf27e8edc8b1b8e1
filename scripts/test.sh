#!/usr/bin/env bash
# Runs the tests that need only Rust, a C compiler and Git.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/steps.sh

step cargo test --locked --workspace
step cargo test --locked --package context-embed --features download
for example in ask backend cache graph harness; do
  step cargo run --locked --quiet --example "$example" >/dev/null
done
echo "Passed. The tests marked as ignored drive outside programs; scripts/test-outside.sh runs them."
