//! What the public crates offer, from rustdoc's JSON and their manifests.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::{Result, Surface, line};

pub const PUBLIC_CRATES: [&str; 4] = [
    "context-cache",
    "context-core",
    "context-graph",
    "context-router",
];

/// The internal crates of which a public one re-exports types.
pub const RE_EXPORTED_CRATES: [&str; 2] = ["context-output", "context-session"];

pub fn surface(target: &Path, name: &str) -> Result<Surface> {
    let mut lines = items(target, name)?;
    // Rustdoc lists a re-export without its members, which are as much a promise.
    let re_exports = lines.iter().filter(|line| line.starts_with("pub use "));
    let names: Vec<String> = re_exports
        .filter_map(|line| Some(line.rsplit_once("::")?.1.to_owned()))
        .collect();
    if name == "context-router" {
        for internal in RE_EXPORTED_CRATES {
            let members = items(target, internal)?.into_iter();
            lines.extend(members.filter(|it| names.iter().any(|name| line::owner(it) == name)));
        }
    }
    lines.extend(features(name)?);
    Ok(lines)
}

fn items(target: &Path, name: &str) -> Result<Surface> {
    let file = target.join(format!("doc/{}.json", name.replace('-', "_")));
    let api = public_api::Builder::from_rustdoc_json(&file)
        .omit_blanket_impls(true)
        .build()
        .map_err(|error| {
            let file = file.display();
            format!("{file}: {error}; use the Rust that Cargo.toml names, or update public-api")
        })?;
    let lines = api.items().map(|item| line::stable(&item.to_string()));
    Ok(lines.filter(|it| !line::is_incidental(it)).collect())
}

fn features(name: &str) -> Result<Vec<String>> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--no-deps"])
        .output()?;
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let package = packages.find(|package| package["name"] == name);
    let features = package.and_then(|package| package["features"].as_object());
    let features = features.ok_or_else(|| format!("Cargo does not know {name}"))?;
    let defaults = features.get("default").and_then(Value::as_array);
    let defaults = defaults.into_iter().flatten().filter_map(Value::as_str);
    let all = features.keys().map(|name| format!("feature {name}"));
    Ok(all
        .chain(defaults.map(|name| format!("feature {name} by default")))
        .collect())
}
