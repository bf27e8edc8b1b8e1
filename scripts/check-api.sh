#!/usr/bin/env bash
# Compares the public API with its record in api/. With --add, records what is new.
# Nothing removes a line from the record: a line that is gone is a broken promise.
set -euo pipefail

# Cargo calls this script back as its rustdoc. JSON is an unstable format, and unlocking it for
# Cargo too would rebuild every dependency.
if [[ -n "${CHECK_API_RUSTDOC-}" ]]; then
  RUSTC_BOOTSTRAP=1 exec rustdoc "$@"
fi

cd "$(dirname "$0")/.."
target="${CARGO_TARGET_DIR:-target}"
CHECK_API_RUSTDOC=1 RUSTDOC="$PWD/scripts/check-api.sh" RUSTDOCFLAGS="-Z unstable-options --output-format json" \
  cargo doc --locked --quiet --workspace --lib --no-deps
# This builds ctx with the features that the tests use, so that nothing is built twice.
cargo test --locked --quiet --workspace --no-run
cargo run --locked --quiet --manifest-path api/Cargo.toml --target-dir "$target/api" --example api-record -- "$target" "$@"
