//! Named sets of roots, from the user's configuration.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use context_core::{Error, Result};

use crate::config::ConfigDir;

const FILE: &str = "workspaces.toml";

/// The folders of a workspace. A relative one counts from the home folder, with or without `~/`.
pub(crate) fn workspace_dirs(config: &ConfigDir, name: &str) -> Result<Vec<PathBuf>> {
    let example = format!("{name} = [\"~/src/web\", \"~/src/api\"]");
    let mut workspaces: BTreeMap<String, Vec<PathBuf>> = config.read(FILE, &example)?;
    let Some(dirs) = workspaces.remove(name) else {
        let remedy = format!("add it to {}, as in {example}", config.describe(FILE));
        return Err(Error::invalid(
            format!("there is no workspace named {name}"),
            remedy,
        ));
    };
    if dirs.is_empty() {
        let cause = format!("the workspace {name} has no folder");
        return Err(Error::invalid(cause, format!("write {example}")));
    }
    let home = env::home_dir().unwrap_or_default();
    Ok(dirs
        .iter()
        .map(|dir| home.join(dir.strip_prefix("~").unwrap_or(dir)))
        .collect())
}
