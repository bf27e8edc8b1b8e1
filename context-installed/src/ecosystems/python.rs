//! Python: a virtual environment in the repository, or else the one that is active.

use context_core::internal::path;
use context_graph::internal::Ecosystem;

use super::{Located, Scene, normalized, not_installed};
use crate::package::Package;
use crate::places::{PYTHON, Place, is_plain_name};
use crate::requests::Request;

/// A module's source comes before its stub, since it has the docstrings too.
const ENDINGS: [&str; 4] = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];

pub(super) fn locate(scene: &Scene<'_>, request: &Request) -> Option<Located> {
    let parts = Vec::from_iter(request.module.split('.'));
    if !parts.iter().all(|part| is_plain_name(part)) {
        return None;
    }
    let active = scene.caches.open(PYTHON);
    let own = environments(scene.root, &request.from)
        .into_iter()
        .map(|folder| (scene.root, folder));
    let sites = Vec::from_iter(own.chain(active.iter().map(|place| (place, String::new()))));
    if let Some(package) = sites
        .iter()
        .find_map(|(place, folder)| list(place, folder, &parts))
    {
        return Some(Located::Package(package, request.names.clone()));
    }
    let top = parts[0];
    if let Some((name, version)) = sites
        .iter()
        .find_map(|(place, folder)| named(place, folder, top))
    {
        let module = &request.module;
        return Some(Located::Absent(format!(
            "{name} {version} is installed, and has no source for {module}."
        )));
    }
    if scene.declares(Ecosystem::Python, &request.from, top) {
        return Some(not_installed(
            top,
            "activate the environment that has it, or add it to the project's",
        ));
    }
    let note = format!("{top} is not among the installed packages. It may be part of Python.");
    (request.is_imported && request.via.is_none()).then_some(Located::Absent(note))
}

/// The `site-packages` of each environment above a file: the nearest first, and there `.venv` first.
fn environments(root: &Place, file: &str) -> Vec<String> {
    let in_folder = |folder| {
        let mut names = root.folder.names(folder);
        names.sort_by_key(|name| name != ".venv");
        names.into_iter().filter_map(move |name| {
            let environment = path::join(folder, &name)?;
            root.find(&environment, "pyvenv.cfg")
                .or_else(|| root.find(&environment, "conda-meta"))?;
            root.site_packages(&environment)
        })
    };
    path::ancestors(file).flat_map(in_folder).collect()
}

fn list(place: &Place, site: &str, parts: &[&str]) -> Option<Package> {
    let file_of = |module: &str| {
        let mut files = ENDINGS.iter().map(|ending| format!("{module}{ending}"));
        files.find(|file| place.find(site, file).is_some())
    };
    let module = parts.join("/");
    let entry = file_of(&module).or_else(|| place.find(site, &module).map(|_| module.clone()))?;
    // The folders above the first with an `__init__.py` are shared by several packages.
    let mut outermost_first = (1..=parts.len()).map(|count| parts[..count].join("/"));
    let top = outermost_first
        .find(|it| file_of(it).is_some())
        .unwrap_or(module);
    let keep = |path: &str| match path.strip_suffix('/') {
        Some(folder) => path::is_within(&top, folder) || path::is_within(folder, &top),
        None => {
            path == entry
                || path::is_within(path, &top) && matches!(path::extension(path), "py" | "pyi")
        }
    };
    let owner = named(place, site, &top.replace('/', "-")).or_else(|| by_record(place, site, &top));
    let (name, version) = owner.unwrap_or_else(|| (parts[0].to_owned(), String::new()));
    Package::list(place, site, (&name, &version), &entry, &keep)
}

/// Each distribution's name and version, and the folder that describes it.
fn distributions(place: &Place, site: &str) -> impl Iterator<Item = (String, String, String)> {
    place.folder.names(site).into_iter().filter_map(|folder| {
        let (name, version) = folder.strip_suffix(".dist-info")?.split_once('-')?;
        Some((name.to_owned(), version.to_owned(), folder.clone()))
    })
}

fn named(place: &Place, site: &str, wanted: &str) -> Option<(String, String)> {
    let found =
        distributions(place, site).find(|(name, ..)| normalized(name) == normalized(wanted));
    found.map(|(name, version, _)| (name, version))
}

/// The distribution that installed a module of another name, as PyYAML does `yaml`.
fn by_record(place: &Place, site: &str, top: &str) -> Option<(String, String)> {
    let is_own = |line: &str| {
        line.strip_prefix(top)
            .is_some_and(|rest| rest.starts_with(['/', '.']))
    };
    let found = distributions(place, site).find(|(.., folder)| {
        let record = place
            .find(site, &format!("{folder}/RECORD"))
            .and_then(|file| place.text(&file));
        record.is_some_and(|record| record.lines().any(is_own))
    });
    found.map(|(name, version, _)| (name, version))
}
