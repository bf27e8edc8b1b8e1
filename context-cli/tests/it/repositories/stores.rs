//! One cache under many processes and under damage, and a client that goes away.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{COMMIT, Server, answer, places, sh};
use crate::harness::Sandbox;

const SOURCE: &str = "def save():\n    pass\n";

#[test]
fn two_servers_and_one_shot_calls_share_a_cache_while_files_change() {
    let project = Sandbox::new(&[("a.py", SOURCE)]);
    sh(&project, &format!("git init -q && {COMMIT}"));
    let project = &project;
    thread::scope(|scope| {
        for worker in 0..4 {
            scope.spawn(move || {
                let start = || Server::start(project, "CTX_INDEX=always exec ctx serve");
                let mut server = (worker < 2).then(start);
                for round in 1..8 {
                    let name = format!("name_{worker}_{round}");
                    let text = format!("{}def {name}(): pass\n", "\n".repeat(round - 1));
                    project.write(&format!("{worker}.py"), &text);
                    let found = match &mut server {
                        Some(server) => server.call("symbol", json!({"name": name})),
                        None => answer(
                            project,
                            &format!("ctx index >&2 && ctx --json symbol {name}"),
                        ),
                    };
                    assert_eq!(places(&found), format!("{worker}.py:{round}"), "{found}");
                }
            });
        }
    });
}

#[test]
fn a_damaged_cache_changes_no_answer() {
    let project = Sandbox::new(&[("a.py", SOURCE), ("b.py", "from a import save\nsave()\n")]);
    let ask = || {
        sh(
            &project,
            "CTX_INDEX=always ctx ask save && ctx locate 'save it'",
        )
    };
    let sound = ask();
    for damage in [
        "for file in */*/*; do echo garbage > $file; done",
        "for file in */*/*; do echo garbage >> $file; done",
        "for file in */*/*; do rm $file && mkfifo $file; done",
        "for file in */*/* */tally; do rm $file && mkdir $file; done",
        "for folder in */?; do rm -r $folder && touch $folder; done",
        "for folder in *; do rm -r $folder && touch $folder; done",
    ] {
        sh(&project, &format!("cd ../cache && {damage}"));
        assert_eq!([ask(), ask()], [&*sound; 2], "{damage}");
    }
}

#[test]
fn both_stores_are_private_whatever_the_umask() {
    let project = Sandbox::new(&[("a.py", SOURCE)]);
    let work = "ctx index && ctx --session s ask save && ctx --session s run -- echo a \
                && ctx run -- echo b && ctx --session s session handoff";
    sh(&project, &format!("umask 0 && {work}"));
    let open = "find ../cache ../state -type d ! -perm 700 -o -type f ! -perm 600";
    assert_eq!(sh(&project, open), "");
}

#[test]
fn a_server_exits_when_its_client_stops_reading_or_writing() {
    let project = Sandbox::new(&[("a.py", SOURCE)]);
    let initialize = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
        "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"},
    }});
    for (command, stops_reading) in [
        ("serve", false),
        ("serve", true),
        ("mcp", false),
        ("mcp", true),
    ] {
        let mut server = project
            .command(&format!("exec ctx {command}"))
            .spawn()
            .unwrap();
        server.stdout.take_if(|_| stops_reading);
        let request = format!("{initialize}\n");
        std::io::Write::write_all(server.stdin.as_mut().unwrap(), request.as_bytes()).unwrap();
        server.stdin.take_if(|_| !stops_reading);
        let start = Instant::now();
        while server.try_wait().unwrap().is_none() {
            if start.elapsed() > Duration::from_secs(60) {
                server.kill().unwrap();
                panic!("{command} stays up; stops reading: {stops_reading}");
            }
            thread::sleep(Duration::from_millis(20));
        }
    }
}

#[test]
fn a_state_folder_that_cannot_be_written_costs_one_warning() {
    let project = Sandbox::new(&[("a.py", SOURCE), ("../state", "a file, not a folder")]);
    let ran = project.run("ctx --session s run -- sh -c 'echo ran; exit 3'");
    assert_eq!((ran.status, &*ran.stdout), (Some(3), "ran\n"));
    assert!(
        ran.stderr.lines().count() == 1 && ran.stderr.contains("Not a directory"),
        "{ran:?}"
    );
    let asked = sh(&project, "ctx --session s ask save");
    assert!(
        asked.contains("def save") && asked.matches("Not a directory").count() == 1,
        "{asked}"
    );
    assert_eq!(
        project.run("ctx --session s session note goal a").status,
        Some(2)
    );
}

#[test]
fn recall_says_when_a_run_was_cut() {
    let project = Sandbox::new(&[]);
    // No file may grow past 64 blocks, and the signal for that is ignored.
    let ran = project.run("trap '' XFSZ; ulimit -f 64; ctx run -- seq 100000");
    assert!(
        ran.stdout.contains("100000") && ran.stderr.contains("File too large"),
        "{ran:?}"
    );
    for query in ["--lines 7", "-E '^99999$'"] {
        let found = project.run(&format!("ctx recall {query}")).stdout;
        assert!(found.contains("cut short"), "{found}");
    }
}
