//! Text search, within a budget and without one.

use context_router::{Query, Search, Status};

use crate::fixture::{Project, SHOP};

#[test]
fn matches_are_grouped_by_file_and_name_their_symbol() {
    Project::new(SHOP).check(
        Query::search(Search::regex(r"mailer\b").path("shop")),
        r#"
shop/users.py
  8  in UserService  def __init__(self, mailer: Mailer):
  9  in UserService.__init__  self.mailer = mailer
  14  in UserService.update_email  self.mailer.send(email, "X-Verify-Link")
"#,
    );
}

#[test]
fn without_a_budget_it_prints_as_ripgrep_does() {
    let project = Project::new("//- a.txt\none\n  two\nthree\nfour\nfive\ntwo\n//- b.md\ntwo\n");
    let all = |search: Search| Query::search(search).with_all(true);
    let two = || Search::literal("two");
    project.check(all(two()), "\na.txt:2:  two\na.txt:6:two\nb.md:1:two\n");
    project.check(all(two().files_only()), "\na.txt\nb.md\n");
    project.check(all(two().counts().glob("!*.md")), "\na.txt:2\n");
    project.check(
        all(two().context(1, 1).file_type("txt")),
        "\na.txt-1-one\na.txt:2:  two\na.txt-3-three\n--\na.txt-5-five\na.txt:6:two\n",
    );
}

#[test]
fn a_long_line_is_cut_around_its_match() {
    let project = Project::new("");
    project.write(
        "bundle.txt",
        format!("{}needle{}", "é".repeat(50_000), "界".repeat(50_000)),
    );
    let bundle = project.answer(Query::search(Search::literal("needle")));
    let text = bundle.evidence()[0].text().unwrap();
    assert!(
        text.contains("éneedle界") && text.chars().count() < 150,
        "{text}"
    );
}

#[test]
fn a_repository_cannot_forge_lines_or_drive_the_terminal() {
    let project = Project::new("");
    project.write("a\nb.txt", "needle \x1b[2J\n");
    project.check(
        Query::search(Search::literal("needle")),
        "\na\\x0ab.txt:1  needle \\u{1b}[2J\n",
    );
    let read_back = project.answer(Query::read(["a\\x0ab.txt"]));
    assert_eq!(read_back.evidence()[0].text(), Some("needle \x1b[2J"));
}

#[test]
fn no_match_is_not_found() {
    let bundle = Project::new(SHOP).answer(Query::search(Search::literal("absent")));
    assert_eq!(bundle.status(), Status::NotFound);
}

#[test]
fn an_ignored_path_is_searched_when_it_is_named() {
    let project = Project::new(
        "//- .ignore\ndeps\n*.log\n//- a\nneedle\n//- deps/x/b\nneedle\n//- deps/c.log\nneedle\n",
    );
    let search = |paths: &[&str]| {
        Query::search(
            paths
                .iter()
                .fold(Search::literal("needle"), |search, path| search.path(*path)),
        )
    };
    project.check(search(&[]), "\na:1  needle\n");
    project.check(search(&["deps/c.log"]), "\ndeps/c.log:1  needle\n");
    project.check(
        search(&["deps", "deps/x", "a"]).with_all(true),
        "\na:1:needle\ndeps/x/b:1:needle\n",
    );
    project.check(search(&["deps"]), "\ndeps/x/b:1  needle\n");
    project.write("deps/x/b", "\nneedle");
    project.check(search(&["deps"]), "\ndeps/x/b:2  needle\n");
}

#[test]
fn context_that_runs_together_is_one_block() {
    Project::new("//- a.txt\none\nhit\nhit\nhit\nfive\nhit\nseven\neight\nnine\nhit\n").check(
        Query::search(Search::literal("hit").context(1, 1)),
        "
a.txt
  --
  1- one
  2: hit
  3: hit
  4: hit
  5- five
  6: hit
  7- seven
  --
  9- nine
  10: hit
",
    );
}

#[test]
fn uses_are_kept_before_imports_and_declarations() {
    let holder = |n| {
        format!(
            "//- a/holder{n}.ts
import {{ Mailer }} from '../mailer';
export class Holder{n} {{
  private readonly mailer: Mailer;
  constructor(
    mailer: Mailer,
  ) {{
    this.mailer = mailer;
  }}
}}
"
        )
    };
    let user = |n| format!("//- z/user{n}.ts\napp.mailer.send({n});\n");
    let fixture: String = (0..20).map(holder).chain((0..4).map(user)).collect();
    let search = Search::regex("[Mm]ailer");
    let bundle = Project::new(&fixture).answer(Query::search(search).with_max_tokens(150));
    let mut first = bundle.evidence()[..4].iter();
    assert!(first.all(|item| item.path().starts_with("z/")), "{bundle}");
    assert!(!bundle.to_string().contains("import"), "{bundle}");
}
