//! Rating a request as light or demanding.

use context_agent::rating::Rating;

#[track_caller]
fn check(request: &str, expected: &str) {
    assert_eq!(Rating::of(request).to_string(), expected, "{request}");
}

#[test]
fn look_ups_chores_and_trifles_are_light() {
    check("Could you list the routes?", "light: is a look-up (list)");
    check("rename tmp to total in a.py", "light: is a chore (rename)");
    check("Fix the typo in README.md", "light: is a small edit (typo)");
}

#[test]
fn a_name_in_the_code_is_no_request_for_anything() {
    check("where is debugLog used?", "light: is a look-up (where)");
    check(
        "show `migrate` in src/review.py",
        "light: is a look-up (show)",
    );
}

#[test]
fn any_sign_of_difficulty_outweighs_a_light_opening() {
    let expected = "demanding: asks for a diagnosis (failing); touches a risky area (deadlock)";
    check("Find the deadlock behind the failing job", expected);
    check("format a.py, b.py and c.py", "demanding: has 3 files");
    check("run:\n1. one\n2. two\n3. three", "demanding: has 3 steps");
    check(&"show ".repeat(61), "demanding: has 61 words");
}

#[test]
fn doubt_goes_to_the_stronger_model() {
    let unclear = [
        "",
        "yes, go on",
        "add a page to post a comment",
        "run the tests and fix them",
        "¿Dónde está el carrito?",
    ];
    for request in unclear {
        check(request, "demanding: nothing shows it to be light");
    }
}
