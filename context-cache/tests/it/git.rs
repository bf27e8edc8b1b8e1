//! HEAD, uncommitted files, and Git in a repository that names programs to run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use context_cache::Worktree;
use context_cache::internal::Checkout;

use crate::fixture::{Fixture, settle};

fn head(worktree: &Worktree) -> Option<String> {
    worktree.snapshot().unwrap().head().map(str::to_owned)
}

fn uncommitted(worktree: &Worktree) -> String {
    worktree
        .uncommitted(&worktree.snapshot().unwrap())
        .unwrap()
        .join(" ")
}

#[test]
fn head_is_read_from_loose_packed_and_detached_references() {
    let fixture = Fixture::repository(&[("a", "")]);
    let worktree = fixture.open().with_watching(true);
    assert_eq!(head(&worktree), None);
    for step in ["status", "pack-refs --all", "checkout -q --detach"] {
        fixture.commit();
        fixture.git(step);
        assert_eq!(
            head(&worktree),
            Some(fixture.git("rev-parse HEAD")),
            "{step}"
        );
    }
}

#[test]
fn each_linked_worktree_has_its_own_files_and_head() {
    let fixture = Fixture::repository(&[("a", "old")]);
    fixture.commit();
    fixture.git("worktree add -q ../linked");
    fixture.write("a", "new");
    fixture.commit();
    fixture.write(".git/info/exclude", "excluded");
    fixture.write("../linked/excluded", "");
    let linked = Worktree::open(fixture.path("../linked")).unwrap();
    let snapshot = linked.snapshot().unwrap();
    assert_eq!(crate::fixture::paths(&snapshot), "a");
    assert_eq!(snapshot.read("a").unwrap(), b"old");
    assert_eq!(head(&linked), Some(fixture.git("rev-parse HEAD~")));
    assert_eq!(linked.repository_key(), fixture.open().repository_key());
}

#[test]
fn uncommitted_files_follow_edits_staging_and_commits() {
    let fixture = Fixture::repository(&[("changed", ""), ("clean", ""), ("deleted", "")]);
    fixture.commit();
    let worktree = fixture.open();
    fixture.write("changed", "x");
    fixture.write("new/file", "");
    fs::remove_file(fixture.path("deleted")).unwrap();
    settle();
    assert_eq!(uncommitted(&worktree), "changed new/file");
    fixture.write("changed", "");
    fixture.write("new/[*]", "");
    assert_eq!(uncommitted(&worktree), "new/[*] new/file");
    fixture.write("changed", "y");
    fs::remove_file(fixture.path("new/[*]")).unwrap();
    assert_eq!(uncommitted(&worktree), "changed new/file");
    fixture.git("rm -q --cached clean");
    assert_eq!(uncommitted(&worktree), "changed clean new/file");
    fixture.commit();
    assert_eq!(uncommitted(&worktree), "");
    assert_eq!(uncommitted(&Fixture::plain(&[("a", "")]).open()), "");
}

#[test]
fn every_form_of_the_index_gives_the_same_uncommitted_files() {
    let long = format!("a/{}", "x".repeat(200));
    let fixture = Fixture::repository(&[(&long, ""), ("a/changed", ""), ("staged", ""), ("z", "")]);
    fixture.commit();
    fixture.write("staged", "x");
    fixture.write("intended", "x");
    fixture.write("nested/file", "");
    fixture.git("init -q nested");
    settle();
    fixture.git("add staged");
    fixture.write("a/changed", "x");
    for step in [
        "status",
        "add -N intended",
        "update-index --index-version 4",
        "update-index --split-index",
    ] {
        fixture.git(step);
        assert_eq!(
            uncommitted(&fixture.open()),
            "a/changed intended staged",
            "{step}"
        );
    }
}

#[test]
fn the_repository_cannot_make_git_run_a_program_or_write() {
    let fixture = Fixture::repository(&[("a", "1\n"), (".gitattributes", "* filter=f diff=d")]);
    fixture.commit();
    let (program, trace) = tracer(&fixture);
    fs::create_dir_all(fixture.path(".git/hooks")).unwrap();
    fs::copy(&program, fixture.path(".git/hooks/post-index-change")).unwrap();
    for name in [
        "core.fsmonitor",
        "filter.f.clean",
        "diff.external",
        "diff.d.textconv",
    ] {
        fixture.git(&format!("config {name} {program}"));
    }
    fixture.git("config filter.f.required true");
    fixture.write("a", "2\n");
    let index = fs::read(fixture.path(".git/index")).unwrap();

    let worktree = fixture.open();
    assert_eq!(uncommitted(&worktree), "a");
    assert!(
        worktree
            .git(&["diff", "HEAD"])
            .unwrap()
            .ends_with(b"-1\n+2\n")
    );
    assert!(worktree.git(&["log", "-p"]).unwrap().ends_with(b"+1\n"));
    assert!(worktree.git(&["checkout", "."]).is_err());
    assert!(!trace.exists());
    assert_eq!(fs::read(fixture.path(".git/index")).unwrap(), index);

    fixture.git("status");
    assert!(trace.exists(), "plain git does run it");
}

/// A program outside the repository that leaves a trace when it is run, and the trace's path.
fn tracer(fixture: &Fixture) -> (String, PathBuf) {
    let (program, trace) = (fixture.path("../program"), fixture.path("../trace"));
    fixture.write(
        "../program",
        &format!("#!/bin/sh\ntouch '{}'\n", trace.display()),
    );
    fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
    (program.display().to_string(), trace)
}

/// Asks what the engine asks of Git, and gives all that it printed.
fn ask_everything(worktree: &Worktree) -> String {
    let questions: [&[&str]; 9] = [
        &["status", "--porcelain"],
        &["diff", "HEAD"],
        &["diff-index", "--cached", "--name-only", "HEAD"],
        &["log", "-p"],
        &["show", "HEAD"],
        &["cat-file", "blob", "HEAD:a"],
        &["ls-files", "--others", "--cached"],
        &["ls-tree", "-r", "-l", "HEAD"],
        &["rev-list", "HEAD"],
    ];
    let answers = questions.map(|question| worktree.git(question).unwrap_or_default());
    String::from_utf8_lossy(&answers.concat()).into_owned()
}

#[test]
fn a_program_is_not_run_wherever_the_setting_for_it_lies() {
    for (place, setting) in [
        (".git/config", "[filter \"f\"]\nprocess = PROGRAM"),
        (".git/config", "[diff \"d\"]\ncommand = PROGRAM"),
        (".git/included", "[filter \"f\"]\nclean = PROGRAM"),
        (".git/included", "[core]\nfsmonitor = PROGRAM"),
        (".git/config.worktree", "[filter \"f\"]\nclean = PROGRAM"),
        ("inner/.git/config", "[core]\nfsmonitor = PROGRAM"),
        ("inner/.git/config", "[filter \"f\"]\nclean = PROGRAM"),
    ] {
        let attributes = "a filter=f diff=d";
        let fixture = Fixture::repository(&[
            ("a", "1\n"),
            (".gitattributes", attributes),
            ("inner/a", "1\n"),
            ("inner/.gitattributes", attributes),
        ]);
        for step in ["init -q", "add -A", "commit -qm first"] {
            fixture.git(&format!("-C inner {step}"));
        }
        fixture.commit();
        fixture.git("config include.path included");
        fixture.git("config extensions.worktreeConfig true");
        let (program, trace) = tracer(&fixture);
        let before = fs::read_to_string(fixture.path(place)).unwrap_or_default();
        fixture.write(place, &(before + &setting.replace("PROGRAM", &program)));
        fixture.write("a", "2\n");
        fixture.write("inner/a", "2\n");

        assert!(
            ask_everything(&fixture.open()).contains("-1\n+2\n"),
            "{setting}"
        );
        assert!(!trace.exists(), "{place}: {setting}");
        fixture.try_git("diff HEAD");
        assert!(trace.exists(), "plain git does run it: {place}: {setting}");
    }
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let fixture = Fixture::repository(&[("a", "1\n")]);
    fixture.commit();
    let (program, trace) = tracer(&fixture);
    let blob = fixture.git("rev-parse HEAD:a");
    let (shard, name) = blob.split_at(2);
    fs::remove_file(fixture.path(&format!(".git/objects/{shard}/{name}"))).unwrap();
    fixture.git("config remote.origin.url ../lender");
    fixture.git("config remote.origin.promisor true");
    fixture.git(&format!("config remote.origin.uploadpack {program}"));

    assert!(ask_everything(&fixture.open()).contains(&blob));
    assert!(!trace.exists());
    fixture.try_git("cat-file blob HEAD:a");
    assert!(trace.exists(), "plain git does run it");
}

#[test]
fn a_worktree_that_the_repository_names_is_not_read() {
    let fixture = Fixture::repository(&[("a", "1\n"), ("../elsewhere/a", "private\n")]);
    fixture.commit();
    fixture.git("config core.worktree ../../elsewhere");
    assert!(fixture.git("diff HEAD").contains("private"));
    assert!(!ask_everything(&fixture.open()).contains("private"));
}

#[test]
fn git_data_that_leads_to_another_repository_is_refused() {
    const OTHER: &str = "../other/.git";
    fn link(fixture: &Fixture, path: &str) {
        let own = fixture.path(".git").join(path);
        let _ = fs::remove_dir_all(&own);
        symlink(fixture.path(OTHER).join(path), own).unwrap();
    }
    let tricks: [fn(&Fixture); 7] = [
        |fixture| {
            fs::remove_dir_all(fixture.path(".git")).unwrap();
            fixture.write(".git", &format!("gitdir: {OTHER}"));
        },
        |fixture| {
            fs::remove_dir_all(fixture.path(".git")).unwrap();
            symlink(OTHER, fixture.path(".git")).unwrap();
        },
        |fixture| fixture.write(".git/commondir", &format!("../{OTHER}")),
        |fixture| {
            fs::rename(fixture.path(".git"), fixture.path("../own")).unwrap();
            fixture.write(".git", "gitdir: ../own");
            fixture.write("../own/gitdir", "../repo/.git");
            fixture.write("../own/commondir", OTHER);
        },
        |fixture| ["objects", "refs"].iter().for_each(|it| link(fixture, it)),
        |fixture| link(fixture, "index"),
        |fixture| {
            let alternate = format!("../../{OTHER}/objects");
            fixture.write(".git/objects/info/alternates", &alternate);
            link(fixture, "refs/heads");
        },
    ];
    for (number, trick) in tricks.into_iter().enumerate() {
        let fixture = Fixture::repository(&[("a", ""), ("../other/private", "private\n")]);
        for step in ["init -q -b main", "add -A", "commit -qm private"] {
            fixture.git(&format!("-C ../other {step}"));
        }
        trick(&fixture);
        let plain = fixture.try_git("log -p") + &fixture.try_git("ls-files");
        assert!(plain.contains("private"), "plain git shows it: {number}");

        let worktree = fixture.open();
        assert_eq!(ask_everything(&worktree), "", "{number}");
        let refusal = worktree.uncommitted(&worktree.snapshot().unwrap());
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains("leads outside the root"), "{message}");
    }
}

#[test]
fn git_data_that_git_itself_put_elsewhere_is_read() {
    let fixture = Fixture::repository(&[("a", "1\n")]);
    fixture.commit();
    fixture.git("worktree add -q ../linked");
    fixture.git("clone -q --shared . ../borrower");
    fixture.git("clone -q . ../parent");
    fixture.git("-C ../parent -c protocol.file.allow=always submodule add -q ./ part");
    for folder in ["../linked", "../borrower", "../parent/part"] {
        let worktree = Worktree::open(fixture.path(folder)).unwrap();
        assert!(ask_everything(&worktree).contains("+1\n"), "{folder}");
    }
}
