//! `go test`, with the build tags that a file asks for.

use std::env::consts;

use context_core::internal::path;
use context_graph::internal::Ecosystem;

use super::{Style, Suite, Suites, Whole};

const SYSTEMS: &[&str] = &[
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "illumos",
    "ios",
    "js",
    "linux",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
    "zos",
];
const PROCESSORS: &[&str] = &[
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc64",
    "ppc64le", "riscv64", "s390x", "wasm",
];
/// Every combination of a constraint's tags is tried, so their number is bounded.
const MAX_TAGS: usize = 8;
const MAX_TOKENS: usize = 200;

impl Suites<'_> {
    pub(super) fn go(&self, file: &str) -> Option<Suite> {
        let folder = self.package(file, Ecosystem::Go)?;
        let mut suite = Suite::new(folder, &["go", "test"], Style::Go);
        let text = self.source(file);
        let tags = tags_for(&constraint(&text)).filter(|_| is_named_for_this_machine(file));
        let Some(mut tags) = tags else {
            let suite = suite.with_caveat("build constraints exclude the test on this machine");
            return Some(suite.with_whole(Whole::LeftOut));
        };
        if tags.is_empty() {
            return Some(suite);
        }
        let race = tags.extract_if(.., |tag| *tag == "race");
        suite.start.extend(race.map(|_| "-race".to_owned()));
        if !tags.is_empty() {
            suite.start.push(format!("-tags={}", tags.join(",")));
        }
        Some(suite.with_whole(Whole::Listed))
    }
}

/// A file's package, as an operand.
pub(super) fn package(file: &str) -> String {
    match path::parent(file) {
        "" => ".".to_owned(),
        folder => format!("./{folder}"),
    }
}

/// The tokens of a file's `//go:build` line, in which `&` and `|` stand for the double signs.
fn constraint(text: &str) -> Vec<&str> {
    let mut header = text
        .lines()
        .take_while(|line| !line.starts_with("package "));
    let line = header.find_map(|line| line.strip_prefix("//go:build "));
    let mut tokens = Vec::new();
    let mut rest = line.unwrap_or_default().trim();
    while let Some(first) = rest.chars().next() {
        let name = rest.find(|it| !is_in_tag(it)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(name.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens.dedup_by(|a, b| a == b && matches!(*a, "&" | "|"));
    tokens.truncate(MAX_TOKENS);
    tokens
}

fn is_in_tag(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

/// The fewest tags that meet a constraint on this machine, if any do.
fn tags_for<'a>(constraint: &[&'a str]) -> Option<Vec<&'a str>> {
    if constraint.is_empty() {
        return Some(Vec::new());
    }
    let mut free = constraint.to_vec();
    free.retain(|token| token.starts_with(is_in_tag) && fixed_value(token).is_none());
    free.sort_unstable();
    free.dedup();
    free.truncate(MAX_TAGS);
    let subset = |bits: u32| {
        let chosen = free
            .iter()
            .enumerate()
            .filter(|(at, _)| bits >> at & 1 == 1);
        Vec::from_iter(chosen.map(|(_, tag)| *tag))
    };
    let meets = |tags: &Vec<&str>| {
        let tokens = constraint;
        Evaluation { tokens, tags }.any()
    };
    (0..1 << free.len())
        .map(subset)
        .filter(meets)
        .min_by_key(Vec::len)
}

/// Whether a tag holds here, if the toolchain decides that and not the user.
fn fixed_value(tag: &str) -> Option<bool> {
    let system = match consts::OS {
        "macos" => "darwin",
        other => other,
    };
    let processor = match consts::ARCH {
        "x86_64" => "amd64",
        "x86" => "386",
        "aarch64" => "arm64",
        other => other,
    };
    match tag {
        "unix" => Some(cfg!(unix)),
        "gc" | "cgo" => Some(true),
        "gccgo" | "ignore" => Some(false),
        _ if tag.starts_with("go1.") => Some(true),
        _ if is_platform(tag) => Some(tag == system || tag == processor),
        _ => None,
    }
}

fn is_platform(tag: &str) -> bool {
    SYSTEMS.contains(&tag) || PROCESSORS.contains(&tag)
}

/// A name such as `dial_windows_test.go` is a constraint too.
fn is_named_for_this_machine(file: &str) -> bool {
    let stem = path::stem(file).trim_end_matches("_test");
    let endings = stem.split_once('_').map_or("", |(_, endings)| endings);
    let mut platforms = endings.rsplit('_').take(2).take_while(|it| is_platform(it));
    platforms.all(|tag| fixed_value(tag) == Some(true))
}

/// What is left to read of a constraint, and the tags that are set.
struct Evaluation<'a> {
    tokens: &'a [&'a str],
    tags: &'a [&'a str],
}

impl Evaluation<'_> {
    fn any(&mut self) -> bool {
        let mut holds = self.all();
        while self.takes("|") {
            holds |= self.all();
        }
        holds
    }

    fn all(&mut self) -> bool {
        let mut holds = self.term();
        while self.takes("&") {
            holds &= self.term();
        }
        holds
    }

    fn term(&mut self) -> bool {
        match self.tokens.split_off_first().copied() {
            Some("!") => !self.term(),
            Some("(") => self.any() & self.takes(")"),
            Some(tag) => fixed_value(tag).unwrap_or_else(|| self.tags.contains(&tag)),
            None => false,
        }
    }

    fn takes(&mut self, token: &str) -> bool {
        self.tokens.first() == Some(&token) && self.tokens.split_off_first().is_some()
    }
}
