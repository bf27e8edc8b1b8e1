//! Outlines of Markdown and data files, and reading one part of them.

use context_router::{Query, Status};

use crate::fixture::Project;

const FILES: &str = r#"
//- README.md
---
# not a heading
---
Shop
====
## Getting started
~~~sh
# a comment
~~~

## Limits
//- compose.yml
services:
  web:
    ports:
      - 80

  # The store.
  db:
    ports: [5432]
steps:
  - name: build
    run: make
//- package.json
{
  "scripts": {
    "test": "jest"
  },
  "files": ["a"]
}
//- Cargo.toml
[package]
name = "shop"

[profile.release]
lto = true
[[bin]]
name = "a"
"#;

#[test]
fn a_heading_or_a_path_of_keys_names_a_part() {
    let project = Project::new(FILES);
    for (target, expected) in [
        ("README.md#getting-started", &[(6, 9)][..]),
        ("README.md:## Getting started", &[(6, 9)]),
        ("README.md#Shop", &[(4, 11)]),
        ("compose.yml:services.web", &[(2, 4)]),
        ("compose.yml:db.ports", &[(8, 8)]),
        ("compose.yml:ports", &[(3, 4), (8, 8)]),
        ("compose.yml:steps.0", &[(10, 11)]),
        ("package.json:scripts", &[(2, 4)]),
        ("Cargo.toml:package", &[(1, 2)]),
        ("Cargo.toml:profile.release", &[(4, 5)]),
        ("Cargo.toml:bin", &[(6, 7)]),
    ] {
        let answer = project.answer(Query::read([target]));
        let ranges = Vec::from_iter(answer.evidence().iter().filter_map(|item| item.range()));
        assert_eq!(ranges, expected, "{target}");
    }
}

#[test]
fn an_outline_lists_headings_or_keys() {
    let project = Project::new(FILES);
    project.check(
        Query::symbol("README.md"),
        "
Definition
  README.md
    4-11  Shop
    6-9  ## Getting started
    11  ## Limits
",
    );
    project.check(
        Query::symbol("package.json"),
        r#"
Definition
  package.json
    2-4  "scripts": {
      3  "test": "jest"
    5  "files": ["a"]
"#,
    );
}

#[test]
fn a_missing_part_or_a_broken_document_is_reported() {
    let project = Project::new(FILES);
    let error = project
        .engine
        .query(&Query::read(["compose.yml:volumes"]))
        .unwrap_err();
    assert!(
        error.to_string().contains("ctx symbol compose.yml"),
        "{error}"
    );

    let deep = "[".repeat(100_000);
    for (file, text) in [
        ("a.json", deep.clone()),
        ("a.yml", deep.clone()),
        ("a.toml", format!("a = {deep}")),
    ] {
        project.write(file, text);
        let answer = project.answer(Query::symbol(file));
        assert_eq!(answer.status(), Status::Partial);
        assert!(answer.notes()[0].contains("did not parse"), "{answer}");
    }
}
