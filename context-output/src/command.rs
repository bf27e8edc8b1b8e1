//! What the command line says about how much of the output is wanted.
//!
//! Formats are recognised from the content. The command only tells a report, which may be folded,
//! from data that was asked for line by line.

use context_core::internal::FileType;
use context_core::internal::shell::Activity;

/// What kind of output a command asks for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Purpose {
    /// A report on some work.
    Report,
    /// A listing or search, where each line is an answer.
    Listing,
    /// The text of a source file, where similar lines are not repetition.
    Source,
}

const VIEWERS: &[&str] = &["cat", "head", "tail", "sed", "nl", "bat"];
const LISTERS: &[&str] = &[
    "ls", "find", "fd", "tree", "grep", "egrep", "rg", "ag", "jq", "yq", "awk", "cut", "sort",
    "uniq", "wc", "du", "df", "ps", "env", "man",
];

impl Purpose {
    pub(crate) fn of(command: &str) -> Self {
        // Source that is read among searches is no less source.
        let activity = Activity::of_script(command);
        let mut files = activity.reads.iter().map(|read| read.path.as_str());
        if activity.runs.is_empty() && files.any(is_source_file) {
            return Self::Source;
        }
        // `cd dir && cat file` is about its last command; a pipeline is about its first.
        let last = command.rsplit("&&").next().unwrap_or(command);
        let mut words = last
            .split_whitespace()
            .map(|word| word.trim_matches(['\'', '"']));
        let program = words.next().unwrap_or("");
        let program = program.rsplit('/').next().unwrap_or(program);
        if VIEWERS.contains(&program) {
            if words.any(is_source_file) {
                Self::Source
            } else {
                Self::Listing
            }
        } else if program == "git" && shows_source(words.clone()) {
            Self::Source
        } else if LISTERS.contains(&program) || words.any(|word| word == "--help") {
            Self::Listing
        } else {
            Self::Report
        }
    }

    /// No result is longer than this many bytes. Most are far shorter.
    pub(crate) fn ceiling_bytes(self) -> usize {
        match self {
            Self::Listing => 16_000,
            Self::Report | Self::Source => 40_000,
        }
    }

    /// Output of up to this many bytes passes unchanged.
    pub(crate) fn short_bytes(self) -> usize {
        match self {
            Self::Report => 4 * 1024,
            Self::Listing => 8 * 1024,
            Self::Source => 40 * 1024,
        }
    }
}

/// Whether a command is run for the figures that it prints: sizes, counts, timings or coverage.
pub(crate) fn measures(command: &str) -> bool {
    const PROGRAMS: &[&str] = &[
        "du",
        "df",
        "wc",
        "size",
        "cloc",
        "tokei",
        "hyperfine",
        "perf",
        "top",
        "stats",
        "wrk",
        "k6",
        "psql",
        "mysql",
        "sqlite3",
        "nyc",
        "c8",
        "tarpaulin",
        "pprof",
    ];
    const WORDS: &[&str] = &[
        "bench",
        "benchmark",
        "benchmarks",
        "cov",
        "cover",
        "coverage",
        "durations",
        "timings",
    ];
    command.split_whitespace().any(|word| {
        // The folders of a path may have any name.
        let name = word
            .split('=')
            .next()
            .unwrap_or(word)
            .rsplit('/')
            .next()
            .unwrap_or(word);
        let mut parts = name.split(|character: char| !character.is_ascii_alphanumeric());
        PROGRAMS.contains(&name) || parts.any(|part| WORDS.contains(&part))
    })
}

/// `git blame`, or `git show REVISION:FILE`.
fn shows_source<'a>(mut words: impl Iterator<Item = &'a str>) -> bool {
    match words.next() {
        Some("blame") => true,
        Some("show") => words.any(|word| word.contains(':') && is_source_file(word)),
        _ => false,
    }
}

fn is_source_file(word: &str) -> bool {
    FileType::of(word).is_some_and(FileType::is_source)
}
