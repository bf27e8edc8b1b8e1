//! A hook's input, and what it amounts to.

use std::path::PathBuf;

use context_session::Call;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Host, ShellResult, rewrite};

/// What both hosts put before the name of one of the MCP server's tools.
const OWN_TOOL: &str = "mcp__ctx__";
/// The lines of Codex's patches that name a file.
const PATCH_HEADERS: [&str; 4] = [
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
];

/// What a host writes to a hook. Both use these names.
#[derive(Debug, Deserialize)]
pub struct Event {
    /// The host's name for the conversation.
    pub session_id: String,
    /// Where the agent is working now, which may be another worktree than it started in.
    pub cwd: PathBuf,
    pub(super) hook_event_name: String,
    pub(super) transcript_path: Option<PathBuf>,
    /// Set for a subagent, whose context is not the conversation's.
    agent_id: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    pub(super) tool_use_id: Option<String>,
    #[serde(default)]
    pub(super) tool_input: Map<String, Value>,
    #[serde(default)]
    pub(super) tool_response: Value,
    error: Option<String>,
}

/// An event, in terms that fit any host.
#[derive(Debug)]
pub enum Happening<'a> {
    /// The user has sent this.
    Prompt(&'a str),
    /// The context has been compacted.
    Compacted,
    /// A command is about to run, and in this form its failure could be reduced too.
    Rewritable(String),
    /// A command has ended, and its result may be replaced.
    Ran(ShellResult),
    /// The host's own tools did this, and showed the model this text.
    Called(Vec<Call>, &'a str),
    /// The MCP server answered this call.
    Served(&'a str, &'a Map<String, Value>),
}

impl Event {
    /// What happened, unless it is nothing that ctx acts on.
    pub fn happening(&self, host: Host) -> Option<Happening<'_>> {
        let tool = self.tool_name.as_deref().unwrap_or_default();
        match (self.hook_event_name.as_str(), tool) {
            ("UserPromptSubmit", _) => self.prompt.as_deref().map(Happening::Prompt),
            ("SessionStart", _) if self.source.as_deref() == Some("compact") => {
                Some(Happening::Compacted)
            }
            // Codex takes a new command only together with a permission to run it.
            ("PreToolUse", "Bash") if host == Host::Claude && !self.is_in_background() => {
                rewrite::made_to_succeed(self.input("command")?).map(Happening::Rewritable)
            }
            ("PostToolUse", "Bash") => match ShellResult::of(host, self) {
                Some(result) => Some(Happening::Ran(result)),
                None if self.is_in_background() => None,
                None => self.command(false, self.tool_response.as_str()),
            },
            ("PostToolUseFailure", "Bash") => self.command(true, self.error.as_deref()),
            ("PostToolUse", "Edit" | "Write" | "NotebookEdit") => {
                let path = self.input("file_path").or(self.input("notebook_path"))?;
                Some(Happening::Called(vec![Call::edit(self.absolute(path))], ""))
            }
            ("PostToolUse", "apply_patch") => self.patch(),
            ("PostToolUse", _) if self.agent_id.is_some() => None,
            ("PostToolUse", "Read") => self.read(),
            ("PostToolUse", _) => {
                let name = tool.strip_prefix(OWN_TOOL)?;
                Some(Happening::Served(name, &self.tool_input))
            }
            _ => None,
        }
    }

    pub(super) fn input(&self, key: &str) -> Option<&str> {
        self.tool_input.get(key)?.as_str()
    }

    pub(super) fn is_in_background(&self) -> bool {
        self.tool_input.get("run_in_background") == Some(&Value::Bool(true))
            || self.tool_response["backgroundTaskId"].is_string()
    }

    fn absolute(&self, path: &str) -> String {
        self.cwd.join(path).to_string_lossy().into_owned()
    }

    fn command<'a>(&self, failed: bool, shown: Option<&'a str>) -> Option<Happening<'a>> {
        let call = Call::command(self.input("command")?, failed);
        Some(Happening::Called(vec![call], shown.unwrap_or_default()))
    }

    fn read(&self) -> Option<Happening<'_>> {
        let file = &self.tool_response["file"];
        let number = |key: &str| u32::try_from(file[key].as_u64()?).ok();
        let (first, count) = (number("startLine")?.max(1), number("numLines")?);
        let lines = (first, first.checked_add(count.checked_sub(1)?)?);
        let call = Call::read(self.absolute(self.input("file_path")?), Some(lines));
        Some(Happening::Called(vec![call], file["content"].as_str()?))
    }

    fn patch(&self) -> Option<Happening<'_>> {
        let lines = self.input("command")?.lines();
        let files =
            lines.filter_map(|line| PATCH_HEADERS.iter().find_map(|it| line.strip_prefix(it)));
        let edits = files.map(|file| Call::edit(self.absolute(file.trim())));
        Some(Happening::Called(edits.collect(), ""))
    }
}
