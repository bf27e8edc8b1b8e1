//! Finds the runner of a Python test.

use context_core::internal::{Role, path};
use context_graph::internal::formats::assignment;

use super::files::strings;
use super::{Style, Suite, Suites, Whole, owned, relative};
use crate::is_test_name;

/// These make a folder a project's.
const PROJECTS: &[&str] = &["pyproject.toml", "setup.py", "manage.py"];
/// So do these, unless the folder is one of tests.
const SETTINGS: &[&str] = &["pytest.ini", "setup.cfg", "tox.ini"];
const REQUIREMENTS: &[&str] = &["requirements.txt", "requirements-dev.txt", "Pipfile"];
/// The files that pytest reads its settings from.
const PYTEST_SETTINGS: &[&str] = &[
    "pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

impl Suites<'_> {
    pub(super) fn python(&self, file: &str) -> Suite {
        if let Some(folder) = self.nearest(file, &["runtests.py"])
            && self.files.mentions(folder, "runtests.py", "django")
            && !self.files.mentions(folder, "runtests.py", "pytest")
        {
            return Suite::new(folder, &["python", "runtests.py"], Style::Modules);
        }
        let folder = self.python_project(file);
        let names_pytest = |folder: &str| {
            let mut settings = PROJECTS.iter().chain(SETTINGS).chain(REQUIREMENTS);
            self.has(folder, "conftest.py")
                || settings.any(|name| self.files.mentions(folder, name, "pytest"))
        };
        let is_django = self.has(folder, "manage.py") && !path::ancestors(file).any(names_pytest);
        let mut suite = if is_django {
            // Django looks for `test*.py` only.
            let is_found = path::name(file).starts_with("test");
            Suite::new(folder, &["python", "manage.py", "test"], Style::Modules).with_whole(
                if is_found {
                    Whole::Found
                } else {
                    Whole::Listed
                },
            )
        } else {
            self.pytest(folder, file)
        };
        let launchers: [(&str, &[&str]); 2] = [
            ("uv.lock", &["uv", "run"]),
            ("poetry.lock", &["poetry", "run"]),
        ];
        let launcher = launchers
            .into_iter()
            .find(|(lock, _)| self.nearest(file, &[lock]).is_some());
        suite
            .start
            .splice(..0, owned(launcher.map_or(&[][..], |(_, words)| words)));
        suite
    }

    fn pytest(&self, folder: &str, file: &str) -> Suite {
        let setting = |key| self.pytest_setting(folder, key);
        let mut suite = Suite::new(folder, &["pytest"], Style::Paths);
        if *self
            .lacks_import_path
            .get(folder, || self.needs_import_path(folder))
        {
            // Unlike `python -m pytest`, this works whichever Python pytest was installed for.
            suite.start.extend(owned(&["-o", "pythonpath=."]));
        }
        let options = setting("addopts");
        if options
            .iter()
            .any(|word| word.starts_with("-m") || word.starts_with("-k"))
        {
            suite = suite.with_caveat("the project's addopts deselect some tests");
        }
        let holds = |place: &str| {
            let before_glob = place.split_once('*').map_or(place, |it| path::parent(it.0));
            path::join("", before_glob)
                .is_some_and(|it| path::is_within(relative(file, folder), &it))
        };
        let places = setting("testpaths");
        let mut ignored = options
            .iter()
            .filter_map(|word| word.strip_prefix("--ignore="));
        if ignored.any(holds) || !(places.is_empty() || places.iter().any(|it| holds(it))) {
            suite.with_whole(Whole::LeftOut)
        } else if path::stem(file) == "tests" && setting("python_files").is_empty() {
            suite.with_whole(Whole::Listed)
        } else {
            suite
        }
    }

    /// Whether a project's modules lie in its folder, which pytest would not put on the path. It
    /// adds only the folders of `conftest.py` files and of tests, above their packages.
    fn needs_import_path(&self, folder: &str) -> bool {
        if self.has(folder, "conftest.py") || !self.pytest_setting(folder, "pythonpath").is_empty()
        {
            return false;
        }
        let files = || {
            self.snapshot
                .files_under(folder)
                .map(|it| &*it.path)
                .filter(|it| it.ends_with(".py"))
        };
        let is_module = |file: &str| {
            let inner = relative(file, folder);
            Role::of(inner) == Role::Source && !inner.starts_with("src/") && inner != "setup.py"
        };
        let is_apart = |file: &str| {
            let base = path::ancestors(file).find(|above| !self.has(above, "__init__.py"));
            is_test_name(file) && base.is_some_and(|base| base.len() > folder.len())
        };
        files().any(is_module) && files().any(is_apart)
    }

    /// The words of one of pytest's settings.
    fn pytest_setting(&self, folder: &str, key: &str) -> Vec<String> {
        let text = |name: &&str| {
            if !name.ends_with(".toml") {
                return ini_value(&self.files.text(folder, name), key);
            }
            let root = self.files.value(folder, name);
            let tool = &root["tool"]["pytest"];
            let tables = [&tool["ini_options"], tool, &root["pytest"]];
            let value = tables.into_iter().find_map(|table| table.get(key))?;
            Some(Vec::from_iter(value.as_str().into_iter().chain(strings(value))).join(" "))
        };
        let text = PYTEST_SETTINGS.iter().find_map(text).unwrap_or_default();
        text.split_whitespace().map(str::to_owned).collect()
    }

    /// Tests import their project, and open its files, from here.
    fn python_project<'f>(&self, file: &'f str) -> &'f str {
        let has_any = |folder: &str, names: &[&str]| {
            let is_of_tests = Role::of(&format!("{folder}/")) == Role::Test;
            !is_of_tests && names.iter().any(|name| self.has(folder, name))
        };
        let is_project = |folder: &&str| {
            PROJECTS.iter().any(|name| self.has(folder, name)) || has_any(folder, SETTINGS)
        };
        path::ancestors(file)
            .find(is_project)
            .or_else(|| path::ancestors(file).find(|folder| has_any(folder, REQUIREMENTS)))
            .unwrap_or_default()
    }
}

/// A value in pytest's section of an INI file, with the indented lines that continue it.
fn ini_value(text: &str, key: &str) -> Option<String> {
    let lines = text
        .lines()
        .skip_while(|line| !matches!(line.trim(), "[pytest]" | "[tool:pytest]"));
    let mut section = lines.skip(1).take_while(|line| !line.starts_with('['));
    let (_, first) = section.find_map(|line| assignment::parse(line).filter(|it| it.0 == key))?;
    let rest = section.take_while(|line| line.starts_with([' ', '\t']));
    Some(Vec::from_iter([first].into_iter().chain(rest)).join(" "))
}
