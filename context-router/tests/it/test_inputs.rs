//! The tests of files that no import or call leads to.

use context_router::{Changes, Query};

use crate::fixture::Project;
use crate::test_plans::tests;

/// Compares the first tier for a change to the fixture's last file.
#[track_caller]
fn check(fixture: &str, expected: &[&str]) {
    let changed = context_test_utils::last_path(fixture);
    let plan = Project::new(fixture).answer(Query::tests(Changes::to([changed])));
    assert_eq!(tests(&plan), expected, "{plan}");
}

#[test]
fn a_mock_and_data_that_are_loaded_without_their_extension() {
    let project = "//- src/parcel.js\nconst rates = require('./rates');\nexports.price = () => rates.extra;\n\
        //- src/parcel.test.js\njest.mock('./courier');\nrequire('./parcel').price();\n\
        //- src/other.test.js\nit('pays the courier at good rates', () => courier + rates);\n";
    for file in ["src/rates.json", "src/__mocks__/courier.js"] {
        check(
            &format!("{project}//- {file}\n{{}}\n"),
            &["src/parcel.test.js"],
        );
    }
}

#[test]
fn a_snapshot_belongs_to_the_test_that_it_is_named_after() {
    for (test, snapshot) in [
        ("ui/label.test.js", "ui/__snapshots__/label.test.js.snap"),
        (
            "e2e/home.spec.ts",
            "e2e/home.spec.ts-snapshots/top-linux.png",
        ),
        (
            "tests/test_api.py",
            "tests/__snapshots__/test_api/test_list.json",
        ),
        ("a/read_test.go", "a/testdata/long.golden"),
    ] {
        let others = "//- ui/labels.test.js\n//- b/read_test.go\npackage b // testdata\n";
        check(&format!("{others}//- {test}\n//- {snapshot}\n"), &[test]);
    }
    check(
        "//- src/table.rs\n#[test]\nfn wide() {}\n//- src/snapshots/shop__table__wide.snap\n---\nsource: src/table.rs\n",
        &["src/table.rs"],
    );
}

#[test]
fn a_command_is_run_by_its_name() {
    check(
        "//- shop/test_jobs.py\ndef test_it():\n    call_command('purge_carts')\n\
         //- shop/management/commands/purge_carts.py\nfrom shop.store import wipe\n\
         class Command:\n    def handle(self):\n        wipe()\n//- shop/store.py\ndef wipe():\n    pass\n",
        &["shop/test_jobs.py"],
    );
    check(
        "//- tests/NightTest.php\n<?php $this->artisan('mail:send 7');\n//- app/Console/Post.php\n\
         <?php class Post { protected $signature = 'mail:send {user}'; }\n",
        &["tests/NightTest.php"],
    );
}

#[test]
fn a_program_is_run_as_a_binary() {
    check(
        "//- Cargo.toml\n[package]\nname = 'shop'\n[[bin]]\nname = 'till'\npath = 'app/main.rs'\n\
         //- tests/util.rs\npub fn run() { Command::new(\"../till\"); }\n\
         //- tests/sums.rs\nuse crate::util;\n#[test]\nfn adds() { util::run(); }\n\
         //- tests/unit.rs\n#[test]\nfn alone() {}\n//- app/main.rs\nfn main() {}\n//- app/flags.rs\nfn parse() {}\n",
        &["tests/sums.rs"],
    );
    check(
        "//- pyproject.toml\n[project.scripts]\ntill = 'shop.cli:main'\n\
         //- tests/test_end.py\nimport subprocess\ndef test_it():\n    subprocess.run(['till', '-h'])\n\
         //- shop/cli.py\nfrom shop.sums import add\ndef main():\n    add()\n//- shop/sums.py\ndef add():\n    pass\n",
        &["tests/test_end.py"],
    );
}

#[test]
fn one_common_word_of_a_name_is_no_tie() {
    let files = "//- test_user_avatar.py\n//- test_user.py\n//- test_refund_rules.py\n//- user_admin.py\n//- user_mail.py\n";
    check(&format!("{files}//- user.py\n"), &["test_user.py"]);
    check(
        &format!("{files}//- refund.py\n"),
        &["test_refund_rules.py"],
    );
}

#[test]
fn a_function_is_reached_from_a_template() {
    check(
        "//- test_page.py\ndef test_it():\n    render('{{ name|shout }}')\n\
         //- test_noise.py\ndef test_it():\n    crowd = Crowd()\n    shout = 1\n    return shout\n\
         //- filters.py\ndef do_loud(text):\n    return text\nFILTERS = {'shout': do_loud}\n",
        &["test_page.py"],
    );
}

#[test]
fn a_librarys_module_about_tests_is_no_test() {
    check(
        "//- src/lint/tests.py\ndef test_odd(value):\n    return value % 2\n",
        &[],
    );
    let app = "//- src/blog/tests.py\nfrom django.test import TestCase\n";
    check(app, &["src/blog/tests.py"]);
}
