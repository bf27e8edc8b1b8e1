//! `Cargo.toml` and `pyproject.toml`.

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
    let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
    let platforms = [&toml].into_iter().chain(values(&toml["target"]));
    let tables = platforms.flat_map(|platform| kinds.map(|kind| &platform[kind]));
    for (name, dependency) in tables.filter_map(Value::as_object).flatten() {
        if let Some(folder) = dependency["path"].as_str() {
            manifest.add_folder(file, folder);
        } else if dependency["workspace"] == true {
            manifest.names.push(name.clone());
        }
    }
    Some(manifest)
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
    for table in groups.filter_map(|group| group["dependencies"].as_object()) {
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
