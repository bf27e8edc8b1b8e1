//! Compiling patterns as ripgrep does.

use context_core::internal::SearchOptions;
use context_core::{Error, Result};
use grep_matcher::Matcher;
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};

/// The most that one thread spends on the states of a lazy DFA.
const MAX_DFA_BYTES: usize = 64 << 20;
/// The size of all the patterns of a search. A short regex may take much more room when compiled,
/// which the library limits to 100 MiB.
const MAX_REGEX_BYTES: usize = 16 << 10;
const MAX_LITERAL_BYTES: usize = 1 << 20;
/// A longer message quotes a pattern that is too long to be of help.
const MAX_MESSAGE_BYTES: usize = 500;

pub(crate) fn compile(options: &SearchOptions) -> Result<RegexMatcher> {
    if options.patterns.is_empty() {
        return Err(Error::EmptyQuestion);
    }
    check_size(options)?;
    RegexMatcherBuilder::new()
        .multi_line(true)
        .line_terminator(Some(b'\n'))
        .ban_byte(Some(0))
        .dfa_size_limit(MAX_DFA_BYTES)
        .fixed_strings(options.fixed)
        .case_insensitive(options.ignore_case)
        .word(options.whole_word)
        .build_many(&options.patterns)
        .map_err(explain)
}

fn check_size(options: &SearchOptions) -> Result<()> {
    let (limit, remedy) = match options.fixed {
        true => (MAX_LITERAL_BYTES, "search for a part of it"),
        false => (
            MAX_REGEX_BYTES,
            "split it over several searches, or search for literals (-F)",
        ),
    };
    match options.patterns.iter().map(String::len).sum::<usize>() > limit {
        true => Err(Error::invalid(
            format!("the pattern is over {} KiB", limit >> 10),
            remedy,
        )),
        false => Ok(()),
    }
}

fn explain(error: grep_regex::Error) -> Error {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::NotAllowed(_) => Error::invalid(
            "the pattern holds a line break, but a match lies within one line",
            "search for one of its lines, and add context with -A or -B",
        ),
        ErrorKind::Banned(_) => Error::invalid(
            "the pattern holds a NUL byte, but binary files are not searched",
            "leave that byte out",
        ),
        _ if message.starts_with("compiled regex exceeds") => Error::invalid(
            "the pattern takes over 100 MiB when compiled",
            r"repeat less, or write an ASCII class such as [a-z] in place of \w",
        ),
        _ if message.len() > MAX_MESSAGE_BYTES => Error::InvalidRegex {
            cause: message.lines().last().unwrap_or_default().to_owned(),
        },
        _ => Error::InvalidRegex { cause: message },
    }
}

/// A function that gives the offset of the first match in a line, to clip a long line around it.
pub fn match_finder(options: &SearchOptions) -> Result<impl Fn(&str) -> Option<usize> + use<>> {
    let matcher = compile(options)?;
    Ok(move |line: &str| Some(matcher.find(line.as_bytes()).ok()??.start()))
}
