//! One item of a crate, spelled so that only a change to its users changes the line.

use std::borrow::Cow;

/// The methods that an `impl` line already implies.
const TRAIT_METHODS: [&str; 11] = [
    "clone",
    "cmp",
    "default",
    "deserialize",
    "eq",
    "fmt",
    "from_str",
    "hash",
    "partial_cmp",
    "serialize",
    "source",
];

/// Marker traits that stable Rust cannot name.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

/// Drops the modules from paths, since most are private. A declaration keeps them: users import it.
pub fn stable(line: &str) -> String {
    let declares = [" mod ", " use ", " struct ", " enum ", " trait "];
    let is_internal = crate::library::RE_EXPORTED_CRATES
        .iter()
        .any(|name| line.contains(&name.replace('-', "_")));
    if !is_internal && declares.iter().any(|word| line.contains(word)) {
        return line.to_owned();
    }
    line.split_inclusive("::").map(without_module).collect()
}

fn without_module(piece: &str) -> Cow<'_, str> {
    let Some(path) = piece.strip_suffix("::") else {
        return piece.into();
    };
    // Each `impl` block of a type may name its lifetime differently.
    if let Some((owner, lifetime)) = path.rsplit_once("<'")
        && lifetime.trim_start_matches(is_name_character) == ">"
    {
        return format!("{owner}::").into();
    }
    let before = path.trim_end_matches(is_name_character);
    match path[before.len()..].starts_with(char::is_lowercase) {
        true => before.into(),
        false => piece.into(),
    }
}

/// Whether a line promises nothing, or nothing that another line does not.
pub fn is_incidental(line: &str) -> bool {
    if line.starts_with("impl") {
        let is_unstable = |name: &&str| line.contains(&format!("{name} for "));
        let is_lacking = line.contains(" !");
        return !line.contains(" for ") || is_lacking || UNSTABLE_TRAITS.iter().any(is_unstable);
    }
    let member = line
        .split_once("::")
        .map_or("", |(_, rest)| first_name(rest));
    line.starts_with("pub fn ") && TRAIT_METHODS.contains(&member)
}

/// The type that a line declares, gives a member of, or implements a trait for.
pub fn owner(line: &str) -> &str {
    let rest = line.split_once(" for ").map_or(line, |(_, rest)| rest);
    let keywords = [
        "#[non_exhaustive]",
        "const",
        "enum",
        "fn",
        "pub",
        "struct",
        "type",
    ];
    let subject = rest.split(' ').find(|word| !keywords.contains(word));
    first_name(subject.unwrap_or_default())
}

fn first_name(text: &str) -> &str {
    let mut names = text.split(|character| !is_name_character(character));
    names.next().unwrap_or_default()
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
