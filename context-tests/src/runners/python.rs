//! Finds the runner of a Python test.

use context_core::internal::{Role, path};

use super::detect::{Suites, suite};
use super::{Style, Suite};

/// These make a folder a project's.
const PROJECTS: &[&str] = &["pyproject.toml", "setup.py", "manage.py"];
/// So do these, unless the folder is one of tests.
const SETTINGS: &[&str] = &["pytest.ini", "setup.cfg", "tox.ini"];
const REQUIREMENTS: &[&str] = &["requirements.txt", "requirements-dev.txt", "Pipfile"];

impl Suites<'_> {
    pub(super) fn python(&self, file: &str) -> Suite {
        if let Some(folder) = self.nearest(file, &["runtests.py"])
            && self.files.mentions(folder, "runtests.py", "django")
            && !self.files.mentions(folder, "runtests.py", "pytest")
        {
            return suite(folder, &["python", "runtests.py"], Style::Modules);
        }
        let folder = self.python_project(file);
        let names_pytest = |folder: &str| {
            let mut settings = PROJECTS.iter().chain(SETTINGS).chain(REQUIREMENTS);
            self.has(folder, "conftest.py")
                || settings.any(|name| self.files.mentions(folder, name, "pytest"))
        };
        let (runner, style): (&[&str], _) =
            match self.has(folder, "manage.py") && !path::ancestors(file).any(names_pytest) {
                true => (&["python", "manage.py", "test"], Style::Modules),
                false => (&["pytest"], Style::Paths),
            };
        let launchers: [(&str, &[&str]); 2] = [
            ("uv.lock", &["uv", "run"]),
            ("poetry.lock", &["poetry", "run"]),
        ];
        let launcher = launchers
            .into_iter()
            .find(|(lock, _)| self.nearest(file, &[lock]).is_some());
        suite(
            folder,
            &[launcher.map_or(&[][..], |(_, words)| words), runner].concat(),
            style,
        )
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
