//! Source locations as compilers print them.

use super::{contains_any, split_digits, starts_with_any};

/// A file and a line in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub(crate) path: &'a str,
    pub(crate) line: &'a str,
    /// Empty if the tool gave none.
    pub(crate) column: &'a str,
}

impl<'a> Place<'a> {
    pub(crate) fn new(path: &'a str, line: &'a str) -> Self {
        let column = "";
        Self { path, line, column }
    }

    /// Reads `a.c:3:7`, `a.ts(3,7)` or `A.java:[3,7]` from the start of `text`, and what follows.
    pub(crate) fn leading(text: &'a str) -> Option<(Self, &'a str)> {
        let bytes = text.as_bytes();
        let starts_position = |at: usize| {
            matches!(
                bytes[at..],
                [b':' | b'(', b'0'..=b'9', ..] | [b':', b'[', b'0'..=b'9', ..]
            )
        };
        let mut first_word = (0..bytes.len()).take_while(|&at| !matches!(bytes[at], b' ' | b'"'));
        let (path, position) = text.split_at(first_word.find(|&at| starts_position(at))?);
        let (line, rest) = split_digits(position.trim_start_matches([':', '(', '[']));
        let column = rest.strip_prefix([':', ',']).map(split_digits);
        let column = column.filter(|(digits, _)| !digits.is_empty());
        let (column, rest) = column.unwrap_or(("", rest));
        // C++'s standard headers and many scripts have no extension.
        let is_bare_file = starts_with_any(path, &["/", "./"]) && !column.is_empty();
        if line.len() > 9 || !(is_bare_file || is_path(path)) {
            return None;
        }
        let rest = match position.as_bytes() {
            [b'(', ..] => rest.strip_prefix(')')?,
            [_, b'[', ..] => rest.strip_prefix(']')?,
            _ => rest,
        };
        Some((Self { path, line, column }, rest))
    }

    /// The first place anywhere in a frame or a message.
    pub(crate) fn within(text: &'a str) -> Option<Self> {
        // Python's `File "a.py", line 3` and .NET's `in A.cs:line 3`.
        for (separator, opening) in [("\", line ", '"'), (":line ", ' ')] {
            if let Some((before, after)) = text.split_once(separator) {
                return Some(Self::new(
                    before.rsplit(opening).next()?,
                    split_digits(after).0,
                ));
            }
        }
        text.split_whitespace().find_map(|word| {
            let bracketed = word
                .split_once('(')
                .and_then(|(_, rest)| Self::leading(rest));
            let (place, _) = bracketed.or_else(|| Self::leading(word))?;
            let path = place.path.trim_start_matches("file://");
            Some(Self { path, ..place })
        })
    }
}

/// Whether `word` could name a source file.
pub(crate) fn is_path(word: &str) -> bool {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let has_extension = name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 10
            && extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|b| b.is_ascii_alphanumeric())
    });
    (has_extension || matches!(name, "Makefile" | "Dockerfile" | "Gemfile" | "Rakefile"))
        && !word.starts_with("http")
        && !word.starts_with(['[', '{', '(', '='])
}

const LIBRARY_FOLDERS: &[&str] = &[
    "node_modules",
    "node:",
    "site-packages",
    "dist-packages",
    "/lib/python",
    "<frozen ",
    "/rustc/",
    "/.cargo/registry/",
    "/rustlib/",
    "/pkg/mod/",
    "/go/src/",
    "/src/runtime/",
    "/src/testing/",
    "_testmain.go",
    "/gems/",
    "/lib/ruby/",
    "<internal:",
    "vendor/",
    "/usr/lib/",
    "/usr/libexec/",
    "/usr/include/",
    "/usr/share/",
    "/lib/x86_64-",
    "/lib/aarch64-",
    "/sysdeps/",
    "/libsanitizer/",
    "/csu/",
    " in _start ",
];

const LIBRARY_NAMESPACES: &[&str] = &[
    "java.",
    "javax.",
    "jakarta.",
    "jdk.",
    "sun.",
    "com.sun.",
    "kotlin.",
    "kotlinx.",
    "scala.",
    "junit.",
    "org.junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.assertj.",
    "org.hamcrest.",
    "org.mockito.",
    "org.apache.",
    "org.codehaus.",
    "org.eclipse.",
    "org.gradle.",
    "org.hibernate.",
    "org.springframework.",
    "com.fasterxml.",
    "com.zaxxer.",
    "io.netty.",
    "reactor.",
    "System.",
    "Microsoft.",
    "Xunit.",
    "NUnit.",
    "std::",
    "core::",
    "alloc::",
    "test::",
    "tokio::",
    "<std::",
    "<core::",
    "<alloc::",
    "__",
    "rust_begin_unwind",
    "new Promise ",
];

/// Whether a path or a frame's text points outside the project's own code.
pub(crate) fn is_library(text: &str) -> bool {
    starts_with_any(text, LIBRARY_NAMESPACES)
        || (text.contains(['/', ':', '<']) && contains_any(text, LIBRARY_FOLDERS))
        || text.ends_with("(<anonymous>)")
}
