//! The words of a loose name, and which of them a part of a path holds.

use context_core::internal::{english, split_words};

/// A set of the words asked for, a bit each.
pub(super) type WordSet = u32;

/// Words that say nothing of a file, though a name may hold them, as `FileStorage` does.
const FILLERS: &str = "a an and are called code containing contains defined defines dir directory \
    file files find folder for from in is it locate me my named of on open our please show source \
    that the this to under what where which with";

/// Words for a kind of file, which its path need not spell: a page may be `views/Jobs.vue`.
const KINDS: &str = "class component implementation module package page screen script";

/// Other spellings, in paths, of a word that people use in a phrase.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("configuration", &["cfg", "conf", "config"]),
    ("config", &["cfg"]),
    ("database", &["db"]),
    ("documentation", &["doc", "docs"]),
    ("header", &["h", "hpp"]),
    ("javascript", &["js", "jsx", "mjs"]),
    ("kotlin", &["kt"]),
    ("markdown", &["md"]),
    ("page", &["screen", "screens", "view", "views"]),
    ("python", &["py"]),
    ("ruby", &["rb"]),
    ("rust", &["rs"]),
    ("screen", &["page", "pages", "view", "views"]),
    ("stylesheet", &["css", "scss"]),
    ("test", &["spec", "specs"]),
    ("typescript", &["ts", "tsx"]),
    ("yaml", &["yml"]),
    ("yml", &["yaml"]),
];

/// The shortest start of a word that stands for all of it, as `auth` does.
const MIN_PREFIX: usize = 4;

/// The words asked for.
pub(super) struct Wording {
    words: Vec<Word>,
    /// The words that a path must hold.
    pub required: WordSet,
    /// The words that count for a path that holds them: all but fillers.
    pub meaningful: WordSet,
}

struct Word {
    written: String,
    /// Singular, plural and other spellings, the written one among them.
    forms: Vec<String>,
}

/// What one name has of the words.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hits {
    /// The words that it holds in any form.
    pub words: WordSet,
    /// Those that it holds in full, in either number.
    pub whole: WordSet,
    /// Those that it holds just as they were written.
    pub verbatim: WordSet,
    /// The share of the name's own words that were asked for.
    pub coverage: f32,
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let is_phrase = text.contains(char::is_whitespace);
        let mut words: Vec<Word> = Vec::new();
        for word in split_words(&text.replace("'s ", " ")).map(str::to_lowercase) {
            let is_new = words.iter().all(|other| other.written != word);
            if is_new && words.len() < WordSet::BITS as usize {
                words.push(Word::new(word, is_phrase));
            }
        }
        let outside = |list: &str| {
            set_of(&words, |word| {
                !list.split(' ').any(|listed| listed == word.written)
            })
        };
        // Every word of `FileSource` is meant, and so is a filler that stands alone.
        let all = set_of(&words, |_| true);
        let or = |set: WordSet, other| if is_phrase && set != 0 { set } else { other };
        let meaningful = or(outside(FILLERS), all);
        let required = or(meaningful & outside(KINDS), meaningful);
        Self {
            words,
            required,
            meaningful,
        }
    }

    /// The written form of each word in a set.
    pub fn spell(&self, set: WordSet) -> String {
        let chosen = (0..)
            .zip(&self.words)
            .filter(|(bit, _)| set >> bit & 1 == 1);
        let written: Vec<&str> = chosen.map(|(_, word)| word.written.as_str()).collect();
        written.join(", ")
    }

    /// A quick test that is false only if [`hits`](Self::hits) would find nothing without typos.
    pub fn may_hit(&self, name: &str, scratch: &mut String) -> bool {
        scratch.clear();
        let letters = name.chars().filter(|letter| letter.is_alphanumeric());
        match name.is_ascii() {
            true => scratch.extend(letters.map(|letter| letter.to_ascii_lowercase())),
            false => scratch.extend(letters.flat_map(char::to_lowercase)),
        }
        let mut forms = self.words.iter().flat_map(|word| &word.forms);
        forms.any(|form| scratch.contains(&form[..form.floor_char_boundary(MIN_PREFIX)]))
    }

    /// What a file's stem or a folder's name has of the words.
    pub fn hits(&self, name: &str, allow_typos: bool) -> Hits {
        let parts: Vec<String> = split_words(name).map(str::to_lowercase).collect();
        let mut hits = Hits::default();
        let (mut start, mut covered) = (0, 0);
        while let Some(part) = parts.get(start) {
            // Either side may run words together: `login` is `LogIn`, `user id` is `userid`.
            let longest = (start + 1..=parts.len().min(start + 4))
                .rev()
                .find_map(|end| Some((end, self.segment(&parts[start..end].concat(), 3)?)));
            let (end, whole) = longest.unwrap_or((start + 1, 0));
            let partial = match whole {
                0 => set_of(&self.words, |word| word.resembles(part, allow_typos)),
                _ => 0,
            };
            hits.whole |= whole;
            hits.words |= whole | (partial & self.meaningful);
            if whole | (partial & self.meaningful) != 0 {
                covered += end - start;
            }
            hits.verbatim |= set_of(&self.words, |word| {
                parts[start..end].contains(&word.written)
            });
            start = end;
        }
        hits.coverage = covered as f32 / parts.len().max(1) as f32;
        hits
    }

    /// The words, at most `limit` of them, that spell the text when run together.
    fn segment(&self, text: &str, limit: usize) -> Option<WordSet> {
        let whole = set_of(&self.words, |word| word.forms.iter().any(|f| f == text));
        if whole != 0 || limit == 1 {
            return (whole != 0).then_some(whole);
        }
        (0..).zip(&self.words).find_map(|(bit, word)| {
            let mut rests = word.forms.iter().filter_map(|form| text.strip_prefix(form));
            Some(rests.find_map(|rest| self.segment(rest, limit - 1))? | 1 << bit)
        })
    }
}

impl Word {
    fn new(written: String, is_in_phrase: bool) -> Self {
        let mut forms = vec![written.clone()];
        forms.extend(english::regular_forms(&written));
        for (word, spellings) in SPELLINGS {
            if is_in_phrase && forms.iter().any(|form| form == word) {
                forms.extend(spellings.iter().map(|&spelling| spelling.to_owned()));
            }
        }
        Self { written, forms }
    }

    fn resembles(&self, part: &str, allow_typos: bool) -> bool {
        let word = self.written.as_str();
        let shorter = word.len().min(part.len());
        if shorter >= MIN_PREFIX && (word.starts_with(part) || part.starts_with(word)) {
            return true;
        }
        allow_typos && is_typo(word, part)
    }
}

/// Whether two lowercase words differ by a slip of the fingers: two slips if they are long.
pub(super) fn is_typo(word: &str, other: &str) -> bool {
    let allowed = match word.len() {
        0..4 | 64.. => return false,
        4..9 => 1,
        _ => 2,
    };
    let (a, b) = (word.as_bytes(), other.as_bytes());
    a.len().abs_diff(b.len()) <= allowed
        && (a.first() == b.first() || a.last() == b.last())
        && strsim::osa_distance(word, other) <= allowed
}

fn set_of(words: &[Word], is_member: impl Fn(&Word) -> bool) -> WordSet {
    let members = (0..).zip(words).filter(|(_, word)| is_member(word));
    members.fold(0, |set, (bit, _)| set | 1 << bit)
}
