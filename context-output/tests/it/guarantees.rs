//! What holds for any output. For a longer run, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use context_output::{Exit, Pattern, Recall, Reduced, Reducer};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::lines;

/// Fragments that lead the recognisers into their formats, and out again at the wrong moment.
const FRAGMENTS: &[&str] = &[
    "\n",
    "\n",
    "\n",
    "\n\n",
    "\r",
    " ",
    "    ",
    "\t",
    "\x1b[",
    "\x1b]",
    "\x08",
    "\u{9b}",
    "é",
    "項",
    ":",
    "1",
    "99999999999999999999999",
    "+",
    "-",
    "\\ ",
    "|",
    "^",
    "> ",
    "E   ",
    "a.py",
    "a.rs:1:2",
    "a.ts(1,2): ",
    "error: ",
    "note: ",
    "\n --> a.rs:1:2\n",
    "\n  at f (a.js:1:2)\n",
    "\n  File \"a.py\", line 1\n",
    "\nTraceback (most recent call last):\n",
    "\n=== FAILURES ===\n",
    "\n=== warnings summary ===\n",
    "\n___ t ___\n",
    "\n_ _ _ _\n",
    "\n>   x\n",
    "\na.py:1: in f\n",
    "\n  ● ",
    "\nFinished in 1 (files took 1)\n1 example",
    "\n  1) ",
    "\n1) Failure:\n",
    "\n       a:\n",
    "\n--- FAIL: a (0s)\n",
    "\n=== RUN a\n",
    "\n---- a stdout ----\n",
    "\nfailures:\n",
    "\nFAIL: test (a)\n",
    "-------",
    "\nnot ok 1 ",
    "\n[ RUN      ] a\n",
    "\n[  FAILED  ] a\n",
    "\n[ERROR] ",
    "\nIn a.sh line 1:\n",
    " SC1",
    "\na.js\n  1:2  ",
    "\ndiff --git a/a b/a\n",
    "\n@@ -1,9 +1,9 @@\n",
    "\n@@@ ",
    "\n+",
    "\n-",
    "\ncommit abcdef1\nAuthor: a\n",
    "\nUnmerged paths:\n",
    "\nUU ",
    "\n a | 1\n",
    "\nabcdef1 a",
    "a.py::t PASSED",
    " [ 1%]",
    "\n  console.log\n",
    "{\"level\":",
    "\n#1 0.1 ",
    "\napi-1 | ",
];

fn reduce_in_chunks(command: &str, output: &[u8], size: usize) -> Reduced {
    let mut reducer = Reducer::new(command);
    output.chunks(size).for_each(|chunk| reducer.push(chunk));
    reducer.finish(Exit::Code(1), Some("ctx recall"))
}

fn check_guarantees(output: &[u8], chunk: usize) {
    let whole = reduce_in_chunks("make", output, usize::MAX);
    assert!(!whole.is_fallback(), "a recogniser panicked");
    assert!(whole.as_bytes().len() <= output.len());
    assert_eq!(whole, reduce_in_chunks("make", output, chunk));
    let source = reduce_in_chunks("cat a.py", output, chunk);
    assert!(source.as_bytes().len() <= output.len());
    let recalled = ["", "a 1"].map(|words| recall(words, output, chunk));
    for text in [&*whole.text(), &source.text(), &recalled[0], &recalled[1]] {
        let is_code = |it: char| it.is_control() && !"\n\t\0\x0c".contains(it);
        assert!(!text.replace("\r\n", "\n").contains(is_code), "{text:?}");
    }
}

fn recall(words: &str, output: &[u8], chunk: usize) -> String {
    let mut recall = Recall::new(Pattern::words(words).unwrap(), chunk * 4);
    let mut search = recall.search();
    output.chunks(chunk).for_each(|chunk| search.push(chunk));
    let found = search.finish();
    recall.add(1, "run".to_owned(), found);
    recall.answer(chunk * 4, |_| String::new()).text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_never_panic_or_grow(
        output in prop::collection::vec(any::<u8>(), 0..4000),
        chunk in 1..200_usize,
    ) {
        check_guarantees(&output, chunk);
    }

    #[test]
    fn broken_formats_never_panic_or_grow(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 100..600),
        chunk in 1..200_usize,
    ) {
        check_guarantees(fragments.concat().as_bytes(), chunk);
    }
}

#[test]
fn long_invalid_bytes_do_not_grow_when_decoded() {
    let line = |n: usize| [vec![0xff; 100 + n % 50], vec![b'\n']].concat();
    let output: Vec<u8> = (0..600).flat_map(line).collect();
    for command in ["make", "cat a.py"] {
        assert!(reduce_in_chunks(command, &output, 4096).as_bytes().len() <= output.len());
    }
}

#[test]
fn short_output_passes_byte_for_byte() {
    let output = b"no\xff newline\r\n\tno\0newline\r\nno newline";
    assert_eq!(reduce_in_chunks("make", output, 7).as_bytes(), output);
}

#[test]
fn short_output_loses_its_terminal_codes_and_nothing_else() {
    let reduced = reduce_in_chunks("make", b"\x1b[31msame\x1b[0m\n\nsame\n10%\r100%", 7);
    assert_eq!(reduced.text(), "same\n\nsame\n100%");
}

#[test]
fn source_text_is_never_folded() {
    let source = lines(0..900, |n| format!("    total += {n};"));
    for command in ["cat src/a.rs", "git blame a.rs", "git show HEAD:a.rs"] {
        assert_eq!(
            reduce_in_chunks(command, source.as_bytes(), 999).text(),
            source
        );
    }
}

#[test]
fn a_fact_survives_across_windows() {
    let line = |n| match n {
        24_575 => "error: lost the lease\n  held by worker 7".to_owned(),
        _ => format!("step {n} done"),
    };
    let reduced = reduce_in_chunks("make", lines(0..60_000, line).as_bytes(), 5000);
    assert!(
        reduced
            .text()
            .contains("error: lost the lease\n  held by worker 7\n")
    );
}

#[test]
fn the_footer_gives_the_verdict_the_count_and_the_way_back() {
    let mut reducer = Reducer::new("cargo test").relative_to("/srv/app");
    reducer.push(lines(0..299, |n| format!("test case_{n} ... ok")).as_bytes());
    reducer.push(b"all passed in /srv/app/src, not /mnt/srv/app/src\n");
    assert_eq!(
        reducer.finish(Exit::Signal(9), Some("ctx recall")).text(),
        "all passed in src, not /mnt/srv/app/src\n\
         [killed by signal 9; 299 of 300 lines omitted (299 pass lines); ctx recall]\n"
    );
}
