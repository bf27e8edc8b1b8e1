//! Changes in submodules, in shallow and sparse clones, and under filters.

use std::fs;

use context_router::{Changes, Engine, Query, Status};

use crate::fixture::Project;
use crate::test_plans::{PRICES, edit, tests, uncommitted};

#[track_caller]
fn git(project: &Project, line: &str) {
    assert!(project.git(&Vec::from_iter(line.split(' '))), "{line}");
}

#[test]
fn a_change_in_a_submodule_is_seen_before_and_after_its_commit() {
    let library = Project::new(PRICES).committed();
    let state = tempfile::tempdir().unwrap();
    let project = Project::new("//- README.md\n").committed();
    let source = library.root().display();
    git(
        &project,
        &format!("-c protocol.file.allow=always submodule add {source} libs/sub"),
    );
    assert!(project.commit());
    let engine = Engine::builder().cache_in_memory().state_dir(state.path());
    let mut session = engine
        .open(project.root())
        .unwrap()
        .session("task")
        .unwrap();
    assert_eq!(project.answer(uncommitted()).status(), Status::NotFound);

    edit(&project, "libs/sub/shop/prices.py", "/ 5", "/ 4");
    for _ in 0..2 {
        let plan = project.answer(uncommitted());
        assert_eq!(tests(&plan)[0], "libs/sub/tests/test_billing.py", "{plan}");
        assert!(
            plan.to_string()
                .starts_with("Definition\n  libs/sub/shop/prices.py:5-6"),
            "{plan}"
        );
        let handoff = session.handoff().unwrap().to_string();
        assert!(handoff.contains("libs/sub/shop/prices.py"), "{handoff}");
        git(&project, "-C libs/sub commit --allow-empty -am Change");
    }
}

#[test]
fn a_shallow_clone_says_that_it_cannot_find_the_start_of_the_branch() {
    let origin = Project::new(PRICES).committed();
    git(&origin, "branch topic");
    edit(&origin, "tests/test_other.py", "True", "1");
    assert!(origin.commit());
    git(&origin, "checkout topic");
    edit(&origin, "shop/invoice.py", "amount +", "amount -");
    assert!(origin.commit());
    let clone = Project::new("");
    git(
        &clone,
        &format!(
            "clone --depth=1 --no-single-branch file://{} .",
            origin.root().display()
        ),
    );
    let since = |revision| {
        clone
            .open("")
            .query(&Query::tests(Changes::since(revision)))
    };
    let plan = since("origin/main").unwrap();
    assert_eq!(plan.status(), Status::Partial);
    assert!(plan.to_string().contains("git fetch --unshallow"), "{plan}");
    assert!(since("HEAD~1").unwrap_err().to_string().contains("shallow"));

    git(&clone, "fetch --unshallow");
    assert_eq!(
        tests(&since("origin/main").unwrap()),
        ["tests/test_billing.py"]
    );
}

#[test]
fn a_sparse_checkout_names_the_tests_that_it_lacks() {
    let project = Project::new(PRICES).committed();
    git(&project, "sparse-checkout set shop");
    edit(&project, "shop/prices.py", "/ 5", "/ 4");
    let plan = project.answer(uncommitted()).to_string();
    assert!(
        plan.contains("This sparse checkout leaves out tests/test_billing.py"),
        "{plan}"
    );
    assert!(
        !plan.contains("No test suite") && !plan.contains("Changed files"),
        "{plan}"
    );
}

#[test]
fn a_filtered_file_that_was_only_touched_is_no_change() {
    let project = Project::new("//- .gitattributes\n*.txt filter=loud\n").committed();
    assert!(project.git(&["config", "filter.loud.clean", "tr a-z A-Z"]));
    project.write("data.txt", "quiet\n");
    assert!(project.commit());
    let file = fs::File::options()
        .write(true)
        .open(project.root().join("data.txt"));
    file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let plan = project.answer(uncommitted());
    assert!(
        plan.evidence().is_empty() && plan.to_string().contains("Taken as unchanged"),
        "{plan}"
    );

    project.write("data.txt", "quieter\n");
    assert_eq!(
        project.answer(uncommitted()).evidence()[0].path(),
        "data.txt"
    );
}
