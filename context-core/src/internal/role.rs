//! What a file is for. Every ranking decides this here.

use serde::{Deserialize, Serialize};

use super::{Language, path};

/// What a file is for, from the most to the least likely to be what a question means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// The project's own code.
    Source,
    /// Configuration, translations and other data.
    Data,
    /// Tests, with their fixtures and helpers.
    Test,
    /// Examples and benchmarks.
    Example,
    /// Prose.
    Docs,
    /// Written by a tool.
    Generated,
    /// Copied from another project.
    Vendored,
}

const VENDORED_FOLDERS: &[&str] = &[
    "vendor",
    "vendored",
    "_vendor",
    "node_modules",
    "third_party",
    "third-party",
    "thirdparty",
    "bower_components",
    "site-packages",
    ".yarn",
];
const GENERATED_FOLDERS: &[&str] = &[
    "generated",
    "__generated__",
    "genproto",
    "gen-src",
    "dist",
    "__snapshots__",
];
const GENERATED_ENDINGS: &[&str] = &[
    ".pb.go",
    ".pb.cc",
    ".pb.h",
    ".pb.gw.go",
    "_pb2.py",
    "_pb2.pyi",
    "_pb2_grpc.py",
    "_pb.js",
    "_pb.ts",
    "_pb.d.ts",
    "_pb.rb",
    ".min.js",
    ".min.css",
    ".map",
    ".snap",
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
    ".g.cs",
    ".designer.cs",
    ".g.dart",
    "_gen.go",
    ".gen.go",
    ".gen.ts",
];
const TEST_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "__mocks__",
    "spec",
    "e2e",
    "testdata",
    "test_data",
    "cypress",
    "fixtures",
    "__fixtures__",
    "selftests",
    "androidtest",
    "testfixtures",
    "js_tests",
];
const TEST_FOLDER_ENDINGS: &[&str] = &[
    ".tests",
    ".test",
    "unittests",
    "functionaltests",
    "integrationtests",
    "-e2e",
];
const EXAMPLE_FOLDERS: &[&str] = &[
    "example",
    "examples",
    "sample",
    "samples",
    "benches",
    "benchmarks",
    "playground",
];
const DOCS_FOLDERS: &[&str] = &["doc", "docs", "documentation"];
const DOCS_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "org", "tex"];
const DATA_EXTENSIONS: &[&str] = &[
    "",
    "json",
    "jsonl",
    "jsonc",
    "yaml",
    "yml",
    "toml",
    "xml",
    "ini",
    "cfg",
    "conf",
    "csv",
    "tsv",
    "txt",
    "po",
    "pot",
    "mo",
    "properties",
    "env",
    "svg",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "webp",
    "ico",
    "pdf",
    "log",
    "xlf",
    "resx",
];

impl Role {
    /// The role that a file's path implies.
    pub fn of(file: &str) -> Self {
        let lower = file.to_ascii_lowercase();
        let name = path::name(&lower);
        let extension = path::extension(name);
        let folders = Folders::of(&lower);
        if folders.are_vendored {
            Self::Vendored
        } else if folders.are_generated
            || lower.contains(".generated.")
            || GENERATED_ENDINGS
                .iter()
                .any(|ending| name.ends_with(ending))
        {
            Self::Generated
        } else if folders.are_tests || has_test_name(path::name(file)) {
            Self::Test
        } else if DOCS_EXTENSIONS.contains(&extension) || folders.are_docs {
            Self::Docs
        } else if folders.are_examples || lower.contains(".stories.") {
            Self::Example
        } else if DATA_EXTENSIONS.contains(&extension)
            || name.starts_with(".env")
            || is_translation(&lower)
        {
            Self::Data
        } else {
            Self::Source
        }
    }

    /// The role's name in an explanation.
    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Data => "data",
            Self::Test => "test",
            Self::Example => "example",
            Self::Docs => "docs",
            Self::Generated => "generated",
            Self::Vendored => "vendored",
        }
    }
}

/// What the folders around a file are for.
#[derive(Default)]
struct Folders {
    are_vendored: bool,
    are_generated: bool,
    are_tests: bool,
    are_docs: bool,
    are_examples: bool,
}

impl Folders {
    fn of(lower: &str) -> Self {
        let mut folders = Self::default();
        // Those of a JVM package, such as `com/example`, say nothing.
        let names = path::parent(lower).split(['/']);
        for name in names.take_while(|name| !matches!(*name, "java" | "kotlin")) {
            folders.are_vendored |= VENDORED_FOLDERS.contains(&name);
            folders.are_generated |= GENERATED_FOLDERS.contains(&name);
            folders.are_tests |= TEST_FOLDERS.contains(&name)
                || TEST_FOLDER_ENDINGS
                    .iter()
                    .any(|ending| name.ends_with(ending));
            folders.are_docs |= DOCS_FOLDERS.contains(&name);
            folders.are_examples |= EXAMPLE_FOLDERS.contains(&name);
        }
        folders
    }
}

/// Whether a path is like `lang/de/auth.php` or `locales/pt-br.ts`.
fn is_translation(lower: &str) -> bool {
    const FOLDERS: [&str; 6] = ["i18n", "l10n", "lang", "locale", "locales", "translations"];
    const PROGRAMMING: [&str; 9] = ["cs", "go", "js", "kt", "py", "rb", "rs", "sh", "ts"];
    let is_locale = |name: &str| {
        let language = name.split(['_', '-', '.']).next().unwrap_or_default();
        language.len() == 2 && !PROGRAMMING.contains(&language)
    };
    let mut pairs = lower.split('/').zip(lower.split('/').skip(1));
    pairs.any(|(folder, inside)| FOLDERS.contains(&folder) && is_locale(inside))
}

fn has_test_name(file: &str) -> bool {
    let stem = path::stem(file);
    let endings = [
        "_test", "_tests", "_spec", ".test", ".spec", ".cy", "-spec", "Test", "Tests",
    ];
    Language::of_any_tier(file).is_some()
        && (stem.starts_with("test_")
            || matches!(stem, "tests" | "conftest")
            || endings.iter().any(|ending| stem.ends_with(ending)))
}

/// Whether a comment at the top of a file says that a tool wrote it.
pub fn looks_generated(text: &str) -> bool {
    let marks = [
        "@generated",
        "code generated",
        "auto-generated",
        "autogenerated",
        "automatically generated",
        "generated by the",
        "do not edit",
    ];
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '#', '*', '<', '-']);
    let top = &text[..text.floor_char_boundary(1200)];
    top.lines().take(20).filter(is_comment).any(|line| {
        let lower = line.to_ascii_lowercase();
        marks.iter().any(|mark| lower.contains(mark))
    })
}
