//! The store under damage, pressure and concurrent use.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use context_cache::Cache;
use context_core::internal::{Key, Store};

use crate::fixture::{make_pipe, walk};

fn file_of(dir: &Path, key: Key) -> PathBuf {
    walk(dir)
        .into_iter()
        .find(|path| path.ends_with(key.to_string()))
        .unwrap()
}

#[test]
fn values_outlive_the_cache_and_are_private() {
    let dir = tempfile::tempdir().unwrap();
    let open = || Cache::open(dir.path().join("cache"));
    open().put(Key::of("a"), b"old");
    open().put(Key::of("a"), b"");
    assert_eq!(open().get(Key::of("a")), Some(vec![]));
    assert_eq!(open().get(Key::of("b")), None);
    for path in walk(dir.path()) {
        let mode = path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(mode, if path.is_dir() { 0o700 } else { 0o600 }, "{path:?}");
    }
}

#[test]
fn a_damaged_value_is_absent_and_can_be_stored_again() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, key) = (Cache::open(dir.path()), Key::of("a"));
    cache.put(Key::of("other"), b"another value");
    let other = file_of(dir.path(), Key::of("other"));
    let damages: [&dyn Fn(&Path); 6] = [
        &|file| fs::write(file, "").unwrap(),
        &|file| fs::write(file, [&fs::read(file).unwrap()[..20], b"E"].concat()).unwrap(),
        &|file| {
            let file = fs::File::options().write(true).open(file).unwrap();
            file.set_len(1 << 40).unwrap();
        },
        &|file| fs::rename(&other, file).unwrap(),
        &|file| {
            fs::remove_file(file).unwrap();
            make_pipe(file);
        },
        &|_| fs::remove_dir_all(dir.path()).unwrap(),
    ];
    cache.put(key, b"value");
    for damage in damages {
        damage(&file_of(dir.path(), key));
        assert_eq!(cache.get(key), None);
        cache.put(key, b"value");
        assert_eq!(Cache::open(dir.path()).get(key).unwrap(), b"value");
    }
}

#[test]
fn an_unusable_folder_leaves_the_work_to_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = Cache::open(file.path().join("below a file"));
    cache.put(Key::of("a"), b"value");
    assert_eq!(cache.get(Key::of("a")).unwrap(), b"value");
}

#[test]
fn a_folder_that_others_can_write_to_is_not_read() {
    let dir = tempfile::tempdir().unwrap();
    Cache::open(dir.path()).put(Key::of("a"), b"value");
    let store = walk(dir.path()).pop().unwrap();
    fs::set_permissions(store, fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(Cache::open(dir.path()).get(Key::of("a")), None);
}

#[test]
fn the_size_stays_bounded_and_the_newest_value_is_kept() {
    const LIMIT: u64 = 400_000;
    let dir = tempfile::tempdir().unwrap();
    let memory = Cache::in_memory();
    let opens: [&dyn Fn() -> Cache; 2] = [&|| Cache::open(dir.path()), &|| memory.clone()];
    for open in opens {
        for number in 0..300 {
            open()
                .with_max_bytes(LIMIT)
                .put(Key::of(&number), &[7; 4000]);
        }
        let kept = (0..300).filter(|number| open().get(Key::of(number)).is_some());
        assert!((50..=100).contains(&kept.count()));
        assert!(open().get(Key::of(&299)).is_some());
    }
}

#[test]
fn racing_writers_never_give_a_mixed_value() {
    let dir = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let cache = Cache::open(dir.path());
            scope.spawn(move || {
                for _ in 0..100 {
                    cache.put(Key::of("a"), &[writer; 9000]);
                    let value = cache.get(Key::of("a"));
                    assert!(value.is_none_or(|it| it == [it[0]; 9000]));
                }
            });
        }
    });
    assert!(Cache::open(dir.path()).get(Key::of("a")).is_some());
}

#[test]
fn each_tool_version_has_its_own_answers() {
    let (dir, cache) = (tempfile::tempdir().unwrap(), Cache::in_memory());
    let answer = |version: &str, computed: u8| {
        let worktree = context_cache::Worktree::open(dir.path()).unwrap();
        let worktree = worktree.with_cache(&cache).with_tool_version(version);
        let snapshot = worktree.snapshot().unwrap();
        let answer = worktree.memoize(&snapshot, "question", || Ok::<_, ()>(vec![computed]));
        answer.unwrap()[0]
    };
    assert_eq!([answer("1", 1), answer("2", 2), answer("1", 3)], [1, 2, 1]);
}
