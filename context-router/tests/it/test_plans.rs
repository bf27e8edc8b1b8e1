//! Choosing the tests for a change.

use std::fs;

use context_router::{Bundle, Changes, Query, Route, Section, Status, Tier};

use crate::fixture::Project;

pub const PRICES: &str = r#"
//- pyproject.toml
[project]
name = "shop"
//- shop/prices.py
def net(amount):
    return amount


def tax(amount):
    return amount / 5
//- shop/invoice.py
from shop.prices import tax


def total(amount):
    return amount + tax(amount)
//- shop/lonely.py
def unused():
    pass
//- tests/test_billing.py
from shop.invoice import total


def test_total():
    assert total(5) == 6
//- tests/test_discounts.py
from shop.prices import net


def test_net():
    assert net(1) == 1
//- tests/test_other.py
def test_other():
    assert True
"#;

pub fn uncommitted() -> Query {
    Query::tests(Changes::uncommitted())
}

pub fn tests(bundle: &Bundle) -> Vec<&str> {
    let tests = bundle
        .evidence()
        .iter()
        .filter(|one| one.section() == Section::Test);
    tests.map(|one| one.path()).collect()
}

pub fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.root().join(path)).unwrap();
    assert!(text.contains(old));
    project.write(path, text.replace(old, new));
}

#[test]
fn a_diff_is_followed_by_symbol() {
    let project = Project::new(PRICES).committed();
    assert_eq!(project.answer(uncommitted()).status(), Status::NotFound);
    edit(&project, "shop/prices.py", "/ 5", "/ 4");
    let bundle = project.answer(uncommitted());
    assert_eq!(tests(&bundle)[0], "tests/test_billing.py");
    let text = bundle.to_string();
    let start = "Definition\n  shop/prices.py:5-6  tax\nReferences\n  shop/invoice.py:5  in total\nTests\n  tests/test_billing.py  [indirect: uses total";
    assert!(text.starts_with(start), "{text}");
    assert!(
        text.ends_with("Run packages = everything\n  pytest -o pythonpath=.\n"),
        "{text}"
    );
}

#[test]
fn a_file_that_was_only_touched_is_no_change() {
    let project = Project::new(PRICES).committed();
    let file = fs::File::options()
        .write(true)
        .open(project.root().join("shop/prices.py"));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(project.answer(uncommitted()).status(), Status::NotFound);
}

#[test]
fn since_takes_the_branch_and_not_what_its_base_gained() {
    let project = Project::new(PRICES).committed();
    assert!(project.git(&["branch", "topic"]));
    edit(&project, "tests/test_other.py", "True", "1");
    assert!(project.commit() && project.git(&["checkout", "--quiet", "topic"]));
    edit(&project, "shop/invoice.py", "amount +", "amount -");
    assert!(project.commit());
    assert_eq!(
        tests(&project.answer(Query::tests(Changes::since("main")))),
        ["tests/test_billing.py"]
    );
    let within = |path| Query::tests(Changes::since("main").within([path]));
    assert_eq!(tests(&project.answer(within("shop"))).len(), 1);
    assert_eq!(project.answer(within("tests")).status(), Status::NotFound);
    assert!(project.engine.query(&within("shpo")).is_err());
    for bad in [
        "nowhere",
        "--output=x",
        "-",
        "",
        "^main",
        "main..topic",
        "HEAD:shop",
        "a\0b",
    ] {
        let error = project
            .engine
            .query(&Query::tests(Changes::since(bad)))
            .unwrap_err();
        assert!(error.to_string().contains("is no commit"), "{error}");
    }
    assert_eq!(project.answer(uncommitted()).status(), Status::NotFound);
}

#[test]
fn the_users_of_what_was_renamed_or_deleted_are_found() {
    let project = Project::new(PRICES).committed();
    edit(&project, "shop/prices.py", "def net", "def netto");
    assert_eq!(
        tests(&project.answer(uncommitted()))[0],
        "tests/test_discounts.py"
    );
    assert!(project.git(&["checkout", "--quiet", "."]));
    fs::remove_file(project.root().join("shop/invoice.py")).unwrap();
    assert_eq!(
        tests(&project.answer(uncommitted())),
        ["tests/test_billing.py"]
    );
}

#[test]
fn a_change_with_no_test_says_so() {
    Project::new(PRICES).check(
        Query::tests(Changes::to(["shop/lonely.py"])),
        "
Changed files
  shop/lonely.py
Run packages = everything
  pytest -o pythonpath=.
No known test for shop/lonely.py.
",
    );
}

#[test]
fn tests_fixtures_and_manifests_get_their_own_scope() {
    let project = Project::new(&format!(
        "{PRICES}//- tests/conftest.py\ndef basket():\n    return []\n\
         //- tests/test_basket.py\ndef test_empty(basket):\n    open('data/rates.csv')\n\
         //- tests/data/rates.csv\n1\n"
    ));
    let answer = |target| project.answer(Query::tests(Changes::to([target])));
    assert_eq!(
        tests(&answer("tests/test_other.py")),
        ["tests/test_other.py"]
    );
    assert_eq!(
        tests(&answer("tests/conftest.py:2")),
        ["tests/test_basket.py"]
    );
    assert_eq!(
        tests(&answer("tests/data/rates.csv")),
        ["tests/test_basket.py"]
    );
    let manifest = answer("pyproject.toml");
    assert_eq!(manifest.commands()[0].tier(), Tier::Packages);
    assert!(manifest.notes()[0].contains("can affect any test of its package"));
}

#[test]
fn a_hub_selects_few_and_counts_the_rest() {
    let project = Project::new(
        "//- log.py\ndef log(): pass\n//- test_log.py\nfrom log import log\nlog()\n//- one.py\ndef one(): pass\n//- test_z.py\nimport one\n",
    );
    for index in 0..30 {
        project.write(&format!("test_{index}.py"), "from log import log\nlog()\n");
    }
    let bundle = project.answer(Query::tests(Changes::to(["log.py", "one.py"])));
    assert_eq!(
        (tests(&bundle).len(), tests(&bundle)[0]),
        (10, "test_log.py")
    );
    assert!(tests(&bundle).contains(&"test_z.py"), "{bundle}");
    assert!(
        bundle
            .to_string()
            .contains("+22 with weaker ties: ctx tests log.py one.py --all"),
        "{bundle}"
    );
}

#[test]
fn a_test_named_after_a_namesake_is_left_to_it() {
    let project = Project::new(
        "//- app/Api/PlayController.php\n<?php class A {}\n//- app/Radio/PlayController.php\n<?php class B {}\n\
         //- tests/PlayTest.php\n//- tests/Radio/PlayTest.php\n",
    );
    let bundle = project.answer(Query::tests(Changes::to(["app/Api/PlayController.php"])));
    assert_eq!(tests(&bundle), ["tests/PlayTest.php"]);
}

#[test]
fn a_function_attached_at_run_time_is_followed_by_its_name() {
    let project = Project::new(
        "//- lib/basket.js
var cart = module.exports = {};
getter(cart, 'total', function () {
  return 1;
});
cart.put =
cart.add = function () {
  return 2;
};
//- test/sums.js
it('sums', () => shop(cart => cart.total));
//- test/filling.js
it('fills', () => shop(cart => cart.put()));
//- test/cart.add.js
it('adds', () => { var cart = function () {}; mix(cart); cart.add(); });
//- test/order.add.js
it('orders', () => {});
",
    );
    let plan = |target| project.answer(Query::tests(Changes::to([target])));
    assert_eq!(tests(&plan("lib/basket.js:3")), ["test/sums.js"]);
    let add = plan("lib/basket.js:7");
    assert_eq!(tests(&add), ["test/cart.add.js", "test/filling.js"]);
    assert!(
        add.to_string()
            .contains("[named after cart.add; uses cart.add; inferred]"),
        "{add}"
    );
}

#[test]
fn of_many_users_the_one_with_the_words_of_the_changed_lines_comes_first() {
    let project = Project::new(
        "//- post.py\ndef ship(mode):\n    if mode == 'by pigeon':\n        return 1\n\
         //- test_unrelated.py\nprint('by pigeon')\n\
         //- test_z.py\nfrom post import ship\nship('by pigeon')\n",
    );
    for index in 0..20 {
        project.write(
            &format!("test_{index}.py"),
            "from post import ship\nship('')\n",
        );
    }
    let bundle = project.answer(Query::tests(Changes::to(["post.py:3"])));
    assert_eq!(tests(&bundle)[0], "test_z.py");
    assert!(
        bundle.to_string().contains(r#"has "by pigeon""#),
        "{bundle}"
    );
    assert!(!tests(&bundle).contains(&"test_unrelated.py"), "{bundle}");
}

#[test]
fn a_change_too_large_to_follow_is_partial() {
    let project = Project::new(PRICES);
    let constants = Vec::from_iter((0..800).map(|index| format!("RATE_{index} = 1\n")));
    project.write("shop/rates.py", constants.concat());
    let bundle = project.answer(Query::tests(Changes::to(["shop/rates.py"])));
    assert_eq!(bundle.status(), Status::Partial);
    assert!(
        bundle.to_string().contains("not followed to tests"),
        "{bundle}"
    );
}

#[test]
fn a_plan_leaves_out_examples_and_the_locals_of_a_test() {
    let project = Project::new(
        r#"//- package.json
{"name": "shop"}
//- examples/demo/package.json
{"name": "demo", "dependencies": {"shop": "file:../.."}}
//- index.js
//- page.test.js
it('shows', () => {
  function App() { return 1 }
})
"#,
    );
    let plan = project.answer(Query::tests(Changes::to(["index.js", "page.test.js:2"])));
    let text = plan.to_string();
    assert_eq!(tests(&plan), ["page.test.js"]);
    assert!(!text.contains("App") && !text.contains("demo"), "{text}");
}

#[test]
fn what_changed_together_is_a_clue() {
    let project = Project::new(PRICES).committed();
    for round in ["1", "2"] {
        project.write("shop/rules.sql", round);
        project.write("tests/test_other.py", format!("# {round}"));
        assert!(project.commit());
    }
    let bundle = project.answer(Query::tests(Changes::to(["shop/rules.sql"])));
    assert!(
        bundle
            .to_string()
            .contains("tests/test_other.py  [changed with it in 2 commits; inferred]"),
        "{bundle}"
    );
}

#[test]
fn tiers_widen_through_dependent_packages() {
    Project::new(
        "//- compose.yaml\nservices:\n  api: {build: api}\n  web: {image: web, depends_on: [api]}\n\
         //- api/go.mod\nmodule api\nrequire money v0\n//- api/api_test.go\npackage api\n\
         //- money/go.mod\nmodule money\n//- money/sum/sum.go\npackage sum\nfunc Add() {}\n\
         //- money/sum/all_test.go\npackage sum\nfunc TestAdd() { Add() }\n\
         //- other/go.mod\nmodule other\n//- other/other_test.go\npackage other\n",
    )
    .check(
        Query::tests(Changes::to(["Add"])),
        "
Definition
  money/sum/sum.go:2  Add
Dependents
  money/go.mod  money  [go]
  api/go.mod  api  [go]
  compose.yaml
    2  api  [service in api]
    3  web  [service]
Tests
  money/sum/all_test.go  [uses Add]
Run targeted
  (cd money && go test ./sum)
Run packages
  (cd api && go test ./...)
  (cd money && go test ./...)
Run everything
  (cd api && go test ./...)
  (cd money && go test ./...)
  (cd other && go test ./...)
",
    );
}

#[test]
fn questions_about_tests_come_here_in_any_wording() {
    let project = Project::new(PRICES).committed();
    edit(&project, "shop/invoice.py", "amount +", "amount -");
    for question in [
        "which tests cover shop/invoice.py?",
        "tests for total",
        "is total() tested",
        "what should I run after changing invoice.py",
        "do we have specs for the invoice module",
        "which tests should I run?",
        "what tests are affected by my changes",
        "invoice.py unit tests",
    ] {
        let bundle = project.engine.ask(question).unwrap();
        assert_eq!(
            (bundle.route(), tests(&bundle)),
            (Route::Tests, vec!["tests/test_billing.py"]),
            "{question}"
        );
    }
    for question in [
        "who calls total() outside tests",
        "where is the test database defined",
        "test_total",
    ] {
        assert_ne!(
            project.engine.ask(question).unwrap().route(),
            Route::Tests,
            "{question}"
        );
    }
}

#[test]
fn a_bare_path_gives_its_card() {
    Project::new(PRICES).check(
        Query::ask("shop/prices.py"),
        "
shop/prices.py
Definition
  shop/prices.py
    1-2  def net(amount)
    5-6  def tax(amount)
Dependents
  shop/invoice.py
Tests
  tests/test_discounts.py  [uses net]
  tests/test_billing.py  [indirect: uses total]
To run them: ctx tests shop/prices.py
",
    );
}
