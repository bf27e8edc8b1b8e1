//! Composer: the autoloading rules of the packages in `vendor/composer/installed.json`.

use context_core::internal::path;
use context_graph::internal::formats::json::strings;
use serde_json::Value;

use super::{Located, Scene, not_installed};
use crate::package::Package;
use crate::places::Place;
use crate::requests::Request;

const INSTALL: &str = "composer install";

pub(super) fn locate(scene: &Scene<'_>, request: &Request) -> Option<Located> {
    let root = scene.root;
    let manifest = root.nearest(&request.from, "composer.json")?;
    let (project, settings) = (path::parent(&manifest), root.json(&manifest)?);
    let vendor = path::join(
        project,
        settings["config"]["vendor-dir"]
            .as_str()
            .unwrap_or("vendor"),
    )?;
    let namespace = request.module.split('.').filter(|part| !part.is_empty());
    let parts = Vec::from_iter(namespace.chain(request.names.iter().map(String::as_str)));
    let Some(installed) = root.json(&format!("{vendor}/composer/installed.json")) else {
        let note = format!("No package of Composer is installed here. To get them: {INSTALL}");
        let is_external = request.is_imported && !request.module.is_empty();
        return locked(root, project, &parts).or(is_external.then_some(Located::Absent(note)));
    };
    let vendor = Vendor {
        root,
        packages: installed.get("packages").unwrap_or(&installed).as_array()?,
        folder: vendor,
    };
    // Nothing in `A\B::c` as a list of names says where the class ends.
    let class = (1..=parts.len())
        .rev()
        .find_map(|count| Some((vendor.class(&parts[..count])?, count - 1)));
    let function = || {
        Some((vendor.function(parts.last()?)?, parts.len() - 1))
            .filter(|_| request.names.len() == 1)
    };
    let Some(((package, file), first)) = class.or_else(function) else {
        return locked(root, project, &parts)
            .filter(|_| vendor.packages.iter().all(|it| !claims(it, &parts)));
    };
    let label = (
        package["name"].as_str()?,
        package["version"].as_str().unwrap_or_default(),
    );
    let entry = path::name(&file);
    let package = Package::list(root, path::parent(&file), label, entry, &|path| {
        path == entry
    })?;
    Some(Located::Package(
        package,
        parts[first..].iter().map(ToString::to_string).collect(),
    ))
}

/// Names the package of the lock file that would have a class.
fn locked(root: &Place, project: &str, parts: &[&str]) -> Option<Located> {
    let lock = root.json(&path::join(project, "composer.lock")?)?;
    let mut packages = ["packages", "packages-dev"]
        .into_iter()
        .filter_map(|list| lock[list].as_array())
        .flatten();
    Some(not_installed(
        packages.find(|it| claims(it, parts))?["name"].as_str()?,
        INSTALL,
    ))
}

fn claims(package: &Value, class: &[&str]) -> bool {
    !candidates(package, class).is_empty()
}

/// The files of a package in which its PSR-4 and PSR-0 rules would look for a class.
fn candidates(package: &Value, class: &[&str]) -> Vec<String> {
    let class = class.join("/");
    let mut files = Vec::new();
    for standard in ["psr-4", "psr-0"] {
        for (prefix, folders) in package["autoload"][standard]
            .as_object()
            .into_iter()
            .flatten()
        {
            if let Some(rest) = class.strip_prefix(&prefix.replace('\\', "/")) {
                let rest = if standard == "psr-4" { rest } else { &class };
                files.extend(
                    strings(folders)
                        .iter()
                        .map(|folder| format!("{folder}/{rest}.php")),
                );
            }
        }
    }
    files
}

struct Vendor<'a> {
    root: &'a Place,
    folder: String,
    packages: &'a [Value],
}

impl<'a> Vendor<'a> {
    fn file_in(&self, package: &Value, file: &str) -> Option<String> {
        self.root
            .find(&path::join(&self.folder, package["name"].as_str()?)?, file)
    }

    fn class(&self, class: &[&str]) -> Option<(&'a Value, String)> {
        let by_rule = self.packages.iter().find_map(|package| {
            let file = candidates(package, class)
                .iter()
                .find_map(|file| self.file_in(package, file))?;
            Some((package, file))
        });
        by_rule.or_else(|| self.mapped(class))
    }

    /// A class that no rule finds has a line such as `'A\\B' => $vendorDir . '/a/b/B.php',`.
    fn mapped(&self, class: &[&str]) -> Option<(&'a Value, String)> {
        let map = self
            .root
            .text(&format!("{}/composer/autoload_classmap.php", self.folder))?;
        let (_, rest) = map.split_once(&format!("'{}' => $vendorDir . '/", class.join("\\\\")))?;
        let (file, _) = rest.split_once('\'')?;
        let holds = |package: &&Value| {
            package["name"]
                .as_str()
                .is_some_and(|name| path::is_within(file, name))
        };
        Some((
            self.packages.iter().find(holds)?,
            self.root.find(&self.folder, file)?,
        ))
    }

    /// Functions are in the few files that every request loads.
    fn function(&self, name: &str) -> Option<(&'a Value, String)> {
        let header = format!("function {name}(");
        self.packages.iter().find_map(|package| {
            let mut files = strings(&package["autoload"]["files"])
                .into_iter()
                .filter_map(|it| self.file_in(package, it));
            let file = files.find(|file| {
                self.root
                    .text(file)
                    .is_some_and(|text| text.contains(&header))
            })?;
            Some((package, file))
        })
    }
}
