//! The JSON API of `zoekt-webserver -rpc`.

use std::collections::{BTreeMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use context_core::internal::{Interrupt, SearchOptions, decode_text};
use regex_syntax::escape;
use serde::Deserialize;
use serde_json::json;

use crate::http::MAX_REPLY_BYTES;
use crate::{Connection, Corpus, Fault, Fetched, Need, RemoteFile, Required, Scope, go_regex};

/// Zoekt indexes no file of over 2 MiB by default, so a later line is a fault of the reply.
const MAX_LINE: usize = 4 << 20;

/// What Zoekt holds in place of the text of a file that is too large or binary.
const NOT_INDEXED: &str = "NOT-INDEXED: ";

/// The most lines of context that are asked for.
const MAX_CONTEXT: usize = 100;

/// Past this many matches for each file that is asked for, the server may stop without a trace.
const MATCHES_A_FILE: u64 = 100;

/// Zoekt's name for the first branch that was indexed, whatever that is called.
const DEFAULT_BRANCH: &str = "HEAD";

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

    fn search(
        &self,
        query: &str,
        need: &Need,
        scope: &Scope,
        interrupt: &Interrupt,
    ) -> Result<(Vec<FileMatch>, Vec<String>), Fault> {
        let context = match need {
            Need::Lines(options) => options.before.max(options.after).min(MAX_CONTEXT),
            _ => 0,
        };
        let request = json!({
            "Q": query,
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
        let gaps = reply.result.gaps(need, scope);
        Ok((reply.result.files.unwrap_or_default(), gaps))
    }
}

impl Corpus for Zoekt {
    /// A repository that was indexed from a folder has no branch, and a query that names one misses
    /// it. So the default branch is asked for only once a reply shows another.
    fn fetch(&self, need: &Need, scope: &Scope, interrupt: &Interrupt) -> Result<Fetched, Fault> {
        let query = query(need, scope);
        let (mut files, mut gaps) = self.search(&query, need, scope, interrupt)?;
        if files.iter().any(FileMatch::may_be_of_another_branch) {
            let query = format!("{query} branch:{DEFAULT_BRANCH}");
            let (of_default, own_gaps) = self.search(&query, need, scope, interrupt)?;
            files.retain(|file| !file.may_be_of_another_branch());
            files.extend(of_default);
            let mut seen = HashSet::new();
            files.retain(|file| seen.insert((file.repository.clone(), file.file_name.clone())));
            if !own_gaps.is_empty() {
                gaps = own_gaps;
            }
        }
        let mut fetched = remote_files(files, need)?;
        fetched.gaps.extend(gaps);
        Ok(fetched)
    }
}

impl Outcome {
    fn gaps(&self, need: &Need, scope: &Scope) -> Vec<String> {
        let mut gaps = Vec::new();
        if self.crashes > 0 {
            gaps.push(format!(
                "lost {} of its shards during the search",
                self.crashes
            ));
        }
        // Ranked search wants only the likeliest files, so for it a limit is no gap.
        if matches!(need, Need::Words(_)) {
            return gaps;
        }
        let (given, found) = (
            self.files.as_ref().map_or(0, Vec::len) as u64,
            self.file_count,
        );
        if self.files_skipped > 0 || self.shards_skipped > 0 {
            gaps.push("stopped at its limit on time or matches; narrow the question".to_owned());
        } else if found > given {
            gaps.push(format!(
                "gave {given} of {found} candidate files; narrow the question"
            ));
        } else if self.match_count > MATCHES_A_FILE.saturating_mul(scope.max_files as u64) {
            gaps.push("may have stopped at its limit on matches; narrow the question".to_owned());
        }
        gaps
    }
}

impl FileMatch {
    fn may_be_of_another_branch(&self) -> bool {
        let branches = self.branches.as_deref().unwrap_or_default();
        !branches.is_empty() && !branches.iter().any(|name| name == DEFAULT_BRANCH)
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
        let regex = |pattern: &String| atom("content", &go_regex::translate(pattern, options));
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
    #[serde(default)]
    match_count: u64,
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
    branches: Option<Vec<String>>,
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
