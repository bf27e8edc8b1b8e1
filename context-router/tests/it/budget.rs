//! Answers fit their budget, and count what they leave out.

use context_router::{Engine, Query, Search, Section, Status, TokenCounter, TokenEstimate};

use crate::fixture::Project;

fn callers(count: usize) -> String {
    let caller = |n| {
        format!(
            "//- app/caller_{n}.py\nfrom lib import work\n\ndef job_{n}():\n    work('some argument', {n})\n"
        )
    };
    format!(
        "//- lib.py\ndef work(a, b):\n    pass\n{}",
        (0..count).map(caller).collect::<String>()
    )
}

#[test]
fn every_budget_is_kept_and_every_match_is_shown_or_counted() {
    let project = Project::new(&callers(150));
    for budget in [60, 150, 400, 1_000, 3_000] {
        let bundle =
            project.answer(Query::search(Search::literal("work(")).with_max_tokens(budget));
        assert!(
            TokenEstimate.count(&bundle.to_string()) <= budget,
            "{budget}:\n{bundle}"
        );
        assert_eq!(bundle.evidence().len() + bundle.omitted(), 151);
        assert_eq!(bundle.status(), Status::Complete);
    }
}

#[test]
fn the_default_budget_of_a_list_of_uses_is_two_thousand_tokens() {
    let bundle = Project::new(&callers(150)).answer(Query::references("work"));
    assert!(
        (1_900..=2_000).contains(&TokenEstimate.count(&bundle.to_string())),
        "{bundle}"
    );
}

#[test]
fn labels_are_given_up_before_a_caller_is() {
    let project = Project::new(&callers(30));
    let whole = TokenEstimate.count(&project.answer(Query::references("work")).to_string());
    let bundle = project.answer(Query::references("work").with_max_tokens(whole - 60));
    let uses: Vec<_> = bundle
        .evidence()
        .iter()
        .filter(|item| item.section() == Section::Reference)
        .collect();
    assert_eq!(uses.len(), 30, "{bundle}");
    assert!(
        uses[0].symbol().is_some() && uses[29].symbol().is_none(),
        "{bundle}"
    );
}

#[test]
fn no_line_is_given_without_its_text() {
    let project = Project::new(&callers(40));
    let search = || Search::literal("work(");
    for budget in (50..1_500).step_by(97) {
        for query in [
            Query::references("work"),
            Query::search(search()),
            Query::search(search().context(2, 2)),
        ] {
            let bundle = project.answer(query.with_max_tokens(budget));
            let mut lines = bundle
                .evidence()
                .iter()
                .filter(|item| item.section() != Section::Definition);
            assert!(
                lines.all(|item| item.text().is_some_and(|text| text.contains("work("))),
                "{bundle}"
            );
        }
    }
}

#[test]
fn a_few_rows_past_a_limit_are_shown_in_place_of_their_hint() {
    let bundle = Project::new(&callers(10)).answer(Query::ask("work"));
    assert_eq!(
        (bundle.evidence().len(), bundle.omitted()),
        (11, 0),
        "{bundle}"
    );
}

#[test]
fn a_bundle_stays_small_and_points_to_the_rest() {
    let text = Project::new(&callers(20))
        .answer(Query::ask("work"))
        .to_string();
    assert!(text.contains("+12 more: ctx references work\n"), "{text}");
}

#[test]
fn a_host_can_count_tokens_itself() {
    let builder = Engine::builder()
        .language_servers(false)
        .token_counter(|text: &str| text.lines().count() * 10)
        .max_tokens(100);
    let bundle =
        Project::with(&callers(30), builder).answer(Query::search(Search::literal("work(")));
    assert_eq!(bundle.to_string().lines().count(), 10);
}
