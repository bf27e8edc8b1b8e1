//! JSON is cut by its structure.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use context_output::{Exit, Reducer};

use crate::{lines, reduce};

fn pods() -> Value {
    let pod = |n| json!({"name": format!("web-{n}"), "state": if n == 731 { "Evicted" } else { "Running" }});
    json!({"items": Vec::from_iter((0..5000).map(pod)), "total": 5000})
}

#[test]
fn a_document_keeps_its_shape_and_its_odd_item() {
    for document in [format!("{}\n", pods()), format!("{:#}\n", pods())] {
        let reduced: Value = serde_json::from_str(&reduce(&document)).unwrap();
        let items = reduced["items"].as_array().unwrap();
        assert!(items.contains(&pods()["items"][731]) && reduced["total"] == 5000);
        let count = |item: &Value| {
            item.as_str()
                .map_or(1, |it| it.split(' ').nth(1).unwrap().parse().unwrap())
        };
        assert_eq!(items.iter().map(count).sum::<usize>(), 5000);
    }
}

#[test]
fn a_long_record_in_a_log_stays_json() {
    let record = json!({"ids": Vec::from_iter(100_000..101_000), "note": "some words ".repeat(900), "status": 503});
    let reduced = reduce(&format!(
        "{}reply {record}\n",
        lines(0..9, |n| format!("step {n}"))
    ));
    let shown: Value = serde_json::from_str(reduced.split_once("reply ").unwrap().1).unwrap();
    assert_eq!(
        (&shown["status"], &shown["ids"][0]),
        (&json!(503), &json!(100_000))
    );
}

#[test]
fn a_broken_document_is_cut_at_its_commas() {
    let reduced = reduce(&format!("{}\n", &pods().to_string()[..90_000]));
    for after in reduced.split(" chars …]").skip(1) {
        assert!(after.starts_with(','), "{reduced}");
    }
    assert!(reduced.contains("Evicted"), "{reduced}");
}

#[test]
fn any_document_is_reduced_to_json() {
    let leaf = prop_oneof![
        any::<i64>().prop_map(Value::from),
        "[a é\"\\\\,:\\]}\n]{0,400}".prop_map(Value::from)
    ];
    let value = leaf.prop_recursive(4, 300, 12, |inner| {
        let entries = prop::collection::btree_map("[a-c:\"]{0,3}", inner.clone(), 0..12);
        prop_oneof![
            prop::collection::vec(inner, 0..12).prop_map(Value::from),
            entries.prop_map(|it| json!(it))
        ]
    });
    let config = Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&prop::collection::vec(value, 1..9), |items| {
        let mut reducer = Reducer::new("curl");
        reducer.push(format!("{:#}\n", json!(items)).as_bytes());
        let text = reducer.finish(Exit::Code(0), None).text().into_owned();
        let document = text.rsplit_once("\n[exit 0").map_or(&*text, |it| it.0);
        prop_assert!(serde_json::from_str::<Value>(document).is_ok(), "{text}");
        Ok(())
    });
    outcome.unwrap();
}
