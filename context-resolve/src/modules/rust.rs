//! Rust: the crates of a Cargo workspace, and the files of their modules.

use std::sync::Arc;

use context_core::internal::path;
use serde_json::Value;

use super::Modules;

/// Cargo makes a crate of each file directly inside these folders.
const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];

const MAX_MODULE_DEPTH: usize = 32;

/// One `Cargo.toml`.
pub(super) struct Crate {
    folder: String,
    /// The library's name in code, and its root file.
    library: Option<(String, Arc<str>)>,
    /// The roots of the targets that give a `path`.
    roots: Vec<Arc<str>>,
    /// Each dependency's name in code, with that of the package that it stands for.
    renames: Vec<(String, String)>,
}

impl Modules<'_> {
    /// The root file of the repository's own library that a file knows by this name.
    pub fn rust_library(&self, from: &str, name: &str) -> Option<Arc<str>> {
        let crates = self.crates();
        let renamed = (crates.iter())
            .filter(|owner| path::is_within(from, &owner.folder))
            .flat_map(|owner| &owner.renames)
            .find(|(local, _)| local == name);
        let name = renamed.map_or(name, |(_, package)| package);
        (crates.iter())
            .filter_map(|owner| owner.library.as_ref())
            .filter(|(library, _)| library == name)
            .max_by_key(|(_, root)| path::shared_depth(from, root))
            .map(|(_, root)| root.clone())
    }

    /// The file of `mod name;`, which a file declares inside the given inline modules.
    pub fn rust_child(&self, file: &str, inline_path: &str) -> Option<Arc<str>> {
        let folder = path::parent(file);
        let nested = format!("{}/{inline_path}", path::stem(file));
        let bases = if path::name(file) == "mod.rs" || self.is_crate_root(file) {
            [inline_path, &nested]
        } else {
            [&nested, inline_path]
        };
        bases.iter().find_map(|base| {
            self.file_at(folder, &format!("{base}.rs"))
                .or_else(|| self.file_at(folder, &format!("{base}/mod.rs")))
        })
    }

    /// The file of the module around a file's own. A crate's root has none.
    pub fn rust_parent(&self, file: &str) -> Option<Arc<str>> {
        if self.is_crate_root(file) {
            return None;
        }
        let folder = match path::name(file) {
            "mod.rs" => path::parent(path::parent(file)),
            _ => path::parent(file),
        };
        let beside = format!("../{}.rs", path::name(folder));
        let mut declared_roots = self.crates().iter().flat_map(|owner| &owner.roots);
        ["mod.rs", &beside, "lib.rs", "main.rs"]
            .iter()
            .find_map(|name| self.file_at(folder, name))
            .or_else(|| (declared_roots.find(|root| path::parent(root) == folder)).cloned())
            .filter(|parent| **parent != *file)
    }

    /// The root file of the crate that a file belongs to.
    pub fn rust_root(&self, file: &Arc<str>) -> Arc<str> {
        let parents = std::iter::successors(Some(file.clone()), |file| self.rust_parent(file));
        let root = parents.take(MAX_MODULE_DEPTH).last();
        root.unwrap_or_else(|| file.clone())
    }

    fn is_crate_root(&self, file: &str) -> bool {
        let folder = path::parent(file);
        let is_target = TARGET_FOLDERS.contains(&path::name(folder))
            && path::name(file) != "mod.rs"
            && ["../Cargo.toml", "../../Cargo.toml"]
                .iter()
                .any(|manifest| self.file_at(folder, manifest).is_some())
            && ["mod.rs", "main.rs", "../tests.rs"]
                .iter()
                .all(|parent| self.file_at(folder, parent).is_none());
        let declared = || self.crates().iter().flat_map(|owner| &owner.roots);
        matches!(path::name(file), "lib.rs" | "main.rs" | "build.rs")
            || declared().any(|root| **root == *file)
            || (is_target && declared().all(|root| path::parent(root) != folder))
    }

    fn crates(&self) -> &[Crate] {
        self.crates.get_or_init(|| {
            let manifests = self.named("Cargo.toml").iter();
            manifests.filter_map(|file| self.read_crate(file)).collect()
        })
    }

    fn read_crate(&self, manifest: &str) -> Option<Crate> {
        let table = self.reader.toml(manifest)?;
        let folder = path::parent(manifest);
        let text_at = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
        let name = text_at("lib", "name").or_else(|| text_at("package", "name"));
        let root = self.file_at(folder, text_at("lib", "path").unwrap_or("src/lib.rs"));
        let targets = ["bin", "test", "example", "bench"]
            .iter()
            .filter_map(|kind| table.get(kind)?.as_array())
            .flatten()
            .filter_map(|target| self.file_at(folder, target.get("path")?.as_str()?));
        Some(Crate {
            folder: folder.to_owned(),
            roots: targets.chain(root.clone()).collect(),
            library: name.map(in_code).zip(root),
            renames: renames(&table),
        })
    }
}

fn renames(manifest: &Value) -> Vec<(String, String)> {
    let owners = [Some(manifest), manifest.get("workspace")];
    (owners.into_iter().flatten())
        .flat_map(|owner| ["dependencies", "dev-dependencies"].map(|key| owner.get(key)))
        .filter_map(|dependencies| dependencies?.as_object())
        .flatten()
        .filter_map(|(name, entry)| Some((in_code(name), in_code(entry.get("package")?.as_str()?))))
        .collect()
}

fn in_code(package: &str) -> String {
    package.replace('-', "_")
}
