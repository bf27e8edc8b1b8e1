//! Learning from test results and coverage.

use std::io::{self, Read};

use context_router::{Changes, Query};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::fixture::Project;
use crate::test_plans::{PRICES, edit, tests};

fn import(project: &Project, report: &str, test: Option<&str>) -> String {
    match project.engine.import_test_report(report.as_bytes(), test) {
        Ok(summary) => summary.to_string(),
        Err(error) => error.to_string(),
    }
}

fn plan(project: &Project, target: &str) -> String {
    project
        .answer(Query::tests(Changes::to([target])))
        .to_string()
}

#[test]
fn coverage_finds_a_test_that_the_code_does_not_show_and_then_ages() {
    let contexts = |context: &str| {
        format!(
            r#"{{"files": {{"shop/prices.py": {{"executed_lines": [1, 5, 6], "contexts": {{"1": [""], "6": ["{context}"]}}}}}}}}"#
        )
    };
    let cobertura = r#"<?xml version="1.0"?><!DOCTYPE coverage SYSTEM "coverage-04.dtd">
        <coverage><sources><source>/ci/shop</source></sources><class filename="prices.py">
        <line number="2" hits="0"/><line number="6" hits="1"/></class></coverage>"#;
    let lcov =
        "# lcov 2\nTN:test_other\nSF:C:\\ci\\shop\\prices.py\nDA:2,0\nDA:6,3\nend_of_record\n";
    for (report, test) in [
        (&*contexts("tests/test_other.py::test_other|run"), None),
        (&*contexts("test_other.test_other"), None),
        (lcov, None),
        (cobertura, Some("tests/test_other.py")),
    ] {
        let project = Project::new(PRICES);
        assert!(!plan(&project, "tax").contains("test_other"));
        let summary = import(&project, report, test);
        assert!(
            summary.ends_with("coverage of 1 source file by 1 test file."),
            "{summary}"
        );
        assert!(!plan(&project, "net").contains("test_other"));

        edit(&project, "shop/prices.py", "def tax", "\n\n\ndef tax");
        edit(&project, "shop/prices.py", "/ 5", "/ 4");
        assert!(plan(&project, "tax").contains("Tests\n  tests/test_other.py  [covers tax]"));

        edit(&project, "shop/prices.py", "return amount\n", "return 0\n");
        edit(&project, "tests/test_other.py", "True", "1");
        let aged = project.answer(Query::tests(Changes::to(["tax"])));
        assert_eq!(
            tests(&aged)[..2],
            ["tests/test_billing.py", "tests/test_other.py"]
        );
        assert!(aged.to_string().contains("[once covered tax; inferred]"));
    }
}

#[test]
fn coverage_of_a_whole_run_shows_what_never_ran() {
    let project = Project::new(PRICES);
    assert_eq!(
        import(
            &project,
            "SF:shop/prices.py\nDA:1,1\nDA:2,0\nDA:6,1\nSF:gone.py\n",
            None
        ),
        "LCOV: coverage of 1 source file, by no test in particular. 1 entry names no file here."
    );
    assert!(plan(&project, "net").contains("In the imported coverage, no test ran net."));
    assert!(!plan(&project, "tax").contains("imported coverage"));
}

#[test]
fn a_failure_ties_a_test_to_the_files_that_had_changed() {
    let project = Project::new(&format!(
        "{PRICES}//- a_test.go\npackage a\nfunc TestA() {{}}\n"
    ))
    .committed();
    edit(&project, "shop/lonely.py", "pass", "return");
    let report = r#"<testsuites><testsuite name="pytest">
        <testcase classname="tests.test_other.Group" name="test_other"><failure/></testcase>
        <testcase file="/ci/tests/test_billing.py" name="adds up"/>
        <testcase classname="example.com/a" name="TestA/sub"/>
        <testcase classname="tests.test_discounts" name="test_net"><skipped/></testcase>
        </testsuite></testsuites>"#;
    for _ in 0..2 {
        assert_eq!(
            import(&project, report, None),
            "JUnit XML: results of 3 test files."
        );
    }
    let expected = "tests/test_other.py  [failed after an earlier change to it; failed 1 of its last 1 runs; inferred]";
    let plan = plan(&project, "shop/lonely.py");
    assert!(plan.contains(expected), "{plan}");
}

#[test]
fn a_report_that_is_of_no_use_is_refused() {
    let project = Project::new(PRICES);
    for (report, cause) in [
        ("", "in no known format"),
        ("SQLite format 3", "coverage json --show-contexts"),
        ("<testsuite>", "damaged"),
        (
            "<coverage generated='1'><project/></coverage>",
            "no test ran",
        ),
        ("{}", "in no known format"),
        (
            "<testsuite><testcase name='adds up'/></testsuite>",
            "gives no paths",
        ),
        ("SF:elsewhere.c\nDA:1,1", "names no file of the repository"),
    ] {
        let message = import(&project, report, None);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_report_past_a_limit_is_refused() {
    let project = Project::new(PRICES);
    for (report, cause) in [
        ("<testsuite>".repeat(100_000), "nests more than 256 deep"),
        ("SF:\n".repeat(1_000_001), "over 1000000 entries"),
        (format!(r#"{{"files": {}"#, "[".repeat(100_000)), "damaged"),
    ] {
        let message = import(&project, &report, None);
        assert!(message.contains(cause), "{message}");
    }
    let endless = b"SF:".chain(io::repeat(b'a'));
    let error = project.engine.import_test_report(endless, None);
    assert!(error.unwrap_err().to_string().contains("over 256 MiB"));
}

#[test]
fn a_report_may_be_in_utf_16() {
    let report = "\u{feff}<?xml version='1.0' encoding='utf-16'?>\r\n\
        <testsuite><testcase file='tests/test_other.py' name='a &amp; b'/></testsuite>";
    let bytes = Vec::from_iter(report.encode_utf16().flat_map(u16::to_le_bytes));
    let project = Project::new(PRICES);
    let imported = project.engine.import_test_report(&*bytes, None);
    assert_eq!(imported.unwrap().test_files(), 1);
}

#[test]
fn a_damaged_report_is_imported_or_refused_and_plans_go_on() {
    const REPORTS: [&str; 4] = [
        "<testsuites><testsuite name='tests.test_other'><testcase classname='a.b' name='c::d/e'>\
         <failure>x</failure></testcase><testcase name='f'><skipped/></testcase></testsuite></testsuites>",
        "<!DOCTYPE coverage [<!ENTITY a 'b'>]><coverage><source>/ci</source>\
         <class filename='shop/prices.py'><line number='6' hits='1'/></class></coverage>",
        "TN:test_other\nSF:shop/prices.py\nDA:2,0\nDA:6,3\nend_of_record\n",
        r#"{"files": {"shop/prices.py": {"executed_lines": [6], "contexts": {"6": ["tests/test_other.py::a|run"]}}}}"#,
    ];
    #[rustfmt::skip]
    const PIECES: [&str; 18] = [
        "", "<", ">", "/>", "</testcase>", "<testcase>", "'", "\"", "&a;", "<![CDATA[", "\n", ":",
        "0", "4294967295", "-1", "../", "\u{e9}", "\0",
    ];
    let project = Project::new(PRICES);
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let splice = (0..200_usize, 0..6_usize, prop::sample::select(&PIECES[..]));
    let damage = (
        prop::sample::select(&REPORTS[..]),
        prop::collection::vec(splice, 1..4),
    );
    let outcome = TestRunner::new(config).run(&damage, |(report, splices)| {
        let mut bytes = report.as_bytes().to_vec();
        for (place, length, piece) in splices {
            let start = place % bytes.len();
            bytes.splice(start..bytes.len().min(start + length), piece.bytes());
        }
        match project.engine.import_test_report(&*bytes, None) {
            Ok(imported) => {
                prop_assert!(imported.test_files() + imported.source_files() > 0);
                prop_assert!(plan(&project, "tax").contains("tests/test_billing.py"));
            }
            Err(error) => prop_assert!(error.to_string().contains("report"), "{error}"),
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn imports_at_the_same_time_are_all_kept() {
    let project = &Project::new(PRICES);
    std::thread::scope(|scope| {
        for run in 0..8 {
            scope.spawn(move || {
                let report = format!("<testsuite id='{run}'><testcase file='tests/test_other.py'><failure/></testcase></testsuite>");
                project.open("").import_test_report(report.as_bytes(), None).unwrap();
            });
        }
    });
    let plan = plan(project, "tests/test_other.py");
    assert!(plan.contains("failed 8 of its last 8 runs"), "{plan}");
}

#[test]
fn a_case_with_no_file_is_placed_by_its_failure() {
    let project = Project::new("//- a.test.js\nit(title, f)\n//- b.test.js\nit(title, f)\n");
    let report = "<testsuite><testcase name='made up'><failure>Error: no\n at f (/ci/b.test.js:1:9)\n\
        at run (/ci/node_modules/jest/a.test.js:4:2)</failure></testcase></testsuite>";
    assert_eq!(
        import(&project, report, None),
        "JUnit XML: results of 1 test file."
    );
    assert!(plan(&project, "b.test.js").contains("failed 1 of"));
}
