//! The forms of English words: plurals, singulars and stems.
//!
//! Spelling alone does not settle a form. `caches` and `branches` end alike, and a framework may
//! write `schemas` where a dictionary has `schemata`. So inflection gives candidates, the likeliest
//! first, and the caller keeps the one that the repository has.

use rust_stemmers::{Algorithm, Stemmer};

/// Words that hold a sentence together and say nothing of its subject.
pub const STOP_WORDS: &str = "a about above actually again against already also although am an and \
    another any anything anywhere are aren as at be because been being below between both but by \
    can cannot could couldn did didn do does doesn doing don during each eg either else etc even \
    ever every for from further had has hasn have haven having he hello her here hi him his how \
    however i ie if in instead into is isn it its itself just ll may maybe me might more most \
    much must my myself neither no nor not now of on one only onto or other otherwise our ours \
    over own per perhaps please probably quite rather re really same seem seems shall she should \
    shouldn since so some somebody someone something somewhere still such than thank thanks that \
    the their them themselves then there therefore these they think this those though through \
    thus to too unless until upon us ve very via was wasn we were what whatever when whenever \
    where whereas whether which while who whom whose why will with within without won would \
    wouldn yet you your";

/// The endings after which a regular plural takes `es`.
const SIBILANTS: [&str; 5] = ["s", "x", "z", "ch", "sh"];

/// A word with none of these endings is no plural.
const PLURAL_ENDINGS: [&str; 12] = [
    "s", "a", "i", "x", "ae", "en", "im", "eet", "ice", "eese", "eeth", "eople",
];

/// What a name may be in the singular. Only its last word changes, and a singular gives itself.
pub fn singulars(name: &str) -> Vec<String> {
    let mut forms = vec![pluralizer::pluralize(name, 1, false)];
    if let Some(root) = name.strip_suffix("es").filter(|root| takes_es(root)) {
        forms.push(root.to_owned());
    }
    if let Some(root) = name.strip_suffix('s').filter(|root| !root.ends_with('s')) {
        forms.push(root.to_owned());
    }
    // An uncountable such as `media` or `staff` has a singular of its own spelling.
    if !name.ends_with('s') {
        forms.push(name.to_owned());
    }
    distinct(forms)
}

/// What a name may be in the plural. Only its last word changes, and a plural gives itself.
pub fn plurals(name: &str) -> Vec<String> {
    distinct(vec![
        pluralizer::pluralize(name, 2, false),
        regular_plural(name),
    ])
}

/// A lower-case word's other number by the regular endings alone. Some guesses are no words.
///
/// The dictionary behind [`singulars`] and [`plurals`] takes milliseconds to load, which is too much
/// for a look-up that takes no longer itself.
pub fn regular_forms(word: &str) -> Vec<String> {
    let endings = [("ies", "y"), ("ices", "ex"), ("es", ""), ("s", "")];
    let forms = endings.into_iter().filter_map(|(plural, singular)| {
        let swap = |from: &str, to: &str| {
            let root = word.strip_suffix(from)?;
            (root.len() >= 2 && (plural != "es" || takes_es(root))).then(|| format!("{root}{to}"))
        };
        swap(plural, singular).or_else(|| swap(singular, plural))
    });
    forms.collect()
}

/// What the singular and the plural of a word share, in lower case. It is for comparing words, and
/// need not be one: `movie` and `movies` both give `movy`.
pub fn number_key(word: &str) -> String {
    let mut singular = word.to_lowercase();
    // The dictionary takes microseconds for a word.
    if PLURAL_ENDINGS
        .iter()
        .any(|ending| singular.ends_with(ending))
    {
        singular = pluralizer::pluralize(&singular, 1, false).to_lowercase();
    }
    if let Some(root) = singular.strip_suffix("ie") {
        return format!("{root}y");
    }
    // A plural does not show whether its singular had this `e`, or an `s` before it.
    let root = singular.strip_suffix('e').filter(|root| takes_es(root));
    root.unwrap_or(&singular).trim_end_matches('s').to_owned()
}

/// What all forms of a word share, in lower case: `saves`, `saved` and `saving` give `save`.
pub fn stem(word: &str) -> String {
    let lower = word.to_lowercase();
    if lower.is_ascii() && lower.len() > 2 {
        Stemmer::create(Algorithm::English)
            .stem(&lower)
            .into_owned()
    } else {
        lower
    }
}

/// The doer of a verb and the verb of a doer, which stemming keeps apart: `parser` and `parse`.
/// They are guesses, to be compared by their [`stem`].
pub fn relatives(word: &str) -> Vec<String> {
    let lower = word.to_ascii_lowercase();
    if lower.len() < 4 || !lower.is_ascii() {
        return Vec::new();
    }
    let strip = |endings: &[&str]| {
        let mut roots = endings.iter().filter_map(|end| lower.strip_suffix(end));
        roots.find(|root| root.len() >= 4)
    };
    match strip(&["ers", "er", "ors", "or"]) {
        Some(root) => vec![format!("{root}ing")],
        None => {
            let root = strip(&["ing", "ed", "es", "e", "s"]).unwrap_or(&lower);
            vec![format!("{root}er"), format!("{root}or")]
        }
    }
}

/// The plural that code gives a word, whatever the dictionary says: `indexes`, `persons`, `mails`.
fn regular_plural(word: &str) -> String {
    if word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us") {
        return word.to_owned();
    }
    match word.strip_suffix('y') {
        Some(root) if !root.ends_with(['a', 'e', 'o', 'u']) => format!("{root}ies"),
        _ if ends_in_sibilant(word) => format!("{word}es"),
        _ => format!("{word}s"),
    }
}

fn ends_in_sibilant(word: &str) -> bool {
    SIBILANTS.iter().any(|ending| word.ends_with(ending))
}

fn takes_es(word: &str) -> bool {
    ends_in_sibilant(word) || word.ends_with('o')
}

fn distinct(forms: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    for form in forms {
        if !form.is_empty() && !kept.contains(&form) {
            kept.push(form);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOUNS: &str = "branch:branches match:matches movie:movies house:houses cache:caches \
        status:statuses category:categories address:addresses person:people person:persons \
        child:children index:indices index:indexes schema:schemas sku:skus cookie:cookies \
        analysis:analyses shelf:shelves hero:heroes photo:photos key:keys box:boxes mail:mails \
        excuse:excuses size:sizes order_item:order_items LineItem:LineItems";

    #[test]
    fn each_number_leads_to_the_other() {
        for (one, many) in NOUNS.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert!(singulars(many).contains(&one.to_owned()), "{many}");
            assert!(plurals(one).contains(&many.to_owned()), "{one}");
            assert_eq!(number_key(one), number_key(many));
        }
    }

    #[test]
    fn the_likeliest_singular_is_first() {
        let first = ["branches", "matches", "movies", "houses"].map(|it| singulars(it).remove(0));
        assert_eq!(first, ["branch", "match", "movie", "house"]);
    }

    #[test]
    fn regular_forms_go_both_ways() {
        for (one, many) in [
            ("branch", "branches"),
            ("movie", "movies"),
            ("entry", "entries"),
        ] {
            assert!(regular_forms(one).contains(&many.to_owned()), "{one}");
            assert!(regular_forms(many).contains(&one.to_owned()), "{many}");
        }
    }

    #[test]
    fn other_words_keep_other_keys() {
        for (one, other) in [("plan", "plane"), ("stat", "state"), ("user", "use")] {
            assert_ne!(number_key(one), number_key(other));
        }
    }
}
