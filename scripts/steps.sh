# shellcheck shell=bash
# What the test scripts share. They source it from the project's root.

# No test may touch the cache, sessions or configuration of whoever runs it.
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export CTX_CACHE_DIR="$scratch/cache" CTX_STATE_DIR="$scratch/state" CTX_CONFIG_DIR="$scratch/config"

step() {
  echo "+ $*" >&2
  "$@"
}

# Installs the outside programs into TOOLS_DIR or .tools, and puts them on PATH.
use_tools() {
  local tools="${TOOLS_DIR:-$PWD/.tools}"
  scripts/install-test-tools.sh "$tools"
  export PATH="$tools/bin:$PATH" OPENSEARCH_PREFIX="$tools/opensearch"
}
