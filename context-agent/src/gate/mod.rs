//! The plan gate: what an agent's next step does that its user has not approved.
//!
//! It guards against mistakes. It is no sandbox: any program can write a file unseen.

mod effects;

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use effects::Effects;

/// An edit or a shell command that is about to run.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Step {
    /// The approved files and folders, from the root.
    approved: Vec<PathBuf>,
    /// The folder that `paths` and `command` count from. The default is the root.
    folder: PathBuf,
    /// The files that an edit tool would change.
    paths: Vec<PathBuf>,
    command: String,
}

/// What needs the user's approval. If both lists are empty, the step may run.
#[derive(Debug, Serialize)]
pub struct Unapproved {
    /// From the root, or absolute if outside it.
    files: Vec<String>,
    actions: Vec<&'static str>,
}

impl Step {
    /// What this step would do beyond the approved files.
    pub fn check(&self, root: &Path) -> Unapproved {
        let folder = root.join(&self.folder);
        let folder = folder.canonicalize().unwrap_or(folder);
        let Effects { written, actions } = Effects::of(&self.command, &folder);
        // A command's scratch files and devices are no part of a plan.
        let written = written.iter().map(|file| normalize(file));
        let written = written.filter(|file| file.starts_with(root));
        let edited = self.paths.iter().map(|file| normalize(&folder.join(file)));

        let approved = self.approved.iter().map(|path| normalize(&root.join(path)));
        let approved: Vec<PathBuf> = approved.collect();
        let mut files: Vec<String> = (edited.chain(written))
            .filter(|file| !approved.iter().any(|path| file.starts_with(path)))
            .map(|file| shown(&file, root))
            .collect();
        files.sort();
        files.dedup();
        Unapproved { files, actions }
    }
}

fn shown(file: &Path, root: &Path) -> String {
    match file.strip_prefix(root) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        inside => inside.unwrap_or(file).display().to_string(),
    }
}

/// Resolves `.` and `..` by the text alone, since the file may not exist yet.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
