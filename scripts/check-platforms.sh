#!/usr/bin/env bash
# Type-checks the workspace, with its tests, for macOS and Windows. Nothing is linked or run.
#
# It needs the standard library of each target: `rustup target add TARGET`. Without rustup, put
# first on PATH a toolchain that has them, such as conda-forge's `rust` with `rust-std-TARGET`.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=("$@")
[ $# -gt 0 ] || targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target/platforms}"

# Build scripts compile C, which a type check never uses. This stands in for the compiler and the
# archiver, and only creates the file that each would.
stand_in="$CARGO_TARGET_DIR/stand-in"
mkdir -p "$CARGO_TARGET_DIR"
cat >"$stand_in" <<'SCRIPT'
#!/bin/sh
previous=
for argument; do
  case "$previous:$argument" in
    *:-out:*) : >"${argument#-out:}" ;;
    *:-Fo*) : >"${argument#-Fo}" ;;
    -o:* | *:*.a) : >"$argument" ;;
  esac
  previous=$argument
done
SCRIPT
chmod +x "$stand_in"

for target in "${targets[@]}"; do
  echo "+ $target" >&2
  # Assembly for Windows would need Microsoft's assembler, so BLAKE3 does without.
  env "CC_${target//-/_}=$stand_in" "AR_${target//-/_}=$stand_in" CARGO_FEATURE_PURE=1 \
    cargo clippy --locked --workspace --all-targets --features context-cli/embed \
    --keep-going --config 'profile.dev.package."*".opt-level=0' --target "$target" -- --deny warnings
done
