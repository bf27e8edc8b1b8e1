//! A value stays with its block, and figures that were asked for are kept.

use crate::{lines, reduce, reduce_of};

#[test]
fn a_hunk_of_plain_diff_is_shown_whole_or_named() {
    let hunk = |n| {
        let new = if n == 77 {
            "holds 9".to_owned()
        } else {
            format!("keeps {}", n * 3)
        };
        format!(
            "{n}c{n}\n< entry {n} holds {}\n---\n> entry {n} {new}",
            n * 3
        )
    };
    let reduced = reduce(&lines(1..200, hunk));
    assert!(
        reduced.contains(&hunk(1)) && reduced.contains(&hunk(77)),
        "{reduced}"
    );
    assert!(
        reduced.contains("same change as 1c1") && reduced.lines().count() == 13,
        "{reduced}"
    );
}

#[test]
fn a_resource_of_a_terraform_plan_is_shown_whole_or_named() {
    let resource = |n| {
        let size = if n == 31 { "metal" } else { "small" };
        format!(
            "  # aws_instance.web[{n}] will be updated in-place\n  ~ resource \"aws_instance\" \"web\" {{\n        \
             id   = \"i-{n}\"\n      ~ size = \"micro\" -> \"{size}\"\n    }}\n"
        )
    };
    let loss = "  # aws_db.main must be replaced\n-/+ resource \"aws_db\" \"main\" {\n      \
        ~ engine = \"14\" -> \"15\" # forces replacement\n    }\n";
    let reduced = reduce(&format!(
        "{}{loss}\nPlan: 1 to add, 60 to change.\n",
        lines(0..60, resource)
    ));
    for whole in [
        &resource(0),
        &resource(31),
        loss,
        "Plan: 1 to add",
        "aws_instance.web[5]",
    ] {
        assert!(reduced.contains(whole), "{reduced}");
    }
    assert_eq!(reduced.matches("~ size").count(), 3, "{reduced}");
}

#[test]
fn a_rare_value_comes_under_the_lines_that_name_its_block() {
    let record = |n| {
        let memory = if n == 41 { "8Gi" } else { "1Gi" };
        format!("Name: web-{n}\nNamespace: shop\nLimits:\n  memory: {memory}\n")
    };
    let reduced = reduce(&lines(0..200, record));
    assert!(
        reduced.contains("Name: web-41\nLimits:\n  memory: 8Gi\n"),
        "{reduced}"
    );
}

#[test]
fn a_listed_value_names_its_block() {
    let passes = lines(0..200, |n| format!("test case_{n} ... ok"));
    let queues = lines(0..6, |n| format!("queue q{n}\n  waiting {}", 410 + n));
    let reduced = reduce(&(passes + &queues));
    assert!(
        reduced.contains("waiting 410 [+5 similar: 411 (q1), 412 (q2)"),
        "{reduced}"
    );
}

#[test]
fn figures_are_kept_if_the_command_is_run_for_them() {
    let row = |n| {
        format!(
            "BenchmarkParse/size{n}-8   {}   {} ns/op",
            9000 - n,
            120 + n * 7
        )
    };
    let output = lines(0..400, |n| format!("warming cache {n}")) + &lines(0..90, row);
    let reduced = reduce_of("go test -bench=. ./...", &output);
    assert!(
        reduced.ends_with(&lines(0..90, row)) && reduced.lines().count() < 95,
        "{reduced}"
    );
    assert!(reduce(&output).lines().count() < 9);
}
