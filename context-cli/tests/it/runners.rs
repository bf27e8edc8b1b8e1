//! Real runners fail on a failing test under the commands of a plan, in their usual layouts.
//!
//! `scripts/install-test-tools.sh` installs them, beside the `pytest` that it puts on the path.

use std::env;
use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{Outcome, Sandbox};

/// What each failing test prints, and what a quoted line of its source does not hold.
const FAILURE: &str = "went wrong";
const THROW: &str = "throw new Error('went ' + 'wrong')";

fn tools() -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    let mut folders = env::split_paths(&path).filter_map(|bin| Some(bin.parent()?.to_owned()));
    let tools = folders.find(|folder| folder.join("runners/node_modules").is_dir());
    tools.expect("run scripts/install-test-tools.sh DIR, and put DIR/bin on PATH")
}

/// A project in which `//- PATH` starts each file, with the runners installed.
pub struct Project(Sandbox);

impl Project {
    pub fn new(fixture: &str) -> Self {
        let sandbox = Sandbox::new(&[]);
        for (path, text) in context_test_utils::files(fixture) {
            sandbox.write(path, &text.replace("THROW", THROW));
        }
        let project = Self(sandbox);
        let link = "ln -s \"$RUNNERS/node_modules\" ../node_modules";
        assert_eq!(project.run(link).status, Some(0));
        project
    }

    pub fn run(&self, line: &str) -> Outcome {
        let tools = tools();
        let tools = tools.display();
        self.0.run(&format!(
            "export RUNNERS='{tools}/runners' PATH='{tools}/runners/python/bin:{tools}/agents/node/bin':\"$PATH\" \
             CARGO_TARGET_DIR=\"$CTX_CACHE_DIR/target\" PYTHONDONTWRITEBYTECODE=1 NO_COLOR=1 \
             npm_config_update_notifier=false; unset PYTHONPATH; exec 2>&1; {line}"
        ))
    }

    /// The lines under a tier's heading.
    fn commands(&self, target: &str, tier: &str) -> Vec<String> {
        let plan = self.run(&format!("ctx tests '{target}'")).stdout;
        let is_heading = |line: &&str| line.starts_with("Run ") && line.contains(tier);
        let lines = plan.lines().skip_while(|line| !is_heading(line)).skip(1);
        let commands = Vec::from_iter(lines.map_while(|line| line.strip_prefix("  ")));
        assert!(!commands.is_empty() && !plan.contains("  # "), "{plan}");
        commands.into_iter().map(str::to_owned).collect()
    }

    /// Some command of the tier fails, and each one that does so shows the test's own failure.
    #[track_caller]
    fn fails(&self, target: &str, tier: &str) {
        let commands = self.commands(target, tier);
        let outcomes = commands.iter().map(|line| self.run(line));
        let failed = Vec::from_iter(outcomes.filter(|outcome| outcome.status != Some(0)));
        let is_the_test = |outcome: &Outcome| outcome.stdout.contains(FAILURE);
        assert!(
            !failed.is_empty() && failed.iter().all(is_the_test),
            "{tier} of {target}: {commands:?}\n{failed:#?}"
        );
    }

    /// Imports a report, and gives its numbers of test files and of source files.
    #[track_caller]
    fn import(&self, report: &str) -> (u64, u64) {
        let printed = self.run(&format!("ctx --json import {report}")).stdout;
        let summary: Value = serde_json::from_str(&printed).expect(&printed);
        assert_eq!(summary["unmatched"], 0, "{report}");
        let count = |key: &str| summary[key].as_u64().unwrap();
        (count("test_files"), count("source_files"))
    }
}

/// The fixture's last file is a test that fails, and it must do so in the first tier and the last.
#[track_caller]
fn check(fixture: &str) -> Project {
    let (project, test) = (
        Project::new(fixture),
        context_test_utils::last_path(fixture),
    );
    project.fails(test, "targeted");
    project.fails(test, "everything");
    project
}

#[test]
#[ignore = "needs the test runners"]
fn jest_in_the_layout_of_nestjs() {
    check(
        r#"//- package.json
{"devDependencies": {"jest": "30"}, "jest": {"rootDir": "src", "testRegex": ".*\\.spec\\.js$"},
 "scripts": {"test": "jest", "test:watch": "jest --watch", "test:e2e": "jest --config ./test/jest-e2e.json"}}
//- src/app.spec.js
test('passes', () => {});
//- test/jest-e2e.json
{"rootDir": ".", "testRegex": ".e2e-spec.js$"}
//- test/app.e2e-spec.js
test('fails', () => { THROW });
"#,
    );
}

#[test]
#[ignore = "needs the test runners"]
fn jest_with_modules_and_settings_that_are_a_program() {
    check(
        r#"//- package.json
{"type": "module", "devDependencies": {"jest": "30"},
 "scripts": {"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"}}
//- jest.config.js
const settings = { transform: {}, testRegex: '/checks/.*\\.js$' };
export default settings;
//- checks/[id].test.js
import 'node:fs';
test('fails', () => { THROW });
"#,
    );
}

#[test]
#[ignore = "needs the test runners"]
fn vitest_with_the_short_flags_of_a_script() {
    check(
        r#"//- package.json
{"devDependencies": {"vitest": "5"}, "scripts": {"test": "vitest run -r . -c unit.config.mjs"}}
//- unit.config.mjs
export default { cacheDir: '.vite', test: { globals: true, coverage: { include: ['lib/**'] } } };
//- src/(shop)/[id].test.js
test('fails', () => { THROW });
"#,
    );
}

#[test]
#[ignore = "needs the test runners"]
fn playwright_beside_vitest_and_behind_fixtures() {
    let project = Project::new(
        r#"//- package.json
{"devDependencies": {"vitest": "5", "@playwright/test": "1"}}
//- playwright.config.js
module.exports = { testDir: './e2e', reporter: 'line' };
//- e2e/fixtures.js
exports.test = require('@playwright/test').test;
//- e2e/(shop)/[id].spec.js
const { test } = require('../fixtures');
test('fails', () => { THROW });
"#,
    );
    project.fails("e2e/(shop)/[id].spec.js", "targeted");
    project.fails("e2e/(shop)/[id].spec.js", "everything");
}

#[test]
#[ignore = "needs the test runners"]
fn mocha_with_a_script_for_each_folder() {
    check(
        r#"//- package.json
{"devDependencies": {"mocha": "12"},
 "scripts": {"test": "mocha test/unit", "test:slow": "NODE_ENV=slow mocha -u tdd -r ./env.js 'test/slow/**/*.js'"}}
//- env.js
global.mode = process.env.NODE_ENV;
//- test/unit/a.js
it('passes', () => {});
//- test/slow/db/b.js
test('fails', () => { if (mode === 'slow') THROW });
"#,
    );
}

#[test]
#[ignore = "needs the test runners"]
fn node_with_brackets_and_with_a_name_that_it_does_not_find() {
    let test = "require('node:test')('fails', () => { THROW });";
    check(&format!(
        "//- package.json\n{{}}\n//- test/[id].test.js\n{test}\n"
    ));
    check(&format!(
        "//- package.json\n{{}}\n//- src/cart.spec.js\n{test}\n"
    ));
}

#[test]
#[ignore = "needs the test runners"]
fn bun() {
    check("//- src/a.test.ts\nimport { test } from 'bun:test';\ntest('fails', () => { THROW });\n");
}

#[test]
#[ignore = "needs the test runners"]
fn pytest_in_a_project_that_is_not_installed() {
    check(
        "//- shop/__init__.py\n//- shop/cart.py\nSTATE = 'wrong'\n//- tests/test_cart.py\n\
         from shop.cart import STATE\ndef test_fails():\n    raise Exception('went ' + STATE)\n",
    );
}

#[test]
#[ignore = "needs the test runners"]
fn django() {
    check(
        "//- manage.py\nimport os, sys\nfrom django.core.management import execute_from_command_line\n\
         os.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\nexecute_from_command_line(sys.argv)\n\
         //- settings.py\nSECRET_KEY = 'a'\n//- blog/__init__.py\n//- blog/posts_test.py\n\
         from django.test import SimpleTestCase\nclass Posts(SimpleTestCase):\n    \
         def test_fails(self):\n        self.fail('went ' + 'wrong')\n",
    );
}

#[test]
#[ignore = "needs the test runners"]
fn go_with_build_tags() {
    check(
        "//- go.mod\nmodule shop\ngo 1.21\n//- db/db.go\npackage db\n//- db/db_test.go\n\
         //go:build (integration || e2e) && !plan9 && !short\n\npackage db\nimport \"testing\"\n\
         func TestFails(t *testing.T) { t.Fatal(\"went wrong\") }\n",
    );
}

#[test]
#[ignore = "needs the test runners"]
fn cargo_with_features_that_a_target_or_a_module_needs() {
    let manifest = "//- Cargo.toml\n[package]\nname = 'shop'\nedition = '2021'\n[lib]\ndoctest = false\n\
        [workspace]\n[features]\nnet = []\nbroken = []\n";
    let test = "#[test]\nfn fails() { panic!(\"went wrong\") }\n";
    check(&format!(
        "{manifest}[[test]]\nname = 'net'\nrequired-features = ['net']\n//- src/lib.rs\n//- tests/net.rs\n{test}"
    ));
    check(&format!(
        "{manifest}//- src/lib.rs\n#[cfg(all(feature = \"net\", not(feature = \"broken\")))]\npub mod net;\n\
         #[cfg(feature = \"broken\")]\ncompile_error!(\"no\");\n//- src/net.rs\n{test}"
    ));
}

const SCRIPTS: &str = "//- cart.js\nexports.total = function () {\n  return 1;\n};\n\
    //- cart.test.js\nSTART\nconst { total } = require('./cart');\n\
    describe('Basket', () => { it('fails', () => { total(); THROW }); });\n\
    //- order.test.js\nSTART\ndescribe('Purchase', () => {\n  it('is paid', () => {});\n});\n\
    test(`stands alone`, () => {});\n";

#[test]
#[ignore = "needs the test runners"]
fn the_reports_of_jest_and_vitest_are_imported() {
    let project = Project::new(&format!(
        "//- package.json\n{{}}\n{}",
        SCRIPTS.replace("START", "")
    ));
    project.run(
        "npx --no-install jest -i --coverage --json --outputFile=jest.json --reporters=jest-junit",
    );
    project.run(
        "npx --no-install vitest run --globals --no-cache --reporter=json --reporter=junit \
         --outputFile.json=vitest.json --outputFile.junit=vitest.xml",
    );
    for results in ["junit.xml", "jest.json", "vitest.json", "vitest.xml"] {
        assert_eq!(project.import(results), (2, 0), "{results}");
    }
    for coverage in ["coverage-final.json", "clover.xml", "lcov.info"] {
        assert_eq!(project.import(&format!("coverage/{coverage}")), (0, 1));
    }
    let plan = project.run("ctx tests cart.js").stdout;
    assert!(plan.contains("failed 4 of its last 4 runs"), "{plan}");
}

#[test]
#[ignore = "needs the test runners"]
fn the_reports_of_node_are_imported() {
    let start = "const { describe, it, test } = require('node:test');";
    let project = Project::new(&SCRIPTS.replace("START", start));
    let reporters = ["junit", "tap", "lcov"]
        .map(|it| format!("--test-reporter={it} --test-reporter-destination={it}"));
    project.run(&format!(
        "node --test --experimental-test-coverage {}",
        reporters.join(" ")
    ));
    // Before version 24 a case has no file.
    project.run("sed 's/ file=\"[^\"]*\"//' junit > old");
    for results in ["junit", "old", "tap"] {
        assert_eq!(project.import(results), (2, 0), "{results}");
    }
    assert_eq!(project.import("lcov"), (0, 1));
    let plan = project.run("ctx tests cart.js order.test.js").stdout;
    assert_eq!(
        plan.matches("failed 3 of its last 3 runs").count(),
        1,
        "{plan}"
    );
}

#[test]
#[ignore = "needs the test runners"]
fn the_reports_of_pytest_are_imported_unless_they_are_ambiguous() {
    let project = Project::new(
        "//- alpha/util.py\nA = 1\n//- beta/util.py\nB = 1\n\
         //- test_a.py\nimport alpha.util, beta.util\ndef test_a():\n    pass\n",
    );
    let run = "pytest --cov=alpha --cov=beta --cov-report=xml --junitxml=junit.xml";
    project.run(run);
    assert_eq!(project.import("junit.xml"), (1, 0));
    let refusal = project.run("ctx import coverage.xml").stdout;
    assert!(
        refusal.contains("util.py, which fits several files"),
        "{refusal}"
    );
    project.run("pytest --cov=. --cov-report=xml");
    assert_eq!(project.import("coverage.xml"), (0, 3));
}

#[test]
#[ignore = "needs the test runners"]
fn the_reports_of_go_are_imported() {
    let test = |package| {
        format!("package {package}\nimport \"testing\"\nfunc TestNew(t *testing.T) {{ New() }}\n")
    };
    let project = Project::new(&format!(
        "//- api/go.mod\nmodule example.com/shop\ngo 1.21\n\
         //- api/a.go\npackage shop\nfunc New() {{\n\tprintln()\n}}\n//- api/a_test.go\n{}\
         //- api/db/a.go\npackage db\nfunc New() {{\n\tprintln()\n}}\n//- api/db/a_test.go\n{}",
        test("shop"),
        test("db")
    ));
    project
        .run("cd api && go test -vet=off -json -coverprofile=../cover.out ./... > ../results.json");
    assert_eq!(project.import("results.json"), (2, 0));
    assert_eq!(project.import("cover.out"), (0, 2));
}
