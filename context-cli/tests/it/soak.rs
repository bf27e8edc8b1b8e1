//! A short run of `benches/soak.py`, and one that shows each of its checks failing.

use crate::harness::{Outcome, Sandbox};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/soak.py");
const BINARY: &str = env!("CARGO_BIN_EXE_ctx");

/// Stands in for `ctx`, with one fault for each check.
const FAULTY: &str = r#"#!/bin/sh
case "$*" in
  *" note "*) exit ;;
  *" symbol "*) echo "database is locked" >&2; exit 2 ;;
  *" search "*) ctx "$@" | sed 1d; exit ;;
  *" find "*) sleep 600 </dev/null >/dev/null 2>&1 & ;;
  serve) exec python3 -c '
import subprocess, sys
server, leaked = subprocess.Popen(["ctx", "serve"], stdin=subprocess.PIPE), []
for line in sys.stdin.buffer:
    leaked.append((b"x" * 2_000_000, open("lib.py")))
    server.stdin.write(line)
    server.stdin.flush()
' ;;
esac
exec ctx "$@"
"#;

fn soak(sandbox: &Sandbox, binary: &str, operations: u32) -> Outcome {
    let line = format!("python3 '{SCRIPT}' '{binary}' --operations {operations}");
    sandbox.run(&line)
}

#[test]
#[ignore = "needs Python"]
fn eight_processes_share_a_changing_checkout_and_survive_kills() {
    let outcome = soak(&Sandbox::new(&[]), BINARY, 400);
    assert_eq!(
        outcome.status,
        Some(0),
        "{}{}",
        outcome.stdout,
        outcome.stderr
    );
    for count in [
        "400 operations",
        " kills",
        " changes",
        " notes",
        " pointers",
    ] {
        assert!(outcome.stdout.contains(count), "{}", outcome.stdout);
    }
}

#[test]
#[ignore = "needs Python"]
fn every_check_of_the_soak_can_fail() {
    let sandbox = Sandbox::new(&[("faulty", FAULTY)]);
    sandbox.run("chmod +x faulty");
    let outcome = soak(&sandbox, "faulty", 160);
    assert_eq!(outcome.status, Some(1), "{outcome:?}");
    let failures = [
        ("wrong answer: ", ""),
        ("error: ", "database is locked"),
        ("lost: ", "stored 0 times"),
        ("child left: ", "sleep"),
        ("growth: ", "kB"),
        ("growth: ", "descriptors"),
    ];
    for (kind, detail) in failures {
        let is_it = |line: &str| line.starts_with(kind) && line.contains(detail);
        assert!(
            outcome.stdout.lines().any(is_it),
            "no {kind}{detail} in {outcome:?}"
        );
    }
}
