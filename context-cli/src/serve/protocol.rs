//! JSON-RPC 2.0 messages, one a line.

use std::io::{self, BufRead};

use context_agent::json_lines::{self, BadLine};
use context_router::ErrorKind;
use serde::Serialize;
use serde_json::{Map, Value};

/// The notification that cancels the request whose `id` it names.
pub const CANCEL: &str = "$/cancelRequest";

const MAX_MESSAGE_BYTES: usize = 16 << 20;

/// A request or, with no id, a notification.
pub struct Request {
    pub id: Option<Value>,
    pub method: String,
    pub params: Map<String, Value>,
}

/// The `error` of a response.
#[derive(Debug, Serialize)]
pub struct Fault {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Cause>,
}

#[derive(Debug, Serialize)]
struct Cause {
    kind: ErrorKind,
}

impl Fault {
    pub const PARSE: i32 = -32700;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const UNKNOWN_METHOD: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL: i32 = -32603;
    /// A session or stored output cannot be used.
    pub const STORE: i32 = -32001;
    /// The Language Server Protocol's code, which goes with its way to cancel.
    pub const CANCELLED: i32 = -32800;

    pub fn new(code: i32, message: impl ToString) -> Self {
        Self {
            code,
            message: message.to_string(),
            data: None,
        }
    }

    /// Says who can mend it.
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.data = Some(Cause { kind });
        self
    }
}

#[derive(Serialize)]
pub struct Response<'a, T> {
    jsonrpc: &'static str,
    id: &'a Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Fault>,
}

impl<'a, T> Response<'a, T> {
    pub fn new(id: &'a Value, outcome: Result<T, Fault>) -> Self {
        match outcome {
            Ok(result) => Self {
                jsonrpc: "2.0",
                id,
                result: Some(result),
                error: None,
            },
            Err(fault) => Self {
                jsonrpc: "2.0",
                id,
                result: None,
                error: Some(fault),
            },
        }
    }
}

/// A request, or what is wrong with it and the id to say so under.
pub type Message = Result<Request, (Value, Fault)>;

/// Reads the next line that is not blank. Gives `None` when the input ends.
pub fn read_message(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let fault = match json_lines::read(input, MAX_MESSAGE_BYTES)? {
        None => return Ok(None),
        Some(Ok(message)) => return Ok(Some(request(message))),
        Some(Err(BadLine::NotJson(error))) => Fault::new(Fault::PARSE, error),
        Some(Err(bad)) => {
            if matches!(bad, BadLine::TooLong(_)) {
                input.skip_until(b'\n')?;
            }
            let message = format!("the message {bad}; send less");
            Fault::new(Fault::INVALID_REQUEST, message)
        }
    };
    Ok(Some(Err((Value::Null, fault))))
}

fn request(message: Value) -> Message {
    let invalid = |id: Option<Value>, message| {
        Err((
            id.unwrap_or_default(),
            Fault::new(Fault::INVALID_REQUEST, message),
        ))
    };
    let Value::Object(mut fields) = message else {
        return invalid(None, "send one request object a line");
    };
    let id = fields.remove("id");
    match (fields.remove("method"), fields.remove("params")) {
        (Some(Value::String(method)), None | Some(Value::Null)) => Ok(Request {
            id,
            method,
            params: Map::new(),
        }),
        (Some(Value::String(method)), Some(Value::Object(params))) => {
            Ok(Request { id, method, params })
        }
        (Some(Value::String(_)), _) => invalid(id, "give params as an object"),
        _ => invalid(id, "give the method as a string"),
    }
}
