//! The user's own settings.

use std::path::{Path, PathBuf};
use std::{fs, io};

use context_core::internal::{UserFolder, decode_text};
use context_core::{Error, Result};
use serde::de::DeserializeOwned;

/// The folder of the user's settings, if there is one.
#[derive(Clone, Debug)]
pub(crate) struct ConfigDir(Option<PathBuf>);

impl ConfigDir {
    pub(crate) fn new(dir: PathBuf) -> Self {
        Self(std::path::absolute(dir).ok())
    }

    /// `CTX_CONFIG_DIR`, or else `ctx` in the platform's configuration folder.
    pub(crate) fn from_environment() -> Self {
        UserFolder::Config.path().map_or(Self(None), Self::new)
    }

    /// The path of a file in it, which need not exist.
    pub(crate) fn file(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(name))
    }

    /// A file's path, for a message.
    pub(crate) fn describe(&self, name: &str) -> String {
        let path = self.file(name).unwrap_or_else(|| name.into());
        path.display().to_string()
    }

    /// Reads a TOML file, or gives the default if there is none.
    pub(crate) fn read<T: DeserializeOwned + Default>(
        &self,
        name: &str,
        example: &str,
    ) -> Result<T> {
        let path = self.describe(name);
        let text = match self.file(name).map(fs::read) {
            Some(Ok(bytes)) => decode_text(bytes),
            Some(Err(source)) if source.kind() != io::ErrorKind::NotFound => {
                return Err(Error::Io { path, source });
            }
            _ => return Ok(T::default()),
        };
        toml::from_str(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = 1 + text
                .bytes()
                .take(offset)
                .filter(|byte| *byte == b'\n')
                .count();
            let cause = without_values(error.message());
            Error::invalid(
                format!("{path}:{line}: {cause}"),
                format!("write {example}"),
            )
        })
    }
}

/// The parser's message, less any value that it quotes, which may be an address or a secret.
fn without_values(message: &str) -> String {
    let quotes_a_value = ["invalid type", "invalid value", "unknown variant"]
        .iter()
        .any(|start| message.starts_with(start));
    match message.rsplit_once(", expected ") {
        Some((_, expected)) if quotes_a_value => format!("expected {expected}"),
        _ => message.to_owned(),
    }
}
