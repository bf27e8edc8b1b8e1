//! Files that are huge, endless or on one line, and work that must not be done twice.

use std::fs::File;

use super::{answer, places, sh};
use crate::harness::Sandbox;

#[test]
fn a_name_in_a_file_above_the_limits_is_found_and_the_file_is_named_as_skipped() {
    let filler = format!("# {}\n", "x".repeat(1021)).repeat(33 << 10);
    let project = Sandbox::new(&[(
        "table.py",
        &format!("{filler}def unique_name():\n    pass\n"),
    )]);
    for mode in ["off", "always"] {
        let ask = |question| answer(&project, &format!("CTX_INDEX={mode} ctx --json {question}"));
        assert_eq!(places(&ask("search unique_name")), "table.py:33793");
        let definitions = ask("symbol unique_name");
        assert_eq!(definitions["status"], "partial");
        assert!(
            definitions["notes"]
                .to_string()
                .contains("table.py is over"),
            "{definitions}"
        );
    }
}

#[test]
fn a_video_a_bundle_and_a_pipe_leave_every_answer_small() {
    let source = "import clip from './clip.mp4';\nimport { a } from './bundle.min.js';\n\
                  import { b } from './pipe';\nexport function play() { return a(b(clip)); }\n";
    let bundle = format!(
        "{}function rareName(){{}}",
        "var play=function(a){return a};".repeat(160_000)
    );
    let project = Sandbox::new(&[("player.ts", source), ("bundle.min.js", &bundle)]);
    for name in ["clip.mp4", "stream.ts"] {
        File::create(project.root().join(name))
            .unwrap()
            .set_len(240 << 20)
            .unwrap();
    }
    sh(&project, "mkfifo pipe.ts");
    // Less than either large file, so a path that loads one fails.
    let limit = if cfg!(target_os = "linux") {
        "ulimit -d 200000;"
    } else {
        ""
    };
    for (question, expected) in [
        ("search rareName", "function rareName(){}"),
        ("index", "The index covers 4 files"),
        ("search rareName", "function rareName(){}"),
        ("search 'function play'", "player.ts:4"),
        ("ask play", "player.ts:4"),
        ("ask player.ts", "play"),
        ("locate 'play a clip'", "player.ts"),
        ("read bundle.min.js", "var play="),
        ("read clip.mp4", "too large"),
        ("symbol stream.ts", "stream.ts"),
        ("read pipe.ts", "not a regular file"),
        ("search a pipe.ts", "not a regular file"),
    ] {
        let outcome = project.run(&format!("{limit} ctx {question}"));
        let printed = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(
            printed.len() < 10_000,
            "{question}: {} bytes",
            printed.len()
        );
        assert!(printed.contains(expected), "{question}: {outcome:?}");
    }
}

#[test]
fn a_flag_inside_a_pattern_uses_the_index_and_a_full_scan_says_so() {
    let project = Sandbox::new(&[("a", "Needle\n")]);
    for (pattern, backend) in [
        ("-i nEEDLE", "index"),
        ("'(?i)nEEDLE'", "index"),
        ("'N|z'", "text"),
    ] {
        let found = answer(
            &project,
            &format!("CTX_INDEX=always ctx --json search {pattern}"),
        );
        assert_eq!(places(&found), "a:1");
        assert_eq!(found["backends"][0], backend, "{pattern}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_second_question_reads_next_to_nothing_of_what_the_first_read() {
    let project = Sandbox::new(&[
        ("a.py", "def save():\n    pass\n"),
        ("b.py", "def load():\n    pass\n"),
    ]);
    // Under 1 MiB in all, or warming up would read files in the background too.
    let filler = format!("# {}\n", "x".repeat(97)).repeat(100);
    (0..100).for_each(|number| project.write(&format!("lib/{number}.py"), &filler));
    let mut server = super::Server::start(&project, "CTX_INDEX=always exec ctx serve");
    let counters = format!("/proc/{}/io", server.process.id());
    let mut bytes_read_after = |name: &str| -> usize {
        let found = server.call("symbol", serde_json::json!({"name": name}));
        assert_eq!(found["status"], "complete");
        let counters = std::fs::read_to_string(&counters).unwrap();
        counters.split_whitespace().nth(1).unwrap().parse().unwrap()
    };
    let (first, both) = (bytes_read_after("save"), bytes_read_after("load"));
    assert!(
        first > 100 * filler.len() && both - first < first / 20,
        "{first} {both}"
    );
}
