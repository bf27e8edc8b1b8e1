//! npm: the nearest `node_modules`, and in it a package's type declarations before its scripts.

use context_core::internal::path;
use context_graph::internal::Ecosystem;
use context_resolve::best_match;
use serde_json::Value;

use super::{Located, Scene, not_installed};
use crate::package::Package;
use crate::places::{Place, is_plain_name};
use crate::requests::Request;

/// The conditions of `exports`, the one whose file says most first.
const CONDITIONS: [&str; 6] = ["types", "import", "module", "node", "default", "require"];
const ENTRY_FIELDS: [&str; 4] = ["types", "typings", "module", "main"];

/// The endings of one kind of file, in the order in which they are tried.
const DECLARATIONS: &[&str] = &[".d.ts", ".d.mts", ".d.cts", ".ts"];
const SCRIPTS: &[&str] = &[".js", ".mjs", ".cjs"];

pub(super) fn locate(scene: &Scene<'_>, request: &Request) -> Option<Located> {
    let module = request
        .module
        .strip_prefix("node:")
        .unwrap_or(&request.module);
    let is_builtin = module != request.module;
    if !module.split('/').all(is_plain_name) {
        return None;
    }
    let end = module
        .match_indices('/')
        .nth(usize::from(module.starts_with('@')));
    let (name, subpath) = module.split_at(end.map_or(module.len(), |(at, _)| at));
    let open = |name: &str, subpath: &str, endings| {
        let folder = scene
            .root
            .nearest(&request.from, &format!("node_modules/{name}"))?;
        list(scene.root, &folder, name, subpath, endings)
    };
    let own = |endings| open(name, subpath, endings).filter(|_| !is_builtin);
    let apart = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
    let package = match scene.wants_scripts {
        true => own(SCRIPTS),
        false => own(DECLARATIONS)
            .or_else(|| open(&apart, subpath, DECLARATIONS))
            .or_else(|| own(SCRIPTS))
            .or_else(|| open("@types/node", &format!("/{module}"), DECLARATIONS)),
    };
    if let Some(package) = package {
        return Some(Located::Package(package, request.names.clone()));
    }
    if scene
        .root
        .nearest(&request.from, &format!("node_modules/{name}"))
        .is_some()
    {
        return Some(Located::Absent(format!(
            "{name} is installed, and has no script for {module}."
        )));
    }
    let is_declared = scene.declares(Ecosystem::Npm, &request.from, name);
    is_declared.then(|| not_installed(name, "npm install, or the project's own package manager"))
}

/// A package's files of one kind, if its entry for a subpath is among them.
fn list(
    root: &Place,
    folder: &str,
    name: &str,
    subpath: &str,
    endings: &[&str],
) -> Option<Package> {
    let manifest = root.json(&path::join(folder, "package.json")?)?;
    let is_of_kind =
        |file: &str| endings.iter().any(|ending| file.ends_with(ending)) && !file.contains(".min.");
    let mut entries = targets(&manifest, subpath)
        .into_iter()
        .flat_map(|target| spellings(&target, endings));
    let entry = entries.find(|file| is_of_kind(file) && root.find(folder, file).is_some())?;
    let keep =
        |path: &str| is_of_kind(path) || path.ends_with('/') && !path.ends_with("node_modules/");
    let version = manifest["version"].as_str().unwrap_or_default();
    Package::list(root, folder, (name, version), &entry, &keep)
}

/// What a manifest gives for a subpath, and then the subpath itself.
fn targets(manifest: &Value, subpath: &str) -> Vec<String> {
    let (mut targets, wanted) = (Vec::new(), format!(".{subpath}"));
    match best_match(&manifest["exports"], &wanted) {
        Some((target, rest)) => add_targets(&mut targets, target, rest),
        None if subpath.is_empty() => add_targets(&mut targets, &manifest["exports"], ""),
        None => {}
    }
    let fields = ENTRY_FIELDS.iter().filter(|_| subpath.is_empty());
    targets.extend(
        fields
            .filter_map(|field| manifest[field].as_str())
            .map(str::to_owned),
    );
    targets.push(wanted);
    targets
}

fn add_targets(targets: &mut Vec<String>, target: &Value, rest: &str) {
    match target {
        Value::String(file) => targets.push(file.replace('*', rest)),
        Value::Array(all) => all.iter().for_each(|one| add_targets(targets, one, rest)),
        Value::Object(_) => CONDITIONS
            .iter()
            .for_each(|key| add_targets(targets, &target[key], rest)),
        _ => {}
    }
}

/// The files of a package that a target may mean: itself, with another ending, or its `index`.
fn spellings(target: &str, endings: &[&str]) -> Vec<String> {
    let stem = SCRIPTS
        .iter()
        .find_map(|ending| target.strip_suffix(ending))
        .unwrap_or(target);
    let with_ending = |stem: String| endings.iter().map(move |ending| format!("{stem}{ending}"));
    let all = [target.to_owned()]
        .into_iter()
        .chain(with_ending(stem.to_owned()))
        .chain(with_ending(format!("{target}/index")));
    all.filter_map(|file| path::join("", &file)).collect()
}
