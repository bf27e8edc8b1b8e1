#!/usr/bin/env bash
# Builds the release archive for this machine's platform, and prints its path.
#
# It unpacks to one folder that holds bin/ctx, the agents' extension, and install.sh.
# Usage: scripts/release.sh [FOLDER]. The default is target/dist.
set -euo pipefail

project="$(cd "$(dirname "$0")/.." && pwd)"
target="${CARGO_TARGET_DIR:-$project/target}"
mkdir -p "${1:-$target/dist}"
dist="$(cd "${1:-$target/dist}" && pwd)"

cargo build --locked --release --manifest-path "$project/Cargo.toml" --package context-cli
version="$("$target/release/ctx" --version | cut -d ' ' -f 2)"
name="ctx-$version-$(rustc --print host-tuple)"

staging="$(mktemp -d)"
trap 'rm -rf "$staging"' EXIT
mkdir -p "$staging/$name/bin"
cp "$target/release/ctx" "$staging/$name/bin/"
cp -RL "$project/extensions/pi" "$staging/$name/extension"
cp -R "$project"/{install.sh,README.md,LICENSE-APACHE,LICENSE-MIT,docs} "$staging/$name/"
tar --create --gzip --file "$dist/$name.tar.gz" --directory "$staging" "$name"
echo "$dist/$name.tar.gz"
