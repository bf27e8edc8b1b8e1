//! Claude Code lets a hook replace the result only of a command that succeeded.
//!
//! So a command is given an ending that says that it failed, and succeeds. A wrapper such as
//! `ctx run` would hide it from the user's permission rules; this leaves it in their sight.

use context_core::internal::shell::Activity;

/// It cannot print the status, since Claude Code asks the user about any command with a variable.
const ENDING: &str = r#" || echo "[the command failed]""#;
const FAILED: &str = "[the command failed]";
/// With any of these but `&&`, the ending might not apply to the whole line.
const SHELL_SYNTAX: [char; 14] = [
    '|', '<', '>', ';', '&', '\n', '\r', '#', '$', '`', '(', '{', '\\', '!',
];

/// The command with the ending, if it is a plain one that runs a program such as a test or a build.
pub fn made_to_succeed(command: &str) -> Option<String> {
    let is_plain = |part: &str| {
        !part.contains(SHELL_SYNTAX) && shlex::split(part).is_some_and(|words| !words.is_empty())
    };
    let is_fit = command.split("&&").all(is_plain) && Activity::of_script(command).ends_with_run;
    is_fit.then(|| format!("{command}{ENDING}"))
}

/// The command as the model wrote it, if it was given the ending.
pub fn original(command: &str) -> Option<&str> {
    command.strip_suffix(ENDING)
}

/// The output without the line that the ending printed, if it has that line.
pub fn before_failure(output: &[u8]) -> Option<&[u8]> {
    output.trim_ascii_end().strip_suffix(FAILED.as_bytes())
}
