//! What counts as a real change.

use context_history::{Side, Stretch, corresponding};

/// The real changes between two texts, as the lines of a patch with no context.
fn changed(file: &str, old: &str, new: &str) -> Vec<String> {
    let side = |text: &str| Side {
        start: 1,
        lines: text.lines().map(str::to_owned).collect(),
    };
    let stretch = Stretch {
        old: side(old),
        new: side(new),
    };
    let excerpts = stretch.excerpts(&stretch.edits(file), 0);
    excerpts.into_iter().flat_map(|it| it.lines).collect()
}

#[test]
fn what_a_formatter_does_is_no_change() {
    for (file, old, new) in [
        ("a.py", "f(a,b='x')", "f(\n    a,\n    b=\"x\",\n)"),
        ("a.py", "if a:\n  b()\nc()", "if a:\n    b()\n\n\nc()"),
        (
            "a.py",
            "from a import b, c\nx = 1",
            "from a import (\n    b,\n    c,\n)\nx = 1",
        ),
        ("a.py", "return a and b", "return (\n    a\n    and b\n)"),
        ("a.py", "'''Doc.\n'''", "\"\"\"Doc.\n\"\"\""),
        (
            "a.ts",
            "const f = x => { g(x) }",
            "const f = (x) => {\n  g(x);\n};",
        ),
        (
            "a.rs",
            "fn f(){g(a,b)}",
            "fn f() {\n    g(\n        a,\n        b,\n    )\n}",
        ),
        ("a.php", "<?php echo \"a\";", "<?php\n\necho 'a';"),
    ] {
        assert_eq!(changed(file, old, new), [""; 0], "{file}: {new}");
    }
}

#[test]
fn what_only_looks_like_formatting_is_a_change() {
    for (file, old, new) in [
        (
            "a.py",
            "for a in b:\n    c()\n    d()",
            "for a in b:\n    c()\nd()",
        ),
        ("a.py", "x = (a,)", "x = (a)"),
        ("a.py", "x = (a + b) * c", "x = a + b * c"),
        ("a.ts", "x = (a + b)\n  * c", "x = a + b\n  * c"),
        ("a.py", "f('a b')", "f('a  b')"),
        ("a.php", "<?php echo \"$a\";", "<?php echo '$a';"),
        ("a.rs", "f('a')", "f(\"a\")"),
        ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
        ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
        ("a.csv", "(a,b,)", "(a,b)"),
    ] {
        assert!(!changed(file, old, new).is_empty(), "{file}: {new}");
    }
}

#[test]
fn a_change_among_rewrapped_lines_is_shown_alone() {
    let old = "a(1,2)\nif (n>3) b(1,2)\nc(1,2)";
    let new = "a(\n  1,\n  2,\n);\nif (n >= 3) b(1, 2);\nc(\n  1,\n  2,\n);";
    assert_eq!(
        changed("a.js", old, new),
        ["-if (n>3) b(1,2)", "+if (n >= 3) b(1, 2);"]
    );
}

#[test]
fn whatever_two_texts_hold_a_difference_in_their_words_is_found() {
    let pieces = [
        "a", "b", "(", ")", ",", "\n", "\n  ", " ", "'", "=", ":", "é",
    ];
    let mut state = 23_u64;
    let mut text = || {
        let mut piece = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        String::from_iter((0..40).map(|_| piece()))
    };
    let letters = |text: &str| String::from_iter(text.chars().filter(|it| it.is_alphabetic()));
    for _ in 0..2_000 {
        let (old, new) = (text(), text());
        assert!(changed("a.py", &old, &old).is_empty());
        let is_found = !changed("a.py", &old, &new).is_empty();
        assert!(
            is_found || letters(&old) == letters(&new),
            "{old:?} {new:?}"
        );
    }
}

#[test]
fn lines_are_found_again_after_edits_around_and_within_them() {
    let (old, new) = ("a\nb\nc\nd\ne", "new\na\nb\nC\nC\nd");
    assert_eq!(
        corresponding(old, new, &[2..=4, 5..=5, 1..=1]),
        [3..=6, 2..=2]
    );
}
