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

/// What a crate may compile in beside its code.
const DATA_FOLDERS: [&str; 2] = ["conventions", "rules"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env::var("CARGO_PKG_VERSION").ok().hash(&mut hasher);
    env::var("CARGO_CFG_FEATURE").ok().hash(&mut hasher);
    for name in CRATES {
        let folder = PathBuf::from(format!("../context-{name}"));
        let data = DATA_FOLDERS.map(|part| folder.join(part));
        let code = [folder.join("Cargo.toml"), folder.join("src")];
        for path in code.iter().chain(data.iter().filter(|path| path.exists())) {
            println!("cargo::rerun-if-changed={}", path.display());
            hash_tree(path, &mut hasher).map_err(|error| {
                let path = path.display();
                io::Error::other(format!(
                    "cannot fingerprint {path}: {error}; build context-router inside its workspace"
                ))
            })?;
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
