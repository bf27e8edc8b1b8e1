//! What a shell command would change or publish, as far as its words tell.

use std::path::{Path, PathBuf};

use super::shell;

/// Shells inside shells are followed this deep.
const MAX_DEPTH: usize = 4;
const MAX_COMMAND_BYTES: usize = 256 << 10;
/// No system has a longer path, so a `cd` that leads to one fails.
const MAX_FOLDER_BYTES: usize = 4096;

/// Words that may stand before the program that really runs.
const WRAPPERS: &[&str] = &[
    "!", "{", "command", "do", "elif", "else", "env", "exec", "if", "nice", "nohup", "sudo",
    "then", "time", "timeout", "until", "while", "xargs",
];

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
            let words = command.words.iter().map(String::as_str);
            let words: Vec<&str> = words.skip_while(|word| is_prefix(word)).collect();
            let Some((program, arguments)) = words.split_first() else {
                continue;
            };
            match (program.rsplit('/').next().unwrap_or(program), arguments) {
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

/// A wrapper, a variable's assignment, or a wrapper's flag or number.
fn is_prefix(word: &str) -> bool {
    WRAPPERS.contains(&word)
        || word.contains('=')
        || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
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

fn written_operands<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    match program {
        "tee" | "rm" | "mv" | "touch" => operands(arguments, &[]),
        "cp" => Vec::from_iter(operands(arguments, &[]).pop()),
        "sed" | "perl" if arguments.iter().any(|it| is_in_place_flag(it)) => {
            let script_flags = ["-e", "-f", "-pe", "--expression"];
            let has_script_flag = arguments.iter().any(|it| script_flags.contains(it));
            let files = operands(arguments, &script_flags).into_iter();
            files.skip(usize::from(!has_script_flag)).collect()
        }
        _ => Vec::new(),
    }
}

fn is_in_place_flag(argument: &str) -> bool {
    match argument.strip_prefix("--") {
        Some(long) => long.starts_with("in-place"),
        None => argument.starts_with('-') && argument.chars().take(4).any(|it| it == 'i'),
    }
}

/// The arguments that are neither flags nor the values of the `valued` flags.
fn operands<'a>(arguments: &[&'a str], valued: &[&str]) -> Vec<&'a str> {
    let mut operands = Vec::new();
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        if valued.contains(argument) {
            rest.next();
        } else if !argument.is_empty() && !argument.starts_with('-') {
            operands.push(*argument);
        }
    }
    operands
}
