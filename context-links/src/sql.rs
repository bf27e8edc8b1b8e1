//! The tables that a piece of SQL names.

/// Each table with the verb that applies to it: `SELECT`, `INSERT`, `UPDATE`, `DELETE` or `CREATE`.
pub(super) fn tables(text: &str) -> Vec<(&'static str, String)> {
    let starts = ["select", "insert", "update", "delete", "create", "with"];
    let head = text.trim_start().as_bytes();
    let starts_with = |start: &&str| {
        head.get(start.len()).is_some_and(u8::is_ascii_whitespace)
            && head[..start.len()].eq_ignore_ascii_case(start.as_bytes())
    };
    if !starts.iter().any(starts_with) {
        return Vec::new();
    }
    let lower = text.to_lowercase().replace("if not exists", "");
    let is_gap = |character: char| character.is_whitespace() || ",;()".contains(character);
    let words: Vec<_> = [""]
        .into_iter()
        .chain(lower.split(is_gap).filter(|word| !word.is_empty()))
        .collect();
    let mut found = Vec::new();
    for (index, window) in words.windows(3).enumerate() {
        let verb = match (window[0], window[1]) {
            ("insert", "into") => "INSERT",
            ("delete", "from") => "DELETE",
            ("create", "table") => "CREATE",
            (_, "update")
                if words
                    .iter()
                    .skip(index + 3)
                    .take(3)
                    .any(|word| *word == "set") =>
            {
                "UPDATE"
            }
            (_, "from" | "join") if words.contains(&"select") => "SELECT",
            _ => continue,
        };
        let table = window[2].rsplit('.').next().unwrap_or_default();
        let table = table.trim_matches(['"', '`', '[', ']', '\\']);
        if table.starts_with(char::is_alphabetic)
            && !matches!(table, "select" | "the" | "a" | "your")
        {
            found.push((verb, table.to_owned()));
        }
    }
    found
}
