//! The one table of manifests: which files declare a package, and which others configure one.

use context_core::Snapshot;
use context_core::internal::{Language, path};

use super::{Ecosystem, Manifest, Reader, json, plain, toml, xml};

pub(super) type Read = fn(&Reader<'_>, &str) -> Option<Manifest>;

struct Entry {
    ecosystem: Ecosystem,
    /// The family of languages that its packages are written in.
    family: Language,
    /// Each manifest's name, or `*.EXTENSION`, with its reader. The most telling is first.
    manifests: &'static [(&'static str, Read)],
    /// The starts of the names of other files that decide how a whole package is built or tested.
    settings: &'static [&'static str],
}

const ECOSYSTEMS: &[Entry] = &[
    Entry {
        ecosystem: Ecosystem::Bundler,
        family: Language::Ruby,
        manifests: &[("Gemfile", plain::gemfile)],
        settings: &[
            "Gemfile",
            "rails_helper.rb",
            "spec_helper.rb",
            "test_helper.rb",
        ],
    },
    Entry {
        ecosystem: Ecosystem::Cargo,
        family: Language::Rust,
        manifests: &[("Cargo.toml", toml::cargo)],
        settings: &["Cargo.", "build.rs"],
    },
    Entry {
        ecosystem: Ecosystem::Composer,
        family: Language::Php,
        manifests: &[("composer.json", json::composer)],
        settings: &["composer.", "phpunit.xml"],
    },
    Entry {
        ecosystem: Ecosystem::DotNet,
        family: Language::CSharp,
        manifests: &[
            ("*.csproj", xml::dotnet),
            ("*.fsproj", xml::dotnet),
            ("*.vbproj", xml::dotnet),
        ],
        settings: &["Directory."],
    },
    Entry {
        ecosystem: Ecosystem::Go,
        family: Language::Go,
        manifests: &[("go.mod", plain::go)],
        settings: &["go.sum", "go.work"],
    },
    Entry {
        ecosystem: Ecosystem::Gradle,
        family: Language::Java,
        manifests: &[
            ("build.gradle", plain::gradle),
            ("build.gradle.kts", plain::gradle),
        ],
        settings: &["gradle.", "libs.versions.", "settings.gradle"],
    },
    Entry {
        ecosystem: Ecosystem::Maven,
        family: Language::Java,
        manifests: &[("pom.xml", xml::maven)],
        settings: &[],
    },
    Entry {
        ecosystem: Ecosystem::Npm,
        family: Language::TypeScript,
        manifests: &[("package.json", json::npm)],
        settings: &[
            "babel.config.",
            "bun.lock",
            "jest.",
            "package-lock.",
            "pnpm-",
            "tsconfig.",
            "vite.config.",
            "vitest.",
            "yarn.lock",
        ],
    },
    Entry {
        ecosystem: Ecosystem::Python,
        family: Language::Python,
        manifests: &[
            ("pyproject.toml", toml::pyproject),
            ("setup.py", plain::python),
            ("requirements.txt", plain::python),
            ("Pipfile", plain::python),
        ],
        settings: &[
            "Pipfile",
            "conftest.py",
            "poetry.lock",
            "pyproject.",
            "pytest.ini",
            "requirements",
            "setup.cfg",
            "tox.ini",
            "uv.lock",
        ],
    },
];

/// Manifests that are known by name but have no reader, so that the graph lacks their packages.
const UNREAD: &[&str] = &["CMakeLists.txt", "mix.exs"];

impl Ecosystem {
    /// The ecosystem whose packages a file declares, going by its name.
    pub fn of_manifest(file: &str) -> Option<Self> {
        format_of(file).map(|(ecosystem, _)| ecosystem)
    }

    /// The family of languages that its packages are written in.
    pub fn family(self) -> Option<Language> {
        let entry = ECOSYSTEMS.iter().find(|entry| entry.ecosystem == self);
        entry.map(|entry| entry.family)
    }

    /// The names of the packages that a manifest requires, for any purpose.
    pub fn requirements(reader: &Reader<'_>, file: &str) -> Vec<String> {
        let manifest = format_of(file).and_then(|(_, read)| read(reader, file));
        let mut names = manifest.map_or_else(Vec::new, |it| [it.names, it.outside].concat());
        names.retain(|name| !name.is_empty());
        names
    }

    /// The ecosystem's most telling manifest in a folder.
    pub fn manifest_in<'a>(self, snapshot: &'a Snapshot, folder: &str) -> Option<&'a str> {
        let entry = ECOSYSTEMS.iter().find(|entry| entry.ecosystem == self)?;
        let found = entry.manifests.iter().find_map(|(name, _)| {
            if name.starts_with('*') {
                let mut files = snapshot.files_in(folder).iter();
                files.find(|file| is_named(&file.path, name))
            } else {
                snapshot.file(&path::join(folder, name)?)
            }
        });
        Some(&found?.path)
    }

    /// Whether a file is in one of the ecosystem's languages.
    pub(crate) fn is_native(self, file: &str) -> bool {
        Language::of(file).is_some_and(|language| Some(language.family()) == self.family())
    }
}

pub(super) fn format_of(file: &str) -> Option<(Ecosystem, Read)> {
    ECOSYSTEMS.iter().find_map(|entry| {
        let (_, read) = entry
            .manifests
            .iter()
            .find(|(name, _)| is_named(file, name))?;
        Some((entry.ecosystem, *read))
    })
}

/// The most telling manifest of the nearest folder above a file that has any.
pub fn nearest_manifest<'a>(snapshot: &'a Snapshot, file: &str) -> Option<&'a str> {
    let place_in_ecosystem = |file: &str| {
        let place = |entry: &Entry| entry.manifests.iter().position(|it| is_named(file, it.0));
        let unread = UNREAD.contains(&path::name(file)).then_some(0);
        ECOSYSTEMS.iter().find_map(place).or(unread)
    };
    path::ancestors(file).find_map(|folder| {
        let files = snapshot.files_in(folder).iter().map(|file| &*file.path);
        let manifests = files.filter_map(|file| Some((place_in_ecosystem(file)?, file)));
        manifests.min().map(|(_, file)| file)
    })
}

/// Whether a file decides how a whole package is built or tested.
pub fn configures_a_package(file: &str) -> bool {
    let name = path::name(file);
    let mut settings = ECOSYSTEMS.iter().flat_map(|entry| entry.settings);
    format_of(file).is_some()
        || UNREAD.contains(&name)
        || settings.any(|start| name.starts_with(start))
}

fn is_named(file: &str, pattern: &str) -> bool {
    match pattern.strip_prefix("*.") {
        Some(extension) => path::extension(file) == extension,
        None => path::name(file) == pattern,
    }
}
