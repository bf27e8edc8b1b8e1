//! The shape of a question picks the route.

use context_router::{Query, Route, Section, Status};

use crate::fixture::{Project, SHOP};

#[track_caller]
fn check(route: Route, first_path: &str, questions: &[&str]) {
    let project = Project::new(SHOP);
    for question in questions {
        let bundle = project.answer(Query::ask(*question).with_explain(true));
        let first = bundle.evidence().first().map(|item| item.path());
        assert_eq!(
            (bundle.route(), first),
            (route, Some(first_path)),
            "{question}\n{bundle}"
        );
    }
}

#[test]
fn paths_and_file_names_go_to_find() {
    check(
        Route::Path,
        "shop/mail.py",
        &[
            "shop/mail.py",
            "mail.py",
            "shop/ma*",
            "where is mail.py?",
            "shop mail.py",
            "mail.py in shop",
            "the mail module",
        ],
    );
    check(
        Route::Path,
        "src/pages/jobs.tsx",
        &["the Jobs page", "jobs", "where is the jobs page"],
    );
}

#[test]
fn quoted_strings_and_constants_go_to_text_search() {
    let questions = [
        "\"X-Verify-Link\"",
        "X-Verify-Link",
        "where do we send 'X-Verify-Link'?",
        "MAX_RETRIES",
        "where is MAX_RETRIES used",
        "user.email = email",
        "Verify.*Link",
        "where is the X-Verify-Link header used",
        "def update_email(self, user",
    ];
    check(Route::Literal, "shop/users.py", &questions);
}

#[test]
fn symbols_go_to_syntax_in_any_spelling() {
    let questions = [
        "UserService.update_email",
        "UserService::update_email",
        "UserService->update_email()",
        "UserService#update_email",
        "shop.users.UserService",
        "shop/users.py:update_email",
        "where is UserService defined?",
        "show me `UserService.update_email`",
        "the update_email method of UserService",
        "UserService's update_email",
        "where is userservice defined",
        "UserService.updateEmail",
    ];
    check(Route::Symbol, "shop/users.py", &questions);
}

#[test]
fn callers_are_asked_for_in_many_ways() {
    let project = Project::new(SHOP);
    for question in [
        "who calls Mailer.send",
        "Mailer::send callers",
        "where is `Mailer.send` used?",
        "find all call sites of Mailer#send",
        "list the usages of the send method on Mailer",
        "what would break if I change Mailer.send",
        "where do we call send",
        "Who calls Mailer.send, tests included?",
        "which functions invoke send in Mailer",
    ] {
        let bundle = project.answer(Query::ask(question).with_explain(true));
        let mut uses = bundle
            .evidence()
            .iter()
            .filter(|item| item.section() == Section::Reference);
        let first = uses.next().map(|item| (item.path(), item.line()));
        assert_eq!(
            first,
            Some(("shop/users.py", Some(14))),
            "{question}\n{bundle}"
        );
        assert_eq!(bundle.route(), Route::References, "{question}");
    }
}

#[test]
fn an_everyday_word_is_a_name_where_it_stands_as_one() {
    let project =
        Project::new("//- a.py\nclass Store:\n    def open(self): pass\n\nStore().open()\n");
    for question in [
        "who calls open",
        "where is open used",
        "callers of the open method on Store",
    ] {
        let bundle = project.answer(Query::ask(question));
        assert_eq!(bundle.evidence()[1].line(), Some(4), "{question}\n{bundle}");
    }
}

#[test]
fn the_direction_of_a_call_is_understood() {
    Project::new(SHOP).check(
        Query::ask("what does UserService.update_email call?").with_sections([Section::Call]),
        "
Calls
  shop/mail.py:2-4  Mailer.send
",
    );
}

#[test]
fn plain_words_go_to_ranked_search() {
    check(
        Route::Concept,
        "shop/mail.py",
        &["how are messages delivered through the outgoing relay"],
    );
}

#[test]
fn a_missing_string_is_not_answered_with_something_else() {
    let bundle = Project::new(SHOP).answer(Query::ask("\"relay outgoing the\""));
    assert_eq!(
        (bundle.route(), bundle.status()),
        (Route::Literal, Status::NotFound)
    );
}

#[test]
fn nor_is_a_missing_symbol() {
    let bundle = Project::new(SHOP).answer(Query::ask("who calls save_porfile"));
    assert_eq!(
        (bundle.route(), bundle.status()),
        (Route::References, Status::NotFound)
    );
    assert!(
        bundle.notes()[0].contains("Near names: save_profile"),
        "{bundle}"
    );
}

#[test]
fn unquoted_words_from_a_string_are_taken_as_that_message() {
    let project = Project::new("//- a.py\nfail('404 page not found')\n//- b.py\n# found a page\n");
    project.check(
        Query::ask("404 page not found"),
        "\na.py:1  fail('404 page not found')\n",
    );
}

#[test]
fn an_escalation_says_so_and_explains_its_steps() {
    let bundle = Project::new(SHOP).answer(Query::ask("\"x-verify-link\"").with_explain(true));
    assert_eq!(bundle.notes(), ["No line holds exactly x-verify-link."]);
    assert_eq!(
        bundle.steps(),
        [
            "read as a quoted string",
            "the text x-verify-link: 0 candidates",
            "the text x-verify-link in any case: 1 candidate",
        ]
    );
    assert_eq!(
        bundle.evidence()[0].reasons(),
        ["source file", "score 1.00"]
    );
}
