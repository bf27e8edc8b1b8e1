#!/usr/bin/env bash
# Installs the programs that the tests drive, at pinned versions, and links them into DIR/bin:
# the language servers tsc, ty and gopls (with go), the test runner pytest, the linters, ripgrep as
# a peer to compare with, the agents Pi, Oh My Pi, Claude Code and Codex, the MCP inspector, OpenSearch
# in DIR/opensearch, and in DIR/runners the other test runners whose commands `ctx tests` prints, with
# the web frameworks whose routes `ctx trace` lists.
#
# Each installer uses the registry that it is configured for. What is already installed at the
# pinned version is left alone, so a second run takes no time.
set -euo pipefail

readonly NPM_PACKAGES=(typescript@7.1.2)
readonly PYTHON_PACKAGES=(ty==1.5.0 pytest==9.2.0 ruff==0.17.8 mypy==2.5.0 numpy==2.4.6)
readonly CONDA_PACKAGES=(gopls=0.20.0 go-nocgo=1.26.3 ripgrep=15.2.0 shellcheck=0.11.0)
readonly OPENSEARCH_PACKAGE=opensearch=3.5.0
# The agents need a newer Node.js than many systems have, so they get their own. It takes 2 GB in all.
readonly AGENT_NODE=nodejs=26.10.0
readonly AGENT_PACKAGES=(
  @earendil-works/pi-coding-agent@1.11.0 @oh-my-pi/pi-coding-agent@18.2.3 bun@1.5.0
  @modelcontextprotocol/inspector@2.12.0 @biomejs/biome@2.6.11 @types/node@26.6.12
)
readonly CLIENT_PACKAGES=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4)
readonly RUNNER_NPM_PACKAGES=(
  jest@30.5.2 jest-junit@17.0.0 vitest@5.1.2 mocha@12.0.3 @playwright/test@1.66.1
  @koa/router@15.7.0 koa@3.3.0 fastify@5.12.10 hono@5.0.6
)
readonly RUNNER_PYTHON_PACKAGES=(
  pytest==9.2.0 pytest-cov==7.1.0 django==5.2.20 djangorestframework==3.18.3 flask==3.1.3 fastapi==0.170.4
)

fail() {
  echo "install-test-tools: $1" >&2
  exit 2
}

# require PROGRAM REMEDY
require() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH; $2"
}

install_npm() {
  require npm "install Node.js 20 or later, which includes it"
  mkdir "$1"
  npm install --prefix "$1" --no-audit --no-fund --ignore-scripts "${NPM_PACKAGES[@]}"
}

install_python() {
  require python3 "install Python 3.10 or later, with its venv module"
  python3 -m venv "$1" && "$1/bin/pip" install --disable-pip-version-check "${PYTHON_PACKAGES[@]}"
}

# conda_environment FOLDER PACKAGE...
conda_environment() {
  require micromamba "install it from your system's packages or from conda-forge"
  micromamba create --yes --prefix "$1" --channel conda-forge "${@:2}"
}

install_conda() {
  conda_environment "$1" "${CONDA_PACKAGES[@]}"
}

install_opensearch() {
  conda_environment "$1" "$OPENSEARCH_PACKAGE"
}

install_agents() {
  require micromamba "install it from your system's packages or from conda-forge"
  micromamba create --yes --prefix "$1/node" --channel conda-forge "$AGENT_NODE" || return
  PATH="$1/node/bin:$PATH" npm install --prefix "$1" --no-audit --no-fund --ignore-scripts \
    "${AGENT_PACKAGES[@]}" || return
  # Bun's own install script, which is not run, would pick the build for this machine.
  local bun
  for bun in "$1"/node_modules/@oven/*/bin/bun; do
    "$bun" --version && ln -sf "$bun" "$1/node_modules/.bin/bun" && return
  done
}

install_clients() {
  mkdir "$1"
  PATH="$dir/agents/node/bin:$PATH" npm install --prefix "$1" --no-audit --no-fund --ignore-scripts \
    "${CLIENT_PACKAGES[@]}" || return
  # Claude Code's own install script, which is not run, would link the build for this machine.
  ln -sf "$1"/node_modules/@anthropic-ai/claude-code-*/claude "$1/node_modules/.bin/claude"
}

# They run on the agents' Node.js. Playwright needs no browser for a test that opens no page.
install_runners() {
  mkdir "$1"
  PATH="$dir/agents/node/bin:$PATH" npm install --prefix "$1" --no-audit --no-fund --ignore-scripts \
    "${RUNNER_NPM_PACKAGES[@]}" || return
  python3 -m venv "$1/python" &&
    "$1/python/bin/pip" install --disable-pip-version-check "${RUNNER_PYTHON_PACKAGES[@]}"
}

# ensure NAME PINS: fills DIR/NAME by install_NAME, unless it already holds these pins.
ensure() {
  local home="$dir/$1" log="$dir/$1.log"
  # The folder is part of the stamp because the installed scripts name it.
  local stamp="$2 in $home"
  if [[ -f "$home/.pins" && "$(<"$home/.pins")" == "$stamp" ]]; then
    return
  fi
  if [[ -e "$home" && ! -f "$log" ]]; then
    fail "$home was not made by this script; give an empty or new folder"
  fi
  echo "Installing $2" >&2
  rm -rf "$home"
  if ! ("install_$1" "$home") >"$log" 2>&1; then
    tail -n 20 "$log" >&2
    fail "could not install $2; the whole output is in $log"
  fi
  echo "$stamp" >"$home/.pins"
}

# link FOLDER PROGRAM...
link() {
  local folder="$1" program
  shift
  for program in "$@"; do
    [[ -x "$dir/$folder/$program" ]] || fail "$dir/$folder/$program is missing; delete $dir and retry"
    [[ -L "$dir/bin/$program" ]] || ln -s "../$folder/$program" "$dir/bin/$program"
  done
}

[[ $# -eq 1 && -n "$1" && "$1" != -* ]] || fail "usage: scripts/install-test-tools.sh DIR"
mkdir -p "$1/bin"
dir="$(cd "$1" && pwd)"

ensure npm "${NPM_PACKAGES[*]}"
ensure python "${PYTHON_PACKAGES[*]}"
ensure conda "${CONDA_PACKAGES[*]}"
ensure opensearch "$OPENSEARCH_PACKAGE"
ensure agents "$AGENT_NODE ${AGENT_PACKAGES[*]}"
ensure clients "${CLIENT_PACKAGES[*]}"
ensure runners "${RUNNER_NPM_PACKAGES[*]} ${RUNNER_PYTHON_PACKAGES[*]}"

link npm/node_modules/.bin tsc
link python/bin ty pytest ruff mypy
link conda/bin go gopls rg shellcheck
link agents/node_modules/.bin biome bun mcp-inspector omp pi
link clients/node_modules/.bin claude codex
