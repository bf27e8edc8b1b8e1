//! The nested `AGENTS.md` files that an agent has reached and not yet been given.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use context_core::internal::path::INSTRUCTIONS_FILE;
use context_core::internal::{Printable, decode_text};
use serde::{Deserialize, Serialize};

const MAX_BYTES: usize = 16_000;

/// Where an agent has been.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Reached {
    /// The files that were read or changed.
    paths: Vec<PathBuf>,
    /// Where the agent started. It loads the files of this folder and those above by itself.
    folder: PathBuf,
}

/// One file of instructions, safe to show.
#[derive(Serialize)]
pub struct Instructions {
    path: String,
    text: String,
}

/// The files that govern the paths, nearest last.
pub fn nested(root: &Path, reached: &Reached) -> Vec<Instructions> {
    let start = root.join(&reached.folder);
    let start = start.canonicalize().unwrap_or(start);
    let real = |path| start.join(path).canonicalize().ok();
    let files: Vec<PathBuf> = reached.paths.iter().filter_map(real).collect();
    let folders: BTreeSet<&Path> = (files.iter().flat_map(|file| file.ancestors()))
        .filter(|folder| folder.starts_with(root) && !start.starts_with(folder))
        .collect();
    (folders
        .into_iter()
        .map(|folder| folder.join(INSTRUCTIONS_FILE)))
    .filter(|file| !files.contains(file))
    .filter_map(|file| read(root, &file))
    .collect()
}

fn read(root: &Path, file: &Path) -> Option<Instructions> {
    let real = file.canonicalize().ok()?;
    if !real.starts_with(root) || !real.is_file() {
        return None;
    }
    let path = Printable(file.strip_prefix(root).ok()?.to_str()?).to_string();
    let mut bytes = Vec::new();
    let mut head = File::open(real).ok()?.take(MAX_BYTES as u64);
    head.read_to_end(&mut bytes).ok()?;
    let is_cut = bytes.len() == MAX_BYTES;
    let text = decode_text(bytes);
    let lines = text.trim_end().lines().map(|it| Printable(it).to_string());
    let mut text = Vec::from_iter(lines).join("\n");
    if is_cut {
        text += &format!("\n[cut at {MAX_BYTES} bytes; read the file for the rest]");
    }
    Some(Instructions { path, text })
}
