//! Each rule file has a project in `tests/links`, beside the endpoints and links expected of it.
//! `UPDATE_EXPECT=1` rewrites those.

use std::fs;
use std::path::Path;

use context_core::Confidence;
use context_core::internal::SymbolName;
use context_links::{Direction, Endpoint, Links, Start};
use context_resolve::Resolver;
use context_test_utils::Project;
use expect_test::expect_file;

fn describe(links: &Links<'_, '_>, endpoint: &Endpoint) -> String {
    let mut text = format!("{}:{} {}", endpoint.path(), endpoint.line, endpoint.deed());
    for handler in links.handlers_of(endpoint) {
        text += &format!(" -> {}", handler.qualified_name());
    }
    for link in links.links_from(endpoint) {
        let doubt = if link.confidence == Confidence::Inferred {
            " (inferred)"
        } else {
            ""
        };
        text += &format!(
            "\n  reaches {}:{}{doubt}",
            link.receiver.path(),
            link.receiver.line
        );
    }
    text + "\n"
}

#[test]
fn each_rule_file_finds_the_links_of_its_fixture() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for rules in fs::read_dir(root.join("rules")).unwrap() {
        let fixture = root.join("tests/links").join(rules.unwrap().file_name());
        let project = Project::new(&fs::read_to_string(fixture.with_extension("txt")).unwrap());
        let resolver = Resolver::new(&project);
        let links = Links::new(&resolver);
        let mut found: String = links
            .endpoints()
            .iter()
            .map(|each| describe(&links, each))
            .collect();
        found.extend(links.gaps().iter().map(|gap| format!("{gap}\n")));
        assert!(!found.is_empty(), "{} has no endpoint", fixture.display());
        expect_file![fixture.with_extension("links")].assert_eq(&found);
    }
}

#[test]
fn a_trace_survives_cycles_of_calls_events_mounts_and_constants() {
    let project = Project::new(
        "//- a.js
const bus = new EventEmitter(), a = express.Router(), b = express.Router()
const FIRST = SECOND + SECOND, SECOND = FIRST + FIRST
a.use('/b', b)
b.use('/a', a)
a.get('/ping', ping)
function ping() { bus.emit('pinged'); bus.emit(FIRST); ping() }
function pong() { fetch('/ping') }
bus.on('pinged', pong)
",
    );
    let resolver = Resolver::new(&project);
    let links = Links::new(&resolver);
    let start = Start::Symbol(
        resolver
            .definitions(&SymbolName::parse("pong").unwrap())
            .remove(0),
    );
    for direction in [Direction::Down, Direction::Up] {
        let trace = links.trace(std::slice::from_ref(&start), direction, &[]);
        let remarks: Vec<_> = trace
            .rows
            .iter()
            .filter_map(|(row, _)| row.remark())
            .collect();
        assert!(remarks.contains(&"sends event pinged"), "{remarks:?}");
        assert!(remarks.len() < 12, "{remarks:?}");
    }
}

#[test]
fn minified_code_has_no_endpoints() {
    let bundle = "bus.on('a', () => bus.emit('a'));".repeat(100);
    let project = Project::new(&format!("//- bundle.js\n{bundle}"));
    assert!(Links::new(&Resolver::new(&project)).endpoints().is_empty());
}

/// The labels of a project's endpoints under one rule file, and then the gaps.
fn with_rules(rules: &str) -> Vec<String> {
    let code = "Outbox.drop('bills')\nfetch('/users')";
    let project = Project::new(&format!("//- .ctx/links/a.toml\n{rules}\n//- a.ts\n{code}"));
    let resolver = Resolver::new(&project);
    let links = Links::new(&resolver);
    let labels = links.endpoints().into_iter().map(|each| each.label());
    labels.chain(links.gaps()).collect()
}

const OWN_RULE: &str = "languages = 'typescript'
[channels.mailbox]
[[sends]]
channel = 'mailbox'
call = 'drop'
on = 'Outbox'
key = '{0}'
";

#[test]
fn own_rules_come_first_and_cannot_replace_a_channel() {
    assert_eq!(with_rules(OWN_RULE), ["GET /users", "mailbox bills"]);
    let prefixed = "languages = '*'
[channels.http]
[[sends]]
channel = 'http'
call = 'fetch'
method = 'GET'
key = '/api{0}'";
    assert_eq!(with_rules(prefixed), ["GET /api/users"]);
}

#[test]
fn a_rule_file_with_a_mistake_is_skipped_whole_and_named_with_its_line() {
    let mistakes = [
        ("call = 'a'\nkey = 'a'", "`channel` must be declared"),
        ("call = 'a'\nchannel = 'job'", "the rule has no `key`"),
        ("call = 'a'\nbase = 'b'", "a rule needs exactly one of"),
        ("call = 'a'\nprefix = 'b'", "`prefix` has no meaning in"),
        (
            "call = 'a'\nchannel = 'job'\nkey = 'a'\nlanguages = 'go jav'",
            "`languages` must be some of",
        ),
    ];
    for (fields, mistake) in mistakes {
        let found = with_rules(&format!("{OWN_RULE}[[handles]]\n{fields}"));
        let note = format!(".ctx/links/a.toml:8: {mistake}");
        assert!(found.len() == 2 && found[1].starts_with(&note), "{found:?}");
    }
}

#[test]
fn filters_cannot_multiply_a_key_without_end() {
    let doubling = format!("{{0{}}}", ":replace(l,llll)".repeat(30));
    let found = with_rules(&OWN_RULE.replace("{0}", &doubling));
    assert!(found[1].starts_with("mailbox billl") && found[1].len() < 2000);
}

#[test]
fn a_model_joins_its_table_in_either_number() {
    for (model, table) in [
        ("movie", "movies"),
        ("branch", "branches"),
        ("person", "people"),
    ] {
        let project = Project::new(&format!(
            "//- api/package.json
//- api/save.ts
prisma.{model}.create({{}})
//- report/pyproject.toml
//- report/report.py
cursor.execute('SELECT id FROM {table} WHERE seen')
"
        ));
        let resolver = Resolver::new(&project);
        let links = Links::new(&resolver);
        let endpoints = links.endpoints();
        let joined = endpoints.iter().flat_map(|each| links.links_from(each));
        let readers = Vec::from_iter(joined.map(|link| link.receiver.path().to_string()));
        assert_eq!(readers, ["report/report.py"], "{model}");
    }
}

#[test]
fn a_key_that_is_too_deep_to_follow_is_a_gap() {
    let gaps = |length: usize| {
        let chain: String = (0..length)
            .map(|n| format!("const u{} = u{n}; ", n + 1))
            .collect();
        let project = Project::new(&format!(
            "//- a.js\nconst u0 = '/orders'; {chain}{}fetch(u{length})\n",
            "\n".repeat(9)
        ));
        let resolver = Resolver::new(&project);
        let links = Links::new(&resolver);
        links.endpoints();
        links.gaps()
    };
    assert_eq!(gaps(5), [""; 0]);
    assert_eq!(
        gaps(40),
        ["a.js:10: a value takes too many steps to follow, so a link may be missed; read it."]
    );
}

#[test]
fn own_rules_may_declare_a_channel_that_the_engine_has_too() {
    let rules = OWN_RULE.replace("mailbox", "schedule")
        + "[[handles]]\nchannel = 'schedule'\ncall = 'collect'\nkey = '{0}'";
    let code = "Outbox.drop('bills')\ncollect('bills')";
    let project = Project::new(&format!("//- .ctx/links/a.toml\n{rules}\n//- a.ts\n{code}"));
    let resolver = Resolver::new(&project);
    let links = Links::new(&resolver);
    let endpoints = links.endpoints();
    assert_eq!(
        endpoints
            .iter()
            .flat_map(|each| links.links_from(each))
            .count(),
        1
    );
}
