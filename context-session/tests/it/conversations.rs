//! Whole conversations: which work is finished, and whether pruning lowers the bill.

use std::path::Path;
use std::time::Duration;

use context_session::Call;
use context_session::prune::{Message, Plan, Pruning, Setting, Why, choose};

const DISCOUNT: &str = "Take the discount off the subtotal of the cart before shipping is added";
const MAIL: &str = "Send a welcome mail with a verification link whenever someone registers an account, and let it expire after two days";
const EDIT: &str = "sed -i 's/subtotal + rebate_cents/subtotal - rebate_cents/' shop/cart.py";

/// A byte is a token here.
fn text(tokens: usize) -> &'static str {
    static TEXT: [u8; 50_000] = [b' '; 50_000];
    str::from_utf8(&TEXT[..tokens]).unwrap()
}

fn setting(pruning: Pruning) -> Setting<'static> {
    Setting {
        pruning,
        root: Path::new("/project"),
        compacted_to: 0,
        count: &str::len,
    }
}

pub fn plan(messages: &[Message<'_>], pruning: Pruning) -> Plan {
    choose(messages, &setting(pruning))
}

fn indices(plan: &Plan) -> Vec<usize> {
    plan.pruned.iter().map(|(index, _)| *index).collect()
}

fn shell(script: &'static str, output: &'static str, failed: bool) -> [Message<'static>; 2] {
    let result = Message::result(Call::command(script, failed), output);
    [Message::assistant(script), result]
}

/// Messages 0 to 7: a request, a read, an edit, a check and an answer.
fn discount_work() -> Vec<Message<'static>> {
    let mut messages = vec![Message::user(DISCOUNT)];
    messages.extend(shell("cat shop/cart.py shop/tax.py", text(8000), false));
    messages.extend(shell(EDIT, "", false));
    messages.extend(shell("pytest -q", "...\n3 passed\n", false));
    messages.push(Message::assistant("Done: it is now taken off first."));
    messages
}

fn mail_work() -> Vec<Message<'static>> {
    let mut messages = vec![Message::user(MAIL)];
    messages.extend(shell("cat shop/mail.py", text(8000), false));
    messages.extend(shell("sed -i s/a/b/ shop/mail.py", "", false));
    messages
}

fn then(messages: &[Message<'static>], request: &'static str) -> Plan {
    let messages = [messages, &[Message::user(request)]].concat();
    plan(&messages, Pruning::default())
}

#[test]
fn finished_work_shrinks_to_a_record() {
    let messages = [discount_work(), vec![Message::user(MAIL)]].concat();
    let pruned = plan(&messages, Pruning::default()).pruned;
    let [(2, Why::Finished(None)), (6, Why::Finished(Some(record)))] = &pruned[..] else {
        panic!("{pruned:?}");
    };
    assert_eq!(
        record.to_string(),
        "edited shop/cart.py; ran `pytest -q` (exit 0, 3 passed); read shop/tax.py"
    );
    let with_calls = plan(&messages, Pruning::default().with_calls(true));
    assert_eq!(indices(&with_calls), [2, 3, 6]);
}

#[test]
fn a_follow_up_keeps_its_source() {
    for request in [
        "Now round down",
        "Large values overflow. Cap them at the largest integer.",
        "Also print a warning in red letters above the basket when somebody enters an expired voucher number twice",
        "The log shows an overflow on large wholesale orders since you changed the sign, so investigate and add a regression test",
        "Please store rebate_cents in the database together with every order, and export that column in the monthly accounting report",
        "折扣不应超过百分之百",
    ] {
        assert_eq!(then(&discount_work(), request).pruned, [], "{request}");
    }
}

#[test]
fn a_related_request_that_stands_alone_gets_back_only_what_was_changed() {
    let plan = then(
        &discount_work(),
        "A discount should never make the subtotal of a cart negative, before shipping, whatever its size, currency, country, payment method, voucher campaign or delivery date",
    );
    assert_eq!(indices(&plan), [2, 6]);
    assert_eq!(plan.resumed.unwrap().edited(), ["shop/cart.py"]);
}

#[test]
fn a_chain_of_follow_ups_stays_together_and_ends_together() {
    let mut messages = discount_work();
    messages.push(Message::user("Also in the tax"));
    messages.extend(shell("sed -i s/a/b/ shop/tax.py", text(200), false));
    messages.extend([Message::user("Why?"), Message::assistant("It is the law.")]);
    assert_eq!(then(&messages, "Undo that").pruned, []);
    assert_eq!(indices(&then(&messages, MAIL)), [2, 6, 10]);
}

#[test]
fn work_that_is_interrupted_is_not_finished() {
    assert_eq!(then(&discount_work()[..3], MAIL).pruned, []);
    let messages = [&discount_work()[..5], &[Message::aside(MAIL)]].concat();
    assert_eq!(plan(&messages, Pruning::default()).pruned, []);
}

#[test]
fn a_last_failure_the_plan_and_unknown_tools_outlast_their_work() {
    let mut messages = discount_work();
    messages.extend(shell("pytest -q", text(300), true));
    for call in [Call::Plan, Call::other("ask_user")] {
        messages.extend([
            Message::assistant(text(200)),
            Message::result(call, text(900)),
        ]);
    }
    messages.push(Message::user(MAIL));
    let plan = plan(&messages, Pruning::default().with_calls(true));
    assert_eq!(indices(&plan), [2, 3, 6]);
}

#[test]
fn a_request_that_goes_back_to_pruned_work_resumes_it_once() {
    let mut messages = [discount_work(), mail_work()].concat();
    let back = "The discount of the cart should apply to shipping as well as the subtotal";
    assert_eq!(
        then(&messages, back).resumed.unwrap().edited(),
        ["shop/cart.py"]
    );
    assert_eq!(
        then(&messages, "Make the welcome mail shorter").resumed,
        None
    );
    messages.extend([Message::user(back), Message::assistant("Even express?")]);
    assert_eq!(
        then(
            &messages,
            "Yes, the discount of the cart applies to shipping"
        )
        .resumed,
        None
    );
}

/// A read that is repeated after much else, which is dear to replace while it is cached.
fn buried_repeat() -> Vec<Message<'static>> {
    let read = |script| shell(script, text(3000), false);
    [read("cat a"), read("cat b"), read("cat c"), read("cat a")].concat()
}

#[test]
fn what_is_dear_to_replace_goes_when_the_cache_is_lost_anyway() {
    let (mut messages, pruning) = (buried_repeat(), Pruning::default());
    assert_eq!(plan(&messages, pruning).pruned, []);
    assert_eq!(
        indices(&plan(&messages, pruning.with_prices(2.0, 2.0))),
        [1]
    );
    assert_eq!(
        plan(&messages, pruning.with_prices(f64::NAN, 0.0)).pruned,
        []
    );
    let compacted = Setting {
        compacted_to: messages.len(),
        ..setting(pruning)
    };
    assert_eq!(indices(&choose(&messages, &compacted)), [1]);

    messages.push(Message::user("Go on").with_idle(Duration::from_secs(400)));
    assert_eq!(indices(&plan(&messages, pruning)), [1]);
    let hour = Duration::from_secs(3600);
    assert_eq!(
        plan(&messages, pruning.with_cache_lifetime(hour)).pruned,
        []
    );
}

/// The bill after each request, over that with no pruning. No choice may ever be revised.
fn bills(messages: &[Message<'_>]) -> Vec<f64> {
    let bill = |before: &[usize], now: &[usize]| {
        let same = before.iter().zip(now).take_while(|(a, b)| a == b).count();
        let sum = |sizes: &[usize]| sizes.iter().sum::<usize>() as f64;
        0.1 * sum(&now[..same]) + 1.25 * sum(&now[same..])
    };
    let whole = Vec::from_iter(messages.iter().map(|it| it.text().len()));
    let (mut sent, mut chosen, mut totals) = (Vec::new(), Vec::new(), (0.0, 0.0));
    let ends = (1..=messages.len()).filter(|end| messages[end - 1].call().is_some());
    let ratio = |end: usize| {
        let pruned = plan(&messages[..end], Pruning::default().with_calls(true)).pruned;
        assert!(chosen.iter().all(|earlier| pruned.contains(earlier)));
        let mut sizes = whole[..end].to_vec();
        pruned.iter().for_each(|(index, _)| sizes[*index] = 20);
        totals.0 += bill(&sent, &sizes);
        totals.1 += bill(&whole[..sent.len()], &whole[..end]);
        (sent, chosen) = (sizes, pruned);
        totals.0 / totals.1
    };
    ends.map(ratio).collect()
}

#[test]
fn a_long_task_with_failing_runs_is_cheaper_and_risks_little_if_it_ends_early() {
    for failure in [600, 1500, 6000] {
        let mut messages = discount_work()[..3].to_vec();
        for _ in 0..30 {
            messages.extend(shell(EDIT, "", false));
            messages.extend(shell("pytest -q", text(failure), true));
        }
        let bills = bills(&messages);
        assert!(
            bills.iter().all(|bill| *bill <= 1.005),
            "{failure}: {bills:?}"
        );
        assert!(bills[60] < 0.9, "{failure}: {bills:?}");
    }
}

#[test]
fn a_handoff_is_advised_only_for_what_pruning_cannot_remove() {
    let saves = |call: Call| {
        let messages = [Message::assistant(""), Message::result(call, text(40_000))];
        then(&messages, "Go on").handoff_saves
    };
    assert_eq!(saves(Call::other("fetch")), Some(35_005));
    assert_eq!(saves(Call::read("a", None)), None);
    assert_eq!(then(&discount_work(), MAIL).handoff_saves, None);
}
