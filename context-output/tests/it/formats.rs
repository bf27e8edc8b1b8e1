//! Test runners, compilers and Git. Whole recorded outputs are scored in `benches/score`.

use crate::{check, lines};

#[test]
fn pytest_failures_with_one_cause_are_shown_once_with_each_name() {
    let failure = |name: &str| {
        format!(
            "____ {name} ____\ntests/test_a.py:{}: in {name}\n    load()\nsrc/db.py:9: in load\n    \
             return rows[0]\nE   IndexError: no rows\n",
            name.len()
        )
    };
    let failures = ["test_one", "test_three", "test_eleven"]
        .map(failure)
        .concat();
    check(
        &format!(
            "==== FAILURES ====\n{failures}==== short test summary info ====\n\
             FAILED tests/test_a.py::test_one - IndexError\nFAILED tests/test_b.py::test_lost - Crash\n"
        ),
        "
FAILED test_one
  tests/test_a.py:8: in test_one
      load()
  src/db.py:9: in load
      return rows[0]
  E   IndexError: no rows
  [+2 same: test_three, test_eleven]
FAILED tests/test_b.py::test_lost - Crash
",
    );
}

#[test]
fn jest_keeps_the_marked_line_and_drops_its_roll_call() {
    check(
        "
    ✕ rounds (3 ms)
  ● totals › rounds

    Expected: 81
    Received: 82

      11 |   const a = 1;
    > 12 |   expect(total).toBe(81);
         |                 ^
      13 | });

      at Object.toBe (test/a.js:12:17)
",
        "
● totals › rounds
  Expected: 81
  Received: 82
  > 12 |   expect(total).toBe(81);
    at Object.toBe (test/a.js:12:17)
",
    );
}

#[test]
fn cargo_panics_at_one_place_share_a_cause() {
    let panic = |name| {
        format!("---- {name} stdout ----\nthread '{name}' panicked at src/a.rs:3:5:\nno key\n\n")
    };
    check(
        &format!("{}{}failures:\n    a\n    b\n", panic("a"), panic("b")),
        "---- a stdout ----\n  panicked at src/a.rs:3:5:\n  no key\n  [+1 same: b]\n",
    );
}

#[test]
fn go_joins_a_verbose_tests_messages_to_its_verdict() {
    check(
        "
=== RUN   TestSum/gold
    sum_test.go:9: total is 82
=== RUN   TestSum/plain
    --- FAIL: TestSum/gold (0.00s)
    --- PASS: TestSum/plain (0.00s)
FAIL
",
        "--- FAIL: TestSum/gold\n  sum_test.go:9: total is 82\nFAIL\n",
    );
}

#[test]
fn an_ordinary_numbered_list_is_not_a_failure() {
    let list = "1) Stop the server\n   and wait\n2) Copy the files\n";
    check(list, list);
}

#[test]
fn a_diagnostic_is_shown_once_with_its_places() {
    let error = |n| {
        format!(
            "src/f{}.ts({n},1): error TS2339: No 'email' on 'User'.",
            n % 2
        )
    };
    check(
        &(lines(1..5, error) + "src/g.ts(7,1): error TS2339: No 'phone' on 'User'.\n"),
        "
src/f1.ts(1,1): error TS2339: No 'email' on 'User'. [+3 same: src/f0.ts:2,4, src/f1.ts:3]
src/g.ts(7,1): error TS2339: No 'phone' on 'User'.
",
    );
}

#[test]
fn rustc_errors_with_other_labels_are_other_causes() {
    let error = |line, found| {
        format!(
            "error[E0308]: mismatched types\n --> a.rs:{line}:5\n  |\n{line} |     id\n  \
             |     ^^ found `{found}`\n\n"
        )
    };
    check(
        &(error(1, "u8") + &error(2, "bool")),
        "
a.rs:1:5: error[E0308]: mismatched types
  1 |     id
  ^ found `u8`
a.rs:2:5: error[E0308]: mismatched types
  2 |     id
  ^ found `bool`
",
    );
}

#[test]
fn notes_about_system_headers_are_dropped() {
    check(
        "
#7 0.412 a.cc:3:9: error: no match for 'operator<<'
#7 0.412 /usr/include/c++/12/ostream:108:7: note: candidate: 'operator<<(long)'
#7 0.413 a.cc:1:8: note: 'Invoice' declared here
",
        "a.cc:3:9: error: no match for 'operator<<'\n  a.cc:1:8: note: 'Invoice' declared here\n",
    );
}

#[test]
fn skipped_tests_are_counted_by_reason() {
    check(
        &lines(0..9, |n| format!("test db_{n} ... ignored, needs redis")),
        "skipped needs redis (9): db_0, db_1, +7 more\n",
    );
}

#[test]
fn git_status_names_conflicts_and_the_odd_file() {
    let snapshots = lines(0..50, |n| format!("\ts{n}.tmp"));
    check(
        &format!(
            "Unmerged paths:\n  (use \"git add\")\n\tboth modified:   a.py\n\n\
             Untracked files:\n{snapshots}\tsrc/new.py\n"
        ),
        "
unmerged, both modified (1): a.py
untracked (51): s0.tmp, s1.tmp, s2.tmp, s3.tmp, +46 more; src/new.py
",
    );
}

#[test]
fn git_log_shows_twenty_commits_and_counts_the_rest() {
    let commit = |n| {
        format!(
            "commit abc{n:04}00ffff\nAuthor: Ada <a@example.com>\n\
             Date:   Fri Mar 6 09:46:40 2026 +0000\n\n    Step {n}\n"
        )
    };
    let shown = lines(1..20, |n| format!("abc{n:04}00 2026-03-06 Step {n}"));
    check(
        &lines(0..25, commit),
        &format!("abc000000 2026-03-06 Step 0 (by Ada)\n{shown}[… 5 more commits from line 321]\n"),
    );
}

fn rspec(printed: &str) -> String {
    format!(
        "
Cart
  when empty
    raises an error at checkout
{printed}    costs nothing
  rounds (FAILED - 1)

Failures:

  1) Cart rounds
     Failure/Error: expect(total).to eq(81)

       expected: 81
            got: 82
     # ./spec/cart_spec.rb:12:in `block (2 levels) in <top (required)>'

Finished in 0.02 seconds (files took 0.1 seconds to load)
3 examples, 1 failure
"
    )
}

#[test]
fn rspec_drops_its_roll_call_and_keeps_the_failure_and_what_was_printed() {
    let reduced = after_passes(&rspec("cache is cold\n"));
    assert!(
        !reduced.contains("checkout") && !reduced.contains("costs"),
        "{reduced}"
    );
    let facts = [
        "cache is cold",
        "FAILED Cart rounds",
        "got: 82",
        "cart_spec.rb:12",
        "3 examples",
    ];
    assert!(facts.iter().all(|fact| reduced.contains(fact)), "{reduced}");
}

#[test]
fn an_outline_with_more_lines_than_examples_is_no_roll_call() {
    assert!(after_passes(&rspec("    disk is full\n")).contains("disk is full"));
}

fn after_passes(output: &str) -> String {
    crate::reduce(&(lines(0..200, |n| format!("test case_{n} ... ok")) + output))
}
