//! What a shell command counts as.

use std::path::Path;

use context_core::internal::shell::Lines;
use context_session::{Call, activity};

#[track_caller]
fn check(script: &str, expected: &str) {
    let activity = activity(&Call::command(script, false), Path::new("/project"));
    let mut parts = Vec::from_iter(activity.reads.iter().map(|read| match read.lines {
        Lines::All => format!("read {}", read.path),
        Lines::Range(first, last) => format!("read {}:{first}-{last}", read.path),
        Lines::Some => format!("read part of {}", read.path),
    }));
    parts.extend((0..activity.searches).map(|_| "search".to_owned()));
    parts.extend(activity.has_other_source.then(|| "source".to_owned()));
    parts.extend(activity.edits.iter().map(|file| format!("edit {file}")));
    parts.extend(activity.runs.iter().map(|run| format!("run {run}")));
    assert_eq!(parts.join("; "), expected);
}

#[test]
fn reads_are_known_by_file_and_lines() {
    check("cat a.py 'b c.py'; echo --", "read a.py; read b c.py");
    check(
        "sed -n '10,20p' a.py && head -n 5 b.py",
        "read a.py:10-20; read b.py:1-5",
    );
    check("nl -ba a.py |\n sed -n 3,4p", "read a.py:3-4");
    check(
        "tail -n 9 a.py; sed -n '1,2p;8,9p' b.py",
        "read part of a.py; read part of b.py",
    );
    check(
        "cat src/{a,b}.py 2>/dev/null",
        "read src/a.py; read src/b.py",
    );
    check("cat /project/a.py /etc/hosts", "read a.py; read /etc/hosts");
    check("cat $(rg -l total) a.py", "read a.py; search; source");
    check("for f in a b; do cat $f; done", "source");
}

#[test]
fn a_change_of_folder_lasts_as_long_as_its_shell() {
    check(
        "cd src; cat a.py; cd ../docs; cat b.md",
        "read src/a.py; read docs/b.md",
    );
    check(
        "(cd a && cat x); (cd b && cat x); cat x",
        "read a/x; read b/x; read x",
    );
}

#[test]
fn a_variable_that_the_script_sets_names_a_file() {
    check(
        "d=src/app; cat ${d}/a.py > $d/b.py; f=c.py; cat $f",
        "read c.py; edit src/app/b.py",
    );
    check("f=$(ls); cat $f $HOME/a", "search; source");
}

#[test]
fn a_pipeline_is_one_thing() {
    check("rg a | grep -v b | head -5 || git grep c", "search; search");
    check("cat a.py | grep total", "search");
    check("git grep -h -A12 total", "search; source");
    check("cat a.json | python3 check.py", "run python3 check.py");
    check("CI=1 timeout 60 pytest -q 2>&1 | tail -5", "run pytest -q");
    check("make > build.log; git status --short", "run make");
}

#[test]
fn edits_are_found_in_flags_redirections_patches_and_scripts() {
    check(
        "sed -i s/a/b/ a.py; cat b.py > c.py",
        "edit a.py; edit c.py",
    );
    check("cat > a.py <<'E'\ncat b.py\nE\nls", "search; edit a.py");
    check("git apply <<E\n--- a/a.py\n+++ b/a.py\nE", "edit a.py");
    let script =
        "python3 - <<'E'\np='src/a.js'\ns='import b from \"lib/b.js\"'\nopen(p,'w').write(s)\nE";
    check(script, "edit src/a.js");
    check(
        "python3 - <<E\nprint(open('a.py').read())\nE",
        "run python3 -",
    );
}
