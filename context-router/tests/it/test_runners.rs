//! The command lines of each runner. Those that can be installed for the suite are run in `context-cli`.

use context_router::{Changes, Query, Status};

use crate::fixture::Project;

/// Compares the commands of every tier for a change to the fixture's last file.
#[track_caller]
fn check(fixture: &str, expected: [&str; 3]) {
    let test = context_test_utils::last_path(fixture);
    let bundle = Project::new(fixture).answer(Query::tests(Changes::to([test])));
    let lines: Vec<String> = bundle.commands().iter().map(ToString::to_string).collect();
    assert_eq!(lines, expected);
}

#[test]
fn python() {
    check(
        "//- site/manage.py\n//- site/blog/tests.py\n",
        [
            "(cd site && python manage.py test blog.tests)",
            "(cd site && python manage.py test)",
            "(cd site && python manage.py test)",
        ],
    );
    check(
        "//- uv.lock\n//- manage.py\n//- conftest.py\n//- -x/test_it's.py\n",
        [
            r"uv run pytest './-x/test_it'\''s.py'",
            "uv run pytest",
            "uv run pytest",
        ],
    );
}

#[test]
fn settings_among_the_tests_do_not_make_a_project() {
    for name in ["pytest.ini", "requirements.txt"] {
        check(
            &format!("//- app/requirements.txt\n//- app/tests/{name}\n//- app/tests/test_a.py\n"),
            [
                "(cd app && pytest tests/test_a.py)",
                "(cd app && pytest)",
                "(cd app && pytest)",
            ],
        );
    }
}

#[test]
fn the_set_up_of_a_test_script_is_kept() {
    check(
        r#"//- package.json
{"devDependencies": {"mocha": "1"}, "scripts": {"test":
 "lint --config a && mocha -r ./env --import=tsx -r $(id) --reporter dot test/ test/more && b -r c"}}
//- test/cart.js
it('adds', () => {})
"#,
        [
            "npx --no-install mocha --require=./env --import=tsx test/cart.js",
            "npm test",
            "npm test",
        ],
    );
}

#[test]
fn bun_beside_another_runner_keeps_to_its_files() {
    check(
        "//- package.json\n{\"devDependencies\": {\"vitest\": \"1\"}}\n\
         //- on/bun/a.test.ts\nimport { it } from 'bun:test'\n",
        [
            "bun test on/bun/a.test.ts",
            "bun test on/bun/a.test.ts",
            "bun test on/bun/a.test.ts",
        ],
    );
}

#[test]
fn javascript() {
    let workspace = |runner: &str| {
        format!(
            "//- package.json\n{{\"devDependencies\": {{\"{runner}\": \"1\"}}}}\n\
             //- a/package.json\n{{\"name\": \"a\"}}\n//- a/a.test.ts\n\
             //- b/package.json\n{{\"name\": \"b\"}}\n//- b/[id].test.ts\n"
        )
    };
    check(
        &workspace("jest"),
        [
            "npx --no-install jest --runTestsByPath 'b/[id].test.ts'",
            "npx --no-install jest b",
            "npx --no-install jest",
        ],
    );
    check(
        &workspace("vitest"),
        [
            "npx --no-install vitest run 'b/[id].test.ts'",
            "npx --no-install vitest run b",
            "npx --no-install vitest run",
        ],
    );
}

#[test]
fn php() {
    let project = |package: &str| {
        format!("//- composer.json\n{{\"require-dev\": {{{package}}}}}\n//- tests/ATest.php\n")
    };
    let (phpunit, pest) = ("vendor/bin/phpunit", "vendor/bin/pest");
    check(
        &project(r#""phpunit/phpunit": "^11.0""#),
        ["vendor/bin/phpunit tests/ATest.php", phpunit, phpunit],
    );
    check(
        &project(r#""phpunit/phpunit": "^9""#),
        [
            r"vendor/bin/phpunit '--filter=/\b(ATest)\b/'",
            phpunit,
            phpunit,
        ],
    );
    check(
        &project(r#""pestphp/pest": "^3""#),
        ["vendor/bin/pest tests/ATest.php", pest, pest],
    );
}

#[test]
fn cargo() {
    check(
        "//- Cargo.toml\n[workspace]\n//- a/Cargo.toml\n[package]\nname = 'a'\n\
         //- a/tests/it/main.rs\nmod cart;\n//- a/tests/it/cart.rs\n#[test]\nfn adds() {}\n",
        [
            "(cd a && cargo test --test=it -- cart::)",
            "(cd a && cargo test)",
            "cargo test --workspace",
        ],
    );
}

#[test]
fn cargo_targets_that_the_manifest_lists() {
    let manifest = "//- Cargo.toml\n[package]\nname = 'a'\nautotests = false\n\
        [[bin]]\nname = 'a'\npath = 'app/main.rs'\n[[test]]\nname = 'whole'\npath = 'tests/all.rs'\n";
    check(
        &format!(
            "{manifest}//- tests/all.rs\nmod cart;\n//- tests/cart.rs\nshoptest!(adds, || {{}});\n"
        ),
        [
            "cargo test --test=whole -- cart::",
            "cargo test",
            "cargo test",
        ],
    );
    check(
        &format!("{manifest}//- app/flags/mod.rs\n#[test]\nfn parses() {{}}\n"),
        ["cargo test --bins -- flags::", "cargo test", "cargo test"],
    );
}

#[test]
fn maven_modules_share_one_run() {
    let project = Project::new(
        "//- pom.xml\n<project><modules><module>a</module><module>b</module><module>c</module></modules></project>\n\
         //- a/pom.xml\n<project/>\n//- a/src/test/java/ATest.java\n\
         //- b/pom.xml\n<project/>\n//- b/src/test/java/BTest.java\n\
         //- c/pom.xml\n<project/>\n//- c/src/test/java/CTest.java\n",
    );
    let plan = project
        .answer(Query::tests(Changes::to(["a", "c"])))
        .to_string();
    assert!(
        plan.contains("Run packages\n  mvn test -pl a,c -am\nRun"),
        "{plan}"
    );
}

#[test]
fn jvm() {
    check(
        "//- mvnw\n//- pom.xml\n<project><modules><module>api</module></modules></project>\n//- api/pom.xml\n<project/>\n//- api/src/test/java/CartTest.java\n",
        [
            "./mvnw test -pl api -am -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false",
            "./mvnw test -pl api -am",
            "./mvnw test",
        ],
    );
    check(
        "//- settings.gradle\n//- libs/api/build.gradle\n//- libs/api/src/test/kotlin/CartTest.kt\n",
        [
            "gradle :libs:api:test --tests=CartTest",
            "gradle :libs:api:test",
            "gradle test",
        ],
    );
}

#[test]
fn dotnet_and_rspec() {
    let whole = "(cd A.Tests && dotnet test A.Tests.csproj)";
    check(
        "//- A.Tests/A.Tests.csproj\n<Project/>\n//- A.Tests/CartTests.cs\n",
        [
            "(cd A.Tests && dotnet test A.Tests.csproj --filter 'FullyQualifiedName~CartTests')",
            whole,
            whole,
        ],
    );
    check(
        "//- Gemfile\n//- spec/cart_spec.rb\n",
        [
            "bundle exec rspec spec/cart_spec.rb",
            "bundle exec rspec",
            "bundle exec rspec",
        ],
    );
}

#[test]
fn a_manifest_that_cannot_be_used_is_a_gap() {
    let pest = r#"{"require-dev": {"pestphp/pest": "^3"}}"#;
    let project = Project::new("//- tests/CartTest.php\n<?php\n");
    let plan = |manifest: &str| {
        project.write("composer.json", manifest);
        project.answer(Query::tests(Changes::to(["tests/CartTest.php"])))
    };
    assert_eq!(plan(pest).status(), Status::Complete);
    for unusable in [
        format!("{pest}{}", " ".repeat(3 << 20)),
        format!("{pest}}}"),
    ] {
        let bundle = plan(&unusable);
        assert_eq!(bundle.status(), Status::Partial);
        assert!(bundle.notes()[0].starts_with("composer.json"), "{bundle}");
    }
}

#[test]
fn a_comment_in_a_manifest_decides_nothing() {
    check(
        "//- pom.xml\n<project><!-- <modules> --></project>\n//- a/pom.xml\n<project/>\n//- a/src/test/java/CartTest.java\n",
        [
            "(cd a && mvn test -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false)",
            "(cd a && mvn test)",
            "(cd a && mvn test)",
        ],
    );
}

/// The plan for a change to the fixture's last file holds each of these lines.
#[track_caller]
fn holds(fixture: &str, lines: &[&str]) {
    let test = context_test_utils::last_path(fixture);
    let plan = Project::new(fixture)
        .answer(Query::tests(Changes::to([test])))
        .to_string();
    for line in lines {
        assert!(
            plan.lines().any(|own| own.trim_start() == *line),
            "no {line:?} in:\n{plan}"
        );
    }
}

#[test]
fn maven_outside_the_reactor_and_with_failsafe() {
    holds(
        "//- pom.xml\n<project><modules><module>a</module></modules></project>\n\
         //- tools/pom.xml\n<project/>\n//- tools/src/test/java/CartTest.java\n",
        &["(cd tools && mvn test)"],
    );
    holds(
        "//- pom.xml\n<project><artifactId>maven-failsafe-plugin</artifactId></project>\n//- src/test/java/CartIT.java\n",
        &[
            "mvn verify -Dit.test=CartIT -Dfailsafe.failIfNoSpecifiedTests=false -Dtest=None -Dsurefire.failIfNoSpecifiedTests=false",
            "mvn verify",
        ],
    );
}

#[test]
fn gradle_tasks_follow_the_plugin_and_the_source_set() {
    let module = |build: &str, set: &str| {
        format!(
            "//- settings.gradle\ninclude ':data'\nproject(':data').projectDir = file('modules/data')\n\
             //- modules/data/build.gradle\n{build}\n//- modules/data/src/{set}/kotlin/DbTest.kt\n"
        )
    };
    let (android, multiplatform) = (
        "plugins { id 'com.android.library' }",
        "kotlin('multiplatform')",
    );
    for (build, set, command) in [
        (android, "test", "testDebugUnitTest --tests=DbTest"),
        ("android { productFlavors {} }", "test", "test"),
        (
            android,
            "androidTest",
            "connectedAndroidTest  # needs a device or an emulator",
        ),
        (multiplatform, "commonTest", "allTests"),
        (multiplatform, "jvmTest", "jvmTest --tests=DbTest"),
        (
            "tasks.register('integrationTest', Test)",
            "integrationTest",
            "integrationTest --tests=DbTest",
        ),
        (
            "",
            "smoke",
            "smoke --tests=DbTest  # the task is guessed from the name of the source set",
        ),
    ] {
        let everything = format!("gradle {}", command.replace(" --tests=DbTest", ""));
        holds(
            &module(build, set),
            &[&format!("gradle :data:{command}"), &everything],
        );
    }
}

#[test]
fn dotnet_on_the_testing_platform() {
    for (package, filter) in [
        ("MSTest", " --filter 'FullyQualifiedName~CartTests'"),
        ("xunit.v3", " --filter-class '*CartTests'"),
        ("TUnit", ""),
    ] {
        holds(
            &format!(
                "//- global.json\n{{\"test\": {{\"runner\": \"Microsoft.Testing.Platform\"}}}}\n\
                 //- T.csproj\n<Project><PackageReference Include=\"{package}\"/></Project>\n//- CartTests.cs\n"
            ),
            &[&format!("dotnet test --project T.csproj{filter}")],
        );
    }
}

#[test]
fn rails_runs_its_system_tests_apart() {
    holds(
        "//- Gemfile\n//- bin/rails\n//- test/models/user_test.rb\n//- test/system/login_test.rb\n",
        &[
            "bin/rails test test/system/login_test.rb",
            "bin/rails test",
            "bin/rails test:system",
        ],
    );
}

#[test]
fn an_old_pest_gets_one_file_a_run() {
    let project = Project::new(
        "//- composer.json\n{\"require-dev\": {\"pestphp/pest\": \"^1.22\"}}\n//- tests/ATest.php\n//- tests/BTest.php\n",
    );
    let plan = project
        .answer(Query::tests(Changes::to(["tests"])))
        .to_string();
    assert!(
        plan.contains("pest tests/ATest.php\n  vendor/bin/pest tests/BTest.php\n"),
        "{plan}"
    );
}

#[test]
fn what_the_wider_tiers_leave_out_is_named() {
    let note = |what| {
        format!(
            "The wider tiers leave out {what}: the project's settings do, or no runner is known."
        )
    };
    holds(
        "//- pytest.ini\n[pytest]\ntestpaths =\n  unit\n//- unit/test_a.py\n//- slow/test_b.py\n",
        &["pytest slow/test_b.py", &note("slow/test_b.py")],
    );
    holds(
        "//- phpunit.xml\n<phpunit><testsuite><directory>./tests/Unit</directory></testsuite></phpunit>\n\
         //- tests/Unit/ATest.php\n//- tests/Browser/BTest.php\n",
        &[
            "vendor/bin/phpunit tests/Browser/BTest.php",
            &note("tests/Browser/BTest.php"),
        ],
    );
    holds(
        "//- go.mod\nmodule a\n//- dial_plan9_test.go\npackage a\n",
        &[
            "go test .  # build constraints exclude the test on this machine",
            &note("dial_plan9_test.go"),
        ],
    );
    holds(
        "//- e2e/a.cy.js\n//- e2e/b.cy.js\n//- e2e/c.cy.js\n//- e2e/d.cy.js\n",
        &[&note("4 test files in e2e/")],
    );
}

#[test]
fn a_doubt_stands_beside_its_command() {
    let manifest = |fields: &str| format!("//- package.json\n{{{fields}}}\n//- e2e/a.spec.js\n");
    for (fields, line) in [
        (
            r#""scripts": {"test": "ava"}"#,
            "npm test -- e2e/a.spec.js  # the script's runner is not known, so check that it takes these paths",
        ),
        (
            r#""devDependencies": {"jest": "1"}, "jest": {"roots": ["<rootDir>/src"]}"#,
            "npx --no-install jest --runTestsByPath e2e/a.spec.js  # no configuration that was found takes in the test, so it may not run",
        ),
        (
            r#""devDependencies": {"jest": "1"}, "scripts": {"test": "DB=x jest"}"#,
            "npx --no-install jest --runTestsByPath e2e/a.spec.js  # the script test also sets DB",
        ),
        (
            r#""devDependencies": {"jest": "1", "vitest": "1"}"#,
            "npx --no-install vitest run e2e/a.spec.js  # the tests may be for jest instead",
        ),
    ] {
        holds(&manifest(fields), &[line]);
    }
}

#[test]
fn cargo_features_of_a_listed_root_and_targets_that_are_off() {
    holds(
        "//- Cargo.toml\n[package]\nname = 'a'\nautotests = false\n[features]\ndefault = ['fast']\nfast = []\nindex = []\n\
         [[test]]\nname = 'all'\n[[test]]\nname = 'live'\npath = 'tests/live/main.rs'\ntest = false\n//- tests/live/main.rs\n\
         //- tests/all.rs\n#[cfg(feature = \"index\")]\nmod index;\n\
         //- tests/index.rs\n#![cfg(feature = \"fast\")]\n#[test]\nfn finds() {}\n",
        &[
            "cargo test --features=index --test=all -- index::",
            "cargo test --features=index",
            "The wider tiers leave out tests/live/main.rs: the project's settings do, or no runner is known.",
        ],
    );
}
