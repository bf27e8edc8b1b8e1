//! Which files a snapshot holds, and what it reads.

use std::fs;
use std::os::unix::fs::symlink;
use std::time::Instant;

use context_cache::internal::Checkout;
use context_cache::{Error, Worktree};
use context_core::internal::Interrupt;

use crate::fixture::{Fixture, make_pipe, paths};

#[track_caller]
fn check(fixture: &Fixture, expected: &str) {
    for _ in ["cold", "from the saved listing"] {
        let snapshot = fixture.open().snapshot().unwrap();
        assert_eq!(paths(&snapshot), expected);
        assert_eq!(snapshot.parts().gaps, [""; 0]);
    }
}

#[test]
fn the_root_is_the_enclosing_worktree_or_the_folder() {
    let fixture = Fixture::plain(&[("src/a", "")]);
    let root = || {
        Worktree::open(fixture.path("src"))
            .unwrap()
            .root()
            .to_owned()
    };
    assert_eq!(root(), fixture.path("src"));
    fixture.git("init -q");
    assert_eq!(root(), fixture.root);
    for bad in ["missing", "src/a"] {
        assert!(matches!(
            Worktree::open(fixture.path(bad)),
            Err(Error::Root { .. })
        ));
    }
}

#[test]
fn gits_rules_count_only_in_a_repository() {
    let fixture = Fixture::plain(&[(".gitignore", "a"), (".ignore", "b"), ("a", ""), ("b", "")]);
    check(&fixture, ".gitignore .ignore a");
    fixture.git("init -q");
    check(&fixture, ".gitignore .ignore");
}

#[test]
fn stronger_and_nearer_rules_win() {
    let fixture = Fixture::repository(&[
        (".gitignore", "\u{feff}*.log\r\n/top\nbuild/\n[z-a]\n"),
        (".ignore", "!kept.log"),
        ("../.ignore", "/repo/from-above"),
        ("sub/.gitignore", "!near.log"),
    ]);
    fixture.write(".git/info/exclude", "excluded");
    for path in
        "a.log kept.log top excluded from-above build/a sub/near.log sub/top sub/build".split(' ')
    {
        fixture.write(path, "");
    }
    check(
        &fixture,
        ".gitignore .ignore kept.log sub/.gitignore sub/build sub/near.log sub/top",
    );
}

#[test]
fn a_nested_clone_has_its_own_rules_unless_its_folder_is_ignored() {
    let files = [
        (".gitignore", "*.log\nclones"),
        ("lib/a.log", ""),
        ("clones/x/a", ""),
    ];
    let fixture = Fixture::repository(&files);
    fixture.git("init -q lib");
    fixture.git("init -q clones/x");
    check(&fixture, ".gitignore lib/a.log");
}

#[test]
fn links_and_pipes_are_passed_over() {
    let fixture = Fixture::repository(&[("a", "inside"), ("../elsewhere/b", "")]);
    symlink("../elsewhere", fixture.path("out")).unwrap();
    symlink(".", fixture.path("loop")).unwrap();
    symlink("a", fixture.path("alias")).unwrap();
    make_pipe(&fixture.path("pipe"));
    make_pipe(&fixture.path(".gitignore"));
    check(&fixture, "a");

    let worktree = fixture.open();
    worktree.snapshot().unwrap();
    assert_eq!(worktree.skipped_links(), 3);
    assert_eq!(worktree.read_unlisted("loop/alias").unwrap(), b"inside");
    for path in ["out/b", "out/missing", "../elsewhere/b"] {
        assert!(
            matches!(worktree.read_unlisted(path), Err(Error::OutsideRoot { .. })),
            "{path}"
        );
    }
    assert!(matches!(
        worktree.read_unlisted("pipe"),
        Err(Error::Io { .. })
    ));
    assert!(matches!(
        worktree.read_unlisted("missing"),
        Err(Error::NoSuchFile { .. })
    ));
}

#[test]
fn a_file_that_is_swapped_after_the_snapshot_neither_leaks_nor_blocks() {
    let fixture = Fixture::plain(&[
        ("dir/a", "x"),
        ("b", "x"),
        ("c", "x"),
        ("../elsewhere/a", "outside"),
    ]);
    let snapshot = fixture.open().snapshot().unwrap();
    fs::remove_dir_all(fixture.path("dir")).unwrap();
    symlink("../elsewhere", fixture.path("dir")).unwrap();
    fs::remove_file(fixture.path("b")).unwrap();
    symlink("../elsewhere/a", fixture.path("b")).unwrap();
    fs::remove_file(fixture.path("c")).unwrap();
    make_pipe(&fixture.path("c"));
    assert!(snapshot.read("dir/a").is_err());
    assert!(snapshot.read("b").is_err());
    assert_eq!(snapshot.read("c").unwrap_or_default(), b"");
}

#[test]
#[cfg(target_os = "linux")]
fn odd_names_are_listed_and_read_back() {
    use std::os::unix::ffi::OsStrExt;

    let fixture = Fixture::plain(&[("-dash", "x"), ("[id] 'é'/a\nb", "x")]);
    fs::write(
        fixture.root.join(std::ffi::OsStr::from_bytes(b"bad\xff")),
        "x",
    )
    .unwrap();
    check(&fixture, r"-dash bad\xff [id] 'é'/a\x0ab");
    let snapshot = fixture.open().snapshot().unwrap();
    assert!(
        snapshot
            .paths()
            .all(|path| snapshot.read(path).unwrap() == b"x")
    );
}

#[test]
fn a_cache_inside_the_root_is_not_listed() {
    let fixture = Fixture::plain(&[("a", "")]);
    let cache = context_cache::Cache::open(fixture.path("cache"));
    let worktree = Worktree::open(&fixture.root).unwrap().with_cache(&cache);
    worktree.snapshot().unwrap();
    assert_eq!(paths(&worktree.snapshot().unwrap()), "a");
}

#[test]
fn a_deadline_leaves_a_gap_that_the_next_snapshot_fills() {
    let fixture = Fixture::plain(&[("a/b", "")]);
    let worktree = fixture.open().with_watching(true);
    worktree.snapshot().unwrap();
    fixture.write("a/c", "");
    let interrupt = Interrupt {
        deadline: Some(Instant::now()),
        ..Interrupt::default()
    };
    let late = worktree.snapshot_until(&interrupt).unwrap();
    assert_eq!(
        late.parts().gaps,
        ["the deadline passed before all files were listed"]
    );
    interrupt.cancellation.cancel();
    assert!(matches!(
        worktree.snapshot_until(&interrupt),
        Err(Error::Cancelled)
    ));
    assert_eq!(paths(&worktree.snapshot().unwrap()), "a/b a/c");
}
