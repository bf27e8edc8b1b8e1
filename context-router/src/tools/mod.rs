//! The engine as tools for a model: the same that `ctx mcp` and the Pi extension offer.
//!
//! [`Tools`] gives a [`Toolset`] to declare, and answers each [`ToolCall`] with a [`Reply`].
//!
//! ```
//! use context_router::tools::ToolCall;
//! use context_router::{Engine, ErrorKind};
//! # let (dir, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! # std::fs::write(dir.path().join("a.py"), "def save():\n    pass\n")?;
//! # let engine = Engine::builder().cache_in_memory().state_dir(state.path()).open(dir.path())?;
//!
//! // A session has one name for one conversation, and this host does not track what the model keeps.
//! let tools = engine.tools().with_session("fix-save").always_resend(true);
//!
//! // Declare these to the provider, and add the instructions to the system prompt.
//! let toolset = tools.toolset();
//! let declarations = serde_json::to_value(toolset.definitions())?;
//! let prompt = format!("You are a coding agent. {}", toolset.instructions());
//!
//! // Pass on each call as the model made it.
//! let call = ToolCall::new("code_read", r#"{"targets": ["save"]}"#).with_id("call-1");
//! let result = match tools.call(call) {
//!     Ok(reply) => reply.to_string(),
//!     Err(error) if error.kind() == ErrorKind::Request => error.to_string(), // The model's mistake.
//!     Err(error) => return Err(error.into()),
//! };
//! assert!(result.contains("def save"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Without [`Tools::always_resend`], a reply in a session replaces what the model already has with a
//! one-line pointer to it. Then tell the session what the model has before each request, with
//! [`Session::turn`]. Give the output of your own shell tool to [`Session::reduce`], and show the
//! user any [`Reply::warning`].

mod definitions;
mod prompt;
mod reply;
mod request;

use context_core::{Bundle, Cancellation, Error, Query, Result};
use context_session::session::Answer;
use serde::Serialize;
use serde_json::Value;

pub use definitions::{Definition, Toolset};
pub use reply::Reply;

use crate::session::{Delivery, RESTORED_TOKENS};
use crate::{Engine, Recall, Session};
use definitions::SESSION_TOOL;
use request::{Arguments, Request};

/// Answers a model's tool calls. It is cheap to clone, and any number of threads may call it at
/// once: a slow call holds up no other, even in one session.
#[derive(Clone, Debug)]
pub struct Tools {
    engine: Engine,
    toolset: Toolset,
    session: Option<String>,
    always_resend: bool,
    numbers_lines: bool,
}

/// One call, as a model made it.
#[derive(Clone, Debug)]
pub struct ToolCall {
    name: String,
    /// Or why the host's value is no JSON.
    arguments: Result<Value, String>,
    id: Option<String>,
    cancellation: Cancellation,
}

impl ToolCall {
    /// The arguments are a JSON object of any type, such as a `serde_json::Value`, or a string that
    /// holds one.
    pub fn new(name: impl Into<String>, arguments: impl Serialize) -> Self {
        Self {
            name: name.into(),
            arguments: serde_json::to_value(arguments).map_err(|error| error.to_string()),
            id: None,
            cancellation: Cancellation::new(),
        }
    }

    /// Names the result, so that [`Message::with_id`](crate::session::Message::with_id) can later
    /// say that the model still has it. The id must not be used twice in a session.
    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        self.id = Some(id.into());
        self
    }

    /// Lets another thread end the call with [`Error::Cancelled`].
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Self {
        self.cancellation = cancellation;
        self
    }
}

impl Engine {
    /// Every tool, with no session. The [module](crate::tools) has an example.
    pub fn tools(&self) -> Tools {
        Tools {
            engine: self.clone(),
            toolset: Toolset::default(),
            session: None,
            always_resend: false,
            numbers_lines: false,
        }
    }
}

impl Tools {
    /// Offers only these tools.
    pub fn with_toolset(mut self, toolset: Toolset) -> Self {
        self.toolset = toolset;
        self
    }

    /// Counts the calls in the session with this name, which starts when it is first used. It is
    /// stored until it is deleted, so the same name resumes it in a later run.
    pub fn with_session(mut self, id: impl Into<String>) -> Self {
        self.session = Some(id.into());
        self
    }

    /// Never answers with a pointer. It suits a host that cannot tell what its model still has.
    pub fn always_resend(mut self, yes: bool) -> Self {
        self.always_resend = yes;
        self
    }

    /// Numbers every line of a brief, for a host whose edit tool works by line numbers. That adds
    /// about a tenth to it, outside the budget.
    pub fn with_line_numbers(mut self, yes: bool) -> Self {
        self.numbers_lines = yes;
        self
    }

    /// What to declare to the model. Without a session, the tool that writes to one is left out.
    pub fn toolset(&self) -> Toolset {
        let has_session = self.session.is_some();
        self.toolset
            .keeping(|name| has_session || name != SESSION_TOOL)
    }

    /// Opens a handle to the session.
    pub fn session(&self) -> Result<Session> {
        let missing = || Error::setup("no session is named", "give the host's calls a session");
        let id = self.session.as_deref().ok_or_else(missing)?;
        let mut session = self.engine.session(id).map_err(|error| match error {
            // The name is the host's, so the model cannot mend it.
            Error::InvalidInput { cause, remedy } => Error::Setup { cause, remedy },
            other => other,
        })?;
        session.always_resend(self.always_resend);
        Ok(session)
    }

    /// Answers a call. It blocks, so from async code run it on a thread that may.
    ///
    /// The error's [`kind`](Error::kind) says whose it is. A session that cannot be opened fails
    /// only the calls that write to it; the others are answered, with a [`Reply::warning`].
    pub fn call(&self, call: ToolCall) -> Result<Reply> {
        let tool = self.toolset.get(&call.name)?;
        let arguments = call.arguments.map_err(|cause| {
            Error::setup(
                format!("the arguments are no JSON: {cause}"),
                "pass what the model sent",
            )
        })?;
        let arguments = Arguments::new(arguments)?;
        let exchange = Exchange {
            tools: self,
            name: tool.name(),
            subject: arguments.subject(),
            id: call.id,
        };
        match arguments.request(tool)? {
            Request::Query(query) => exchange.query(&query.with_cancellation(call.cancellation)),
            Request::Recall(recall) => exchange.recall(&recall),
            Request::Rehydrate => {
                let bundle = exchange.session()?.rehydrate(RESTORED_TOKENS)?;
                Ok(exchange.reply(bundle))
            }
            Request::Note(topic, text) => {
                exchange.session()?.note(topic, &text)?;
                Ok(exchange.say("Noted."))
            }
            Request::Extend(reason) => {
                exchange.session()?.extend(&reason)?;
                Ok(exchange.say("The budget is extended."))
            }
            Request::Handoff => Ok(exchange.say(&exchange.session()?.handoff()?.to_string())),
        }
    }
}

/// One call on its way to its reply.
struct Exchange<'a> {
    tools: &'a Tools,
    name: &'a str,
    subject: &'a str,
    id: Option<String>,
}

impl Exchange<'_> {
    /// Each call has a handle of its own, which locks the session only while it writes its entry.
    fn session(&self) -> Result<Session> {
        let mut session = self.tools.session()?;
        if let Some(id) = &self.id {
            session.for_call(id);
        }
        Ok(session)
    }

    /// The session if there is one, or else why the call goes uncounted, which beats no answer.
    fn session_or_warning(&self) -> (Option<Session>, Option<String>) {
        match self.tools.session.as_ref().map(|_| self.session()) {
            None => (None, None),
            Some(Ok(session)) => (Some(session), None),
            Some(Err(error)) => {
                let warning = format!("the call was not entered in the session: {error}");
                (None, Some(warning))
            }
        }
    }

    fn query(&self, query: &Query) -> Result<Reply> {
        let (session, warning) = self.session_or_warning();
        let reply = match session {
            Some(mut session) => self.entered(session.deliver(query, Some(self.form()))?),
            None => self.reply(self.tools.engine.query(query)?),
        };
        Ok(reply.with_warning(warning))
    }

    fn recall(&self, recall: &Recall) -> Result<Reply> {
        let (session, warning) = self.session_or_warning();
        let found = match session {
            // A host that does not report its context does not store its commands' output either.
            Some(mut session) if !self.tools.always_resend => session.recall(recall)?,
            _ => self.tools.engine.recall(recall)?,
        };
        Ok(Reply::of_recall(self.subject, found.to_string()).with_warning(warning))
    }

    fn form(&self) -> Delivery {
        let numbers_lines = self.tools.numbers_lines;
        Delivery { numbers_lines }
    }

    /// The reply for an answer that the session has shaped and counted.
    fn entered(&self, (bundle, answer): (Bundle, Answer)) -> Reply {
        Reply::of_bundle(self.name, self.subject, &bundle).with_entry(answer)
    }

    fn reply(&self, bundle: Bundle) -> Reply {
        let mut parts = bundle.into_parts();
        self.form().shape(&self.tools.engine, &mut parts);
        Reply::of_bundle(self.name, self.subject, &Bundle::from_parts(parts))
    }

    fn say(&self, text: &str) -> Reply {
        Reply::of_text(self.name, text.to_owned())
    }
}
