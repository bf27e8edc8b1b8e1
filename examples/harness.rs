//! A complete harness loop around a session, with a script in place of the model.
//!
//! It fixes a bug in a small project of its own, and shows what the model would be given:
//! `cargo run -p context-examples --example harness`.

#![allow(clippy::print_stdout, reason = "the example shows the conversation")]

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use context_router::session::{Budget, Call, Message, Pruning, Topic};
use context_router::{Engine, Exit, Session};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CART: &str = "\
def total(prices):
    \"\"\"The sum to charge, in cents.\"\"\"
    amount = 0
    for price in prices:
        amount += price
    if amount > 10_000:
        amount -= 500
    return amount + 1
";

const TESTS: &str = "\
import unittest
from cart import total


class Totals(unittest.TestCase):
    def test_two_items(self):
        self.assertEqual(total([2, 3]), 5)


for number in range(60):
    setattr(Totals, f'test_empty_{number}', lambda self: total([]))
";

const TEST_COMMAND: &str = "python3 -B -m unittest -v";

/// What a model can ask of the harness.
#[derive(Clone, Copy, Debug)]
enum Step {
    Ask(&'static str),
    Read(&'static str),
    Run(&'static str),
    Edit(&'static str, &'static str, &'static str),
    Note(Topic, &'static str),
    Extend(&'static str),
    /// Not the model's choice: here the context is taken to be full.
    Compact,
}

const SCRIPT: &[Step] = &[
    Step::Note(Topic::Goal, "Charge the exact total"),
    Step::Run(TEST_COMMAND),
    Step::Ask("total"),
    Step::Read("cart.py"),
    Step::Read("cart.py"),
    Step::Extend("whether the extra cent is a fee"),
    Step::Edit("cart.py", "amount + 1", "amount"),
    Step::Read("cart.py"),
    Step::Run(TEST_COMMAND),
    Step::Note(Topic::Decisions, "The extra cent was a typo, not a fee."),
    Step::Compact,
];

struct Harness<'e> {
    root: &'e Path,
    session: Session,
    /// Each turn's id, what the model said, its call and the result.
    turns: Vec<(String, String, Call, String)>,
    next_id: usize,
}

fn main() -> Result<()> {
    let (project, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
    fs::write(project.path().join("cart.py"), CART)?;
    fs::write(project.path().join("test_cart.py"), TESTS)?;
    let builder = Engine::builder().cache_in_memory().state_dir(state.path());
    let engine = builder.open(project.path())?;

    let mut harness = Harness {
        root: engine.root(),
        session: engine.session("fix-total")?,
        turns: Vec::new(),
        next_id: 0,
    };
    // Far below the default, so that this small task meets it.
    harness
        .session
        .begin_phase(Budget::default().with_reads(1))?;
    for step in SCRIPT {
        let request = harness.request()?;
        let pruned = request.iter().filter(|text| text.starts_with("[pruned"));
        println!(
            "> {step:?}  ({} messages, {} pruned)",
            request.len(),
            pruned.count()
        );
        println!("{}", harness.take_turn(*step)?);
    }

    println!(
        "{}\n{}",
        harness.session.ledger(Some("cart.py"))?,
        harness.session.stats()?
    );
    let handoff = harness.session.handoff()?;
    println!("{}", handoff.commit_message());
    print!("{}", engine.session("follow-up")?.take_over(&handoff)?);
    Ok(())
}

impl Harness<'_> {
    /// The messages to send to the model. The history itself is never changed.
    fn request(&mut self) -> Result<Vec<String>> {
        let mut messages = Vec::new();
        for (_, said, call, result) in &self.turns {
            messages.push(Message::assistant(said));
            messages.push(Message::result(call.clone(), result));
        }
        let mut request: Vec<String> = messages.iter().map(|m| m.text().to_owned()).collect();
        // The default prunes far less often than a task of this size needs.
        let pruning = Pruning::default()
            .with_recent_turns(2)
            .with_batch_tokens(100);
        for replacement in self.session.prune(&messages, pruning)? {
            request[replacement.index()] = replacement.text().to_owned();
        }
        Ok(request)
    }

    fn take_turn(&mut self, step: Step) -> Result<String> {
        self.next_id += 1;
        let id = format!("call-{}", self.next_id);
        let (call, result) = self.execute(&id, step)?;
        self.turns
            .push((id, format!("{step:?}"), call, result.clone()));
        Ok(result)
    }

    fn execute(&mut self, id: &str, step: Step) -> Result<(Call, String)> {
        let session = &mut self.session;
        Ok(match step {
            Step::Ask(question) => (
                Call::search(question),
                session.for_call(id).ask(question)?.to_string(),
            ),
            Step::Read(path) => (
                Call::read(path, None),
                session.for_call(id).read([path])?.to_string(),
            ),
            Step::Run(command) => {
                let mut shell = Command::new("sh");
                shell
                    .args(["-c", &format!("{command} 2>&1")])
                    .current_dir(self.root);
                let output = shell.output()?;
                let exit = Exit::from(output.status);
                let reduction = session.reduce(command, exit, &output.stdout);
                (
                    Call::command(command, !exit.passed()),
                    reduction.to_string(),
                )
            }
            Step::Edit(path, old, new) => {
                let file = self.root.join(path);
                fs::write(&file, fs::read_to_string(&file)?.replace(old, new))?;
                session.report(&Call::edit(path), "")?;
                (Call::edit(path), "Edited.\n".to_owned())
            }
            Step::Note(topic, text) => {
                session.note(topic, text)?;
                (Call::Plan, "Noted.\n".to_owned())
            }
            Step::Extend(reason) => {
                session.extend(reason)?;
                (Call::Plan, "Extended.\n".to_owned())
            }
            Step::Compact => {
                self.turns.drain(..self.turns.len().saturating_sub(2));
                session.compacted(self.turns.iter().map(|(id, ..)| id.as_str()))?;
                (
                    Call::Plan,
                    session.for_call(id).rehydrate(1_000)?.to_string(),
                )
            }
        })
    }
}
