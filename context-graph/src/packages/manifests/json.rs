//! `package.json` and `composer.json`.

use context_core::internal::path;
use serde_json::Value;

use super::{Manifest, Reader};

pub(super) const PNPM: &str = "pnpm-workspace.yaml";

const NPM_TABLES: &[&str] = &[
    "dependencies",
    "devDependencies",
    "peerDependencies",
    "optionalDependencies",
];

pub(super) fn npm(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let json = reader.json(file)?;
    let has_pnpm =
        path::join(path::parent(file), PNPM).is_some_and(|f| reader.snapshot.contains(&f));
    let mut manifest = Manifest {
        name: json["name"].as_str().map(str::to_owned),
        is_workspace: has_pnpm || !json["workspaces"].is_null(),
        ..Manifest::default()
    };
    let mut declares_more = manifest.is_workspace || !json["scripts"].is_null();
    for (name, version) in requirements(&json, NPM_TABLES) {
        declares_more = true;
        match version.split_once(':') {
            Some(("file" | "link" | "portal", folder)) => manifest.add_folder(file, folder),
            Some(("workspace", folder)) if folder.starts_with('.') => {
                manifest.add_folder(file, folder);
            }
            Some(("workspace", alias)) if alias.contains('@') => {
                let real = alias.rsplit_once('@').map(|(real, _)| real.to_owned());
                manifest.names.extend(real);
            }
            // Another package under this name, or one from a URL.
            Some((protocol, _)) if !matches!(protocol, "workspace" | "catalog") => {}
            _ => manifest.names.push(name.to_owned()),
        }
    }
    // A file with only `"type": "module"` sets an option for its folder.
    (manifest.name.is_some() || declares_more).then_some(manifest)
}

pub(super) fn composer(reader: &Reader<'_>, file: &str) -> Option<Manifest> {
    let json = reader.json(file)?;
    let required = requirements(&json, &["require", "require-dev"]);
    Some(Manifest {
        name: json["name"].as_str().map(str::to_owned),
        names: required.map(|(name, _)| name.to_owned()).collect(),
        ..Manifest::default()
    })
}

fn requirements<'a>(json: &'a Value, tables: &[&str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let entries = tables
        .iter()
        .filter_map(|key| json[key].as_object())
        .flatten();
    entries.map(|(name, version)| (name.as_str(), version.as_str().unwrap_or_default()))
}
