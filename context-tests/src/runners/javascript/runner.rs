//! What is fixed about each JavaScript runner.

use crate::runners::Style;

/// A flag without which tests may not load. The first spelling is the one that is written.
pub(super) type Flag = &'static [&'static str];

#[derive(Debug)]
pub(super) struct Runner {
    pub package: &'static str,
    /// What a test imports from it.
    pub module: &'static str,
    /// The program and its first arguments.
    pub start: &'static [&'static str],
    pub style: Style,
    /// The starts of the names of the settings files that it finds by itself.
    pub settings: &'static [&'static str],
    pub dialect: Dialect,
    /// The tests that it finds with no settings.
    pub finds: &'static [&'static str],
    /// Whether it runs a file that it is given, although it would not have found it.
    pub runs_any_file: bool,
    pub flags_with_values: &'static [Flag],
    pub switches: &'static [Flag],
}

/// The keys under which settings say where the tests are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Jest,
    Vitest,
    Mocha,
    Playwright,
    None,
}

impl Runner {
    /// Whether it is installed by a package manager, and not a runtime's own.
    pub fn is_package(&self) -> bool {
        self.dialect != Dialect::None
    }
}

impl PartialEq for Runner {
    fn eq(&self, other: &Self) -> bool {
        self.package == other.package
    }
}

/// If a test imports several, it is the first one's.
pub(super) const RUNNERS: &[&Runner] =
    &[&NODE, &BUN, &VITE_PLUS, &VITEST, &JEST, &MOCHA, &PLAYWRIGHT];

const CONFIG: Flag = &["--config", "-c"];
const REQUIRE: Flag = &["--require", "-r"];

pub(super) const NODE: Runner = Runner {
    package: "node",
    module: "node:test",
    start: &["node"],
    style: Style::Node,
    settings: &[],
    dialect: Dialect::None,
    finds: &[
        "**/{*.test,*-test,*_test,test-*,test}.?(c|m)[jt]s",
        "**/test/**/*.?(c|m)[jt]s",
    ],
    runs_any_file: true,
    flags_with_values: &[
        REQUIRE,
        &["--import"],
        &["--loader", "--experimental-loader"],
        &["--env-file"],
        &["--conditions", "-C"],
    ],
    switches: &[
        &["--experimental-strip-types"],
        &["--experimental-transform-types"],
        &["--experimental-test-module-mocks"],
        &["--experimental-vm-modules"],
        &["--expose-gc"],
    ],
};

pub(super) const BUN: Runner = Runner {
    package: "bun",
    module: "bun:test",
    start: &["bun", "test"],
    style: Style::Paths,
    finds: &["**/*[._]{test,spec}.?(c|m)[jt]s?(x)"],
    flags_with_values: &[&["--preload"]],
    switches: &[],
    ..NODE
};

const VITEST: Runner = Runner {
    package: "vitest",
    module: "vitest",
    start: &["vitest", "run"],
    style: Style::Paths,
    settings: &["vitest.config.", "vite.config."],
    dialect: Dialect::Vitest,
    finds: &["**/*.{test,spec}.?(c|m)[jt]s?(x)"],
    runs_any_file: false,
    flags_with_values: &[
        CONFIG,
        &["--root", "-r"],
        &["--dir"],
        &["--environment"],
        &["--mode"],
    ],
    switches: &[&["--globals"], &["--dom"], &["--no-file-parallelism"]],
};

const VITE_PLUS: Runner = Runner {
    package: "vite-plus",
    module: "vite-plus/test",
    start: &["vp", "test", "run"],
    settings: &["vite.config."],
    ..VITEST
};

const JEST: Runner = Runner {
    package: "jest",
    module: "@jest/globals",
    start: &["jest"],
    style: Style::Jest,
    settings: &["jest.config."],
    dialect: Dialect::Jest,
    finds: &[
        "**/__tests__/**/*.?([mc])[jt]s?(x)",
        "**/?(*.)+(spec|test).?([mc])[jt]s?(x)",
    ],
    runs_any_file: false,
    flags_with_values: &[CONFIG, &["--rootDir"], &["--env"]],
    switches: &[&["--runInBand", "-i"], &["--forceExit"]],
};

const MOCHA: Runner = Runner {
    package: "mocha",
    module: "mocha",
    start: &["mocha"],
    style: Style::Files,
    settings: &[".mocharc."],
    dialect: Dialect::Mocha,
    finds: &["test/*.?(c|m)js"],
    runs_any_file: true,
    flags_with_values: &[
        REQUIRE,
        &["--import"],
        &["--loader"],
        &["--config"],
        &["--file"],
        &["--ui", "-u"],
        &["--timeout", "-t"],
    ],
    switches: &[&["--exit"]],
};

const PLAYWRIGHT: Runner = Runner {
    package: "@playwright/test",
    module: "@playwright/test",
    start: &["playwright", "test"],
    style: Style::Patterns,
    settings: &["playwright.config."],
    dialect: Dialect::Playwright,
    finds: VITEST.finds,
    runs_any_file: false,
    flags_with_values: &[CONFIG],
    switches: &[],
};
