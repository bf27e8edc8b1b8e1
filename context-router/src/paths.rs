//! Turns the paths that callers write into paths from the root.

use std::path::{Component, Path, PathBuf};

use context_core::internal::{composed, path};
use context_core::{Error, Query, Result, Search, Snapshot};

use crate::query_context::QueryContext;
use crate::roots::{Root, Roots};

/// Where the engine was opened, which gives meaning to relative paths.
#[derive(Debug)]
pub(crate) struct Origin {
    /// Each root on disk, with its folder in a query's tree.
    roots: Vec<(PathBuf, String)>,
    folder: String,
    /// Whether a root is the user's home folder, or one above it.
    pub(crate) is_home: bool,
}

impl Origin {
    pub(crate) fn new(roots: &Roots, opened: &[PathBuf]) -> Self {
        let place = |root: &Root| (root.worktree.root().to_owned(), root.folder.clone());
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let mut origin = Self {
            is_home: home.is_some_and(|home| {
                roots
                    .iter()
                    .any(|root| home.starts_with(root.worktree.root()))
            }),
            roots: roots.iter().map(place).collect(),
            folder: String::new(),
        };
        if let [only] = opened {
            let folder = only
                .canonicalize()
                .ok()
                .and_then(|only| origin.inside(&only));
            origin.folder = folder.unwrap_or_default();
        }
        origin
    }

    /// An absolute path as one of a query's tree, if it lies in a root.
    fn inside(&self, absolute: &Path) -> Option<String> {
        self.roots
            .iter()
            .find_map(|(root, folder)| path::join(folder, &inside(root, absolute)?))
    }

    /// A path that leaves out its root's name, if just one of several roots has it.
    fn in_one_root(&self, snapshot: &Snapshot, written: &str) -> Option<String> {
        let named = self.roots.iter().filter(|(_, folder)| !folder.is_empty());
        let mut found = named
            .filter_map(|(_, folder)| path::join(folder, written))
            .filter(|path| exists(snapshot, path));
        found.next().filter(|_| found.next().is_none())
    }

    /// The folder that was opened, from the root.
    pub(crate) fn folder(&self) -> &str {
        &self.folder
    }

    /// A written path as one from the root, whether or not it exists.
    ///
    /// A path that starts with `.` or `..` counts from the opened folder. Any other counts from the
    /// root, as the paths in answers do, unless only the opened folder has it.
    pub(crate) fn resolve(&self, snapshot: &Snapshot, written: &str) -> Result<String> {
        let resolved = self.resolve_as_spelled(snapshot, written)?;
        if written.is_ascii() || exists(snapshot, &resolved) {
            return Ok(resolved);
        }
        let from_folder = path::join(&self.folder, written).unwrap_or_default();
        let found = respelled(snapshot, &resolved).or_else(|| respelled(snapshot, &from_folder));
        Ok(found.unwrap_or(resolved))
    }

    fn resolve_as_spelled(&self, snapshot: &Snapshot, written: &str) -> Result<String> {
        let outside = || Error::OutsideRoot {
            path: written.to_owned(),
        };
        // An answer quotes a misleading name, and a tool call has no shell to take the quotes off.
        if let Some(path) = path::unquoted(written).filter(|_| !exists(snapshot, written))
            && exists(snapshot, &path)
        {
            return Ok(path);
        }
        let native = Path::new(written);
        if native.has_root() {
            let real = || self.inside(&native.canonicalize().ok()?);
            return self.inside(native).or_else(real).ok_or_else(outside);
        }
        let written = written.replace(std::path::MAIN_SEPARATOR, "/");
        let from_folder = path::join(&self.folder, &written).ok_or_else(outside)?;
        if !exists(snapshot, &from_folder)
            && let Some(found) = self.in_one_root(snapshot, &written)
        {
            return Ok(found);
        }
        let is_dotted = matches!(written.split('/').next(), Some("." | ".."));
        match path::join("", &written).filter(|_| !is_dotted) {
            Some(from_root) if exists(snapshot, &from_root) || !exists(snapshot, &from_folder) => {
                Ok(from_root)
            }
            _ => Ok(from_folder),
        }
    }

    /// A note for a path that both the root and the opened folder have, since the root's is taken.
    pub(crate) fn shadow_note(&self, snapshot: &Snapshot, written: &str) -> Option<String> {
        let taken = self.resolve(snapshot, written).ok()?;
        let nearer = path::join(&self.folder, written).filter(|_| !written.starts_with('/'))?;
        (nearer != taken && exists(snapshot, &nearer)).then(|| {
            format!("{written} is taken from the root; the one in this folder is {nearer}.")
        })
    }

    /// The file of the snapshot that a written path names, if there is one.
    pub(crate) fn file(&self, snapshot: &Snapshot, written: &str) -> Option<String> {
        self.resolve(snapshot, written)
            .ok()
            .filter(|file| snapshot.contains(file))
    }
}

/// Whether a path from the root is a file or a folder with files.
pub(crate) fn exists(snapshot: &Snapshot, path: &str) -> bool {
    path.is_empty() || snapshot.contains(path) || snapshot.files_under(path).next().is_some()
}

/// The file or folder whose path differs from this one only in how its accents are written.
fn respelled(snapshot: &Snapshot, wanted: &str) -> Option<String> {
    let wanted = composed(wanted);
    let accented = snapshot.paths().filter(|file| !file.is_ascii());
    let mut paths = accented.flat_map(|file| [file].into_iter().chain(path::ancestors(file)));
    let found = paths.find(|other| !other.is_empty() && composed(other) == wanted);
    found.map(str::to_owned)
}

/// The error for a missing path, with the nearest names as its remedy.
pub(crate) fn no_such_file(cx: &QueryContext<'_>, written: &str) -> Error {
    let near = context_search::paths::find(&cx.snapshot, path::name(written)).unwrap_or_default();
    let near: Vec<&str> = near.iter().take(3).map(|found| &*found.path).collect();
    let remedy = match near.as_slice() {
        _ if written.contains(' ') && !written.contains(['/', '.']) => {
            let search = cx.hint(&Query::search(Search::literal(written)));
            format!("if it is text, find its lines with {search}")
        }
        [] => format!(
            "look for it with {}",
            cx.hint(&Query::find(path::stem(written)))
        ),
        _ => format!("did you mean {}?", near.join(" or ")),
    };
    Error::NoSuchFile {
        path: written.to_owned(),
        remedy,
    }
}

fn inside(root: &Path, absolute: &Path) -> Option<String> {
    let spell = |component: Component<'_>| {
        path::encode(component.as_os_str().as_encoded_bytes()).into_owned()
    };
    let components: Vec<String> = absolute
        .strip_prefix(root)
        .ok()?
        .components()
        .map(spell)
        .collect();
    path::join("", &components.join("/"))
}
