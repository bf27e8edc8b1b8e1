#!/usr/bin/env bash
# Installs the last commit in each way that a user can, outside the checkout and with an empty home
# folder, and asks each result a question. It builds from nothing, so CI leaves it out.
#
# Usage: scripts/check-install.sh FOLDER [cargo|library|clone|archive]...
# A second run in the same folder reuses what the first downloaded and built.
set -euo pipefail

project="$(cd "$(dirname "$0")/.." && pwd)"
mkdir -p "${1:?usage: scripts/check-install.sh FOLDER [cargo|library|clone|archive]...}"
work="$(cd "$1" && pwd)"
shift
(($# > 0)) || set -- cargo library clone archive

export RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}" HOME="$work/home" CARGO_TARGET_DIR="$work/release-target"
unset CARGO_HOME XDG_CACHE_HOME XDG_CONFIG_HOME XDG_STATE_HOME "${!CTX_@}"
mkdir -p "$HOME"
# Cargo would take the crates of an earlier commit for those of this one.
rm -rf "$work/shop" "$work/clone" "$CARGO_TARGET_DIR"/*/.fingerprint/context-*
git clone --quiet "$project" "$work/clone"
cp -R "$project/examples/monorepo" "$work/shop"

# answers COMMAND...: given a question, it must name the caller.
answers() {
  local answer
  answer="$(cd "$work/shop" && "$@" "who calls UserService::updateEmail")"
  if [[ "$answer" != *"EmailController.php:14"* ]]; then
    echo "check-install: $* answered: $answer" >&2
    exit 1
  fi
}

check_cargo() {
  cargo install --locked --force --git "file://$project"
  answers "$HOME/.cargo/bin/ctx" ask
}

# A program can link only one SQLite, so the host's version of rusqlite must be able to be ours.
check_library() {
  local host="$work/host" version
  mkdir -p "$host/src"
  cat >"$host/src/main.rs" <<'END'
fn main() -> Result<(), Box<dyn std::error::Error>> {
    rusqlite::Connection::open_in_memory()?.execute("CREATE TABLE own (id)", ())?;
    let question = std::env::args().nth(1).ok_or("give a question")?;
    let engine = context_router::Engine::open(".")?;
    print!("{}", engine.session("host")?.ask(&question)?);
    Ok(())
}
END
  for version in 0.32 '*'; do
    cat >"$host/Cargo.toml" <<END
[package]
name = "host"
edition = "2024"

[dependencies]
context-router = { git = "file://$project" }
rusqlite = "$version"
END
    rm -rf "$host/Cargo.lock" "$HOME/.local/state"
    cargo build --manifest-path "$host/Cargo.toml"
    answers "$CARGO_TARGET_DIR/debug/host"
  done
}

check_clone() {
  rm -rf "$HOME/.local"
  "$work/clone/install.sh"
  answers "$HOME/.local/bin/ctx" ask
}

check_archive() {
  local archive
  archive="$("$work/clone/scripts/package.py" --only archive --out "$work/dist")"
  rm -rf "$HOME/.local" "$work/unpacked"
  mkdir "$work/unpacked"
  tar --extract --file "$archive" --directory "$work/unpacked" --strip-components 1
  answers "$work/unpacked/bin/ctx" ask
  "$work/unpacked/install.sh"
  rm -rf "$work/unpacked"
  answers "$HOME/.local/bin/ctx" ask
  test -f "$HOME/.local/share/ctx/extension/skills/debugging/SKILL.md"
}

for way in "$@"; do
  "check_$way"
  echo "check-install: $way works"
done
