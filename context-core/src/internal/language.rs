//! The one table of languages: those that have a parser, and the other kinds of file.

use serde::{Deserialize, Serialize};

use super::{LightLanguage, path};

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
            $($variant,)+
            /// One whose definitions are known, and whose uses are matched by name.
            Light(LightLanguage),
        }

        impl Language {
            /// Every language whose names are resolved.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            fn with_extension(extension: &str) -> Option<Self> {
                match extension {
                    $($($extension)|+ => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// The name that people read. Dialects share one.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ Self::Light(light) => light.name() }
            }

            /// The name in configuration and rule files. Dialects share one.
            pub fn key(self) -> &'static str {
                match self { $(Self::$variant => $key,)+ Self::Light(light) => light.key() }
            }

            /// One language to stand for all those whose code can name each other's symbols.
            pub fn family(self) -> Self {
                match self { $(Self::$variant => Self::$family,)+ Self::Light(_) => self }
            }

            /// What the language's programmers write between a type and its member.
            pub fn separator(self) -> &'static str {
                match self { $(Self::$variant => $separator,)+ Self::Light(_) => "." }
            }

            /// Whether a file of any name may hold tests, if it is in a folder of tests.
            pub fn tests_take_any_name(self) -> bool {
                match self { $(Self::$variant => $any_name,)+ Self::Light(_) => false }
            }

            /// The stems of test files. A `*` at one end stands for any text.
            fn test_stems(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($test_stem),*],)+ Self::Light(_) => &[] }
            }

            fn layout(self) -> Layout {
                match self { $(Self::$variant => Layout::$layout,)+ Self::Light(light) => light.layout() }
            }

            /// How the names of templates end, if they hold this language's code.
            fn template_suffixes(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($template),*],)+ Self::Light(_) => &[] }
            }
        }
    };
}

languages! {
    Astro {
        name: "Astro", key: "astro", family: TypeScript, separator: ".", layout: Significant,
        extensions: ["astro"], templates: [],
        test_stems: [],
        tests_take_any_name: false,
    }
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
        extensions: ["go"], templates: [".html", ".gohtml", ".tmpl", ".gotmpl", ".tpl", ".txt", ".xml"],
        test_stems: ["*_test", "*_unittest"],
        tests_take_any_name: false,
    }
    Java {
        name: "Java", key: "java", family: Java, separator: ".", layout: Free,
        extensions: ["java"], templates: [".jsp", ".html", ".ftl", ".ftlh", ".vm", ".mustache", ".peb"],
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
    Notebook {
        name: "Jupyter", key: "jupyter", family: Python, separator: ".", layout: Significant,
        extensions: ["ipynb"], templates: [],
        test_stems: [],
        tests_take_any_name: false,
    }
    Php {
        name: "PHP", key: "php", family: Php, separator: "::", layout: Free,
        extensions: ["php", "phtml"], templates: [".twig", ".tpl", ".latte"],
        test_stems: ["*Test", "*Cest"],
        tests_take_any_name: false,
    }
    Python {
        name: "Python", key: "python", family: Python, separator: ".", layout: Significant,
        extensions: ["py", "pyi", "pyw"], templates: [".html", ".htm", ".jinja", ".jinja2", ".j2", ".mako", ".txt", ".xml"],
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
    Svelte {
        name: "Svelte", key: "svelte", family: TypeScript, separator: ".", layout: Free,
        extensions: ["svelte"], templates: [],
        test_stems: [],
        tests_take_any_name: false,
    }
    Tsx {
        name: "TypeScript", key: "typescript", family: TypeScript, separator: ".", layout: Free,
        extensions: ["tsx"], templates: [],
        test_stems: ["*.test", "*.spec", "*.cy", "*-spec", "*-test", "*_test"],
        tests_take_any_name: true,
    }
    TypeScript {
        name: "TypeScript", key: "typescript", family: TypeScript, separator: ".", layout: Free,
        extensions: ["ts", "mts", "cts"], templates: [".html", ".ejs", ".hbs", ".njk", ".mdx"],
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
        "cu", "groovy", "m", "mm", "pl", "sol",
    ]),
    (Content::Program, Layout::Significant, &[
        "clj", "cljs", "elm", "erl", "fs", "hs", "jl", "ml", "pyx", "r",
    ]),
    (Content::Declarative, Layout::Free, &[
        "css", "erb", "gradle", "htm", "html", "less", "scss", "toml",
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

/// Extensions that are as likely to be the name of a member, as in `color.r`.
const AMBIGUOUS: [&str; 11] = [
    "bash", "cu", "elm", "fs", "hs", "m", "ml", "mm", "pl", "r", "sol",
];

/// The files whose whole name tells their language.
#[rustfmt::skip]
const USUAL_NAMES: [(Language, &[&str]); 4] = [
    (Language::Ruby, &[
        "Brewfile", "Capfile", "Dangerfile", "Fastfile", "Gemfile", "Guardfile", "Podfile",
        "Rakefile", "Thorfile", "Vagrantfile",
    ]),
    (Language::Python, &["SConscript", "SConstruct", "wscript"]),
    (Language::JavaScript, &["Jakefile"]),
    (Language::Light(LightLanguage::Shell), &[
        ".bash_profile", ".bashrc", ".envrc", ".profile", "APKBUILD", "PKGBUILD",
    ]),
];

/// The programs that a shebang may name, without their versions.
#[rustfmt::skip]
const INTERPRETERS: [(Language, &[&str]); 9] = [
    (Language::Python, &["python", "pypy", "uv"]),
    (Language::Ruby, &["ruby", "jruby"]),
    (Language::Php, &["php"]),
    (Language::JavaScript, &["node", "nodejs"]),
    (Language::TypeScript, &["bun", "deno", "ts-node", "tsx"]),
    (Language::Light(LightLanguage::Shell), &["ash", "bash", "dash", "ksh", "sh", "zsh"]),
    (Language::Light(LightLanguage::Lua), &["lua", "luajit"]),
    (Language::Light(LightLanguage::Elixir), &["elixir"]),
    (Language::Light(LightLanguage::Swift), &["swift"]),
];

fn listed_under(table: &[(Language, &[&str])], name: &str) -> Option<Language> {
    let row = table.iter().find(|(_, names)| names.contains(&name));
    row.map(|(language, _)| *language)
}

impl Language {
    /// The language that a file's name implies, if its imports and names are resolved. A `.h` file
    /// counts as C, though it may hold C++.
    pub fn of(file: &str) -> Option<Self> {
        match path::extension(file) {
            "" => Self::of_any_tier(file).filter(|language| !language.is_light()),
            extension => Self::with_extension(extension),
        }
    }

    /// As [`of`](Self::of), with the light languages too.
    pub fn of_any_tier(file: &str) -> Option<Self> {
        match path::extension(file) {
            "" => listed_under(&USUAL_NAMES, path::name(file)),
            extension => Self::with_extension(extension)
                .or_else(|| LightLanguage::with_extension(extension).map(Self::Light)),
        }
    }

    /// The language of any tier that a file's name implies or, with no extension, its first line.
    pub fn of_text(file: &str, text: &str) -> Option<Self> {
        Self::of_any_tier(file).or_else(|| {
            let command = text.strip_prefix("#!")?.lines().next()?;
            let mut words = command.split_whitespace().map(path::name);
            let program = words
                .find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
            let program =
                program.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
            listed_under(&INTERPRETERS, program).filter(|_| path::extension(file).is_empty())
        })
    }

    /// Whether its uses are only matched by name.
    pub fn is_light(self) -> bool {
        matches!(self, Self::Light(_))
    }

    /// Whether each of its files is one component, with a script and a template.
    pub fn is_component(self) -> bool {
        matches!(self, Self::Astro | Self::Svelte | Self::Vue)
    }

    /// Whether it describes data, interfaces or resources, and is no programming language.
    pub fn is_declarative(self) -> bool {
        matches!(self, Self::Light(light) if light.content() == Content::Declarative)
    }

    /// Whether a file that no parser reads may be a template that names this language's symbols.
    pub fn may_fill(self, template: &str) -> bool {
        let mut suffixes = self.family().template_suffixes().iter();
        suffixes.any(|suffix| template.ends_with(suffix))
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
pub(super) enum Content {
    /// Code in a programming language.
    Program,
    /// Markup, templates, style sheets, schemas and build files.
    Declarative,
    /// Records, settings and what tools write.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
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
        let (content, layout) = match LightLanguage::with_extension(extension) {
            Some(light) => (light.content(), light.layout()),
            None => {
                let row = UNPARSED.iter().find(|(.., all)| all.contains(&extension))?;
                (row.0, row.1)
            }
        };
        Some(Self {
            content,
            layout,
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
            assert_eq!(
                LightLanguage::with_extension(extension),
                None,
                "{extension}"
            );
        }
        let is_known = |extension| FileType::of(&format!("a.{extension}")).is_some();
        assert!(AMBIGUOUS.iter().all(is_known));
    }

    #[test]
    fn the_keys_of_stored_configuration_stay() {
        let keys = "c cpp csharp go java javascript kotlin php python ruby rust typescript vue";
        for key in keys.split(' ') {
            assert!(Language::keys().contains(&key), "{key}");
        }
    }
}
