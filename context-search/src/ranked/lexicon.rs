//! What is known of English, and of the English of programmers.

use context_core::internal::english::STOP_WORDS;
use foldhash::HashSet;

use super::terms::Term;

/// Words that mostly frame a question or a report, and only now and then name its subject.
const FRAMING_WORDS: &str = "actual add after all allow before behavior behaviour bug case change \
    code correct correctly currently decide describe description example expect find fix follow \
    get give go handle happen implement implementation improve incorrect issue keep like live \
    logic look make need new out part place possible problem properly put refactor reproduce \
    responsible result see step support sure system take thing try up use version want way work \
    wrong";

/// Each line holds words that programmers use for one idea, abbreviations among them.
const SYNONYMS: &str = "\
    add append insert
    address addr
    admin administrator
    allow permit
    argument arg parameter param
    attribute attr property prop
    authenticate auth login signin
    authorize auth permission policy
    buffer buf
    buy purchase checkout
    calculate compute calc
    cancel abort
    cart basket
    change update modify edit
    check validate verify ensure
    choose select pick find resolve
    clean cleanup prune purge
    command cmd
    compare diff cmp
    configuration config setting conf cfg
    connection conn
    context ctx
    convert conversion transform
    copy clone duplicate
    count total
    create new make build generate
    database db
    delete remove destroy drop erase
    delay wait sleep
    destination dest dst target
    directory dir folder
    disable deactivate
    document doc
    email mail
    enable activate
    encrypt cipher
    environment env
    error exception err
    execute run exec invoke
    expire expiry ttl
    fail failure error
    fetch load retrieve download
    function func fn
    identifier id
    image picture photo img
    index idx
    initialize init setup
    language locale lang
    length len size
    limit max maximum cap
    logout signout
    memory mem
    merge combine join
    message msg
    minimum min
    missing absent gone nonexistent
    notify notification alert
    number num
    old stale outdated
    package pkg
    password passwd pwd
    previous prev
    price cost amount
    receive recv
    register signup registration
    reject refuse deny invalid throw
    repository repo
    request req
    response resp reply
    retry attempt backoff
    save store persist write
    search query lookup
    send dispatch emit publish
    show display render print
    sort order rank
    source src
    start begin launch
    stop prevent block forbid disallow
    stop shutdown terminate kill
    string str
    synchronize sync
    temporary temp tmp
    throttle ratelimit
    transaction tx txn
    translate translation i18n localize
    truncate shorten trim
    unique duplicate dedupe";

/// The word lists, ready to be looked up.
pub(super) struct Lexicon {
    stop_words: HashSet<&'static str>,
    framing: HashSet<Term>,
    synonyms: Vec<Vec<Term>>,
}

impl Lexicon {
    pub fn new() -> Self {
        let terms = |words: &'static str| words.split_whitespace().map(Term::of_word);
        Self {
            stop_words: STOP_WORDS.split(' ').collect(),
            framing: terms(FRAMING_WORDS).collect(),
            synonyms: SYNONYMS.lines().map(|line| terms(line).collect()).collect(),
        }
    }

    pub fn is_stop_word(&self, word: &str) -> bool {
        word.len() < 2 || self.stop_words.contains(word.to_ascii_lowercase().as_str())
    }

    pub fn is_framing(&self, term: Term) -> bool {
        self.framing.contains(&term)
    }

    pub fn synonyms(&self, term: Term) -> impl Iterator<Item = Term> {
        let groups = self.synonyms.iter().filter(move |g| g.contains(&term));
        groups
            .flatten()
            .copied()
            .filter(move |other| *other != term)
    }
}
