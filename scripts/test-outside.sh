#!/usr/bin/env bash
# Installs the outside programs that ctx works with into .tools/, and runs the tests that drive them.
#
# docs/contributing.md says what it needs. Set TOOLS_DIR to install elsewhere.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/steps.sh

use_tools
step cargo test --locked --workspace --tests -- --ignored
step cargo test --locked --workspace --test opensearch
step python3 benches/ranking.py "${CARGO_TARGET_DIR:-target}/debug/ctx" "${TOOLS_DIR:-.tools}"
step scripts/test-agents.sh
