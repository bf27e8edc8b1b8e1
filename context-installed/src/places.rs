//! The folders that may be read. The user's environment alone says where a package cache is.

use std::env;
use std::path::{Path, PathBuf};

use context_cache::internal::Enclosure;
use context_core::internal::{decode_text, path};
use context_core::{Error, Result};
use serde_json::Value;

pub(crate) const CARGO: &str = "~cargo";
pub(crate) const GO: &str = "~go";
pub(crate) const PYTHON: &str = "~python";

/// The user's package caches, each with the name that stands for it at the start of a path.
#[derive(Clone, Debug, Default)]
pub struct Caches(Option<Vec<(&'static str, PathBuf)>>);

impl Caches {
    /// Those that the tools themselves would use. The default is to have none.
    pub fn from_environment() -> Self {
        // A relative one would count from the current folder, which is the repository.
        let absolute = |folder: PathBuf| Some(folder).filter(|it| it.is_absolute());
        let variable = |name| absolute(env::var_os(name)?.into());
        let in_home = |name| Some(absolute(env::home_dir()?)?.join(name));
        let go_path = || absolute(env::split_paths(&env::var_os("GOPATH")?).next()?);
        let go = variable("GOMODCACHE")
            .or_else(|| Some(go_path().or_else(|| in_home("go"))?.join("pkg/mod")));
        let cargo = variable("CARGO_HOME").or_else(|| in_home(".cargo"));
        let python = variable("VIRTUAL_ENV").or_else(|| variable("CONDA_PREFIX"));
        let python = python.and_then(|folder| {
            let environment = Place::open(&folder, "")?;
            Some(folder.join(environment.site_packages("")?))
        });
        // Only the folders that hold sources, since those above them may hold credentials.
        let all = [
            (CARGO, cargo.map(|home| home.join("registry/src"))),
            (GO, go),
            (PYTHON, python),
        ];
        Self(Some(
            all.into_iter()
                .filter_map(|(label, folder)| Some((label, folder?)))
                .collect(),
        ))
    }

    /// The content of a file whose path starts with the name of a cache. `None` for any other path.
    pub fn read(&self, shown: &str) -> Option<Result<Vec<u8>>> {
        let (label, file) = shown.split_once('/')?;
        let read = self.open(label)?.folder.read(file);
        Some(read.map_err(|error| match error {
            Error::NoSuchFile { remedy, .. } => Error::NoSuchFile {
                path: shown.to_owned(),
                remedy,
            },
            other => other,
        }))
    }

    pub(crate) fn are_allowed(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn open(&self, label: &str) -> Option<Place> {
        let (_, folder) = self.0.iter().flatten().find(|(own, _)| *own == label)?;
        Place::open(folder, label)
    }
}

/// A root or a package cache.
#[derive(Debug)]
pub struct Place {
    pub(crate) folder: Enclosure,
    /// What stands for it at the start of a path.
    label: String,
}

impl Place {
    /// Opens a folder whose files are shown under `label`.
    pub fn open(folder: &Path, label: &str) -> Option<Self> {
        Some(Self {
            folder: Enclosure::open(folder)?,
            label: label.to_owned(),
        })
    }

    pub(crate) fn shown(&self, path: &str) -> String {
        path::join(&self.label, path).unwrap_or_default()
    }

    /// The real path of what lies at `relative` in a folder, if anything does.
    pub(crate) fn find(&self, folder: &str, relative: &str) -> Option<String> {
        self.folder.real(&path::join(folder, relative)?)
    }

    /// The same in the nearest folder above a file.
    pub(crate) fn nearest(&self, file: &str, relative: &str) -> Option<String> {
        path::ancestors(file).find_map(|folder| self.find(folder, relative))
    }

    pub(crate) fn text(&self, file: &str) -> Option<String> {
        self.folder.read(file).ok().map(decode_text)
    }

    pub(crate) fn json(&self, file: &str) -> Option<Value> {
        serde_json::from_str(&self.text(file)?).ok()
    }

    pub(crate) fn toml(&self, file: &str) -> Option<Value> {
        toml::from_str(&self.text(file)?).ok()
    }

    /// The folder into which a Python environment's packages are installed.
    pub(crate) fn site_packages(&self, environment: &str) -> Option<String> {
        let versions = self
            .folder
            .names(&path::join(environment, "lib")?)
            .into_iter();
        let mut folders = versions.map(|version| format!("lib/{version}/site-packages"));
        let on_unix = folders.find_map(|folder| self.find(environment, &folder));
        on_unix.or_else(|| self.find(environment, "Lib/site-packages"))
    }
}

/// Whether text is safe as one component of a path. Every name and version is checked with it.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_.+~@".contains(it);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(is_allowed)
}
