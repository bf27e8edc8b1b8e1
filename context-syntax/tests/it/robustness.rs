//! Input that is broken, deep or cancelled.

use context_core::internal::Interrupt;
use context_core::internal::facts::FileFacts;

use crate::fixtures::fixtures;
use crate::parse;
use crate::render::render;

#[test]
fn every_cut_of_a_file_keeps_the_tables_in_order() {
    for (path, text) in fixtures() {
        for cut in (0..text.len()).step_by(13) {
            let (head, tail) = text.split_at(text.floor_char_boundary(cut));
            for broken in [head.to_owned(), format!("{head}é(\"{tail}")] {
                let facts = parse(&path, &broken);
                for (id, definition) in facts.each_definition() {
                    assert!(definition.parent < Some(id), "{path} cut at {cut}");
                    assert!(
                        definition.start_line <= definition.end_line,
                        "{path} cut at {cut}"
                    );
                }
                // Rendering follows every index.
                render(&facts);
            }
        }
    }
}

#[test]
fn a_cancelled_parse_gives_nothing() {
    let interrupt = Interrupt::default();
    interrupt.cancellation.cancel();
    assert_eq!(context_syntax::parse("a.py", "a = 1", &interrupt), None);
}

#[test]
fn other_files_are_not_supported() {
    assert!(context_syntax::supports("src/a.tsx"));
    assert!(!context_syntax::supports("README.md"));
    assert_eq!(
        context_syntax::parse("a.txt", "a = 1", &Interrupt::default()),
        None
    );
}

/// The head, what opens a level, what closes it, and the tail.
type Nesting<'a> = (&'a str, &'a str, &'a str, &'a str);

/// Nests a name, and parses that on a small stack.
fn parse_nested(
    path: &'static str,
    (head, open, close, tail): Nesting<'_>,
    depth: usize,
) -> FileFacts {
    let (open, close) = (open.repeat(depth), close.repeat(depth));
    let text = format!("{head}{open}innermost{close}{tail}");
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    let running = thread.spawn(move || parse(path, &text)).expect("a thread");
    running.join().expect("no panic")
}

fn check_nesting(path: &'static str, nesting: Nesting<'_>, depth: usize) {
    let facts = parse_nested(path, nesting, depth);
    assert!(facts.name_id("innermost").is_some(), "{path} {nesting:?}");
}

#[test]
fn deep_nesting_fits_a_small_stack() {
    let places = [
        ("a.astro", "<p>{", "}</p>"),
        ("a.blade.php", "{{ ", " }}"),
        ("a.c", "int a = ", ";"),
        ("a.cpp", "int a = ", ";"),
        ("a.cs", "var a = ", ";"),
        ("a.go", "package a\nvar a = ", ""),
        ("a.java", "class A { int a = ", "; }"),
        ("a.js", "a = ", ""),
        ("a.kt", "val a = ", ""),
        ("a.php", "<?php $a = ", ";"),
        ("a.py", "a = ", ""),
        ("a.rb", "a = ", ""),
        ("a.rs", "const A: B = ", ";"),
        ("a.rs", "a!(", ");"),
        ("a.svelte", "<p>{", "}</p>"),
        ("a.ts", "const a = ", ""),
        ("a.vue", "<template>{{ ", " }}</template>"),
    ];
    for (path, head, tail) in places {
        for (open, close) in [("f(", ")"), ("", " + b"), ("", ".f()")] {
            check_nesting(path, (head, open, close, tail), 3000);
        }
    }
    check_nesting(
        "a.rs",
        ("", "a! { fn innermost() {} mod a {", "} }", ""),
        3000,
    );
}

#[test]
fn a_file_whose_scopes_are_too_deep_counts_as_not_parsed() {
    let nestings = [
        ("a.ts", ("const a = ", "{ a: () => (", ") }", "")),
        ("a.ts", ("", "class A { f() { ", "} }", "")),
        ("a.cpp", ("", "namespace a { int b = 1; ", ";}", "")),
        (
            "a.vue",
            (
                "<template>",
                "<A v-for='a in b' :c='innermost'>",
                "</A>",
                "",
            ),
        ),
    ];
    for (path, nesting) in nestings {
        assert!(
            parse_nested(path, nesting, 120).scopes.len() > 120,
            "{path}"
        );
        let facts = parse_nested(path, nesting, 3000);
        assert_eq!(
            (facts.scopes.len(), facts.unparsed_lines),
            (1, vec![(1, 1)])
        );
    }
}

#[test]
fn text_on_which_a_scanner_would_abort_is_kept_from_it() {
    let appended = format!("text <<\"{}\"\ndef after; end\n", "word ".repeat(60));
    assert!(parse("a.rb", &appended).name_id("after").is_some());
    for length in 1..12 {
        let heredocs = format!("<<{}, ", "A".repeat(length)).repeat(200);
        assert!(
            parse("a.rb", &format!("before(1)\nf({heredocs})\n"))
                .name_id("before")
                .is_some()
        );
    }
    let stairs: String = (0..600).map(|n| format!("{:n$}if 'a':\n", "")).collect();
    assert_eq!(parse("a.py", &stairs).unparsed_lines, [(1, 600)]);
}

#[test]
fn a_kotlin_file_may_end_in_an_annotation() {
    let facts = parse("a.kt", "class A {\n val b = 1\n @C");
    assert!(facts.has_errors);
}
