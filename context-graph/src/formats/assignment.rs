//! One line of an `.env` or property file, or of a template that only looks like YAML.

const QUOTES: [char; 2] = ['"', '\''];

/// The two sides of `KEY=value` or `key: value`, without `export`, quotes and a comment.
pub fn parse(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let (key, value) = (line.split_once(['=', ':'])).filter(|_| !line.starts_with('#'))?;
    let key = match key.split_once([' ', '\t']) {
        Some(("export", name)) if !name.trim().is_empty() => name,
        _ => key,
    };
    Some((key.trim().trim_matches(QUOTES), plain(value)))
}

fn plain(value: &str) -> &str {
    let quoted = |quote| Some(value.trim_start().strip_prefix(quote)?.split_once(quote)?.0);
    QUOTES.into_iter().find_map(quoted).unwrap_or_else(|| {
        let comment = [" #", "\t#"].iter().filter_map(|mark| value.find(mark));
        let end = comment.min().unwrap_or(value.len());
        value[..end].trim().trim_matches(QUOTES)
    })
}
