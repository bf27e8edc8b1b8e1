//! Random patterns, edits and damage: with an index, a search finds what a scan does.
//!
//! `PROPTEST_CASES` makes them run longer.
#![allow(
    clippy::unwrap_used,
    reason = "a fixture that fails should fail its test"
)]

use std::fs;

use context_cache::{Cache, Worktree};
use context_core::Search;
use context_search::IndexPolicy;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::index::{build, check, on_request, open, padded, stored_files};

const WORDS: [&str; 22] = [
    "ask",
    "ASK",
    "a\u{17f}\u{212a}",
    "save",
    "Save",
    "_",
    " ",
    "\t",
    "\n",
    "\n",
    "\r\n",
    "é",
    "É",
    "вода",
    "ВОДА",
    "\u{1c80}ода",
    "0123",
    "٣٣٣",
    "beef-cafe",
    "(",
    "\u{feff}",
    "zq",
];

fn content() -> impl Strategy<Value = Vec<u8>> {
    let part = prop_oneof![
        40 => select(&WORDS).prop_map(|word| word.as_bytes().to_vec()),
        4 => Just(".........\n".repeat(990).into_bytes()),
        1 => select(vec![&b"\0"[..], b"\xff\xfes\0a\0v\0e\0", b"\xe9"]).prop_map(<[u8]>::to_vec),
    ];
    prop::collection::vec(part, 0..14).prop_map(|parts| parts.concat())
}

fn pattern() -> impl Strategy<Value = String> {
    let words: Vec<String> = WORDS
        .iter()
        .filter(|it| !it.contains('\n'))
        .map(|it| regex_syntax::escape(it))
        .collect();
    let others = [
        "^",
        "$",
        r"\b",
        r"\A",
        r"\z",
        r"\r",
        "(?R:$)",
        ".",
        r"\w",
        r"\d",
        r"\s",
        "[a-f]",
        "[A-Z]",
        "[aé]",
        "[^a]",
        "[ks]",
        r"[\n_]",
        r"(?-u:\xe9)",
        "(?-u:[^a])",
        "as",
        "ve",
        "од",
    ];
    let leaf = prop_oneof![
        select(words),
        select(others.to_vec()).prop_map(str::to_owned)
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        let repeats = select(&["?", "*", "+", "{2}", "{3,}", "{2,4}"]);
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            2 => prop::collection::vec(inner.clone(), 2..6).prop_map(|parts| format!("({})", parts.join("|"))),
            2 => (inner.clone(), repeats).prop_map(|(part, repeat)| format!("(?:{part}){repeat}")),
            1 => inner.prop_map(|part| format!("(?i:{part})")),
        ]
    })
}

fn search() -> impl Strategy<Value = Search> {
    (pattern(), any::<bool>(), 0..10).prop_map(|(pattern, ignore_case, flavour)| {
        let search = Search::regex(pattern).ignore_case(ignore_case);
        match flavour {
            0 => search.whole_word(true),
            1 => search.context(1, 2),
            2 => search.files_only(),
            3 => search.counts(),
            4 => search.glob("!x"),
            _ => search,
        }
    })
}

fn edits() -> impl Strategy<Value = Vec<(&'static str, Option<Vec<u8>>)>> {
    let path = select(&["a", "b", "x/a", "x/b", "x/y/a", "z/a"]);
    prop::collection::vec((path, prop::option::weighted(0.8, content())), 1..5)
}

/// Patterns that reach the planner's own limits: long runs, wide classes, many alternatives.
fn demanding_pattern() -> impl Strategy<Value = String> {
    let class = select(&[
        r"\d",
        r"\w",
        r"\pL",
        r"\p{Greek}",
        ".",
        "[a-z]",
        "[A-Z0-9_]",
        "[0-9a-f:-]",
        "[ \t]",
        "[[:punct:]]",
        "[ksé]",
        "[а-п]",
        "[aя€😀]",
        "[^ -~]",
        "(?-u:[a-c])",
        "[\u{17f}\u{212a}]",
    ]);
    let leaf = prop_oneof![
        4 => "[a-zA-Z0-9_ .(éßǅИ€😀]{1,6}".prop_map(|text| regex_syntax::escape(&text)),
        1 => "[a-z]{190,210}",
        3 => class.clone().prop_map(str::to_owned),
        2 => (class, 0..45).prop_map(|(class, count)| format!("{class}{{{count}}}")),
    ];
    leaf.prop_recursive(4, 12, 4, |inner| {
        let repeats = select(&["?", "*", "+", "{0}", "{2}", "{1,3}", "{3,}?"]);
        prop_oneof![
            4 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            2 => prop::collection::vec(inner.clone(), 2..7).prop_map(|parts| format!("({})", parts.join("|"))),
            2 => (inner.clone(), repeats).prop_map(|(part, repeat)| format!("(?:{part}){repeat}")),
            1 => inner.prop_map(|part| format!("(?i:{part})")),
        ]
    })
}

/// A pattern, which may be any mix of special characters, and a text that is likely to match it.
fn pattern_and_text() -> impl Strategy<Value = (String, String)> {
    let pattern = prop_oneof![
        4 => demanding_pattern(),
        1 => r"(abc|de|[()|?*+#\[\]{}^$\\ 2,-]|\(\?[ixsU]\)){1,9}",
    ];
    pattern.prop_flat_map(|pattern| {
        let text = match proptest::string::string_regex(&format!("(?:{pattern})")) {
            Ok(matching) => matching.boxed(),
            Err(_) => "(abc|de|[ #2]){1,4}".boxed(),
        };
        (Just(pattern), text)
    })
}

#[derive(Clone, Debug)]
enum Damage {
    Overwrite(Index, Vec<u8>),
    Fill(Index, u8),
    Truncate(Index),
    Insert(Index, u8),
    ReplaceByOther(Index),
}

impl Damage {
    fn apply(&self, bytes: &mut Vec<u8>, others: &[Vec<u8>]) {
        let at = |place: &Index| place.index(bytes.len() + 1);
        match self {
            Self::Overwrite(place, new) => {
                let start = at(place);
                bytes[start..]
                    .iter_mut()
                    .zip(new)
                    .for_each(|(old, new)| *old = *new);
            }
            Self::Fill(place, byte) => {
                let start = at(place);
                bytes[..start].fill(*byte);
            }
            Self::Truncate(place) => bytes.truncate(at(place)),
            Self::Insert(place, byte) => bytes.insert(at(place), *byte),
            Self::ReplaceByOther(which) => bytes.clone_from(which.get(others)),
        }
    }
}

fn damage() -> impl Strategy<Value = Damage> {
    let place = any::<Index>;
    prop_oneof![
        (place(), prop::collection::vec(any::<u8>(), 1..2000))
            .prop_map(|(at, new)| Damage::Overwrite(at, new)),
        (place(), select(&[0, 0xff])).prop_map(|(at, byte)| Damage::Fill(at, byte)),
        place().prop_map(Damage::Truncate),
        (place(), any::<u8>()).prop_map(|(at, byte)| Damage::Insert(at, byte)),
        place().prop_map(Damage::ReplaceByOther),
    ]
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn indexed_equals_scanned(rounds in prop::collection::vec((edits(), prop::bool::weighted(0.7), prop::collection::vec(search(), 10)), 3)) {
        let dir = tempfile::tempdir().unwrap();
        let worktree = Worktree::open(dir.path()).unwrap().with_watching(true);
        let indexed = open(&Cache::in_memory(), "main", IndexPolicy::Always);
        for (edits, rebuilds, searches) in rounds {
            for (path, content) in edits {
                let path = dir.path().join(path);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(&path, content.as_deref().unwrap_or_default()).unwrap();
                if content.is_none() {
                    fs::remove_file(path).unwrap();
                }
            }
            let snapshot = worktree.snapshot().unwrap();
            if rebuilds {
                build(&indexed, &snapshot);
            }
            for search in searches {
                check(&indexed, &snapshot, &search);
            }
        }
    }

}

proptest! {
    #![proptest_config(seeded(16))]

    /// Each text is alone in its block, so a plan that asks for too much loses it.
    #[test]
    fn a_plan_keeps_the_block_of_any_match(cases in prop::collection::vec(pattern_and_text(), 8)) {
        let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
        let files: Vec<_> = names.into_iter().zip(cases.iter().map(|(_, text)| text.as_str())).collect();
        let snapshot = padded(&files);
        let indexed = open(&Cache::in_memory(), "main", IndexPolicy::Always);
        for (pattern, _) in &cases {
            check(&indexed, &snapshot, &Search::regex(pattern));
        }
    }

    #[test]
    fn a_damaged_index_gives_the_answers_of_a_scan(damages in prop::collection::vec((any::<Index>(), damage()), 1..4)) {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::open(dir.path());
        let running = on_request(&cache);
        build(&running, &padded(&[("a", "needle"), ("b", "thread"), ("c", "ABCDEFGH")]));
        let snapshot = padded(&[("a", "needle"), ("b", "needle thread"), ("c", "ABCDEFGH")]);
        build(&running, &snapshot);
        let mut files = stored_files(dir.path());
        // The values lie in folders of their own, below the markers.
        files.retain(|file| file.ancestors().nth(3) == Some(dir.path()));
        files.sort();
        let mut contents: Vec<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
        let sound = contents.clone();
        for (which, damage) in damages {
            damage.apply(which.get_mut(&mut contents), &sound);
            fs::write(which.get(&files), which.get(&contents)).unwrap();
        }
        for indexed in [running, on_request(&cache)] {
            for pattern in ["needle", "thread", "[A-Z]{8}"] {
                check(&indexed, &snapshot, &Search::regex(pattern));
            }
        }
        build(&on_request(&cache), &snapshot);
        prop_assert_eq!(check(&on_request(&cache), &snapshot, &Search::literal("needle")), "index: a b");
    }
}
