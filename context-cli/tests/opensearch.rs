//! Pushes repositories to a real OpenSearch on loopback, and compares its matches with a scan's.
//!
//! The node takes about a minute to start, so this is one test, which `scripts/test-outside.sh` runs by name.
#![allow(clippy::unwrap_used)]

#[allow(dead_code, reason = "this test needs only part of it")]
#[path = "it/harness.rs"]
mod harness;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use harness::{Outcome, Sandbox};
use tempfile::TempDir;

const START_LIMIT: Duration = Duration::from_secs(600);
const REPOSITORIES: [&str; 3] = ["billing", "mailer", "bulk"];
const SEARCHES: [&str; 7] = [
    "-F invoice.paid",
    "-i 'SEND_?receipt'",
    r"'^def \w+\(|function (send|void)'",
    "-F '€ \"x*\\'",
    "-iw 'kelvins'",
    r"'row 1\d7\b'",
    "'^.$'",
];

struct Node {
    child: Child,
    url: String,
    folder: TempDir,
}

impl Node {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let log = File::create(folder.path().join("log")).unwrap();
        let mut command = Command::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../scripts/opensearch-node.sh"
        ));
        command
            .arg(folder.path())
            .arg(port.to_string())
            .stdout(log.try_clone().unwrap())
            .stderr(log);
        let mut node = Self {
            child: command.spawn().unwrap(),
            url: format!("http://127.0.0.1:{port}"),
            folder,
        };
        let start = Instant::now();
        while !node.log().contains("] started") {
            let is_running = node.child.try_wait().unwrap().is_none();
            assert!(
                is_running && start.elapsed() < START_LIMIT,
                "OpenSearch did not start:\n{}",
                node.log()
            );
            std::thread::sleep(Duration::from_millis(250));
        }
        node
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Some repositories, and an empty folder `desk` from which they are known only through the corpus.
struct Organisation(Sandbox);

impl Organisation {
    fn new(node: &Node) -> Self {
        let corpus = format!(
            "[[corpus]]\nkind = \"opensearch\"\nurls = [\"{}\"]\ntimeout_seconds = 120\n",
            node.url
        );
        let sandbox = Sandbox::new(&[
            ("config/corpora.toml", &corpus),
            ("desk/.keep", ""),
            (
                "billing/invoice.py",
                "TOPIC = 'invoice.paid'\n\ndef settle_invoice(card):\n    # Rejects an expired card.\n    pass\n",
            ),
            (
                "billing/api.py",
                "from invoice import settle_invoice\n\nsettle_invoice(None)\n",
            ),
            (
                "billing/notes [old].md",
                "\u{feff}café € \"x*\\ invoiceXpaid\r\n\u{212a}elvin\u{17f}\r\nx\r\n",
            ),
            ("billing/logo.bin", "invoice.paid\0"),
            (
                "mailer/app/receipts.ts",
                "bus.on('invoice.paid');\nexport function sendReceipt() {}\n",
            ),
            ("bulk/0.txt", "row 107\n"),
        ]);
        let organisation = Self(sandbox);
        for name in REPOSITORIES {
            organisation.run(&format!("git -C {name} init --quiet"));
            organisation.commit(name);
        }
        organisation
    }

    fn line(command: &str) -> String {
        format!("export CTX_CONFIG_DIR=$PWD/config GIT_CONFIG_GLOBAL=/dev/null; {command}")
    }

    #[track_caller]
    fn run(&self, command: &str) -> Outcome {
        let outcome = self.0.run(&Self::line(command));
        assert!(
            matches!(outcome.status, Some(0 | 1)),
            "{command}\n{outcome:?}"
        );
        outcome
    }

    fn commit(&self, name: &str) {
        let identity = "-c user.name=test -c user.email=test@example.com";
        self.run(&format!(
            "cd {name} && git add --all && git {identity} commit --quiet -m Change"
        ));
    }

    fn push(&self, name: &str) -> String {
        self.run(&format!("ctx --root {name} corpus push")).stdout
    }

    /// A remote answer, with the commit taken out of each address.
    fn remotely(&self, command: &str) -> String {
        let outcome = self.run(&format!("ctx --root desk {command} --remote"));
        let mut text = outcome.stdout + &outcome.stderr;
        for name in REPOSITORIES {
            let commit = self
                .run(&format!("git -C {name} rev-parse --short=10 HEAD"))
                .stdout;
            text = text.replace(&format!("{name}@{}", commit.trim()), name);
        }
        text
    }

    #[track_caller]
    fn assert_matches_equal_a_scan(&self) {
        let sorted = |text: String| {
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            lines.sort();
            lines
        };
        let mut total = 0;
        for search in SEARCHES {
            let local = self.run(&format!(
                "ctx --root billing --root mailer --root bulk search --all {search}"
            ));
            total += local.stdout.lines().count();
            assert_eq!(
                sorted(self.remotely(&format!("search --all {search}"))),
                sorted(local.stdout),
                "{search}"
            );
        }
        assert!(total >= SEARCHES.len());
    }
}

#[test]
fn a_corpus_answers_as_its_checkouts_would() {
    let node = Node::start();
    let organisation = Organisation::new(&node);
    for name in REPOSITORIES {
        organisation.push(name);
    }
    organisation.assert_matches_equal_a_scan();
    each_kind_of_question_is_answered(&organisation);
    the_worktree_wins(&organisation);
    a_later_push_sends_only_the_change(&organisation);
    an_interrupted_push_is_finished_by_the_next(&organisation);

    organisation.run("git -C mailer remote add origin git@example.com:shop/mailer.git");
    assert!(
        organisation
            .push("mailer")
            .starts_with("The corpus holds shop/mailer at")
    );

    drop(node);
    let outcome = organisation.run("ctx --root billing search --remote TOPIC");
    assert!(
        outcome.stdout.starts_with("invoice.py:1") && outcome.stdout.contains("cannot be reached"),
        "{outcome:?}"
    );
}

fn each_kind_of_question_is_answered(organisation: &Organisation) {
    for (command, expected) in [
        ("find 'the receipts file'", "mailer/app/receipts.ts"),
        (
            "symbol sendReceipt",
            "mailer/app/receipts.ts:2  export function sendReceipt()",
        ),
        (
            "ask who calls settle_invoice",
            "billing/api.py:3  settle_invoice(None)",
        ),
        (
            "ask where are expired cards rejected",
            "billing/invoice.py:",
        ),
    ] {
        let text = organisation.remotely(command);
        assert!(
            text.contains(expected) && !text.contains("partial"),
            "{command}\n{text}"
        );
    }
    let listed = organisation
        .run("ctx --root desk find --remote receipts.ts")
        .stdout;
    let read = organisation
        .run(&format!("ctx --root desk read {}:2-2", listed.trim()))
        .stdout;
    assert!(
        read.ends_with("2\texport function sendReceipt() {}\n"),
        "{read}"
    );
}

fn the_worktree_wins(organisation: &Organisation) {
    organisation.0.write(
        "billing/invoice.py",
        "TOPIC = 'invoice.settled'\n\ndef void_invoice():\n    pass\n",
    );
    let files = organisation
        .run("ctx --root billing search --remote --all -lF invoice.paid")
        .stdout;
    assert!(
        files.starts_with("mailer@") && files.lines().count() == 1,
        "{files}"
    );
}

fn a_later_push_sends_only_the_change(organisation: &Organisation) {
    organisation.run("cd billing && rm api.py && mv 'notes [old].md' notes.md");
    organisation.commit("billing");
    assert!(
        organisation
            .push("billing")
            .ends_with(": 2 sent, 2 removed.\n")
    );
    assert!(
        organisation
            .push("billing")
            .ends_with(": 0 sent, 0 removed.\n")
    );
    organisation.assert_matches_equal_a_scan();
}

fn an_interrupted_push_is_finished_by_the_next(organisation: &Organisation) {
    for number in 1..=4_000 {
        organisation
            .0
            .write(&format!("bulk/{number}.txt"), &format!("row {number}\n"));
    }
    organisation.commit("bulk");
    let mut push = organisation
        .0
        .command(&Organisation::line("exec ctx --root bulk corpus push"))
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(push.stderr.take().unwrap()).lines();
    assert_eq!(
        progress.next().unwrap().unwrap(),
        "Pushed 500 of 4000 changes"
    );
    push.kill().unwrap();
    push.wait().unwrap();

    let report = organisation.push("bulk");
    assert!(!report.contains("4000 sent"), "{report}");
    organisation.assert_matches_equal_a_scan();
    assert_eq!(
        organisation.remotely("search --all -l row").lines().count(),
        4_001,
        "every page is fetched"
    );
}
