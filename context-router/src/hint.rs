//! The commands that an answer suggests. Each must work when pasted into a shell.

use context_core::internal::{Report, SearchOptions, shell_quote};

/// `ctx NAME OPERANDS FLAGS`, quoted. Operands that look like flags go last, after `--`.
pub(crate) fn command(name: &str, operands: &[&str], flags: &[&str]) -> String {
    let arguments = if operands.iter().any(|operand| operand.starts_with('-')) {
        [flags, &["--"], operands].concat()
    } else {
        [operands, flags].concat()
    };
    let quoted: Vec<_> = arguments.into_iter().map(shell_quote).collect();
    format!("ctx {name} {}", quoted.join(" "))
}

/// The command that gives the same answer with no budget.
pub(crate) fn show_all(name: &str, operand: &str) -> String {
    command(name, &[operand], &["--all"])
}

/// A command from this module, with its budget lifted.
pub(crate) fn with_all(command: &str) -> String {
    match command.split_once(" -- ") {
        _ if command.ends_with(" --all") => command.to_owned(),
        Some((flags, _)) if flags.ends_with(" --all") => command.to_owned(),
        // An open quote means that the dashes are part of an operand.
        Some((flags, operands)) if !flags.contains('\'') => format!("{flags} --all -- {operands}"),
        _ => format!("{command} --all"),
    }
}

/// The command that prints every match of a search.
pub(crate) fn search_all(options: &SearchOptions) -> String {
    let switches = [
        ("-F", options.fixed),
        ("-i", options.ignore_case),
        ("-w", options.whole_word),
        ("-l", options.report == Report::Files),
        ("-c", options.report == Report::Counts),
    ];
    let mut flags: Vec<&str> = switches
        .into_iter()
        .filter_map(|(flag, is_on)| is_on.then_some(flag))
        .collect();
    let (before, after) = (options.before.to_string(), options.after.to_string());
    for (flag, lines) in [("-B", &before), ("-A", &after)] {
        if lines != "0" {
            flags.extend([flag, lines]);
        }
    }
    flags.extend(options.globs.iter().flat_map(|glob| ["-g", glob]));
    flags.extend(options.file_types.iter().flat_map(|name| ["-t", name]));
    let mut operands = Vec::new();
    match options.patterns.as_slice() {
        [only] if !only.starts_with('-') => operands.push(only.as_str()),
        several => flags.extend(several.iter().flat_map(|pattern| ["-e", pattern])),
    }
    operands.extend(
        options
            .paths
            .iter()
            .map(String::as_str)
            .filter(|path| !path.is_empty()),
    );
    flags.push("--all");
    command("search", &operands, &flags)
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}
