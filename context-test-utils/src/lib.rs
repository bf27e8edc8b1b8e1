//! What the workspace's tests share. It is only ever a development dependency.
//!
//! A fixture is a project in one string, in which `//- PATH` starts each file. [`files`] splits
//! one. With the feature `project`, `Project` parses one in memory for the crates below the engine.
//!
//! ```
//! let fixture = "//- a.py\nimport b\n//- b.py\n";
//! assert_eq!(context_test_utils::files(fixture), [("a.py", "import b\n"), ("b.py", "")]);
//! ```

#[cfg(feature = "project")]
mod project;

#[cfg(feature = "project")]
pub use project::{Project, check};

/// The path and text of each file of a fixture. Whatever precedes the first is ignored.
pub fn files(fixture: &str) -> Vec<(&str, &str)> {
    let files = fixture.split("//- ").skip(1);
    files
        .map(|file| file.split_once('\n').unwrap_or((file, "")))
        .collect()
}

/// The path of a fixture's last file, which is by custom the one under test.
#[track_caller]
pub fn last_path(fixture: &str) -> &str {
    files(fixture).last().expect("a fixture with a file").0
}
