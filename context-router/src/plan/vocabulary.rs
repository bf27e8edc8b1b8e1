//! The classes of words that a question is read by. These are words, never whole phrasings.

/// Ask who depends on a symbol.
#[rustfmt::skip]
pub(super) const USE: &[&str] = &[
    "call", "calls", "called", "calling", "caller", "callers", "callsite", "callsites", "use",
    "uses", "used", "using", "usage", "usages", "reference", "references", "referenced",
    "referencing", "refs", "refer", "refers", "invoke", "invokes", "invoked", "invoking",
    "invocation", "invocations", "depend", "depends", "dependents", "rely", "relies", "instantiate",
    "instantiates", "instantiated", "constructs", "constructed", "imports", "imported", "accesses",
    "accessed", "renders", "rendered", "occurrences", "rename", "break", "breaks", "affected",
    "signature",
];

/// Ask for subtypes and overrides.
#[rustfmt::skip]
pub(super) const SUBTYPE: &[&str] = &[
    "implement", "implements", "implementing", "implementations", "implementors", "implementers",
    "subclass", "subclasses", "subtypes", "extend", "extends", "extending", "inherit", "inherits",
    "derive", "derives", "derived", "override", "overrides", "overridden", "overriding",
];

/// Ask what a symbol itself calls.
pub(super) const CALLEE: &[&str] = &["callees", "dependencies"];

/// Ask where a symbol is.
#[rustfmt::skip]
pub(super) const DEFINITION: &[&str] = &[
    "define", "defines", "defined", "definition", "definitions", "declare", "declares", "declared",
    "declaration", "implemented", "implementation", "located", "live", "lives",
];

/// Say that the word beside them is a symbol.
#[rustfmt::skip]
pub(super) const SYMBOL_KIND: &[&str] = &[
    "function", "method", "class", "struct", "interface", "trait", "enum", "type", "field",
    "property", "constant", "variable", "macro", "symbol", "hook", "helper", "constructor",
];

/// Say that a file is wanted.
#[rustfmt::skip]
pub(super) const FILE_KIND: &[&str] = &[
    "file", "files", "page", "screen", "view", "component", "template", "module", "folder",
    "directory", "script", "stylesheet", "layout", "migration", "config",
];

/// Start a question about behaviour, which no file name answers.
pub(super) const INQUIRY: &[&str] = &["how", "why", "when"];

/// Tie what follows them to what came before: `save of User`, `in the frontend`.
pub(super) const WITHIN: &[&str] = &["in", "inside", "within", "under", "on", "of", "from"];

/// Make the symbol after them the subject: `what does A call`.
pub(super) const AUXILIARY: &[&str] = &["does", "do", "did"];

/// Come before a noun.
pub(super) const ARTICLE: &[&str] = &["a", "an", "the"];

/// Hold a sentence together, and are never a symbol's name.
#[rustfmt::skip]
pub(super) const GRAMMAR: &[&str] = &[
    "this", "that", "these", "those", "is", "are", "was", "were", "be", "been", "being", "can",
    "could", "would", "will", "should", "i", "we", "you", "me", "us", "our", "my", "it", "its",
    "there", "who", "what", "which", "where", "please", "every", "each", "anyone", "anything",
    "anywhere", "everything", "everywhere", "else", "other", "to", "for", "by", "with", "at", "and",
    "or", "if", "into", "about", "up", "still", "actually", "exactly", "directly", "really", "ever",
    "across", "throughout",
];

/// Carry no meaning for routing, unless they stand where a name would.
#[rustfmt::skip]
pub(super) const FILLER: &[&str] = &[
    "get", "gets", "find", "show", "list", "give", "tell", "open", "locate", "search", "grep",
    "look", "go", "jump", "see", "need", "want", "know", "explain", "all", "any", "code",
    "codebase", "repo", "repository", "project", "source", "place", "places", "site", "sites",
    "line", "lines", "location", "locations", "parts", "functions", "methods", "classes", "types",
    "components", "modules", "named", "make", "makes", "made", "work", "works", "change", "changed",
    "remove", "delete", "string", "text", "literal", "appear", "appears", "occur", "occurs",
    "mention", "mentions", "mentioned", "contain", "contains", "containing", "come", "comes",
];

pub(super) const METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];

/// Put the start of a trace in a clause of its own: `after a user signs up`.
pub(super) const TIME: &[&str] = &["after", "when", "whenever", "once", "upon"];

// The verbs below count in any inflection.

/// Ask for consequences.
pub(super) const OUTCOME: &[&str] = &["run", "happen", "execute", "follow", "downstream"];

/// Ask for the whole way.
pub(super) const WHOLE_WAY: &[&str] = &["trace", "flow", "chain", "lifecycle"];

/// Ask for the receiving side, beside the verbs that code uses for it too.
pub(super) const RECEIVE: &[&str] = &["react", "answer"];

/// Ask for the sending side, likewise.
pub(super) const SEND: &[&str] = &["emitter", "sender", "sent", "push", "hit", "submit"];

/// Ask for everything that comes before.
pub(super) const CAUSE: &[&str] = &["trigger", "lead", "cause", "upstream"];
