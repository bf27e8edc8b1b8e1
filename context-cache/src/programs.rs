//! Finding a program, never inside a repository.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The folders of `PATH` that some repositories have no say in.
#[derive(Debug)]
pub struct SearchPath {
    roots: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl SearchPath {
    /// Leaves out relative folders and those inside a root, such as an activated `.venv/bin`.
    pub fn new(roots: Vec<PathBuf>, path: &OsStr) -> Self {
        let is_safe = |folder: &PathBuf| folder.is_absolute() && is_outside_all(folder, &roots);
        Self {
            folders: env::split_paths(path).filter(is_safe).collect(),
            roots,
        }
    }

    /// The `PATH` for a program, which may look for `node`, `python` or `go` in turn.
    pub fn variable(&self) -> OsString {
        env::join_paths(&self.folders).unwrap_or_default()
    }

    /// The copies of a program that is given by name or by absolute path, the preferred first.
    pub fn copies_of(&self, program: &str) -> impl Iterator<Item = PathBuf> + use<'_> {
        let name = Path::new(program);
        let candidates = match name.is_absolute() {
            true => vec![name.to_owned()],
            false => self.folders.iter().map(|dir| dir.join(name)).collect(),
        };
        candidates
            .into_iter()
            .flat_map(spellings)
            .filter(|file| is_executable(file) && is_outside_all(file, &self.roots))
    }
}

fn is_outside_all(path: &Path, roots: &[PathBuf]) -> bool {
    !roots.iter().any(|root| is_inside(path, root))
}

/// Whether a path, or a folder or link on the way to it, lies inside the root.
pub fn is_inside(path: &Path, root: &Path) -> bool {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut is_left_at_once = false;
    for step in path.ancestors() {
        // `ROOT/..` passes through the root, but through nothing that the root holds.
        let counts = |real: PathBuf| real.starts_with(&root) && !(is_left_at_once && real == root);
        if step.canonicalize().is_ok_and(counts) {
            return true;
        }
        is_left_at_once = step.ends_with("..");
    }
    false
}

fn spellings(program: PathBuf) -> Vec<PathBuf> {
    if cfg!(windows) && program.extension().is_none() {
        return vec![program.with_extension("exe"), program.with_extension("cmd")];
    }
    vec![program]
}

#[cfg(unix)]
fn is_executable(program: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    program
        .metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(program: &Path) -> bool {
    program.is_file()
}
