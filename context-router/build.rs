//! Fingerprints the engine's sources and features for use in cache keys.
//!
//! A version number would not do: it stays the same between the commits that a Git dependency can
//! name, and those must not read each other's cached facts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The crates whose results are cached.
const CRATES: [&str; 9] = [
    "cache", "core", "graph", "links", "resolve", "router", "search", "syntax", "tests",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env::var("CARGO_PKG_VERSION").ok().hash(&mut hasher);
    env::var("CARGO_CFG_FEATURE").ok().hash(&mut hasher);
    for name in CRATES {
        for part in ["Cargo.toml", "src", "rules"] {
            let path = PathBuf::from(format!("../context-{name}/{part}"));
            if path.exists() {
                println!("cargo::rerun-if-changed={}", path.display());
                hash_tree(&path, &mut hasher)?;
            }
        }
    }
    println!(
        "cargo::rustc-env=CONTEXT_ENGINE_BUILD={:016x}",
        hasher.finish()
    );
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    if !path.is_dir() {
        (path, fs::read(path)?).hash(hasher);
        return Ok(());
    }
    let children = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut children = children.collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children
        .iter()
        .try_for_each(|child| hash_tree(child, hasher))
}
