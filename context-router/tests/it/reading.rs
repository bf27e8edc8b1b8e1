//! Reading files, ranges and symbols.

use context_router::{Query, Section, Status};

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
    let outline = project.answer(Query::read(["long.py"]));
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
