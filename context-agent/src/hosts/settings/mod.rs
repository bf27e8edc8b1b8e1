//! Adds ctx to a host's settings, or takes it out. Everything else stays as the user wrote it.

mod hooks;
mod json;
mod server;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use context_core::{Error, Result};

use super::Host;

const BOM: &str = "\u{feff}";

/// What the settings should say of ctx.
#[derive(Debug)]
pub struct Registration {
    /// The path of the binary.
    pub program: String,
    /// Whether commands may be rewritten, so that failures are reduced too.
    pub rewrites_commands: bool,
}

/// A settings file's new text, which has yet to be written.
#[derive(Debug)]
pub struct Edit {
    /// The file.
    pub path: PathBuf,
    /// What differs, a line for each part.
    pub changes: Vec<String>,
    text: String,
}

/// The new text and its changes, or what is wrong with the old.
type Edited = Result<(String, Vec<String>), String>;

/// The edits that register ctx or, with no registration, remove it. Nothing is written yet, so a
/// fault in any file leaves them all alone.
pub fn plan(host: Host, wanted: Option<&Registration>) -> Result<Vec<Edit>> {
    let home =
        env::home_dir().ok_or_else(|| Error::setup("there is no home folder", "set HOME"))?;
    let moved = |variable| {
        env::var_os(variable)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let edit_hooks = |text: &str| hooks::edit(text, host, wanted);
    let mut edits = match host {
        Host::Claude => {
            let moved = moved("CLAUDE_CONFIG_DIR");
            let servers = moved.as_ref().unwrap_or(&home).join(".claude.json");
            let folder = moved.unwrap_or_else(|| home.join(".claude"));
            vec![
                Edit::of(servers, |text| server::edit_json(text, wanted))?,
                Edit::of(folder.join("settings.json"), edit_hooks)?,
            ]
        }
        Host::Codex => {
            let folder = moved("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
            vec![
                Edit::of(folder.join("config.toml"), |it| {
                    server::edit_toml(it, wanted)
                })?,
                Edit::of(folder.join("hooks.json"), edit_hooks)?,
            ]
        }
    };
    edits.retain(|edit| !edit.changes.is_empty());
    Ok(edits)
}

impl Edit {
    fn of(path: PathBuf, edit: impl FnOnce(&str) -> Edited) -> Result<Self> {
        let refusal = |cause: String| {
            let cause = format!("{} cannot be used: {}", path.display(), cause.trim_end());
            Error::setup(cause, "mend it, and run this again. Nothing was changed")
        };
        let old = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| refusal(error.to_string()))?,
        };
        let mark = if old.starts_with(BOM) { BOM } else { "" };
        let (mut text, changes) = edit(&old[mark.len()..]).map_err(refusal)?;
        if old.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        text.insert_str(0, mark);
        Ok(Self {
            path,
            changes,
            text,
        })
    }

    /// Replaces the file in one step, since the agent may be reading it.
    pub fn write(&self) -> Result<()> {
        replace(&self.path, &self.text).map_err(|source| Error::Io {
            path: self.path.display().to_string(),
            source,
        })
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link into the user's dotfiles stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Whether a path names a build of ctx, wherever that is installed.
fn is_ctx(program: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next();
    matches!(name, Some("ctx" | "ctx.exe"))
}
