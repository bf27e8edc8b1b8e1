//! Cargo: the version in `Cargo.lock`, in `vendor` or in the user's registry.

use context_core::internal::path;
use context_graph::internal::Ecosystem;
use context_graph::internal::formats::json::strings;
use serde_json::Value;

use super::{Located, Scene, normalized, not_installed};
use crate::package::Package;
use crate::places::{CARGO, Place, is_plain_name};
use crate::requests::Request;

const FETCH: &str = "cargo fetch";

pub(super) fn locate(scene: &Scene<'_>, request: &Request) -> Option<Located> {
    let root = scene.root;
    let manifests = path::ancestors(&request.from)
        .filter_map(|folder| root.toml(&path::join(folder, "Cargo.toml")?));
    let manifests = Vec::from_iter(manifests);
    let renamed = manifests
        .iter()
        .find_map(|manifest| real_name(manifest, &request.module));
    let wanted = renamed
        .filter(|_| request.via.is_none())
        .unwrap_or(&request.module);
    let Some(lock_file) = root.nearest(&request.from, "Cargo.lock") else {
        return scene
            .declares(Ecosystem::Cargo, &request.from, wanted)
            .then(|| not_installed(wanted, FETCH));
    };
    let lock = root.toml(&lock_file)?;
    let user = request
        .via
        .as_deref()
        .or_else(|| manifests.first()?["package"]["name"].as_str());
    let locked = locked(lock["package"].as_array()?, wanted, user)?;
    let (name, version) = (locked["name"].as_str()?, locked["version"].as_str()?);
    if !is_plain_name(name) || !is_plain_name(version) {
        return None;
    }
    let folder = format!("{name}-{version}");
    let vendor = path::join(path::parent(&lock_file), "vendor")?;
    let vendored = [&folder, name]
        .into_iter()
        .find_map(|it| list(root, &format!("{vendor}/{it}"), name, version));
    if vendored.is_none() && locked["source"].as_str()?.starts_with("git+") {
        return Some(Located::Absent(format!(
            "{name} {version} comes from Git, and only registries are read."
        )));
    }
    let package = vendored.or_else(|| {
        let cache = scene.caches.open(CARGO)?;
        let registries = cache.folder.names("");
        registries
            .iter()
            .find_map(|registry| list(&cache, &format!("{registry}/{folder}"), name, version))
    });
    Some(match package {
        Some(package) => Located::Package(package, request.names.clone()),
        None => scene.not_in_cache(&format!("{name} {version}"), FETCH),
    })
}

/// The package behind a dependency such as `json = { package = "serde_json" }`.
fn real_name<'m>(manifest: &'m Value, in_code: &str) -> Option<&'m str> {
    let tables = [
        &manifest["dependencies"],
        &manifest["dev-dependencies"],
        &manifest["workspace"]["dependencies"],
    ];
    let mut entries = tables.into_iter().filter_map(Value::as_object).flatten();
    entries.find_map(|(key, entry)| {
        entry["package"]
            .as_str()
            .filter(|_| key.replace('-', "_") == in_code)
    })
}

/// The lock's entry for a crate. Of several versions, the one that `user` depends on.
fn locked<'l>(packages: &'l [Value], wanted: &str, user: Option<&str>) -> Option<&'l Value> {
    let is_wanted = |it: &&Value| {
        it["source"].is_string() && it["name"].as_str().map(normalized) == Some(normalized(wanted))
    };
    let users = packages
        .iter()
        .filter(|it| user.map_or(it["source"].is_null(), |name| it["name"] == name));
    let required = Vec::from_iter(users.flat_map(|it| strings(&it["dependencies"])));
    packages.iter().filter(is_wanted).max_by_key(|package| {
        let own = [package["name"].as_str(), package["version"].as_str()];
        required
            .iter()
            .any(|entry| entry.split(' ').take(2).map(Some).eq(own))
    })
}

fn list(place: &Place, folder: &str, name: &str, version: &str) -> Option<Package> {
    let manifest = place.toml(&format!("{folder}/Cargo.toml"))?;
    if manifest["package"]["version"] != version {
        return None;
    }
    let entry = path::join("", manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs"))?;
    let is_apart = |path: &str| matches!(path, "tests/" | "benches/" | "examples/");
    let keep = |path: &str| {
        path == "Cargo.toml" || path.ends_with(".rs") || path.ends_with('/') && !is_apart(path)
    };
    Package::list(place, folder, (name, version), &entry, &keep)
}
