//! The package that agents load: the extension, with the skills inside it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

/// Its name, and that of its first release, under which an agent may still have it.
pub const NAMES: [&str; 2] = ["ctx-engine", "ctx-extension"];

const SKILLS: [&str; 4] = [
    "code-review",
    "debugging",
    "feature-development",
    "repository-exploration",
];

/// Where the package is from the binary's folder: as install.sh puts it, and as npm does, which
/// puts the binary's own package either beside it or inside it.
const PLACES: [&str; 3] = ["../extension", "../../ctx-engine", "../../.."];

/// The copy that came with this binary: near it, or in the clone that it was built from.
pub fn bundled() -> Option<PathBuf> {
    let own = env::current_exe().and_then(fs::canonicalize);
    let installed = own
        .iter()
        .flat_map(|own| PLACES.map(|it| own.with_file_name(it)));
    let in_clone = Path::new(env!("CARGO_MANIFEST_DIR")).join("../extensions/pi");
    installed
        .chain([in_clone])
        .find_map(|folder| recognize(&folder))
}

/// The real path of a folder, if it holds the package.
pub fn recognize(folder: &Path) -> Option<PathBuf> {
    let manifest = read_json(&folder.join("package.json"))?;
    NAMES
        .contains(&manifest["name"].as_str()?)
        .then(|| folder.canonicalize().ok())?
}

pub fn version(package: &Path) -> Option<String> {
    let manifest = read_json(&package.join("package.json"))?;
    manifest["version"].as_str().map(str::to_owned)
}

/// The skills that the package has, and those that it lacks.
pub fn skills(package: &Path) -> (Vec<&'static str>, Vec<&'static str>) {
    let is_present = |name: &&str| package.join("skills").join(name).join("SKILL.md").is_file();
    SKILLS.into_iter().partition(is_present)
}

pub fn read_json(file: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}
