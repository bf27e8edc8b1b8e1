//! Whether an engine uses language servers, and where the user's settings are.

use std::env;
use std::path::Path;

use context_core::{Error, Result};
use context_lsp::{Config, Servers};

use crate::config::ConfigDir;

/// A process that asks once would pay a server's whole start-up for that one answer, so it has no
/// servers unless its host insists.
pub(super) fn servers(
    root: &Path,
    enabled: Option<bool>,
    config: &ConfigDir,
    long_lived: bool,
) -> Result<Option<Servers>> {
    let is_enabled = match enabled {
        Some(enabled) => enabled,
        None => is_allowed()? && long_lived,
    };
    if !is_enabled {
        return Ok(None);
    }
    let config = match config.file("servers.toml") {
        Some(file) => Config::load(&file, root)?,
        None => Config::parse("")?,
    };
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(Some(Servers::new(root, config, &path)))
}

fn is_allowed() -> Result<bool> {
    match &*env::var_os("CTX_LSP").unwrap_or_default().to_string_lossy() {
        "" | "auto" => Ok(true),
        "off" => Ok(false),
        other => Err(Error::invalid(
            format!("CTX_LSP is {other:?}"),
            "set it to auto or off",
        )),
    }
}
