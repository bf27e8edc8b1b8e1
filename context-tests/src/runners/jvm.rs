//! Maven and Gradle: the module, and the plug-in or task that runs a test.

use context_core::internal::path;
use context_graph::internal::Ecosystem;

use super::{Style, Suite, Suites, Whole, is_plain, operand, owned, relative};

const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const ANDROID_MARKS: [&str; 3] = ["com.android.", "android {", "plugins.android"];

/// What runs a test class in Maven.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MavenPlugin {
    Surefire,
    Failsafe,
}

impl MavenPlugin {
    /// The modules that are built on the way hold none of the classes, which must be no error.
    pub fn filter(&self, classes: &[&str]) -> Vec<String> {
        let classes = classes.join(",");
        let lenient = "-Dsurefire.failIfNoSpecifiedTests=false";
        match self {
            Self::Surefire => owned(&[&format!("-Dtest={classes}"), lenient]),
            Self::Failsafe => owned(&[
                &format!("-Dit.test={classes}"),
                "-Dfailsafe.failIfNoSpecifiedTests=false",
                "-Dtest=None",
                lenient,
            ]),
        }
    }
}

/// The Gradle task that runs a source set.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GradleTask {
    /// Such as `:libs:api`, and empty for the root.
    project: String,
    pub name: String,
    /// A task that only depends on others refuses `--tests`.
    takes_filter: bool,
}

impl GradleTask {
    /// The arguments that run these files, or with none the whole task.
    pub fn run(&self, files: &[&str]) -> Vec<String> {
        let filtered = files.iter().filter(|_| self.takes_filter);
        let filters = filtered.map(|file| format!("--tests={}", path::stem(file)));
        let task = format!("{}:{}", self.project, self.name);
        [task].into_iter().chain(filters).collect()
    }
}

pub(super) fn maven_modules(modules: &[String]) -> Vec<String> {
    if modules.iter().any(String::is_empty) {
        Vec::new()
    } else {
        owned(&["-pl", &operand(&modules.join(",")), "-am"])
    }
}

impl Suites<'_> {
    pub(super) fn maven(&self, file: &str) -> Option<Suite> {
        let own = self.package(file, Ecosystem::Maven)?;
        // The build starts at the last folder of an unbroken chain of modules.
        let mut chain = vec![own];
        for folder in path::ancestors(own) {
            if chain.iter().any(|module| self.lists_module(folder, module)) {
                chain.push(folder);
            }
        }
        let root = chain.last().copied().unwrap_or(own);
        let program = if self.has(root, "mvnw") {
            "./mvnw"
        } else {
            "mvn"
        };
        let modules = vec![relative(own, root).to_owned()];
        let suite =
            |goal, plugin| Suite::new(root, &[program, goal], Style::Maven { modules, plugin });
        if !path::stem(file).ends_with("IT") {
            return Some(suite("test", MavenPlugin::Surefire));
        }
        let has_failsafe = |folder| {
            self.files
                .mentions(folder, "pom.xml", "maven-failsafe-plugin")
        };
        Some(if path::ancestors(file).any(has_failsafe) {
            suite("verify", MavenPlugin::Failsafe)
        } else {
            // Surefire runs such a class only when it is named.
            suite("test", MavenPlugin::Surefire).with_whole(Whole::LeftOut)
        })
    }

    /// The modules of a profile are not counted, since it may be off.
    fn lists_module(&self, folder: &str, module: &str) -> bool {
        let project = self.files.xml(folder, "pom.xml");
        let mut listed = project
            .children("modules")
            .flat_map(|list| list.children("module"));
        listed.any(|one| {
            path::join(folder, one.text().trim_end_matches("/pom.xml")).as_deref() == Some(module)
        })
    }

    pub(super) fn gradle(&self, file: &str) -> Option<Suite> {
        let own = self.package(file, Ecosystem::Gradle)?;
        let root = self.nearest(file, &GRADLE_SETTINGS).unwrap_or(own);
        let program = if self.has(root, "gradlew") {
            "./gradlew"
        } else {
            "gradle"
        };
        let build = GRADLE_BUILDS
            .map(|name| self.files.text(own, name).to_string())
            .concat();
        let source_set = match Vec::from_iter(relative(file, own).split('/'))[..] {
            ["src", name, _, _, ..] if is_plain(name) => name,
            _ => "test",
        };
        let (name, takes_filter, caveat) = task_of(source_set, &build);
        let task = GradleTask {
            project: self.gradle_project(root, relative(own, root)),
            name,
            takes_filter,
        };
        Some(Suite {
            caveat,
            ..Suite::new(root, &[program], Style::Gradle(task))
        })
    }

    /// A project is named after its folder, unless the settings give it another `projectDir`.
    fn gradle_project(&self, root: &str, folder: &str) -> String {
        if folder.is_empty() {
            return String::new();
        }
        let settings = GRADLE_SETTINGS.map(|name| self.files.text(root, name));
        let mut lines = settings.iter().flat_map(|text| text.lines());
        let moved = lines.find_map(|line| {
            let (project, place) = line.split_once(".projectDir")?;
            let place = quoted(place)?;
            let place = place
                .strip_prefix('$')
                .map_or(place, |it| it.split_once('/').unwrap_or_default().1);
            quoted(project)
                .filter(|name| is_plain(name) && path::join("", place).as_deref() == Some(folder))
        });
        let name = moved.map_or_else(|| folder.replace('/', ":"), str::to_owned);
        format!(":{}", name.trim_start_matches(':'))
    }
}

/// The first string in a piece of a build script.
fn quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

/// The task of a source set, whether it takes a filter, and any doubt about it.
fn task_of(source_set: &str, build: &str) -> (String, bool, Option<String>) {
    let known = |name: &str, takes_filter| (name.to_owned(), takes_filter, None);
    let is_android = ANDROID_MARKS.iter().any(|mark| build.contains(mark));
    let is_multiplatform = build.to_ascii_lowercase().contains("multiplatform");
    match source_set {
        "androidTest" | "androidInstrumentedTest" => {
            let caveat = "needs a device or an emulator".to_owned();
            ("connectedAndroidTest".to_owned(), false, Some(caveat))
        }
        "jvmTest" => known("jvmTest", true),
        "commonTest" => known("allTests", false),
        _ if is_multiplatform => known("allTests", false),
        "test" if is_android && !build.contains("productFlavors") => {
            known("testDebugUnitTest", true)
        }
        _ if is_android && source_set.starts_with("test") => known("test", false),
        "test" => known("test", true),
        _ => {
            let declares = |line: &str| {
                let words = ["task", "register", "creat", "JvmTestSuite"];
                line.contains(source_set) && words.iter().any(|word| line.contains(word))
            };
            let caveat = "the task is guessed from the name of the source set".to_owned();
            let is_guess = !build.lines().any(declares);
            (source_set.to_owned(), true, is_guess.then_some(caveat))
        }
    }
}
