//! Gets a command's status and its whole output, of which a hook's input has only a part.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use super::{Event, Host, rewrite};

/// The record of a command is among the last of a transcript, and holds at most 64 KiB of output.
const TRANSCRIPT_TAIL_BYTES: u64 = 2 << 20;
/// Enough for the line that a rewritten command ends with.
const STATUS_BYTES: u64 = 64;
/// What Codex puts in place of the middle of a longer output.
const CODEX_CUT: &str = "\n... command output truncated for persistence ...\n";

/// A command that has ended.
#[derive(Debug)]
pub struct ShellResult {
    /// As the model wrote it.
    pub command: String,
    /// Its exit status, or 1 for any failure of a rewritten command.
    pub exit_code: i32,
    /// What it printed.
    pub output: Output,
    /// Whether the host has lost the middle of the output.
    pub is_cut: bool,
}

/// A command's output, wherever the host keeps it.
#[derive(Debug)]
pub enum Output {
    /// In memory.
    Bytes(Vec<u8>),
    /// In the start of a file.
    File(io::Take<File>),
}

impl ShellResult {
    /// None if the host's own result must stay, since the command is unfinished or too little is known.
    pub(super) fn of(host: Host, event: &Event) -> Option<Self> {
        match host {
            Host::Claude => Self::of_claude(event),
            Host::Codex => Self::of_codex(event),
        }
    }

    fn of_claude(event: &Event) -> Option<Self> {
        let (command, response) = (event.input("command")?, &event.tool_response);
        if event.is_in_background()
            || response["interrupted"] == true
            || response["isImage"] == true
        {
            return None;
        }
        let original = rewrite::original(command);
        // The status, and how many bytes at the end of the output stand for it.
        let status_of = |end: &[u8]| match original.and(rewrite::before_failure(end)) {
            Some(rest) => (1, end.len() - rest.len()),
            None => (0, 0),
        };
        let (exit_code, output) = match response["persistedOutputPath"].as_str() {
            Some(path) => {
                let (mut file, end) = open_at_end(Path::new(path), STATUS_BYTES).ok()?;
                let (status, status_bytes) = status_of(&end);
                let length = file.stream_position().ok()? - status_bytes as u64;
                file.rewind().ok()?;
                (status, Output::File(file.take(length)))
            }
            None => {
                let stdout = response["stdout"].as_str()?.as_bytes();
                let (status, status_bytes) = status_of(stdout);
                let stderr = response["stderr"].as_str().unwrap_or_default();
                let parts = [&stdout[..stdout.len() - status_bytes], stderr.as_bytes()];
                (status, Output::Bytes(parts.join(&b'\n')))
            }
        };
        Some(Self {
            command: original.unwrap_or(command).to_owned(),
            exit_code,
            output,
            is_cut: false,
        })
    }

    /// Codex tells a hook no exit status, and a result without one would mislead. Its transcript has it.
    fn of_codex(event: &Event) -> Option<Self> {
        let (transcript, id) = (event.transcript_path.as_ref()?, event.tool_use_id.as_ref()?);
        let (_, tail) = open_at_end(transcript, TRANSCRIPT_TAIL_BYTES).ok()?;
        let lines = tail.rsplit(|byte| *byte == b'\n');
        let item = lines
            .filter_map(|line| serde_json::from_slice::<Value>(line).ok())
            .filter_map(|mut record| record.pointer_mut("/payload/item").map(Value::take))
            .find(|item| item["id"] == **id)?;
        let output = item["aggregated_output"].as_str()?;
        Some(Self {
            command: event.input("command")?.to_owned(),
            exit_code: item["exit_code"].as_i64()?.try_into().ok()?,
            output: Output::Bytes(output.into()),
            is_cut: output.contains(CODEX_CUT),
        })
    }
}

/// The file, and its last so many bytes.
fn open_at_end(path: &Path, bytes: u64) -> io::Result<(File, Vec<u8>)> {
    let mut file = File::open(path)?;
    let start = file.metadata()?.len().saturating_sub(bytes);
    file.seek(SeekFrom::Start(start))?;
    let mut end = Vec::new();
    file.by_ref().take(bytes).read_to_end(&mut end)?;
    Ok((file, end))
}
