//! Long conversations, through `Session::turn`.

use context_router::session::{Call, Message, Pruning};
use context_router::{Engine, Exit, Recall};
use tempfile::TempDir;

use crate::fixture::Project;

fn numbered(changed: &str) -> String {
    let line = |n| match n {
        150 => format!("{changed}\n"),
        n => format!("rate_{n} = {n}\n"),
    };
    (1..=300).map(line).collect()
}

fn project() -> (Project, Engine, TempDir) {
    let state = TempDir::new().unwrap();
    let project = Project::new("//- mail.py\npass\n");
    project.write("shop/cart.py", numbered("discount = 1"));
    let project = project.committed();
    let builder = Engine::builder().language_servers(false).cache_in_memory();
    let engine = builder
        .state_dir(state.path())
        .open(project.root())
        .unwrap();
    (project, engine, state)
}

#[test]
fn finished_work_can_be_recalled_and_a_follow_up_gets_its_changes_back() {
    let (project, engine, _state) = project();
    let mut session = engine.session("s").unwrap();
    let source = numbered("discount = 1");
    let edit = "python3 - <<E\nfolder = 'shop/'\nfile = open(folder + 'cart.py', 'w')\nfile.write(a_long_new_text_with_the_discount)\nE";
    project.write("shop/cart.py", numbered("discount = -1"));
    let mut messages = vec![
        Message::user("Take the discount off the subtotal of the cart before shipping is added"),
        Message::assistant("cat shop/cart.py"),
        Message::result(Call::command("cat shop/cart.py", false), &source),
        Message::assistant(edit),
        Message::result(Call::command(edit, false), ""),
        Message::assistant("Done."),
        Message::user(
            "Explain how a welcome mail is sent whenever someone registers an account, and when its signed verification link expires or gets revoked",
        ),
    ];
    let pruning = Pruning::default().with_calls(true);
    let first = session.turn(&messages, pruning).unwrap();
    let texts = first
        .replacements()
        .iter()
        .map(|it| (it.index(), it.text()));
    assert_eq!(
        Vec::from_iter(texts),
        [
            (2, "[pruned; ctx recall --run 1]"),
            (3, "[pruned; ctx recall --run 2]"),
            (
                4,
                "[pruned: finished work, which edited cart.py; read shop/cart.py; ctx recall --run 3]"
            ),
        ]
    );
    assert_eq!(first.restored(), None);
    let found = session.recall(&Recall::words("a_long_new_text")).unwrap();
    assert!(found.to_string().starts_with("run 2: a call"), "{found}");

    messages.push(Message::assistant("By the mailer."));
    messages.push(Message::user(
        "The discount of the cart should apply to shipping as well as the subtotal",
    ));
    let second = session.turn(&messages, pruning).unwrap();
    assert_eq!(second.replacements(), first.replacements());
    let restored = second.restored().unwrap();
    assert!(restored.starts_with("shop/cart.py:140-160\n"), "{restored}");
    assert!(restored.contains("150\tdiscount = -1\n"));

    messages.push(Message::result(Call::reads(["shop/cart.py"]), restored));
    assert_eq!(session.turn(&messages, pruning).unwrap().restored(), None);
}

#[test]
fn the_parts_of_a_shell_command_are_counted_as_what_they_are() {
    let (_project, engine, _state) = project();
    let mut session = engine.session("s").unwrap();
    let script = "rg rate_1 | head -1; rg -l pass; cd shop && sed -n 1,2p cart.py";
    session.reduce(script, Exit::Code(0), b"a\nb\nrate_1 = 1\nrate_2 = 2\n");
    let stats = session.stats().unwrap();
    assert_eq!(
        (stats.searches, stats.files_opened, stats.source_lines),
        (2, 1, 2)
    );
    assert_eq!(
        (stats.tool_output_tokens, session.used().unwrap().reads()),
        (0, 1)
    );

    let script = Call::command("sed -i s/1/2/ shop/cart.py && pytest", true);
    session.report(&script, "1 failed").unwrap();
    assert_eq!(session.used().unwrap().reads(), 0, "an edit starts a phase");
    assert!(session.stats().unwrap().tool_output_tokens > 0);
    let restored = session.rehydrate(500).unwrap().to_string();
    assert!(restored.starts_with("shop/cart.py:1-2\n") && restored.contains("Last failed"));
}
