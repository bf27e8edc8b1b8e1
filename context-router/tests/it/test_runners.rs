//! The command lines of each runner. Those of pytest, Node.js and Cargo are run in `context-cli`.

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
fn bun_beside_another_runner_keeps_to_its_folder() {
    check(
        "//- package.json\n{\"devDependencies\": {\"vitest\": \"1\"}}\n\
         //- on/bun/a.test.ts\nimport { it } from 'bun:test'\n",
        [
            "bun test on/bun/a.test.ts",
            "bun test ./on/bun",
            "bun test ./on/bun",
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
        "//- pom.xml\n<project><modules></modules></project>\n\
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
        "//- mvnw\n//- pom.xml\n<project><modules></modules></project>\n//- api/pom.xml\n<project/>\n//- api/src/test/java/CartTest.java\n",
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
