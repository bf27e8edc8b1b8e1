#!/usr/bin/env bash
# From a clone or a release archive to a working set-up, without root. See docs/agents.md.
#
# Everything goes into PREFIX/share/ctx, which is this script's own. Elsewhere it only adds links,
# and never in place of something that is there.
set -euo pipefail

readonly PI=@earendil-works/pi-coding-agent@1.11.0
readonly OMP=@oh-my-pi/pi-coding-agent@18.2.3 BUN=bun@1.5.0
readonly TYPESCRIPT=typescript@7.1.2 TY=ty==1.5.0 GOPLS=golang.org/x/tools/gopls@v0.20.0

usage() {
  cat <<'END'
usage: ./install.sh [--prefix DIR] [--agent pi|omp] [--server tsc|ty|gopls]... [--binary FILE]

Installs ctx, its completions, and the extension and skills for each agent that is on PATH.

  --prefix DIR    Install under DIR [default: ~/.local]
  --agent NAME    Also install this agent, unless it is on PATH
  --server NAME   Also install this language server, unless it is on PATH
  --binary FILE   Install this build of ctx, and compile nothing
END
}

fail() {
  echo "install.sh: $1" >&2
  exit 2
}

# require PROGRAM REMEDY
require() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH; $2"
}

# link TARGET NAME: leaves a NAME that is not ours as it is.
link() {
  if [[ -L "$2" && "$(readlink "$2")" == "$own"/* ]]; then
    rm "$2"
  elif [[ -e "$2" || -L "$2" ]]; then
    echo "Kept your $2; ours is $1" >&2
    return
  fi
  mkdir -p "$(dirname "$2")"
  ln -s "$1" "$2"
}

claim_folder() {
  if [[ -e "$own" && ! -f "$own/.installed" ]]; then
    fail "$own was not made by this script; move it, or give another --prefix"
  fi
  mkdir -p "$own/bin" "$own/completions"
  touch "$own/.installed"
}

install_ctx() {
  if [[ -z "$binary" ]]; then
    require cargo "install Rust 1.95 or later"
    cargo install --locked --force --no-track --path "$source/context-cli" --root "$own"
  else
    # By a rename, since a running agent may be using the old one.
    cp "$binary" "$own/bin/ctx.new"
    mv "$own/bin/ctx.new" "$own/bin/ctx"
  fi
  link "$own/bin/ctx" "$prefix/bin/ctx"
  rm -rf "$own/extension"
  cp -RL "$extension" "$own/extension"
}

# install_completion SHELL PLACE
install_completion() {
  "$own/bin/ctx" completions "$1" >"$own/completions/$1"
  link "$own/completions/$1" "$prefix/share/$2"
}

# from_npm PROGRAM PACKAGE...
from_npm() {
  local program="$1" folder="$own/tools/$1"
  shift
  require npm "install Node.js 22.19 or later, which includes it"
  mkdir -p "$folder"
  npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts "$@"
  link "$folder/node_modules/.bin/$program" "$prefix/bin/$program"
}

install_pi() {
  node -e 'process.exit(process.versions.node.localeCompare("22.19", "en", {numeric: true}) < 0 ? 1 : 0)' ||
    fail "Pi needs Node.js 22.19 or later; install that first"
  from_npm pi "$PI"
}

install_omp() {
  if command -v bun >/dev/null; then
    from_npm omp "$OMP"
    return
  fi
  from_npm omp "$OMP" "$BUN"
  # Bun's own install script, which is not run, would pick among these.
  local bun
  for bun in "$own"/tools/omp/node_modules/@oven/*/bin/bun; do
    if "$bun" --version >/dev/null 2>&1; then
      link "$bun" "$prefix/bin/bun"
      return
    fi
  done
  fail "no build of Bun runs here; install Bun 1.5 or later first"
}

install_tsc() {
  from_npm tsc "$TYPESCRIPT"
}

install_ty() {
  require python3 "install Python 3.10 or later, with its venv module"
  python3 -m venv "$own/tools/ty"
  "$own/tools/ty/bin/pip" install --disable-pip-version-check "$TY"
  link "$own/tools/ty/bin/ty" "$prefix/bin/ty"
}

install_gopls() {
  require go "install Go, which gopls also needs to run"
  GOBIN="$own/tools/gopls" go install "$GOPLS"
  link "$own/tools/gopls/gopls" "$prefix/bin/gopls"
}

is_installed() {
  # An older tsc is no language server.
  if [[ "$1" == tsc ]]; then
    [[ "$(tsc --version 2>/dev/null)" =~ ^Version\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 7))
  else
    command -v "$1" >/dev/null
  fi
}

# register AGENT COMMAND...: a second copy of the extension would clash with the first.
register() {
  local agent="$1" report
  shift
  command -v "$agent" >/dev/null || return 0
  report="$("$own/bin/ctx" doctor --root "$own/extension" --agent "$agent" || true)"
  if [[ "$report" == *"loaded only by ctx dev"* ]]; then
    "$agent" "$@" "$own/extension" </dev/null ||
      fail "ctx is installed, but $agent failed to register the extension; mend $agent, and run this again"
  fi
}

source="$(cd "$(dirname "$0")" && pwd)"
prefix="$HOME/.local" binary="" extension="$source/extensions/pi" programs=""
if [[ -d "$source/extension" ]]; then
  # A release archive, which comes built.
  binary="$source/bin/ctx" extension="$source/extension"
fi
while (($# > 0)); do
  case "$1 ${2-}" in
    "--help "* | "-h "*) usage && exit ;;
    "--prefix "?*) prefix="$2" ;;
    "--binary "?*) binary="$2" ;;
    "--agent pi" | "--agent omp" | "--server tsc" | "--server ty" | "--server gopls") programs+=" $2" ;;
    *) fail "cannot use '$1${2+ $2}'; see ./install.sh --help" ;;
  esac
  shift 2
done
[[ -z "$binary" || -x "$binary" ]] || fail "$binary is not a program; give the path of a built ctx"

mkdir -p "$prefix"
prefix="$(cd "$prefix" && pwd)"
own="$prefix/share/ctx"
users_path="$PATH"
PATH="$prefix/bin:$PATH"

claim_folder
install_ctx
install_completion bash bash-completion/completions/ctx
install_completion zsh zsh/site-functions/_ctx
install_completion fish fish/vendor_completions.d/ctx.fish
for program in $programs; do
  is_installed "$program" || "install_$program"
done
register pi install
register omp plugin install

echo "Installed $("$own/bin/ctx" --version). In a repository, run: ctx dev"
if [[ ":$users_path:" != *":$prefix/bin:"* ]]; then
  echo "First add this to your shell's profile: export PATH=\"$prefix/bin:\$PATH\""
fi
