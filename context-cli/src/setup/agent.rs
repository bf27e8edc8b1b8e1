//! The agents that load the extension, and where they keep things.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use clap::ValueEnum;

use super::package;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Agent {
    /// Oh My Pi
    Omp,
    /// Pi
    Pi,
}

impl Agent {
    pub fn choose(wanted: Option<Self>) -> Self {
        wanted.unwrap_or_else(|| Self::Omp.program().map_or(Self::Pi, |_| Self::Omp))
    }

    pub fn program(self) -> Option<PathBuf> {
        find_program(&self.to_string())
    }

    /// The agent's command that loads a package in every session.
    pub fn install_command(self) -> &'static str {
        match self {
            Self::Omp => "omp plugin install",
            Self::Pi => "pi install",
        }
    }

    /// The copy of the package that the agent loads by itself.
    pub fn installed_package(self) -> Option<PathBuf> {
        let home = env::home_dir()?;
        let candidates = match self {
            Self::Omp => omp_plugins(&home),
            Self::Pi => pi_packages(&home).unwrap_or_default(),
        };
        candidates.iter().find_map(|it| package::recognize(it))
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Omp => "omp",
            Self::Pi => "pi",
        })
    }
}

fn omp_plugins(home: &Path) -> Vec<PathBuf> {
    let in_data = env::var_os("XDG_DATA_HOME").map(|data| Path::new(&data).join("omp"));
    let folders = in_data.into_iter().chain([home.join(".omp")]);
    let plugins =
        |folder: PathBuf| package::NAMES.map(|name| folder.join("plugins/node_modules").join(name));
    folders.flat_map(plugins).collect()
}

fn pi_packages(home: &Path) -> Option<Vec<PathBuf>> {
    let folder = env::var_os("PI_CODING_AGENT_DIR").map_or(home.join(".pi/agent"), PathBuf::from);
    let settings = package::read_json(&folder.join("settings.json"))?;
    let entries = settings["packages"].as_array()?.iter();
    let sources = entries.filter_map(|entry| entry.as_str().or(entry["source"].as_str()));
    let resolve = |source: &str| match source.strip_prefix("~/") {
        Some(in_home) => home.join(in_home),
        None => match source.strip_prefix("npm:") {
            Some(spec) => {
                let name = spec.split_once('@').map_or(spec, |(name, _version)| name);
                folder.join("npm/node_modules").join(name)
            }
            None => folder.join(source),
        },
    };
    Some(sources.map(resolve).collect())
}

/// Looks on `PATH`, less its relative folders, through which a repository could supply a program.
pub fn find_program(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name).with_extension(env::consts::EXE_EXTENSION))
        .find(|program| program.is_file())
}
