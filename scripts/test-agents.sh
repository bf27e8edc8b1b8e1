#!/usr/bin/env bash
# Checks the extension's source, then drives real agents and the MCP inspector against a
# scripted model. scripts/test-outside.sh runs this, once it has installed the tools and built ctx.
#
# Further arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools="$(cd "${TOOLS_DIR:-.tools}" && pwd)"
build="$(cd "${CARGO_TARGET_DIR:-target}/debug" && pwd)"
export PATH="$build:$tools/agents/node/bin:$tools/bin:$PATH"

# The compiler and editors find Pi's types through this link.
ln -sfn "$tools/agents/node_modules" extensions/node_modules
(cd extensions && biome ci --error-on-warnings . && tsc && node --test tests/calls.test.mts)

# The agents are configured to call nobody, and have no network but loopback.
isolated=(unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh)
PYTHONDONTWRITEBYTECODE=1 "${isolated[@]}" pytest -q -p no:cacheprovider extensions/tests "$@" </dev/null
