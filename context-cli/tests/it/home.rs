//! Started in a home folder, which holds the engine's own stores.

use crate::harness::Sandbox;

const AT_HOME: &str =
    "export HOME=\"$PWD\"; unset CTX_CACHE_DIR CTX_STATE_DIR XDG_CACHE_HOME XDG_STATE_HOME;";

#[test]
fn a_home_folder_is_said_to_be_no_project() {
    let sandbox = Sandbox::new(&[("shop/cart.py", "def total(): ...\n")]);
    let at_home = sandbox.run(&format!("{AT_HOME} ctx symbol total")).stdout;
    assert!(
        at_home.contains("shop/cart.py") && at_home.contains("--root"),
        "{at_home}"
    );
    let in_project = sandbox
        .run(&format!("{AT_HOME} ctx --root shop symbol total"))
        .stdout;
    assert_eq!(in_project, "Definition\n  cart.py:1  def total()\n");
}

#[test]
fn the_stores_are_never_searched() {
    let sandbox = Sandbox::new(&[("notes.txt", "needle\n"), (".ignore", "!*\n")]);
    let chosen = "export CTX_CACHE_DIR='my [cache]' CTX_STATE_DIR=\"$PWD/a/state\";";
    for settings in [AT_HOME, &format!("{AT_HOME} {chosen}")] {
        let script = "ctx --session one run -- seq 9000 >/dev/null; ctx ask needle >/dev/null; ctx search -l --all .";
        let outcome = sandbox.run(&format!("{settings} {script} | sort"));
        assert_eq!(outcome.stdout, ".ignore\nnotes.txt\n", "{outcome:?}");
    }
    assert!(sandbox.root().join("a/state").is_dir());
}
