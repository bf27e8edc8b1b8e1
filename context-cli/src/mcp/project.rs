//! The engine behind the server, which is opened anew when the client's folders change.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use context_router::Engine;

use crate::Failure;
use crate::args::Global;

pub struct Project {
    global: Global,
    /// The folders that the client last named, and their engine.
    open: Mutex<(Vec<PathBuf>, Engine)>,
}

impl Project {
    /// Starts in the folders of the flags, or else the client's project folder or the current one.
    pub fn open(global: Global) -> Result<Self, Failure> {
        let named = env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let engine = match named.filter(|folder| folder.is_dir() && !is_fixed(&global)) {
            Some(folder) => open_at(&global, &[folder])?,
            None => global.open(Engine::builder())?,
        };
        let open = Mutex::new((Vec::new(), engine));
        Ok(Self { global, open })
    }

    pub fn follows_client(&self) -> bool {
        !is_fixed(&self.global)
    }

    /// The engine for these folders. With none, it is the last one used.
    pub fn engine(&self, folders: Vec<PathBuf>) -> Result<Engine, Failure> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if !folders.is_empty() && folders != open.0 {
            // Folders that cannot be spanned, such as two of one name, leave the first to answer.
            let engine = open_at(&self.global, &folders).or_else(|failure| {
                let _ = writeln!(io::stderr(), "ctx: only the first root is used: {failure}");
                open_at(&self.global, &folders[..1])
            })?;
            *open = (folders, engine);
        }
        Ok(open.1.clone())
    }
}

fn is_fixed(global: &Global) -> bool {
    !global.root.is_empty() || global.workspace.is_some()
}

fn open_at(global: &Global, folders: &[PathBuf]) -> Result<Engine, Failure> {
    let mut global = global.clone();
    global.root = folders.to_vec();
    global.open(Engine::builder())
}
