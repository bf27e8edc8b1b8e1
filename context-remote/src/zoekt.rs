//! The JSON API of `zoekt-webserver -rpc`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use context_core::internal::{Interrupt, SearchOptions, decode_text};
use regex_syntax::escape;
use serde::Deserialize;
use serde_json::json;

use crate::http::MAX_REPLY_BYTES;
use crate::{Connection, Corpus, Fault, Fetched, Need, RemoteFile, Required, Scope};

/// Zoekt indexes no file of over 2 MiB by default, so a later line is a fault of the reply.
const MAX_LINE: usize = 4 << 20;

/// What Zoekt holds in place of the text of a file that is too large or binary.
const NOT_INDEXED: &str = "NOT-INDEXED: ";

/// The most lines of context that are asked for.
const MAX_CONTEXT: usize = 100;

/// An existing Zoekt server.
#[derive(Debug)]
pub struct Zoekt {
    connection: Connection,
}

impl Zoekt {
    /// The server behind a connection.
    pub fn new(connection: Connection) -> Self {
        Self { connection }
    }
}

impl Corpus for Zoekt {
    fn fetch(&self, need: &Need, scope: &Scope, interrupt: &Interrupt) -> Result<Fetched, Fault> {
        let context = match need {
            Need::Lines(options) => options.before.max(options.after).min(MAX_CONTEXT),
            _ => 0,
        };
        let request = json!({
            "Q": query(need, scope),
            "Opts": {
                "ChunkMatches": true,
                "Whole": !matches!(need, Need::Lines(_) | Need::Paths(_)),
                "NumContextLines": context,
                "MaxDocDisplayCount": scope.max_files,
            },
        });
        let reply: Reply =
            self.connection
                .send("POST", "/api/search", request.to_string(), interrupt)?;
        let Outcome {
            files,
            file_count,
            files_skipped,
            shards_skipped,
            crashes,
        } = reply.result;
        let files = files.unwrap_or_default();
        let given = files.len() as u64;
        let Fetched { files, mut gaps } = remote_files(files, need)?;
        if crashes > 0 {
            gaps.push(format!("lost {crashes} of its shards during the search"));
        }
        // Ranked search wants only the likeliest files, so for it a limit is no gap.
        if !matches!(need, Need::Words(_)) {
            if files_skipped > 0 || shards_skipped > 0 {
                gaps.push(
                    "stopped at its limit on time or matches; narrow the question".to_owned(),
                );
            } else if file_count > given {
                gaps.push(format!(
                    "gave {given} of {file_count} candidate files; narrow the question"
                ));
            }
        }
        Ok(Fetched { files, gaps })
    }
}

fn query(need: &Need, scope: &Scope) -> String {
    let each = |field, words: &[String]| -> Vec<String> {
        words
            .iter()
            .map(|word| atom(field, &escape(word)))
            .collect()
    };
    let mut terms = Vec::from_iter(
        scope
            .only
            .as_ref()
            .map(|name| atom("repo", &format!("^{}$", escape(name)))),
    );
    terms.push(match need {
        Need::Lines(options) => lines_query(options),
        // Only a server that was indexed with ctags knows definitions, so none is assumed to.
        Need::Definitions(name) | Need::Uses(name) => {
            format!("case:yes {}", atom("content", &escape(name)))
        }
        Need::Paths(words) => format!("case:no {}", each("file", words).join(" ")),
        Need::Words(words) => format!("case:no {}", group(each("content", words), " or ")),
        Need::File(path) => format!("case:yes {}", atom("file", &format!("^{}$", escape(path)))),
    });
    let excluded = |name: &String| {
        format!(
            "-{}",
            atom("repo", &format!(r"(?i)(^|/){}(\.git)?$", escape(name)))
        )
    };
    terms.extend(scope.except.iter().map(excluded));
    terms.join(" ")
}

fn lines_query(options: &SearchOptions) -> String {
    let required = Required::of(options);
    let any_case = options.ignore_case || required.texts().iter().any(|(_, any_case)| *any_case);
    let condition = condition(&required).unwrap_or_else(|| {
        let regex = |pattern: &String| {
            atom(
                "content",
                &if options.fixed {
                    escape(pattern)
                } else {
                    pattern.clone()
                },
            )
        };
        group(options.patterns.iter().map(regex).collect(), " or ")
    });
    format!("case:{} {condition}", if any_case { "no" } else { "yes" })
}

fn condition(required: &Required) -> Option<String> {
    let parts = |parts: &[Required]| parts.iter().filter_map(condition).collect();
    match required {
        Required::Nothing => None,
        Required::Text { text, .. } => Some(atom("content", &escape(text))),
        Required::All(all) => Some(group(parts(all), " ")),
        Required::Any(any) => Some(group(parts(any), " or ")),
    }
}

/// Zoekt reads parentheses as a group only if they hold a space.
fn group(terms: Vec<String>, separator: &str) -> String {
    if terms.len() > 1 {
        format!("({})", terms.join(separator))
    } else {
        terms.concat()
    }
}

/// A regex on one field. Inside quotes only a backslash and a quote are special, so it stays data.
fn atom(field: &str, regex: &str) -> String {
    format!(
        "{field}:\"{}\"",
        regex.replace('\\', r"\\").replace('"', "\\\"")
    )
}

fn remote_files(matches: Vec<FileMatch>, need: &Need) -> Result<Fetched, Fault> {
    let (mut fetched, mut bytes, mut without_text) = (Fetched::default(), 0, 0);
    for file in matches {
        let file = remote_file(file)?;
        // The blank lines around a chunk take room that the reply did not.
        bytes += file.text.len() as u64;
        if bytes > MAX_REPLY_BYTES {
            return Err(Fault::Malformed);
        }
        match file.text.starts_with(NOT_INDEXED) {
            true => without_text += 1,
            false => fetched.files.push(file),
        }
    }
    // For any other need it was the placeholder that matched, and not the file.
    if without_text > 0 && matches!(need, Need::File(_)) {
        let gap = "holds no text of that file, which is binary or too large; check it out";
        fetched.gaps.push(gap.to_owned());
    }
    Ok(fetched)
}

fn remote_file(file: FileMatch) -> Result<RemoteFile, Fault> {
    let text = match &file.content {
        Some(content) => decode(content)?,
        None => excerpt(file.chunk_matches.as_deref().unwrap_or_default())?,
    };
    Ok(RemoteFile {
        repository: file.repository,
        commit: file.version.filter(|version| !version.is_empty()),
        path: file.file_name,
        is_whole: file.content.is_some(),
        text,
    })
}

/// The lines of the chunks at their true numbers, with the others blank.
fn excerpt(chunks: &[Chunk]) -> Result<String, Fault> {
    let mut lines = BTreeMap::new();
    for chunk in chunks.iter().filter(|chunk| !chunk.file_name) {
        let first = chunk.content_start.line_number;
        if !(1..=MAX_LINE).contains(&first) {
            return Err(Fault::Malformed);
        }
        lines.extend((first..).zip(decode(&chunk.content)?.lines().map(str::to_owned)));
    }
    let (mut text, mut current) = (String::new(), 1);
    for (number, line) in lines {
        text += &"\n".repeat(number - current);
        text += &line;
        current = number;
    }
    Ok(text)
}

fn decode(encoded: &str) -> Result<String, Fault> {
    let bytes = BASE64_STANDARD.decode(encoded);
    bytes.map(decode_text).map_err(|_| Fault::Malformed)
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Reply {
    result: Outcome,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Outcome {
    files: Option<Vec<FileMatch>>,
    file_count: u64,
    files_skipped: u64,
    shards_skipped: u64,
    crashes: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct FileMatch {
    file_name: String,
    repository: String,
    version: Option<String>,
    content: Option<String>,
    chunk_matches: Option<Vec<Chunk>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Chunk {
    content: String,
    content_start: Location,
    /// The match is in the file's name.
    file_name: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Location {
    line_number: usize,
}
