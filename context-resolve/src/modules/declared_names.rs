//! The names that a file seems to declare for other files, judged by the look of its lines.

use context_core::internal::{Language, is_word_character};

/// Declarations are at the start of a line, so the rest of a longer one is data.
const MAX_LINE: usize = 400;

/// Types, free functions and members declared outside their type. C#'s `global using` lines give
/// the name `global`.
pub(super) fn declared_names(family: Language, text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut is_in_group = false;
    for line in text.lines() {
        let line = &line[..line.floor_char_boundary(MAX_LINE)];
        let code = line.trim_start();
        if code.is_empty() || code.starts_with(['/', '*']) {
            continue;
        }
        match family {
            Language::Go => go_line(line, &mut is_in_group, &mut names),
            Language::Rust => rust_line(code, &mut names),
            Language::Ruby => ruby_line(line, &mut names),
            Language::Java => jvm_line(line, &mut names),
            Language::CSharp => csharp_line(code, &mut names),
            Language::Php => php_line(line, &mut names),
            Language::C => c_line(line, &mut names),
            Language::Python => names.extend(
                line.strip_prefix("class ")
                    .and_then(|rest| words(rest).next()),
            ),
            _ => names.extend(after_keywords(
                code,
                &["interface", "type", "class", "enum"],
            )),
        }
    }
    names
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_word_character(character))
        .filter(|word| !word.is_empty())
}

fn after_keywords<'t>(line: &'t str, keywords: &[&str]) -> impl Iterator<Item = &'t str> {
    let mut previous = "";
    words(line).filter(move |word| keywords.contains(&std::mem::replace(&mut previous, word)))
}

/// The name before the first parameter list, past any type parameters.
fn function_name(line: &str) -> Option<&str> {
    let (head, _) = line.split_once('(')?;
    let head = match head.ends_with('>') {
        true => head.rsplit_once('<')?.0,
        false => head,
    };
    words(head).next_back()
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

fn go_line<'t>(line: &'t str, is_in_group: &mut bool, names: &mut Vec<&'t str>) {
    let leading_names = |text: &'t str| {
        let before_value = text.split('=').next().unwrap_or(text);
        before_value
            .split(',')
            .filter_map(|part| words(part).next())
    };
    if is_indented(line) {
        if *is_in_group && !line.starts_with("\t\t") {
            names.extend(leading_names(line));
        }
        return;
    }
    let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
    *is_in_group = keyword != "func" && keyword != "import" && rest.starts_with('(');
    match (keyword, rest.strip_prefix('(')) {
        ("func", Some(method)) => {
            names.extend(
                method
                    .split_once(')')
                    .and_then(|(_, rest)| words(rest).next()),
            );
        }
        ("func", None) => names.extend(words(rest).next()),
        ("type" | "var" | "const", _) => names.extend(leading_names(rest)),
        _ => {}
    }
}

fn rust_line<'t>(code: &'t str, names: &mut Vec<&'t str>) {
    if code.starts_with("impl") || code.starts_with("for ") && code.contains('<') {
        names.extend(words(code));
    } else if let Some(rest) = code.strip_prefix("macro_rules! ") {
        names.extend(words(rest).next());
        names.push("macro_rules");
    } else {
        names.extend(after_keywords(code, &["fn", "const"]));
    }
}

fn ruby_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let (first, rest) = line.trim_start().split_once(' ').unwrap_or_default();
    match first {
        "class" | "module" => {
            let name = rest.split(['<', ';', '#']).next();
            names.extend(name.and_then(|name| words(name).next_back()));
        }
        "def" if !is_indented(line) => names.extend(rest.split(['(', ' ', ';']).next()),
        _ if first.starts_with(char::is_uppercase) && rest.trim_start().starts_with("= ") => {
            names.push(first);
        }
        _ => {}
    }
}

fn jvm_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let types = [
        "class",
        "interface",
        "enum",
        "record",
        "object",
        "typealias",
    ];
    names.extend(after_keywords(line, &types));
    if is_indented(line) {
        return;
    }
    if line.contains("fun ") {
        names.extend(function_name(line));
    } else if line.contains("val ") || line.contains("var ") {
        let head = line.split([':', '=']).next().unwrap_or(line);
        let head = head.split(" by ").next().unwrap_or(head);
        names.extend(words(head).next_back());
    }
}

fn csharp_line<'t>(code: &'t str, names: &mut Vec<&'t str>) {
    let types = ["class", "interface", "struct", "enum", "record"];
    names.extend(after_keywords(code, &types));
    if code.starts_with("global using ") {
        names.push("global");
    } else if code.contains("(this ") || (code.contains("static ") && code.ends_with('(')) {
        let start = code.find("(this ").unwrap_or(code.len() - 1);
        let head = code[..start].rsplit_once(')').map_or(0, |(ty, _)| ty.len());
        names.extend(function_name(&code[head..]));
    }
}

fn php_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let code = line.trim_start();
    if code.starts_with("function ") || line.starts_with("const ") {
        names.extend(words(code).nth(1));
    } else if code.starts_with(['c', 'i', 't', 'e', 'a', 'f', 'r', '<', '#']) {
        names.extend(after_keywords(
            code,
            &["class", "interface", "trait", "enum"],
        ));
    }
}

fn c_line<'t>(line: &'t str, names: &mut Vec<&'t str>) {
    let code = line.trim();
    let head = code.split('{').next().unwrap_or(code);
    let mut all = words(code);
    let (first, second) = (all.next().unwrap_or_default(), all.next());
    match first {
        "define" | "using" => names.extend(second),
        "class" | "struct" | "union" | "enum" | "template" | "typedef"
            if !head.ends_with([';', ',']) && !head.contains(['(', '=']) =>
        {
            names.extend(words(code).next_back().filter(|_| first == "typedef"));
            names.extend(words(head.split(" : ").next().unwrap_or(head)).skip(1));
        }
        _ if first == "typedef" || code.starts_with('}') && code.ends_with(';') => {
            names.extend(words(code).next_back());
        }
        _ if is_indented(line) || code.starts_with('#') => {}
        _ => names.extend(function_name(code).or_else(|| {
            let head = code.split(['=', '[', ';']).next()?;
            words(head).next_back()
        })),
    }
}
