//! Limits of the system, set in a namespace of the test's own so that nothing else meets them.
//!
//! These need `unshare`, and a kernel that lets the user make namespaces.

use serde_json::json;

use super::{Server, places, sh};
use crate::harness::Sandbox;

/// A command line that runs `line` after `set_up`, with its own limits and mounts.
fn isolated(set_up: &str, line: &str) -> String {
    format!("exec unshare --map-root-user --mount sh -ec '{set_up}; {line}'")
}

fn with_folders() -> Sandbox {
    let project = Sandbox::new(&[(".ignore", "ignored\n")]);
    for number in 0..8 {
        project.write(&format!("src/{number}/a"), "");
        project.write(&format!("ignored/{number}/a"), "");
    }
    project
}

fn watches(server: &Server) -> usize {
    let descriptors = std::fs::read_dir(format!("/proc/{}/fdinfo", server.process.id()));
    let details = descriptors
        .unwrap()
        .flat_map(|it| std::fs::read_to_string(it.unwrap().path()));
    details.map(|it| it.matches("inotify wd:").count()).sum()
}

#[test]
#[ignore = "needs unshare"]
fn where_changes_cannot_be_watched_a_server_says_so_once_and_stays_right() {
    for (set_up, cause) in [
        (
            "echo 4 > /proc/sys/user/max_inotify_watches",
            "max_user_watches",
        ),
        (
            "echo 0 > /proc/sys/user/max_inotify_instances",
            "max_user_instances",
        ),
        // Like a network share, it is no file system that is known to report every change.
        ("mount -t ramfs none src/0", "may change with no event"),
    ] {
        let project = with_folders();
        let mut server = Server::start(&project, &isolated(set_up, "exec ctx serve"));
        let first = server.search("needle");
        assert!(first["notes"].to_string().contains(cause), "{first}");
        assert_eq!(watches(&server), 0);
        for number in 1..8 {
            project.write(&format!("src/{number}/a"), &format!("needle{number}"));
            let found = server.search(&format!("needle{number}"));
            assert_eq!(places(&found), format!("src/{number}/a:1"));
            assert_eq!(
                (&found["status"], &found["notes"]),
                (&json!("complete"), &json!([]))
            );
        }
    }
}

#[test]
#[ignore = "needs unshare"]
fn only_searched_folders_are_watched_until_the_tree_outgrows_the_limit() {
    let project = with_folders();
    let set_up = "echo 10 > /proc/sys/user/max_inotify_watches";
    let mut server = Server::start(&project, &isolated(set_up, "exec ctx serve"));
    assert_eq!(server.search("needle")["notes"], json!([]));
    assert_eq!(watches(&server), 10);

    project.write("src/8/a", "needle");
    let found = server.search("needle");
    assert_eq!(places(&found), "src/8/a:1");
    assert!(
        found["notes"].to_string().contains("max_user_watches"),
        "{found}"
    );
    project.write("src/8/a", "\nneedle");
    assert_eq!(places(&server.search("needle")), "src/8/a:2");
}

#[test]
#[ignore = "needs unshare"]
fn a_full_or_read_only_disk_leaves_the_work_to_memory() {
    let project = Sandbox::new(&[("a.py", "def save():\n    pass\n"), ("../cache/.keep", "")]);
    let ask = "CTX_INDEX=always ctx symbol save";
    let mount = "mount -t tmpfs none ../cache -o mode=700";
    for set_up in [
        format!("{mount},ro"),
        format!("{mount},size=4k"),
        format!("{mount},size=40k"),
        format!("{mount},nr_inodes=6"),
        format!("{mount}; {ask} >/dev/null; mount -o remount,ro ../cache"),
    ] {
        let line = format!(
            "{ask}; echo > b.py; cat a.py >> b.py; rm a.py; {ask}; tail -n 2 b.py > a.py; rm b.py"
        );
        let printed = sh(&project, &isolated(&set_up, &line));
        assert!(
            printed.contains("a.py:1-2") && printed.contains("b.py:2-3"),
            "{set_up}: {printed}"
        );
    }
}
