//! What common programs do with their arguments.

use super::{Lines, Simple};
use crate::internal::FileType;

const VIEWERS: &[&str] = &["cat", "nl", "bat", "head", "tail", "sed"];
const SEARCHERS: &[&str] = &[
    "grep", "egrep", "fgrep", "rg", "ag", "ack", "find", "fd", "ls", "tree",
];
const INTERPRETERS: &[&str] = &["python", "node", "perl", "ruby", "php"];
/// These check nothing: they tidy the output of others, describe the checkout or steer the shell.
#[rustfmt::skip]
const AUXILIARIES: &[&str] = &[
    "[", "}", "awk", "cd", "column", "cp", "cut", "done", "echo", "export", "fi", "file", "fold",
    "for", "jq", "mkdir", "mv", "paste", "popd", "printf", "pushd", "pwd", "rm", "set", "sleep",
    "sort", "stat", "tee", "test", "touch", "tr", "true", "uniq", "wc", "which",
];
const GIT_REPORTS: &[&str] = &["status", "log", "diff", "branch", "rev-parse", "add"];

/// What one program is run for.
#[derive(Debug)]
pub(super) enum Purpose<'a> {
    /// To print these lines of these files, or with no file of its input.
    View(Vec<&'a str>, Lines),
    /// To find something, and perhaps to print the lines around it.
    Search {
        has_context: bool,
    },
    /// To print source that is not a file of the checkout as it is now.
    OldSource,
    /// To change these files.
    Edit(Vec<&'a str>),
    Auxiliary,
    /// Anything else, such as a build or a test.
    Run,
}

impl<'a> Purpose<'a> {
    pub(super) fn of(command: &'a Simple) -> Self {
        let Some((program, arguments)) = command.call() else {
            return Self::Auxiliary;
        };
        let mut written = written_operands(program, &arguments);
        written.extend(written_by_text(program, &arguments, &command.input));
        let subcommand = operands(&arguments, &["-C", "-c"]).first().copied();
        let search = Self::Search {
            has_context: arguments.iter().any(|it| is_context_flag(it)),
        };
        match (program, subcommand) {
            _ if !written.is_empty() => Self::Edit(written),
            _ if VIEWERS.contains(&program) => view(program, &arguments),
            ("ls", _) | ("git", Some("ls-files")) => Self::Search { has_context: false },
            ("git", Some("grep")) => search,
            _ if SEARCHERS.contains(&program) => search,
            ("git", Some("show" | "blame")) => Self::OldSource,
            ("git", Some(name)) if GIT_REPORTS.contains(&name) => Self::Auxiliary,
            _ if AUXILIARIES.contains(&program) => Self::Auxiliary,
            _ => Self::Run,
        }
    }
}

fn view<'a>(program: &str, arguments: &[&'a str]) -> Purpose<'a> {
    match program {
        "head" => {
            let count = line_count(arguments).map_or(Lines::Some, |it| Lines::Range(1, it));
            Purpose::View(operands(arguments, &["-n", "-c"]), count)
        }
        "tail" => Purpose::View(operands(arguments, &["-n", "-c"]), Lines::Some),
        "sed" => {
            let mut files = operands(arguments, &[]).into_iter();
            let range = files.next().filter(|_| arguments.contains(&"-n"));
            let lines = range.and_then(printed_range).unwrap_or(Lines::Some);
            Purpose::View(files.filter(|it| !it.contains(',')).collect(), lines)
        }
        _ => Purpose::View(operands(arguments, &[]), Lines::All),
    }
}

/// The 20 of `head -20`, `head -n20` or `head -n 20`.
fn line_count(arguments: &[&str]) -> Option<u32> {
    match arguments {
        ["-n", count, ..] => count.parse().ok(),
        [flag, ..] => flag.strip_prefix('-')?.trim_start_matches('n').parse().ok(),
        [] => None,
    }
}

/// The lines of sed's `10,20p`.
fn printed_range(script: &str) -> Option<Lines> {
    let range = script.strip_suffix('p')?;
    let (first, last) = range.split_once(',').unwrap_or((range, range));
    let (first, last) = (first.parse().ok()?, last.parse().ok()?);
    (1..=last)
        .contains(&first)
        .then_some(Lines::Range(first, last))
}

fn is_context_flag(argument: &str) -> bool {
    match argument.strip_prefix("--") {
        Some(long) => long.contains("context"),
        None => argument.starts_with('-') && argument.contains(['A', 'B', 'C']),
    }
}

/// The files that a patch names, or that a script which writes files has in quotes.
fn written_by_text<'a>(program: &str, arguments: &[&'a str], input: &'a str) -> Vec<&'a str> {
    const HEADERS: [&str; 4] = [
        "+++ b/",
        "*** Update File: ",
        "*** Add File: ",
        "*** Delete File: ",
    ];
    if matches!(program, "patch" | "apply_patch" | "git") {
        let header = |line: &'a str| HEADERS.iter().find_map(|it| line.strip_prefix(it));
        return input.lines().filter_map(header).map(str::trim).collect();
    }
    let language = program.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let script = match arguments {
        ["-c" | "-e" | "-r", script, ..] => script,
        _ => input,
    };
    let writes = script.contains("write") || script.contains("file_put_contents");
    if !INTERPRETERS.contains(&language) || !writes {
        return Vec::new();
    }
    // The code that a script writes names files too, above all where it imports them.
    let is_import = |line: &&str| ["import ", "require"].iter().any(|it| line.contains(it));
    let lines = script.lines();
    let lines = lines.filter(|line| line.contains("write") || !is_import(line));
    let quoted = lines.flat_map(|line| line.split(['\'', '"']).skip(1));
    quoted.filter(|text| is_file_name(text)).collect()
}

fn is_file_name(text: &str) -> bool {
    let is_plain = |it: char| it.is_alphanumeric() || "/._-[]".contains(it);
    let has_extension = crate::internal::path::name(text).contains('.');
    text.chars().all(is_plain)
        && !text.starts_with('.')
        && has_extension
        && (text.contains('/') || FileType::of(text).is_some())
}

/// The files that a program changes, of those that its arguments name.
pub fn written_operands<'a>(program: &str, arguments: &[&'a str]) -> Vec<&'a str> {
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
pub fn operands<'a>(arguments: &[&'a str], valued: &[&str]) -> Vec<&'a str> {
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
