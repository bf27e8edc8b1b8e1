//! Which files a runner can run, as opposed to their helpers and inputs.

use context_core::internal::facts::{Definition, ExpressionKind, FileFacts, ScopeId};
use context_core::internal::{Codebase, Language, Role, path};

/// The annotations that mark a test, in lower case.
const ANNOTATIONS: &[&str] = &[
    "test",
    "fact",
    "theory",
    "testmethod",
    "testcase",
    "parameterizedtest",
    "rstest",
    "test_case",
];
const INPUT_FOLDERS: &[&str] = &["fixtures", "__fixtures__", "testdata", "__mocks__"];

/// Whether a file's path alone says that it holds tests.
pub fn is_test_name(file: &str) -> bool {
    let has_the_name = Language::of(file).is_some_and(|own| own.is_test_stem(path::stem(file)));
    has_the_name && is_among_tests(file)
}

/// Whether a file's path says that it holds tests, or puts it where tests go by any name.
pub fn may_be_test(file: &str) -> bool {
    let takes_any_name = Language::of(file).is_some_and(Language::tests_take_any_name);
    is_test_name(file) || (takes_any_name && is_among_tests(file))
}

/// Whether a file holds tests, by its name or, in a folder of tests, by what it declares.
pub fn is_test_file(codebase: &dyn Codebase, file: &str) -> bool {
    let may_be_inline = Language::of(file) == Some(Language::Rust) && Role::of(file) <= Role::Test;
    let declares_tests = || codebase.facts(file).is_some_and(|facts| has_tests(&facts));
    // A library may have a module about tests. The tests of a Django app import their framework.
    if path::name(file) == "tests.py" && file.split('/').any(|folder| folder == "src") {
        let imports_framework =
            |facts: &FileFacts| facts.imports.iter().any(|it| it.module.contains("test"));
        return codebase
            .facts(file)
            .is_some_and(|facts| imports_framework(&facts));
    }
    is_test_name(file) || ((may_be_inline || may_be_test(file)) && declares_tests())
}

/// Whether a line is part of a test. In Rust, tests stand in the same file as other code.
pub(super) fn is_in_test(codebase: &dyn Codebase, file: &str, line: u32) -> bool {
    if Language::of(file) != Some(Language::Rust) {
        return is_test_file(codebase, file);
    }
    codebase.facts(file).is_some_and(|facts| {
        let mut around = facts.definitions.iter().filter(|one| one.spans(line));
        around.any(|definition| is_marked_as_test(&facts, definition))
            || (is_among_tests(file) && has_test_macro(&facts))
    })
}

fn is_among_tests(file: &str) -> bool {
    let mut folders = path::parent(file).split('/');
    Role::of(file) == Role::Test && !folders.any(|folder| INPUT_FOLDERS.contains(&folder))
}

fn has_tests(facts: &FileFacts) -> bool {
    let declares_a_test = |kind: &ExpressionKind| match kind {
        ExpressionKind::Call { callee, arguments } if arguments.len() > 1 => {
            matches!(facts[*callee].kind, ExpressionKind::Name(name)
                if matches!(&facts[name], "it" | "test" | "describe"))
        }
        _ => false,
    };
    match facts.language.family() {
        Language::TypeScript => facts
            .expressions
            .iter()
            .any(|one| declares_a_test(&one.kind)),
        Language::Rust if has_test_macro(facts) => true,
        _ => facts
            .definitions
            .iter()
            .any(|one| is_marked_as_test(facts, one)),
    }
}

/// A call outside any function, such as `proptest! { … }`, is of a macro that writes the tests.
fn has_test_macro(facts: &FileFacts) -> bool {
    facts.expressions.iter().any(|one| match one.kind {
        ExpressionKind::Call { callee, .. } if one.scope == ScopeId::FILE => facts
            .last_name(callee)
            .is_some_and(|name| name.trim_end_matches('!').ends_with("test")),
        _ => false,
    })
}

fn is_marked_as_test(facts: &FileFacts, definition: &Definition) -> bool {
    definition.annotations.iter().any(|annotation| {
        let name = match facts[*annotation].kind {
            ExpressionKind::Call { callee, .. } => facts.last_name(callee),
            _ => facts.last_name(*annotation),
        };
        name.is_some_and(|name| ANNOTATIONS.contains(&name.to_lowercase().as_str()))
    })
}

pub(super) fn family(file: &str) -> Option<Language> {
    Language::of(file).map(Language::family)
}
