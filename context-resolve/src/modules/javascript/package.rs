//! `package.json`: the packages of a workspace, and their `exports`, `imports` and entry points.

use std::sync::Arc;

use context_core::internal::{Role, path};
use foldhash::HashMap;
use serde_json::Value;

use super::best_match;
use crate::modules::Modules;

/// Folders of compiled code, which is seldom committed and never what a reader wants.
const OUTPUT_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types"];
const ENTRY_FIELDS: [&str; 5] = ["source", "types", "typings", "module", "main"];

impl Modules<'_> {
    pub(super) fn through_workspace(&self, from: &str, module: &str) -> Option<Arc<str>> {
        let (folder, subpath) = self.workspace_package(from, module)?;
        self.package_entry(folder, &subpath)
            .or_else(|| self.script_at(folder, &format!("src/{subpath}")))
            .or_else(|| self.script_at(folder, &subpath))
    }

    pub(super) fn through_package_imports(&self, from: &str, module: &str) -> Option<Arc<str>> {
        if !module.starts_with('#') {
            return None;
        }
        let mut folders = path::ancestors(from);
        let manifest = folders.find_map(|folder| self.file_at(folder, "package.json"))?;
        let json = self.json(&manifest)?;
        let (target, rest) = best_match(&json["imports"], module)?;
        self.conditional_target(path::parent(&manifest), target, rest)
    }

    /// The folder of the repository's own package that a module names, and the rest as `./a`.
    pub(super) fn workspace_package(&self, from: &str, module: &str) -> Option<(&str, String)> {
        let slashes = usize::from(module.starts_with('@'));
        let end = module.match_indices('/').nth(slashes);
        let (name, rest) = module.split_at(end.map_or(module.len(), |(at, _)| at));
        let aliased = || self.packages().get(&self.workspace_alias(from, name)?);
        let folders = self.packages().get(name).or_else(aliased)?.iter();
        let folder =
            folders.max_by_key(|folder| path::shared_depth(from, &format!("{folder}/")))?;
        Some((folder, format!(".{rest}")))
    }

    /// The package that a dependency such as `"ui": "workspace:@shop/ui@*"` stands for.
    fn workspace_alias(&self, from: &str, name: &str) -> Option<String> {
        let manifest =
            path::ancestors(from).find_map(|folder| self.file_at(folder, "package.json"))?;
        let json = self.json(&manifest)?;
        let version = ["dependencies", "devDependencies"]
            .iter()
            .find_map(|table| json[table][name].as_str())?;
        let (real, _) = version.strip_prefix("workspace:")?.rsplit_once('@')?;
        Some(real.to_owned())
    }

    /// The file that the package in a folder offers at a subpath, `.` for its main entry.
    pub(super) fn package_entry(&self, folder: &str, subpath: &str) -> Option<Arc<str>> {
        let json = self.json(&self.file_at(folder, "package.json")?)?;
        let exports = &json["exports"];
        if let Some((target, rest)) = best_match(exports, subpath) {
            return self.conditional_target(folder, target, rest);
        }
        if subpath != "." {
            return None;
        }
        let mut entries = ENTRY_FIELDS.iter().filter_map(|key| json[key].as_str());
        self.conditional_target(folder, exports, "")
            .or_else(|| entries.find_map(|entry| self.source_of(folder, entry)))
    }

    /// Any condition will do, since most are built from the same source. `default` is the last resort.
    fn conditional_target(&self, folder: &str, target: &Value, rest: &str) -> Option<Arc<str>> {
        let follow = |target| self.conditional_target(folder, target, rest);
        match target {
            Value::String(target) => self.source_of(folder, &target.replace('*', rest)),
            Value::Array(targets) => targets.iter().find_map(follow),
            Value::Object(conditions) => conditions
                .iter()
                .filter(|(condition, _)| !condition.starts_with('.') && *condition != "default")
                .map(|(_, target)| target)
                .chain(conditions.get("default"))
                .find_map(follow),
            _ => None,
        }
    }

    /// The source that an entry point is compiled from, or else the entry point.
    fn source_of(&self, folder: &str, entry: &str) -> Option<Arc<str>> {
        let entry = entry.trim_start_matches("./");
        let endings = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"];
        let stem = endings.iter().find_map(|ending| entry.strip_suffix(ending));
        let inside: Vec<&str> = (stem.unwrap_or(entry).split('/'))
            .skip_while(|part| OUTPUT_FOLDERS.contains(part) || *part == "src")
            .collect();
        let script = |relative: &str| self.script_file(&path::join(folder, relative)?);
        script(&format!("src/{}", inside.join("/")))
            .or_else(|| script(entry))
            .or_else(|| script(&inside.join("/")))
    }

    fn packages(&self) -> &HashMap<String, Vec<String>> {
        self.javascript.packages.get_or_init(|| {
            let mut packages: HashMap<_, Vec<_>> = HashMap::default();
            for manifest in self.named("package.json") {
                // Fixtures take the names of real packages, and are often broken on purpose.
                let is_fixture = manifest.contains("fixtures") || manifest.contains("node_modules");
                if !is_fixture
                    && Role::of(manifest) != Role::Vendored
                    && let Some(json) = self.json(manifest)
                    && let Some(name) = json["name"].as_str()
                {
                    let folders = packages.entry(name.to_owned()).or_default();
                    folders.push(path::parent(manifest).to_owned());
                }
            }
            packages
        })
    }
}
