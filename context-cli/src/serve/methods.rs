//! Turns a request into a query, and its bundle into a result.

use std::panic::{self, AssertUnwindSafe};

use context_router::{Bundle, Cancellation, Engine, Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::agent::Method;
use super::caller::Caller;
use super::protocol::{Fault, Request};
use super::session;
use crate::commands::question::Question;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// The JSON of a bundle and, if the request has `"text": true`, its text form beside it.
    Bundle {
        #[serde(flatten)]
        bundle: Box<Bundle>,
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        /// Why the answer was not entered in the session.
        #[serde(skip_serializing_if = "Option::is_none")]
        warning: Option<String>,
    },
    Other(Value),
}

pub fn call(
    engine: &Engine,
    request: Request,
    cancellation: Cancellation,
) -> Result<Answer, Fault> {
    // Whatever goes wrong in one query, its client must get a reply and the others their answers.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| answer(engine, request, cancellation)));
    outcome.unwrap_or_else(|_| {
        Err(Fault::new(
            Fault::INTERNAL,
            "ctx hit a bug; please report it",
        ))
    })
}

fn answer(engine: &Engine, request: Request, cancellation: Cancellation) -> Result<Answer, Fault> {
    let Request {
        method, mut params, ..
    } = request;
    let caller = take_caller(&mut params)?;
    if let Some(name) = method.strip_prefix(session::PREFIX)
        && session::Method::NAMES.contains(&name)
    {
        let method = decode::<session::Method>(name.to_owned(), params)?;
        let result = caller.session_id().and_then(|id| method.call(engine, id));
        return result.map(Answer::Other).map_err(fault);
    }
    if Method::NAMES.contains(&method.as_str()) {
        let result = decode::<Method>(method, params)?.call(engine, &caller, cancellation);
        return result.map(Answer::Other).map_err(fault);
    }
    if !Question::is_method(&method) {
        let message = format!("unknown method {method:?}; use a command's name, such as ask");
        return Err(Fault::new(Fault::UNKNOWN_METHOD, message));
    }
    let wants_text = params.remove("text") == Some(Value::Bool(true));
    let query = decode::<Question>(method, params)?
        .into_query(&Ok)
        .map_err(fault)?
        .with_cancellation(cancellation);
    // An answer that goes uncounted is better than none.
    let (bundle, warning) = match caller.session(engine) {
        Ok(Some(mut session)) => (session.query(&query), None),
        Ok(None) => (engine.query(&query), None),
        Err(error) => (engine.query(&query), Some(error.to_string())),
    };
    let bundle = bundle.map_err(fault)?;
    Ok(Answer::Bundle {
        text: wants_text.then(|| bundle.to_string()),
        bundle: Box::new(bundle),
        warning,
    })
}

fn take_caller(params: &mut Map<String, Value>) -> Result<Caller, Fault> {
    let fields = ["session", "id", "resend", "line_numbers"].map(|name| params.remove_entry(name));
    serde_json::from_value(fields.into_iter().flatten().collect()).map_err(bad_parameters)
}

fn decode<T: DeserializeOwned>(method: String, params: Map<String, Value>) -> Result<T, Fault> {
    // Not `json!`, which would copy the parameters.
    let call = [("method", Value::String(method)), ("params", params.into())];
    serde_json::from_value(Value::from_iter(call)).map_err(bad_parameters)
}

/// The host writes the parameters. A model writes only a tool's name and arguments.
fn bad_parameters(error: serde_json::Error) -> Fault {
    Fault::new(Fault::INVALID_PARAMS, error).with_kind(ErrorKind::Host)
}

fn fault(error: Error) -> Fault {
    let code = match error {
        Error::Cancelled => Fault::CANCELLED,
        Error::Root { .. } | Error::Io { .. } => Fault::INTERNAL,
        Error::Store { .. } => Fault::STORE,
        _ => Fault::INVALID_PARAMS,
    };
    Fault::new(code, &error).with_kind(error.kind())
}
