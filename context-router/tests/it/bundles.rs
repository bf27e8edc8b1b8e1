//! Definitions, references and bundles.

use context_router::{Query, Section, Status};

use crate::fixture::{Project, SHOP};

#[test]
fn a_bundle_has_definition_references_calls_and_types() {
    Project::new(SHOP).check(
        Query::ask("UserService.update_email"),
        r#"
Definition
  shop/users.py:12-15  in UserService  def update_email(self, user: User, email: str) -> User
References
  shop/profile.py:6  in save_profile  users.update_email(user, email)
  tests/test_users.py:5  in test_new_address  UserService(None).update_email(None, "a@example.com")
Calls
  shop/mail.py:2-4  Mailer.send
Relevant types
  shop/models.py:1-2  User
"#,
    );
}

#[test]
fn the_json_form_follows_the_contract() {
    let bundle = Project::new(SHOP).answer(Query::references("Mailer.send"));
    let json = serde_json::to_value(&bundle).unwrap();
    assert_eq!(json["version"], 1);
    assert_eq!(json["route"], "references");
    assert_eq!(json["status"], "complete");
    assert_eq!(json["cache"], "miss");
    assert_eq!(json["omitted"], 0);
    assert_eq!(
        json["evidence"][1],
        serde_json::json!({
            "section": "reference", "path": "shop/users.py", "line": 14, "start_line": 12,
            "end_line": 15, "confidence": "resolved", "symbol": "UserService.update_email",
            "text": "self.mailer.send(email, \"X-Verify-Link\")",
        })
    );
}

#[test]
fn the_source_section_adds_the_body() {
    Project::new(SHOP).check(
        Query::context("Newsletter.update_email").with_sections([Section::Source]),
        "
shop/models.py:6-7  Newsletter.update_email
6\t    def update_email(self, email):
7\t        pass
",
    );
}

#[test]
fn a_name_with_many_definitions_lists_them() {
    let job = |name| format!("//- {name}.py\nclass {name}:\n    def run(self): ...\n");
    Project::new(&["A", "B", "C", "D", "E"].map(job).concat()).check(
        Query::context("run"),
        "
Definition
  A.py:2  def run(self)
  B.py:2  def run(self)
  C.py:2  def run(self)
  D.py:2  def run(self)
  E.py:2  def run(self)
run has 5 definitions. Pick one by its owner or place, as in: ctx ask A.run
",
    );
}

#[test]
fn a_missing_name_suggests_near_ones() {
    let project = Project::new(SHOP);
    for (name, suggestion) in [
        (
            "UserService.updateEmail",
            "UserService.update_email (shop/users.py:12)",
        ),
        ("UserServce", "UserService (shop/users.py:7)"),
        ("save_porfile", "save_profile (shop/profile.py:5)"),
        ("Mailer.save_profile", "save_profile (shop/profile.py:5)"),
    ] {
        let bundle = project.answer(Query::symbol(name));
        assert_eq!(bundle.status(), Status::NotFound);
        assert!(bundle.notes()[0].contains(suggestion), "{bundle}");
    }
}

#[test]
fn guesses_are_counted_and_can_be_listed() {
    let project = Project::new(SHOP);
    project.write(
        "shop/hook.py",
        format!(
            "def notify(anything):\n{}",
            "    anything.update_email(1, 2)\n".repeat(12)
        ),
    );
    let query = Query::references("UserService.update_email");
    let text = project.answer(query.clone()).to_string();
    assert!(
        text.contains("+12 by name only: ctx references UserService.update_email --all"),
        "{text}"
    );
    let text = project.answer(query.with_all(true)).to_string();
    assert!(
        text.contains("2  in notify  anything.update_email(1, 2)  [name only]"),
        "{text}"
    );
}

#[test]
fn a_file_gives_its_outline() {
    Project::new(SHOP).check(
        Query::symbol("shop/models.py"),
        "
Definition
  shop/models.py
    1-2  class User
    5-7  class Newsletter
      6-7  def update_email(self, email)
",
    );
}

#[test]
fn a_file_with_syntax_errors_still_has_symbols() {
    let project = Project::new("//- a.ts\nexport function good() {}\nconst = ((;\n");
    assert_eq!(
        project.answer(Query::symbol("good")).evidence()[0].line(),
        Some(1)
    );
}

#[test]
fn a_language_with_no_parser_is_not_reported_as_none() {
    let bundle = Project::new("//- App.sol\nfunction launchRocket() {}\n")
        .answer(Query::symbol("launchRocket"));
    assert_eq!(bundle.status(), Status::Partial);
    assert_eq!(
        bundle.evidence()[0].text(),
        Some("function launchRocket() {}")
    );
}

#[test]
fn a_file_too_large_to_parse_is_named() {
    let project = Project::new("");
    project.write(
        "table.py",
        format!("def lookup_row(): pass\n{}", "# filler\n".repeat(500_000)),
    );
    let bundle = project.answer(Query::symbol("lookup_row"));
    assert_eq!(bundle.status(), Status::Partial);
    assert!(
        bundle.notes()[0].starts_with("table.py is over 4 MiB"),
        "{bundle}"
    );
}

#[test]
fn governing_instructions_are_pointed_to_nearest_last() {
    let project = Project::new(SHOP);
    for path in ["shop/AGENTS.md", "AGENTS.md", "src/AGENTS.md"] {
        project.write(path, "Be brief.");
    }
    project.check(
        Query::symbol("Mailer"),
        "
Definition
  shop/mail.py:1-4  class Mailer
Instructions: AGENTS.md, shop/AGENTS.md
",
    );
}
