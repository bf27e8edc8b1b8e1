//! Go: the version in `go.mod`, in `vendor` or in the user's module cache.

use context_core::internal::path;

use super::{Located, Scene};
use crate::package::Package;
use crate::places::{GO, Place, is_plain_name};
use crate::requests::Request;

/// A module's path and version.
type Module<'a> = (&'a str, &'a str);

pub(super) fn locate(scene: &Scene<'_>, request: &Request) -> Option<Located> {
    let manifest = scene.root.nearest(&request.from, "go.mod")?;
    let text = scene.root.text(&manifest)?;
    let lines = context_graph::internal::go_directives(&text);
    let required = lines.iter().filter_map(|line| match line.as_slice() {
        ["require", path, version] => Some((*path, *version)),
        _ => None,
    });
    let holds = |(path, _): &Module<'_>| {
        path::is_within(&request.module, path)
            || !request.is_imported && package_name(path) == request.module
    };
    let module = required.filter(holds).max_by_key(|(path, _)| path.len())?;
    let inside = request.module.strip_prefix(module.0).unwrap_or_default();
    let (name, version) = match replacement(&lines, module) {
        Some([path, version]) => (*path, *version),
        Some(_) => {
            return Some(Located::Absent(format!(
                "{} is replaced by a folder, which is not read.",
                module.0
            )));
        }
        None => module,
    };
    let folder = format!("{name}@{version}{inside}");
    if !folder.split('/').all(is_plain_name) {
        return None;
    }
    let vendored = path::join(
        path::parent(&manifest),
        &format!("vendor/{}{inside}", module.0),
    )?;
    let in_cache = format!("{}{inside}", escaped(&format!("{name}@{version}")));
    let package = list(scene.root, &vendored, (name, version))
        .or_else(|| list(&scene.caches.open(GO)?, &in_cache, (name, version)));
    Some(match package {
        Some(package) => Located::Package(package, request.names.clone()),
        None => scene.not_in_cache(&format!("{name} {version}"), "go mod download"),
    })
}

/// The name by which code usually knows a package: `yaml` for `gopkg.in/yaml.v3` or `a/go-yaml/v2`.
pub(crate) fn package_name(import: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let last = import
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(import);
    last.split('.')
        .next()
        .unwrap_or(last)
        .trim_start_matches("go-")
}

/// What follows the `=>` of a module's `replace` line.
fn replacement<'l, 'a>(
    lines: &'l [Vec<&'a str>],
    (name, version): Module<'_>,
) -> Option<&'l [&'a str]> {
    lines.iter().find_map(|line| match line.as_slice() {
        ["replace", path, "=>", target @ ..] if *path == name => Some(target),
        ["replace", path, only, "=>", target @ ..] if (*path, *only) == (name, version) => {
            Some(target)
        }
        _ => None,
    })
}

/// The cache writes a capital as `!` and the small letter.
fn escaped(module: &str) -> String {
    let spell = |it: char| match it.is_ascii_uppercase() {
        true => format!("!{}", it.to_ascii_lowercase()),
        false => it.to_string(),
    };
    module.chars().map(spell).collect()
}

/// A package is one folder. What it takes from its module's others is asked for as any import is.
fn list(place: &Place, folder: &str, module: Module<'_>) -> Option<Package> {
    Package::list(place, folder, module, "", &|path| {
        path.ends_with(".go") && !path.ends_with("_test.go")
    })
}
