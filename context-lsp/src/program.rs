//! Finding a server's program.

use std::fs;
use std::path::{Path, PathBuf};

use context_cache::internal::SearchPath;
use serde_json::Value;

use crate::config::Profile;

/// The first release of TypeScript whose `tsc` is a language server.
const FIRST_TSC_SERVER: u32 = 7;

/// The program of a profile, if it is installed outside the repository.
pub(crate) fn find(search_path: &SearchPath, profile: &Profile) -> Option<PathBuf> {
    let mut copies = search_path.copies_of(profile.command.first()?);
    copies.find(|program| !is_old_tsc(program))
}

/// Most installed copies of `tsc` predate its server, and are no server that failed.
fn is_old_tsc(program: &Path) -> bool {
    program.file_stem().is_some_and(|name| name == "tsc")
        && npm_major(program).is_some_and(|major| major < FIRST_TSC_SERVER)
}

/// The major version of the npm package whose `bin` folder holds the program.
fn npm_major(program: &Path) -> Option<u32> {
    let real = program.canonicalize().ok()?;
    let manifest = fs::read(real.parent()?.parent()?.join("package.json")).ok()?;
    let manifest: Value = serde_json::from_slice(&manifest).ok()?;
    manifest["version"]
        .as_str()?
        .split('.')
        .next()?
        .parse()
        .ok()
}
