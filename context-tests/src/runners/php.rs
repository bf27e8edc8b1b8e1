//! PHPUnit and Pest.

use context_core::internal::path;
use context_graph::internal::Ecosystem;

use super::{Style, Suite, Suites, Whole};

const SETTINGS: [&str; 3] = ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];

impl Suites<'_> {
    pub(super) fn php(&self, file: &str) -> Option<Suite> {
        // Codeception's own kind of test.
        if path::stem(file).ends_with("Cest") {
            return None;
        }
        let folder = self.package(file, Ecosystem::Composer).unwrap_or_default();
        let manifest = self.files.value(folder, "composer.json");
        let range = |name: &str| {
            let tables = ["require-dev", "require"].into_iter();
            tables
                .filter_map(|table| manifest[table][name].as_str())
                .next()
        };
        let is_listed = self.is_in_php_suite(folder, file);
        // PHPUnit before 11, and the Pest that is built on it, ignore every path but the first.
        let (program, style) = match range("pestphp/pest").map(major) {
            Some(1 | 2) => ("vendor/bin/pest", Style::EachFile),
            Some(_) => ("vendor/bin/pest", Style::Paths),
            None => match range("phpunit/phpunit").map(major) {
                Some(11..) => ("vendor/bin/phpunit", Style::Files),
                _ if is_listed => ("vendor/bin/phpunit", Style::ClassFilter),
                _ => ("vendor/bin/phpunit", Style::EachFile),
            },
        };
        let whole = if is_listed {
            Whole::Found
        } else {
            Whole::LeftOut
        };
        Some(Suite::new(folder, &[program], style).with_whole(whole))
    }

    /// False if the settings list suites, and none holds the file.
    fn is_in_php_suite(&self, folder: &str, file: &str) -> bool {
        let Some(name) = SETTINGS.into_iter().find(|name| self.has(folder, name)) else {
            return true;
        };
        let settings = self.files.xml(folder, name);
        let suites = settings.descendants("testsuite");
        let holds = |written: &str| {
            let before_glob = written
                .split_once('*')
                .map_or(written, |it| path::parent(it.0));
            path::join(folder, before_glob).is_some_and(|place| path::is_within(file, &place))
        };
        suites.is_empty()
            || suites.iter().any(|suite| {
                let mut listed = suite.children("directory").chain(suite.children("file"));
                let mut excluded = suite.children("exclude").map(|one| one.text());
                listed.any(|one| holds(one.text()))
                    && !excluded.any(|one| !one.contains('*') && holds(one))
            })
    }
}

/// The lowest major version of a range, or 0.
fn major(range: &str) -> u32 {
    let mut numbers = range.split(|character: char| !character.is_ascii_digit());
    numbers.find_map(|number| number.parse().ok()).unwrap_or(0)
}
