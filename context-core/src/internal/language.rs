//! The one table of languages: those that have a parser, and the other kinds of file.

use serde::{Deserialize, Serialize};

use super::path;

/// Declares [`Language`] from its table, so that no list of languages can miss one.
macro_rules! languages {
    ($($variant:ident {
        name: $name:literal, key: $key:literal, family: $family:ident,
        separator: $separator:literal, layout: $layout:ident,
        extensions: [$($extension:literal),+], templates: [$($template:literal),*],
        test_stems: [$($test_stem:literal),*], tests_take_any_name: $any_name:literal,
    })+) => {
        /// A language that has syntax facts, if its feature is enabled.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[allow(missing_docs)]
        pub enum Language {
            $($variant),+
        }

        impl Language {
            /// Every language.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            fn with_extension(extension: &str) -> Option<Self> {
                match extension {
                    $($($extension)|+ => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// The name that people read. Dialects share one.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            /// The name in configuration and rule files. Dialects share one.
            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key),+ }
            }

            /// One language to stand for all those whose code can name each other's symbols.
            pub fn family(self) -> Self {
                match self { $(Self::$variant => Self::$family),+ }
            }

            /// What the language's programmers write between a type and its member.
            pub fn separator(self) -> &'static str {
                match self { $(Self::$variant => $separator),+ }
            }

            /// Whether a file of any name may hold tests, if it is in a folder of tests.
            pub fn tests_take_any_name(self) -> bool {
                match self { $(Self::$variant => $any_name),+ }
            }

            /// The stems of test files. A `*` at one end stands for any text.
            fn test_stems(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($test_stem),*]),+ }
            }

            fn layout(self) -> Layout {
                match self { $(Self::$variant => Layout::$layout),+ }
            }

            /// How the names of templates end, if they hold this language's code.
            fn template_suffixes(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($template),*]),+ }
            }
        }
    };
}

languages! {
    C {
        name: "C", key: "c", family: C, separator: "::", layout: Free,
        extensions: ["c", "h"], templates: [],
        test_stems: ["*_test", "*_unittest"],
        tests_take_any_name: false,
    }
    Cpp {
        name: "C++", key: "cpp", family: C, separator: "::", layout: Free,
        extensions: ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "ipp", "inl"], templates: [],
        test_stems: ["*_test", "*_unittest"],
        tests_take_any_name: false,
    }
    CSharp {
        name: "C#", key: "csharp", family: CSharp, separator: ".", layout: Free,
        extensions: ["cs"], templates: [".razor", ".cshtml"],
        test_stems: ["*Test", "*Tests", "*IT", "*Spec"],
        tests_take_any_name: true,
    }
    Go {
        name: "Go", key: "go", family: Go, separator: ".", layout: Free,
        extensions: ["go"], templates: [],
        test_stems: ["*_test", "*_unittest"],
        tests_take_any_name: false,
    }
    Java {
        name: "Java", key: "java", family: Java, separator: ".", layout: Free,
        extensions: ["java"], templates: [".jsp"],
        test_stems: ["*Test", "*Tests", "*IT", "*Spec"],
        tests_take_any_name: true,
    }
    JavaScript {
        name: "JavaScript", key: "javascript", family: TypeScript, separator: ".", layout: Free,
        extensions: ["js", "jsx", "mjs", "cjs"], templates: [],
        test_stems: ["*.test", "*.spec", "*.cy", "*-spec", "*-test", "*_test"],
        tests_take_any_name: true,
    }
    Kotlin {
        name: "Kotlin", key: "kotlin", family: Java, separator: ".", layout: Free,
        extensions: ["kt", "kts"], templates: [],
        test_stems: ["*Test", "*Tests", "*IT", "*Spec"],
        tests_take_any_name: true,
    }
    Php {
        name: "PHP", key: "php", family: Php, separator: "::", layout: Free,
        extensions: ["php", "phtml"], templates: [],
        test_stems: ["*Test", "*Cest"],
        tests_take_any_name: false,
    }
    Python {
        name: "Python", key: "python", family: Python, separator: ".", layout: Significant,
        extensions: ["py", "pyi", "pyw"], templates: [],
        test_stems: ["test_*", "*_test", "tests"],
        tests_take_any_name: false,
    }
    Ruby {
        name: "Ruby", key: "ruby", family: Ruby, separator: ".", layout: Free,
        extensions: ["rb", "rake", "gemspec", "ru"], templates: [".erb", ".haml", ".slim", ".jbuilder", ".builder", ".ruby"],
        test_stems: ["*_spec", "*_test", "test_*"],
        tests_take_any_name: false,
    }
    Rust {
        name: "Rust", key: "rust", family: Rust, separator: "::", layout: Free,
        extensions: ["rs"], templates: [],
        test_stems: [],
        tests_take_any_name: true,
    }
    Tsx {
        name: "TypeScript", key: "typescript", family: TypeScript, separator: ".", layout: Free,
        extensions: ["tsx"], templates: [],
        test_stems: ["*.test", "*.spec", "*.cy", "*-spec", "*-test", "*_test"],
        tests_take_any_name: true,
    }
    TypeScript {
        name: "TypeScript", key: "typescript", family: TypeScript, separator: ".", layout: Free,
        extensions: ["ts", "mts", "cts"], templates: [".svelte", ".astro", ".component.html"],
        test_stems: ["*.test", "*.spec", "*.cy", "*-spec", "*-test", "*_test"],
        tests_take_any_name: true,
    }
    Vue {
        name: "Vue", key: "vue", family: TypeScript, separator: ".", layout: Free,
        extensions: ["vue"], templates: [],
        test_stems: ["*.test", "*.spec", "*.cy", "*-spec", "*-test", "*_test"],
        tests_take_any_name: true,
    }
}

/// The extensions of the files that have no parser.
#[rustfmt::skip]
const UNPARSED: [(Content, Layout, &[&str]); 6] = [
    (Content::Program, Layout::Free, &[
        "bash", "cu", "dart", "ex", "exs", "groovy", "lua", "m", "mm", "pl", "sh", "sol", "svelte",
        "swift", "zig",
    ]),
    (Content::Program, Layout::Significant, &[
        "astro", "clj", "cljs", "elm", "erl", "fs", "hs", "jl", "ml", "pyx", "r", "scala",
    ]),
    (Content::Declarative, Layout::Free, &[
        "css", "erb", "gradle", "graphql", "htm", "html", "less", "proto", "scss", "sql", "tf",
        "toml",
    ]),
    (Content::Declarative, Layout::Significant, &[
        "cmake", "cshtml", "haml", "md", "mdx", "mk", "razor", "rst", "twig", "yaml", "yml",
    ]),
    (Content::Data, Layout::Free, &["json", "jsonc", "svg", "xml"]),
    (Content::Data, Layout::Significant, &[
        "cfg", "conf", "csproj", "csv", "env", "ini", "lock", "mod", "png", "properties", "sln",
        "txt",
    ]),
];

/// Unparsed extensions that are as likely to be the name of a member, as in `color.r`.
const AMBIGUOUS: [&str; 11] = [
    "bash", "cu", "elm", "fs", "hs", "m", "ml", "mm", "pl", "r", "sol",
];

impl Language {
    /// The language that a file's name implies. A `.h` file counts as C, though it may hold C++.
    pub fn of(file: &str) -> Option<Self> {
        Self::with_extension(path::extension(file))
    }

    /// The language of the code inside a template, which no parser reads.
    pub fn of_template(file: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|language| {
            let mut suffixes = language.template_suffixes().iter();
            suffixes.any(|suffix| file.ends_with(suffix))
        })
    }

    /// Whether the language's test runners take a file with this stem for a test.
    pub fn is_test_stem(self, stem: &str) -> bool {
        self.test_stems().iter().any(|pattern| {
            match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
                (Some(end), _) => stem.ends_with(end),
                (_, Some(start)) => stem.starts_with(start),
                _ => stem == *pattern,
            }
        })
    }

    /// Every [`key`](Self::key) once, sorted.
    pub fn keys() -> Vec<&'static str> {
        let mut keys: Vec<_> = Self::ALL.iter().map(|language| language.key()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    /// Code in a programming language.
    Program,
    /// Markup, templates, style sheets, schemas and build files.
    Declarative,
    /// Records, settings and what tools write.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    /// Indentation is only style.
    Free,
    /// Indentation has a meaning, or may have one.
    Significant,
}

/// What a file's extension says of it, whether or not its language has a parser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileType {
    content: Content,
    layout: Layout,
    is_ambiguous: bool,
}

impl FileType {
    /// The type of a file, if its extension is known.
    pub fn of(file: &str) -> Option<Self> {
        let extension = path::extension(file);
        if let Some(language) = Language::with_extension(extension) {
            return Some(Self {
                content: Content::Program,
                layout: language.layout(),
                is_ambiguous: false,
            });
        }
        let (content, layout, _) = UNPARSED.iter().find(|(.., all)| all.contains(&extension))?;
        Some(Self {
            content: *content,
            layout: *layout,
            is_ambiguous: AMBIGUOUS.contains(&extension),
        })
    }

    /// Whether it is in a programming language, and so no template, style sheet or data.
    pub fn is_program(self) -> bool {
        self.content == Content::Program
    }

    /// Whether it is a program or other text that people write line by line, as opposed to data.
    pub fn is_source(self) -> bool {
        self.content != Content::Data
    }

    /// Whether its indentation is known to be only style.
    pub fn ignores_indentation(self) -> bool {
        self.layout == Layout::Free
    }

    /// Whether a word with this ending is as likely to name a member as a file.
    pub fn is_ambiguous(self) -> bool {
        self.is_ambiguous
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_stands_in_one_row() {
        let mut seen = std::collections::HashSet::new();
        for extension in UNPARSED.iter().flat_map(|(.., all)| *all) {
            assert!(seen.insert(extension), "{extension} is listed twice");
            assert_eq!(Language::with_extension(extension), None, "{extension}");
        }
        assert!(AMBIGUOUS.iter().all(|extension| seen.contains(extension)));
    }

    #[test]
    fn the_keys_of_stored_configuration_stay() {
        let keys = "c cpp csharp go java javascript kotlin php python ruby rust typescript vue";
        for key in keys.split(' ') {
            assert!(Language::keys().contains(&key), "{key}");
        }
    }
}
