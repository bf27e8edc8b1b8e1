//! What a shell command would change or publish, as far as its words tell.

use std::path::{Path, PathBuf};

use context_core::internal::shell::{self, operands, written_operands};

/// Shells inside shells are followed this deep.
const MAX_DEPTH: usize = 4;
const MAX_COMMAND_BYTES: usize = 256 << 10;
/// No system has a longer path, so a `cd` that leads to one fails.
const MAX_FOLDER_BYTES: usize = 4096;

#[derive(Debug, Default)]
pub struct Effects {
    pub written: Vec<PathBuf>,
    /// Each is a phrase such as "a commit".
    pub actions: Vec<&'static str>,
}

impl Effects {
    pub fn of(line: &str, folder: &Path) -> Self {
        let mut effects = Self::default();
        match line.len() > MAX_COMMAND_BYTES {
            true => effects.actions.push("a command too long to check"),
            false => effects.add_line(line, folder.to_owned(), 0),
        }
        effects
    }

    fn add_line(&mut self, line: &str, mut folder: PathBuf, depth: usize) {
        for command in shell::split(line) {
            self.add_files(&folder, command.outputs.iter().map(String::as_str));
            let Some((program, arguments)) = command.call() else {
                continue;
            };
            let arguments = arguments.as_slice();
            match (program, arguments) {
                ("cd", [to, ..]) if folder.as_os_str().len() + to.len() < MAX_FOLDER_BYTES => {
                    folder.push(to);
                }
                ("sh" | "bash" | "zsh", [flags, script, ..])
                    if flags.ends_with('c') && depth < MAX_DEPTH =>
                {
                    self.add_line(script, folder.clone(), depth + 1);
                }
                (program, _) => {
                    self.actions.extend(action(program, arguments));
                    self.add_files(&folder, written_operands(program, arguments));
                }
            }
        }
    }

    /// A path that the shell has yet to expand could be anywhere, and is most often temporary.
    fn add_files<'a>(&mut self, folder: &Path, files: impl IntoIterator<Item = &'a str>) {
        let known = files.into_iter().filter(|it| !it.starts_with(['$', '~']));
        self.written.extend(known.map(|file| folder.join(file)));
    }
}

fn action(program: &str, arguments: &[&str]) -> Option<&'static str> {
    let valued = ["-C", "-c", "--git-dir", "--work-tree", "-R", "--repo"];
    match (program, operands(arguments, &valued).as_slice()) {
        (
            "git",
            [
                "commit" | "merge" | "cherry-pick" | "revert" | "rebase" | "am",
                ..,
            ],
        ) => Some("a commit"),
        ("git", ["push", ..]) => Some("a push"),
        ("gh", ["pr", "create" | "new" | "merge", ..])
        | ("glab", ["mr", "create" | "new" | "merge", ..]) => Some("a pull request"),
        ("git", ["apply", ..]) | ("patch", _) => Some("a patch"),
        _ => None,
    }
}
