//! Text search gives ripgrep's matches.

use std::time::Instant;

use context_core::internal::Interrupt;
use context_core::{Error, Search, Snapshot};
use context_search::{Matches, TextSearch, match_finder};

/// The matches as `rg -n` prints them, and then the gaps.
pub fn render(matches: &Matches) -> String {
    let mut rows = Vec::new();
    for file in &matches.files {
        for line in &file.lines {
            let mark = if line.is_context { '-' } else { ':' };
            rows.push(format!(
                "{}{mark}{}{mark}{}",
                file.path, line.number, line.text
            ));
        }
    }
    rows.extend(matches.gaps.iter().cloned());
    rows.join("\n")
}

#[track_caller]
fn check<C: AsRef<[u8]>>(files: &[(&str, C)], search: Search, expected: &str) {
    let snapshot = Snapshot::in_memory(files.iter().map(|(path, content)| (path, content)));
    let found = TextSearch::new().search(
        &snapshot,
        search.options(),
        &|_| true,
        &Interrupt::default(),
    );
    let text = found.map_or_else(|error| error.to_string(), |matches| render(&matches));
    assert_eq!(text, expected);
}

#[test]
fn flags_have_ripgreps_meaning() {
    let files = [("a", "a+b\naab\nSave\nsaved\nlast")];
    check(&files, Search::regex("a+b"), "a:2:aab");
    check(
        &files,
        Search::literal("a+b").or("last"),
        "a:1:a+b\na:5:last",
    );
    check(
        &files,
        Search::regex("save").ignore_case(true).whole_word(true),
        "a:3:Save",
    );
    check(
        &files,
        Search::regex("^Save$").context(1, 1),
        "a-2-aab\na:3:Save\na-4-saved",
    );
    check(&files, Search::regex("ave").files_only(), "a:3:Save");
    check(&files, Search::regex("ave").counts(), "a:3:\na:4:");
}

#[test]
fn encodings_and_line_endings_give_the_same_lines() {
    let files: [(&str, &[u8]); 4] = [
        ("bom", b"\xef\xbb\xbfhit\n"),
        ("crlf", b"x\r\nhit\r\n"),
        ("latin1", b"hit \xe9\n"),
        ("utf16", b"\xff\xfex\0\n\0h\0i\0t\0"),
    ];
    let expected = "bom:1:hit\ncrlf:2:hit\nlatin1:1:hit \u{fffd}\nutf16:2:hit";
    check(&files, Search::regex("^hit"), expected);
    check(&files, Search::regex("hit$"), "bom:1:hit\nutf16:2:hit");
}

#[test]
fn a_file_is_searched_up_to_the_buffer_that_holds_a_nul() {
    let late = format!("a hit\n{}\0a hit\n", "padding\n".repeat(20_000));
    let long_line = "x".repeat(300_000);
    let files = [
        ("a-long", &*long_line),
        ("early", "a hit\n\0"),
        ("late", &late),
    ];
    check(&files, Search::literal("hit"), "late:1:a hit");
    check(&files, Search::literal("hit").counts(), "");
}

#[test]
fn paths_beat_globs_and_globs_beat_types() {
    let files = ["a.py", "b.rs", "src/c.py", "src/gen/d.py"].map(|path| (path, "x"));
    let x = || Search::literal("x");
    check(&files, x().file_type("rust"), "b.rs:1:x");
    check(&files, x().glob("*.rs").file_type("py"), "b.rs:1:x");
    check(
        &files,
        x().glob("!gen").file_type("py"),
        "a.py:1:x\nsrc/c.py:1:x",
    );
    check(&files, x().glob("*.py").glob("!src/**"), "a.py:1:x");
    check(&files, x().glob("!gen").path("src/gen"), "src/gen/d.py:1:x");
    check(&files, x().file_type("py").path("b.rs"), "b.rs:1:x");
}

#[test]
fn bad_input_names_its_cause() {
    let snapshot = Snapshot::in_memory([("a", "x")]);
    for (search, cause) in [
        (Search::regex("a("), "unclosed group"),
        (Search::literal("a\nb"), "line break"),
        (Search::regex(r"\x00"), "NUL"),
        (Search::literal("x").glob("{a"), "{a"),
        (Search::literal("x").file_type("pyhton"), "pyhton"),
    ] {
        let found = TextSearch::new().search(
            &snapshot,
            search.options(),
            &|_| true,
            &Interrupt::default(),
        );
        let message = found.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_deadline_is_a_gap_and_cancelling_is_an_error() {
    let snapshot = Snapshot::in_memory([("a", "x"), ("b", "x")]);
    let interrupt = Interrupt {
        deadline: Some(Instant::now()),
        ..Interrupt::default()
    };
    let search = || {
        TextSearch::new().search(
            &snapshot,
            Search::literal("x").options(),
            &|_| true,
            &interrupt,
        )
    };
    assert_eq!(
        render(&search().unwrap()),
        "2 files were not searched: the deadline passed"
    );
    interrupt.cancellation.cancel();
    assert!(matches!(search(), Err(Error::Cancelled)));
}

#[test]
fn the_finder_locates_the_first_match() {
    let find = match_finder(Search::regex("b+").options()).unwrap();
    assert_eq!((find("aabb"), find("aa")), (Some(2), None));
}

#[test]
fn a_pattern_past_a_limit_is_refused_in_a_few_words() {
    let snapshot = Snapshot::in_memory([("a", "a")]);
    for (search, cause) in [
        (Search::regex(r"\w".repeat(10_000)), "is over 16 KiB"),
        (Search::literal("a".repeat(2 << 20)), "is over 1024 KiB"),
        (
            Search::regex("((a{999}){999}){999}"),
            "over 100 MiB when compiled",
        ),
        (Search::regex("(".repeat(5000)), "unclosed group"),
    ] {
        let outcome =
            TextSearch::new().search(&snapshot, search.options(), &|_| true, &Default::default());
        let message = outcome.expect_err("a refusal").to_string();
        assert!(message.contains(cause) && message.len() < 200, "{message}");
    }
}
