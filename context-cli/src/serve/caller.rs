//! Whom an answer is for.

use context_router::tools::{ToolCall, Tools};
use context_router::{Engine, Error, Result, Session};
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Caller {
    session: Option<String>,
    /// The host's name for the result, by which it later says that the model still has it.
    pub id: Option<String>,
    /// The host cannot tell what its model has, so nothing may be withheld.
    pub resend: bool,
    /// The host's edit tool needs the number of each line.
    line_numbers: bool,
}

impl Caller {
    pub fn tools(&self, engine: &Engine) -> Tools {
        let tools = engine
            .tools()
            .always_resend(self.resend)
            .with_line_numbers(self.line_numbers);
        self.session.iter().fold(tools, Tools::with_session)
    }

    pub fn identify(&self, call: ToolCall) -> ToolCall {
        self.id.iter().fold(call, ToolCall::with_id)
    }

    /// The caller's session, if it names one.
    pub fn session(&self, engine: &Engine) -> Result<Option<Session>> {
        if self.session.is_none() {
            return Ok(None);
        }
        let mut session = self.tools(engine).session()?;
        if let Some(id) = &self.id {
            session.for_call(id);
        }
        Ok(Some(session))
    }

    pub fn session_id(&self) -> Result<&str> {
        self.session.as_deref().ok_or_else(|| Error::Setup {
            cause: "no session is named".to_owned(),
            remedy: "give the parameter session".to_owned(),
        })
    }
}
