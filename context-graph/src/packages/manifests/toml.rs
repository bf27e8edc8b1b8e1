//! `Cargo.toml` and `pyproject.toml`.

use std::cell::OnceCell;

use context_core::internal::path;
use serde_json::Value;

use super::plain::add_requirement;
use super::{Manifest, Reader};

pub(super) fn cargo(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let toml = reader.toml(file)?;
    let mut manifest = Manifest {
        name: toml["package"]["name"].as_str().map(str::to_owned),
        is_workspace: !toml["workspace"].is_null(),
        ..Manifest::default()
    };
    let workspace = OnceCell::new();
    let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
    let platforms = [&toml].into_iter().chain(values(&toml["target"]));
    let tables = platforms.flat_map(|platform| kinds.map(|kind| &platform[kind]));
    for (name, dependency) in tables.filter_map(Value::as_object).flatten() {
        if let Some(folder) = dependency["path"].as_str() {
            manifest.add_folder(file, folder);
        } else if dependency["workspace"] == true {
            let shared = workspace.get_or_init(|| workspace_of(reader, file));
            let real = shared["dependencies"][name]["package"].as_str();
            manifest.names.push(real.unwrap_or(name).to_owned());
        } else {
            let real = dependency["package"].as_str();
            manifest.outside.push(real.unwrap_or(name).to_owned());
        }
    }
    Some(manifest)
}

/// The `[workspace]` table that a crate belongs to.
fn workspace_of(reader: &Reader<'_>, file: &str) -> Value {
    let manifests =
        path::ancestors(file).filter_map(|folder| reader.toml(&path::join(folder, "Cargo.toml")?));
    let mut tables = manifests.map(|toml| toml["workspace"].clone());
    tables.find(|table| !table.is_null()).unwrap_or_default()
}

pub(super) fn pyproject(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let toml = reader.toml(file)?;
    let (project, poetry) = (&toml["project"], &toml["tool"]["poetry"]);
    let mut manifest = Manifest {
        name: (project["name"].as_str().or(poetry["name"].as_str())).map(str::to_owned),
        is_workspace: !toml["tool"]["uv"]["workspace"].is_null(),
        ..Manifest::default()
    };
    let lists = [&project["dependencies"]]
        .into_iter()
        .chain(values(&project["optional-dependencies"]))
        .chain(values(&toml["dependency-groups"]));
    for requirement in lists.filter_map(Value::as_array).flatten() {
        add_requirement(
            &mut manifest,
            file,
            requirement.as_str().unwrap_or_default(),
        );
    }
    let groups = [poetry].into_iter().chain(values(&poetry["group"]));
    let tables = groups
        .map(|group| &group["dependencies"])
        .chain([&poetry["dev-dependencies"]]);
    for table in tables.filter_map(Value::as_object) {
        manifest.names.extend(table.keys().cloned());
    }
    Some(manifest)
}

fn values(table: &Value) -> impl Iterator<Item = &Value> {
    table
        .as_object()
        .into_iter()
        .flat_map(|table| table.values())
}
