//! The commits behind code, and the review of commits.

use context_router::{Bundle, Changes, Engine, Query, Route, Section, Status};

use crate::fixture::{Project, SHOP};

const TOTAL: &str = "\
def total(items, rate):
    subtotal = sum(item.price for item in items)
    return round(subtotal * rate, 2)
";
const OTHER: &str = "def other():\n    return 'unrelated value'\n";

fn commit(project: &Project, message: &str, files: &[(&str, &str)]) {
    for (path, text) in files {
        project.write(path, text);
    }
    assert!(project.git(&["add", "--all"]));
    assert!(project.git(&[
        "commit",
        "--quiet",
        "--date=2024-01-31T12:00:00",
        "-m",
        message
    ]));
}

/// A function that is added, edited, reformatted and moved, beside one that changes by itself.
fn cart() -> Project {
    let project = Project::new("//- README.md\nA shop.\n").committed();
    commit(
        &project,
        "Add totals",
        &[("cart.py", &format!("{OTHER}\n\n{TOTAL}"))],
    );
    let exact = TOTAL.replace(", 2)", ", 3)");
    let reason = "Round to mills\n\nFuel is priced so.\n\nSigned-off-by: A <a@example.com>";
    commit(
        &project,
        reason,
        &[("cart.py", &format!("{OTHER}\n\n{exact}"))],
    );
    let wrapped = exact.replace("(items, rate)", "(\n    items,\n    rate,\n)");
    commit(
        &project,
        "Format",
        &[("cart.py", &format!("{OTHER}\n\n{wrapped}"))],
    );
    let other = OTHER.replace("unrelated", "another");
    commit(
        &project,
        "Edit the other",
        &[("cart.py", &format!("{other}\n\n{wrapped}"))],
    );
    let money = format!("import decimal\n\n\n{wrapped}");
    commit(
        &project,
        "Split off money",
        &[("cart.py", &other), ("money.py", &money)],
    );
    project
}

fn subjects(bundle: &Bundle) -> Vec<&str> {
    let commits = bundle
        .evidence()
        .iter()
        .filter(|it| it.section() == Section::Commit);
    commits
        .map(|it| it.text().unwrap().lines().next().unwrap())
        .collect()
}

/// The text form, with `ID` for each commit's id.
fn without_ids(bundle: &Bundle) -> String {
    let is_id = |word: &&str| word.len() == 8 && word.bytes().all(|it| it.is_ascii_hexdigit());
    let text = format!("\n{bundle}");
    text.split_whitespace()
        .filter(is_id)
        .fold(text.clone(), |text, id| text.replace(id, "ID"))
}

#[test]
fn a_symbol_is_followed_to_the_file_that_it_came_from() {
    let bundle = cart().engine.history("total").unwrap();
    assert_eq!(
        without_ids(&bundle),
        "
Definition
  money.py:4-9  total
ID  Split off money  [2024-01-31 test; moves it from cart.py]
ID  Round to mills  [2024-01-31 test]
  > Fuel is priced so.
  @@ cart.py:7
       subtotal = sum(item.price for item in items)
  -    return round(subtotal * rate, 2)
  +    return round(subtotal * rate, 3)
ID  Add totals  [2024-01-31 test; adds it]
  @@ 5
  +def total(items, rate):
  +    subtotal = sum(item.price for item in items)
  +    return round(subtotal * rate, 2)
1 commit only reformatted it: ID
"
    );
    let json = serde_json::to_string(&bundle).unwrap();
    assert_eq!(serde_json::from_str::<Bundle>(&json).unwrap(), bundle);
}

#[test]
fn lines_count_as_they_are_on_disk() {
    let project = cart();
    let text = std::fs::read_to_string(project.root().join("cart.py")).unwrap();
    project.write(
        "cart.py",
        format!("\u{feff}NEW = 1\n\n{text}").replace('\n', "\r\n"),
    );
    let bundle = project.engine.history("cart.py:4").unwrap();
    assert_eq!(subjects(&bundle), ["Edit the other", "Add totals"]);
    assert_eq!(bundle.notes(), [""; 0]);
    let new = project.engine.history("cart.py:1").unwrap();
    assert_eq!(new.notes(), ["cart.py:1-1 is not committed."]);
    let error = project.engine.history("cart.py:90").unwrap_err();
    assert!(error.to_string().contains("from 1 to 4"), "{error}");
}

#[test]
fn a_file_is_followed_through_a_rename_and_after_it_is_deleted() {
    let project = cart();
    assert!(project.git(&["mv", "money.py", "prix é \"1\".py"]));
    commit(&project, "Rename", &[]);
    let bundle = project.engine.history("prix é \"1\".py").unwrap();
    assert_eq!(subjects(&bundle)[..2], ["Rename", "Split off money"]);
    assert_eq!(bundle.evidence()[0].path(), "prix é \"1\".py");
    assert!(project.git(&["rm", "--quiet", "README.md"]));
    commit(&project, "Drop the page", &[]);
    let deleted = project.engine.history("README.md").unwrap();
    assert_eq!(subjects(&deleted), ["Drop the page", "Change"]);
}

#[test]
fn a_text_is_found_where_it_came_and_went() {
    let project = cart();
    assert_eq!(
        without_ids(&project.engine.history("\"unrelated value\"").unwrap()),
        "
ID  Edit the other  [2024-01-31 test; removes it]
  @@ cart.py:2
  -return 'unrelated value'
ID  Add totals  [2024-01-31 test; adds it]
  @@ 2
  +return 'unrelated value'
"
    );
    let option = project.engine.history("\"--output=written\"").unwrap();
    assert_eq!(option.status(), Status::NotFound);
    assert!(!project.root().join("written").exists());
}

#[test]
fn questions_about_the_past_reach_history_and_others_do_not() {
    let project = cart();
    for question in [
        "Which commit last changed total, and why?",
        "who wrote `total`",
        "history of money.py",
        "when was \"unrelated value\" removed?",
        "why did total() change",
        "blame cart.py:2",
        "recent commits",
    ] {
        assert_eq!(
            project.engine.ask(question).unwrap().route(),
            Route::History,
            "{question}"
        );
    }
    for question in [
        "when is total changed",
        "who calls total",
        "history of the orders page",
        "history",
    ] {
        assert_ne!(
            project.engine.ask(question).unwrap().route(),
            Route::History,
            "{question}"
        );
    }
}

#[test]
fn a_shallow_clone_says_that_its_history_is_cut() {
    let project = cart();
    let source = format!("file://{}", project.root().display());
    let folder = tempfile::tempdir().unwrap();
    let target = folder.path().to_str().unwrap();
    assert!(project.git(&["clone", "--quiet", "--depth=1", &source, target]));
    let engine = Engine::builder().cache_in_memory().open(target).unwrap();
    for query in [
        Query::history("total"),
        Query::history("\"unrelated\""),
        Query::tests(Changes::commits("HEAD")),
    ] {
        let bundle = engine.query(&query).unwrap();
        assert_eq!(bundle.status(), Status::Partial, "{query}");
        assert!(bundle.to_string().contains("git fetch --unshallow"));
        assert!(!bundle.to_string().contains("adds it"), "{bundle}");
    }
    assert!(project.git(&["-C", target, "fetch", "--quiet", "--unshallow"]));
    assert_eq!(
        engine.ask("who wrote total").unwrap().status(),
        Status::Complete
    );
}

#[test]
fn settings_of_git_change_no_answer_and_run_no_program() {
    let project = cart();
    let ask = || {
        ["total", "cart.py", "\"unrelated\""]
            .map(|it| project.engine.history(it).unwrap().to_string())
    };
    let before = ask();
    project.write(".git/info/attributes", "* diff=own\n");
    for (key, value) in [
        ("diff.own.textconv", "touch ran; cat"),
        ("diff.external", "touch ran; true"),
        ("diff.noprefix", "true"),
        ("diff.suppressBlankEmpty", "true"),
        ("log.showRoot", "false"),
        ("color.diff", "always"),
    ] {
        assert!(project.git(&["config", key, value]));
    }
    assert_eq!(ask(), before);
    assert!(!project.root().join("ran").exists());
}

#[test]
fn running_out_of_time_is_not_blamed_on_the_repository() {
    let query = Query::history("\"unrelated\"").with_timeout(std::time::Duration::ZERO);
    let error = cart().engine.query(&query).unwrap_err();
    assert!(error.to_string().contains("allow more time"), "{error}");
}

#[test]
fn history_outside_git_is_an_error_with_its_remedy() {
    let error = Project::new(SHOP).engine.history("Mailer").unwrap_err();
    assert!(error.to_string().contains("Git repository"), "{error}");
}

#[test]
fn a_review_finds_the_one_real_change_among_reformatted_lines() {
    let project = Project::new(SHOP).committed();
    let functions =
        |body: &str| String::from_iter((0..100).map(|n| format!("def f{n}(a):\n{body}\n")));
    let users = std::fs::read_to_string(project.root().join("shop/users.py")).unwrap();
    let old = functions("  return g(a,'x')");
    commit(
        &project,
        "Add",
        &[
            ("shop/many.py", &old),
            ("shop/users.py", &format!("{users}{old}")),
        ],
    );
    let new = functions("    return g(\n        a,\n        \"x\",\n    )\n");
    let users = users.replace("user.email = email", "user.email = email.lower()");
    commit(
        &project,
        "Format",
        &[
            ("shop/many.py", &new),
            ("shop/users.py", &format!("{users}{new}")),
        ],
    );
    commit(
        &project,
        "Add a header",
        &[("shop/users.py", &format!("# Users.\n{users}{new}"))],
    );

    let bundle = project.answer(Query::tests(Changes::commits("HEAD~1")));
    let text = without_ids(&bundle);
    let start = "
ID  Format  [2024-01-31 test]
  @@ shop/users.py:13  in UserService.update_email
       # Sends a link to the new address.
       def update_email(self, user: User, email: str) -> User:
  -        user.email = email
  +        user.email = email.lower()
           self.mailer.send(email, \"X-Verify-Link\")
           return user
Definition
  shop/users.py:13-16  UserService.update_email
References
  shop/profile.py:6  in save_profile
Tests
  tests/test_users.py";
    assert!(text.starts_with(start), "{text}");
    assert!(
        text.contains("1 file is only reformatted: shop/many.py."),
        "{text}"
    );

    let id = bundle.evidence()[0].commit().unwrap();
    for question in [id, &format!("what did {id} change?"), "HEAD~2..HEAD~1"] {
        assert_eq!(
            project.engine.ask(question).unwrap().evidence(),
            bundle.evidence(),
            "{question}"
        );
    }
    let range = project.answer(Query::tests(Changes::commits("HEAD~2..")));
    assert_eq!(subjects(&range), ["Add a header", "Format"]);
    assert_eq!(
        subjects(&project.engine.ask("review the last commit").unwrap()),
        ["Add a header"]
    );
    let error = project.engine.tests(Changes::commits("--all")).unwrap_err();
    assert!(error.to_string().contains("is no commit"), "{error}");
}

#[test]
fn a_change_in_punctuation_alone_comes_last() {
    let project = Project::new("//- a.js\nx = a ?? await b;\n//- b.js\ny = 1;\n").committed();
    commit(
        &project,
        "Format",
        &[("a.js", "x = a ?? (await b);\n"), ("b.js", "y = 2;\n")],
    );
    let bundle = project.engine.ask("HEAD").unwrap();
    let changes = bundle
        .evidence()
        .iter()
        .filter(|it| it.section() == Section::Change);
    let changes = Vec::from_iter(changes.map(|it| (it.path(), it.remark())));
    assert_eq!(
        changes,
        [("b.js", None), ("a.js", Some("only punctuation"))]
    );
}

#[test]
fn a_move_within_a_file_is_no_beginning() {
    let project = Project::new("//- README.md\nA shop.\n").committed();
    let filler = String::from_iter((0..20).map(|n| format!("VALUE_{n} = {n}\n")));
    commit(&project, "Add", &[("cart.py", &format!("{TOTAL}{filler}"))]);
    commit(
        &project,
        "Sort",
        &[("cart.py", &format!("{filler}{TOTAL}"))],
    );
    let bundle = project.engine.history("total").unwrap();
    assert_eq!(subjects(&bundle), ["Sort", "Add"]);
    assert!(
        bundle.to_string().contains("moves it within the file"),
        "{bundle}"
    );
}
