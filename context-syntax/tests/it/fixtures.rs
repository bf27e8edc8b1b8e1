//! Each file in `tests/fixtures` beside its expected facts. `UPDATE_EXPECT=1` rewrites those.

use std::fs;
use std::path::Path;

use context_core::internal::Language;
use context_syntax::{may_define, parses};
use expect_test::expect_file;

use crate::parse;
use crate::render::render;

/// The path and text of each fixture whose language this build has.
pub fn fixtures() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let paths = fs::read_dir(folder).expect("the folder of fixtures");
    let paths = paths.map(|entry| entry.expect("a fixture").path().display().to_string());
    let sources = paths.filter(|path| Language::of_any_tier(path).is_some_and(parses));
    sources
        .map(|path| (path.clone(), fs::read_to_string(path).expect("a text file")))
        .collect()
}

#[test]
fn each_fixture_gives_its_facts() {
    for (path, text) in fixtures() {
        let facts = parse(&path, &text);
        assert!(!facts.has_errors, "{path} has a syntax error");
        expect_file![format!("{path}.facts")].assert_eq(&render(&facts));
    }
}

#[test]
fn crlf_gives_the_same_facts() {
    for (path, text) in fixtures() {
        assert_eq!(
            parse(&path, &text.replace('\n', "\r\n")),
            parse(&path, &text),
            "{path}"
        );
    }
}

#[test]
fn no_definition_is_ruled_out_by_its_line() {
    for (path, text) in fixtures() {
        let facts = parse(&path, &text);
        for definition in &facts.definitions {
            let line = text
                .lines()
                .nth(definition.position.line as usize - 1)
                .unwrap();
            let name = &facts[definition.name];
            let is_spelled = line.contains(name) && !matches!(name, "class" | "default");
            assert!(
                !is_spelled || may_define(facts.language, line, name),
                "{name} in {line}"
            );
        }
    }
}
