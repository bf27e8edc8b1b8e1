//! The library prints and parses the commands that these flags define. The two must agree.

use std::time::Duration;

use clap::{CommandFactory, Parser};
use context_router::{Changes, Query, Search, Section};
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::{Cli, Command};
use crate::commands::question::Question;

/// The query that the binary would ask, or `None` if it refuses the command.
fn by_the_binary(command: &str) -> Option<Query> {
    let Cli { global, command } = Cli::try_parse_from(shlex::split(command)?).ok()?;
    let Command::Question(question) = command else {
        return None;
    };
    Some(global.apply(question.into_query(&Ok).ok()?))
}

/// One line of text, rich in what shells and flag parsers treat specially.
fn line() -> impl Strategy<Value = String> {
    prop_oneof![
        r#"[-=a-cé '"\\`$#,*\t]{1,6}"#,
        select(&["--", "--all", "-e", "-", "=", "ctx find x"]).prop_map(String::from),
    ]
}

fn text() -> impl Strategy<Value = String> {
    vec(line(), 1..3).prop_map(|lines| lines.join("\n"))
}

fn lines() -> impl Strategy<Value = Vec<String>> {
    vec(line(), 0..3)
}

prop_compose! {
    fn search()(
        (first, others) in (line(), lines()),
        (paths, globs, types) in (lines(), lines(), lines()),
        [is_literal, ignore_case, whole_word] in any::<[bool; 3]>(),
        (before, after, report) in (0..3usize, 0..3usize, 0..3),
    ) -> Search {
        let new = if is_literal { Search::literal } else { Search::regex };
        let mut search = new(first).ignore_case(ignore_case).whole_word(whole_word);
        search = others.iter().fold(search.context(before, after), Search::or);
        search = paths.iter().fold(search, Search::path);
        search = globs.iter().fold(search, Search::glob);
        search = types.iter().fold(search, Search::file_type);
        match report {
            0 => search,
            1 => search.files_only(),
            _ => search.counts(),
        }
    }
}

fn changes() -> impl Strategy<Value = Changes> {
    let source = prop_oneof![
        Just(Changes::uncommitted()),
        line().prop_map(Changes::since),
        line().prop_map(Changes::commits),
        lines().prop_map(Changes::to),
    ];
    (source, lines()).prop_map(|(changes, limits)| changes.within(limits))
}

fn operation() -> impl Strategy<Value = Query> {
    let of_text: Vec<fn(String) -> Query> = vec![
        Query::ask,
        Query::brief,
        Query::context,
        Query::endpoints,
        Query::find,
        Query::graph,
        Query::history,
        Query::overview,
        Query::references,
        Query::symbol,
        Query::trace,
        Query::trace_up,
    ];
    prop_oneof![
        5 => (select(of_text), text()).prop_map(|(query, text)| query(text)),
        1 => select(vec![Query::graph(""), Query::endpoints("")]),
        1 => (text(), 8..12usize).prop_map(|(task, limit)| Query::locate(task, limit)),
        1 => lines().prop_map(Query::read),
        2 => changes().prop_map(Query::tests),
        4 => search().prop_map(Query::search),
    ]
}

prop_compose! {
    fn query()(
        mut query in operation(),
        [all, explain] in any::<[bool; 2]>(),
        sections in subsequence(&[Section::Call, Section::Dependency, Section::Match], 0..3),
        (terms, focus, remote) in (lines(), of(lines()), of(any::<bool>())),
        (max_tokens, nanoseconds) in (of(any::<usize>()), of(0..1u64 << 46)),
    ) -> Query {
        query = focus.into_iter().fold(query, Query::with_focus);
        query = remote.into_iter().fold(query, Query::with_remote);
        query = max_tokens.into_iter().fold(query, Query::with_max_tokens);
        query = nanoseconds.map(Duration::from_nanos).into_iter().fold(query, Query::with_timeout);
        query.with_all(all).with_explain(explain).with_sections(sections).with_terms(terms)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(16),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_query_means_the_same_to_the_library_and_the_binary(query in query()) {
        let command = query.to_string();
        prop_assert_eq!(command.parse().ok(), Some(query.clone()), "{}", command);
        prop_assert_eq!(by_the_binary(&command), Some(query), "{}", command);
    }
}

/// Every way to write a flag.
fn spellings(flag: &clap::Arg) -> Vec<String> {
    let long = (flag.get_long().into_iter()).chain(flag.get_all_aliases().unwrap_or_default());
    let aliases = flag.get_all_short_aliases().unwrap_or_default();
    let short = flag.get_short().into_iter().chain(aliases);
    (long.map(|name| format!("--{name}")))
        .chain(short.map(|letter| format!("-{letter}")))
        .collect()
}

#[test]
fn the_library_reads_every_flag_of_every_question_as_the_binary_does() {
    let mut cli = Cli::command();
    cli.build();
    let questions = cli.get_subcommands();
    let mut checked = 0;
    for command in questions.filter(|it| Question::is_method(it.get_name())) {
        // A diagram and the help are no answers.
        let flags = command.get_arguments();
        for flag in flags.filter(|it| !matches!(it.get_long(), Some("format" | "help"))) {
            let value = match flag.get_long() {
                Some("section") => "calls,types",
                _ if flag.get_action().takes_values() => "3",
                _ => "",
            };
            for spelling in spellings(flag) {
                let line = format!("ctx {} a {spelling} {value}", command.get_name());
                assert!(by_the_binary(&line).is_some(), "{line}");
                assert_eq!(line.parse().ok(), by_the_binary(&line), "{line}");
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}

#[test]
fn ask_tells_every_other_command_from_a_question() {
    let folder = tempfile::tempdir().expect("a folder");
    let builder = context_router::Engine::builder().cache_in_memory();
    let engine = builder.open(folder.path()).expect("an engine");
    let cli = Cli::command();
    let names = cli.get_subcommands().map(clap::Command::get_name);
    for name in names.filter(|name| !Question::is_method(name)) {
        let error = engine.ask(format!("ctx {name}")).expect_err(name);
        assert!(error.to_string().contains("not a question"), "{name}");
    }
}
