//! What the plan gate asks about.

use serde_json::{Value, json};

use crate::harness::Sandbox;
use crate::serve::call;

/// Compares what a step needs approval for, when the plan names `src/a.py` and `docs`.
#[track_caller]
fn check(mut step: Value, expected: &str) {
    step["approved"] = json!(["src/a.py", "./docs/"]);
    let verdict = call(&Sandbox::new(&[]), "extension/gate", step.clone());
    let lists = [&verdict["files"], &verdict["actions"]];
    let items = lists.iter().flat_map(|list| list.as_array().unwrap());
    let items: Vec<&str> = items.map(|item| item.as_str().unwrap()).collect();
    assert_eq!(items.join(", "), expected, "{step}");
}

#[track_caller]
fn check_command(command: &str, expected: &str) {
    check(json!({"command": command}), expected);
}

#[test]
fn an_edit_passes_only_inside_the_plan() {
    check(json!({"paths": ["src/a.py", "docs/new/page.md"]}), "");
    check(json!({"paths": ["a.py"], "folder": "src"}), "");
    check(
        json!({"paths": ["src/a.pyi", "docs2/a"]}),
        "docs2/a, src/a.pyi",
    );
    check(json!({"paths": ["docs/../src/b.py"]}), "src/b.py");
    #[cfg(unix)]
    check(json!({"paths": ["/elsewhere/a.py"]}), "/elsewhere/a.py");
}

#[test]
fn publishing_is_noticed_wherever_it_stands() {
    check_command("git add -A && git commit -m 'a; b'", "a commit");
    check_command("cd src\nGIT_TRACE=1 /usr/bin/git -C .. push", "a push");
    check_command("if true; then timeout 60 git push; fi", "a push");
    check_command("bash -lc \"gh pr create --fill\"", "a pull request");
    check_command("url=$(glab mr create)", "a pull request");
}

#[test]
fn talk_of_publishing_is_not_publishing() {
    check_command("git log --grep commit | grep push # git push", "");
    check_command("echo 'git push' && gh pr view 3 && git stash push", "");
    check_command("cat <<'END'\ngit push > b.py\nEND\nls", "");
}

#[test]
fn the_common_ways_to_edit_from_a_shell_count_as_edits() {
    check_command("cat > src/b.py <<END\nx\nEND\ngit push", "src/b.py, a push");
    check_command("cd src && sed -i 's/a/b/' a.py b.py", "src/b.py");
    check_command(
        "perl -pi -e 's/a/b/' b.pl; echo x | tee -a log",
        "b.pl, log",
    );
    check_command("cp src/b.py docs/b.py; rm -rf build", "build");
    check_command("sed -n 1p b.py 2>&1 >/dev/null <b.py >$TMPDIR/out", "");
}

#[test]
fn an_unfinished_command_is_read_as_far_as_it_goes() {
    check_command("git push 'a", "a push");
    check_command("echo \"é\\", "");
    check_command("cat <<END > ", "");
}
