//! Reading files, ranges and symbols.

use context_router::{Engine, Query, Section, Status, TokenCounter, TokenEstimate};

use crate::fixture::{Project, SHOP};

#[test]
fn ranges_and_symbols_are_read_in_one_call() {
    Project::new(SHOP).check(
        Query::read(["shop/models.py:1-2", "UserService.update_email"]),
        "
shop/models.py:1-2
1\tclass User:
2\t    pass
shop/users.py:11-15  UserService.update_email
11\t    # Sends a link to the new address.
12\t    def update_email(self, user: User, email: str) -> User:
13\t        user.email = email
14\t        self.mailer.send(email, \"X-Verify-Link\")
15\t        return user
",
    );
}

#[test]
fn a_file_over_the_budget_gives_its_outline_and_each_part_can_be_read() {
    let project = Project::new("");
    let function = |n| {
        format!(
            "def step_{n}():\n{}",
            "    advance(one, two, three)\n".repeat(40)
        )
    };
    project.write("long.py", (0..10).map(function).collect::<String>());
    let outline = project.answer(Query::read(["long.py"]).with_max_tokens(1_000));
    assert!(
        outline
            .evidence()
            .iter()
            .all(|item| item.section() == Section::Definition)
    );
    assert_eq!(outline.evidence().len(), 10);
    assert_eq!(
        outline.omissions()[0].command(),
        "ctx read long.py:1-410 --all"
    );

    let part = project.answer(Query::read([outline.evidence()[3].target()]));
    assert!(
        part.evidence()[0]
            .text()
            .unwrap()
            .starts_with("def step_3():")
    );
    assert_eq!(part.omitted(), 0);
}

#[test]
fn a_long_range_is_cut_and_continues_where_it_stopped() {
    let project = Project::new("");
    project.write("notes.txt", "a line of plain prose\n".repeat(300));
    let bundle = project.answer(Query::read(["notes.txt"]).with_max_tokens(200));
    let (_, last) = bundle.evidence()[0].range().unwrap();
    assert_eq!(bundle.omitted(), 300 - last as usize);
    assert_eq!(
        bundle.omissions()[0].command(),
        format!("ctx read notes.txt:{}-300 --all", last + 1)
    );
}

#[test]
fn other_encodings_and_line_endings_read_the_same() {
    let project = Project::new("");
    let clean = "def café():\n    pass\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for variant in [
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16,
    ] {
        project.write("a.py", variant);
        project.check(
            Query::read(["café"]),
            "\na.py:1-2  café\n1\tdef café():\n2\t    pass\n",
        );
    }
}

#[test]
fn an_ignored_file_can_be_read_by_its_path() {
    let project = Project::new("//- .gitignore\nout\n//- out/log.txt\nhello\n").committed();
    project.check(Query::read(["out/log.txt"]), "\nout/log.txt:1\n1\thello\n");
}

#[test]
fn one_bad_target_does_not_lose_the_others() {
    let bundle = Project::new(SHOP).answer(Query::read(["shop/male.py", "shop/models.py:1-1"]));
    assert_eq!(bundle.status(), Status::Partial);
    assert_eq!(bundle.evidence()[0].text(), Some("class User:"));
    assert!(
        bundle.notes()[0].contains("no such file: shop/male.py"),
        "{bundle}"
    );
}

#[test]
fn a_test_file_is_outlined_by_its_titles() {
    let project = Project::new(
        "//- cart.test.ts
function make() {}
describe('Cart', () => {
  it('adds a line', () => {
    const App = () => make();
  });
  it.skip('empties', () => {});
});
",
    );
    project.check(
        Query::symbol("cart.test.ts"),
        "
Definition
  cart.test.ts
    1  function make()
    2-7  describe Cart
      3-5  it adds a line
      6  it empties
",
    );
}

#[test]
fn the_path_of_a_folder_lists_its_files() {
    let project = Project::new("//- src/dom/a.ts\n//- src/dom/b.ts\n//- list.txt\nsrc/dom\n");
    project.check(Query::ask("src/dom"), "\nsrc/dom/a.ts\nsrc/dom/b.ts\n");
}

/// A file of functions that take about 130 tokens each.
fn steps(count: usize) -> String {
    let body = "    advance(one, two, three)\n".repeat(10);
    (0..count)
        .map(|n| format!("def step_{n}():\n{body}"))
        .collect()
}

/// Each passage of source in an answer, as a target.
fn passages(project: &Project, query: Query) -> Vec<String> {
    let bundle = project.answer(query);
    let sources = bundle
        .evidence()
        .iter()
        .filter(|item| item.section() == Section::Source);
    sources.map(|item| item.target()).collect()
}

#[test]
fn ordinary_files_are_read_whole_unless_a_budget_is_set() {
    let fixture = format!("//- a.py\n{0}//- b.py\n{0}", steps(20));
    let project = Project::new(&fixture);
    let both = || Query::read(["a.py", "b.py"]);
    assert_eq!(passages(&project, both()), ["a.py:1-220", "b.py:1-220"]);
    assert_eq!(passages(&project, Query::ask("a.py:1-220")), ["a.py:1-220"]);

    let strict = Project::with(&fixture, Engine::builder().max_tokens(1_000));
    for bundle in [
        strict.answer(both()),
        project.answer(both().with_max_tokens(1_000)),
    ] {
        assert!(TokenEstimate.count(&bundle.to_string()) <= 1_000 && bundle.omitted() >= 440);
    }
}

#[test]
fn a_read_that_is_a_little_over_is_cut_only_for_a_budget_that_was_set() {
    let lines = |text: &str| text.lines().count() * 10;
    let project = Project::with("", Engine::builder().token_counter(lines));
    project.write("a.txt", "line\n".repeat(720));
    let read = || Query::read(["a.txt"]);
    assert_eq!(passages(&project, read()), ["a.txt:1-720"]);
    assert_eq!(
        passages(&project, read().with_max_tokens(7_000)),
        ["a.txt:1-698"]
    );
}

#[test]
fn past_the_budget_only_the_largest_targets_give_way() {
    let project = Project::new("");
    for (file, count) in [("a.py", 20), ("b.py", 22), ("c.py", 400)] {
        project.write(file, steps(count));
    }
    for largest in ["c.py", "c.py:100-4000"] {
        let query = Query::read(["a.py", largest, "c.py:step_399", "b.py"]);
        assert!(TokenEstimate.count(&project.answer(query.clone()).to_string()) <= 7_000);
        let mut whole = passages(&project, query);
        whole.retain(|target| !target.starts_with("c.py:100-"));
        assert_eq!(whole, ["a.py:1-220", "c.py:4390-4400", "b.py:1-242"]);
    }
}

#[test]
fn overlapping_and_repeated_targets_are_shown_once() {
    Project::new("//- a.txt\na\nb\n\nd\ne\n//- b.txt\nx\n").check(
        Query::read(["a.txt:4-5", "b.txt", "a.txt:1-3", "./b.txt", "a.txt:3-4"]),
        "\na.txt:1-5\n1\ta\n2\tb\n3\n4\td\n5\te\nb.txt:1\n1\tx\n",
    );
}

#[test]
fn a_name_with_a_few_definitions_gives_each_body() {
    let project = Project::new(SHOP);
    let mut bodies = passages(&project, Query::read(["update_email"]));
    bodies.sort();
    assert_eq!(bodies, ["shop/models.py:6-7", "shop/users.py:11-15"]);
}

#[test]
fn a_handler_is_read_by_its_route() {
    let project = Project::new(
        "//- app.js
const express = require('express');
const app = express();
function show(req, res) {
  res.json(req.params.id);
}
app.get('/api/users/:id', show);
app.post('/api/users', (req, res) => {
  res.sendStatus(201);
});
app.get('/:page', show);
",
    );
    project.check(
        Query::read(["POST /api/users"]),
        "
app.js:7-9  [POST /api/users]
7\tapp.post('/api/users', (req, res) => {
8\t  res.sendStatus(201);
9\t});
",
    );
    assert_eq!(
        passages(&project, Query::read(["/api/users/7"])),
        ["app.js:6-6", "app.js:3-5"]
    );
    let refusal = |target| project.engine.read([target]).unwrap_err().to_string();
    assert!(refusal("DELETE /api/users").contains("no known route handles"));
    assert!(refusal("/mistaken").contains("outside"));
}
