//! Turns a request into a query, and its bundle into a result.

use std::panic::{self, AssertUnwindSafe};

use context_router::{Bundle, Cancellation, Engine, Error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::agent::Method;
use super::protocol::{Fault, Request};
use super::session;
use crate::commands::question::Question;
use crate::tools::Caller;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// The JSON of a bundle and, if the request has `"text": true`, its text form beside it.
    Bundle {
        #[serde(flatten)]
        bundle: Box<Bundle>,
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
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
    let bundle = caller.query(engine, &query).map_err(fault)?;
    Ok(Answer::Bundle {
        text: wants_text.then(|| bundle.to_string()),
        bundle: Box::new(bundle),
    })
}

fn take_caller(params: &mut Map<String, Value>) -> Result<Caller, Fault> {
    let fields = ["session", "id", "resend"].map(|name| params.remove_entry(name));
    serde_json::from_value(fields.into_iter().flatten().collect())
        .map_err(|error| Fault::new(Fault::INVALID_PARAMS, error))
}

fn decode<T: DeserializeOwned>(method: String, params: Map<String, Value>) -> Result<T, Fault> {
    // Not `json!`, which would copy the parameters.
    let call = [("method", Value::String(method)), ("params", params.into())];
    serde_json::from_value(Value::from_iter(call))
        .map_err(|error| Fault::new(Fault::INVALID_PARAMS, error))
}

fn fault(error: Error) -> Fault {
    let code = match error {
        Error::Cancelled => Fault::CANCELLED,
        Error::Root { .. } | Error::Io { .. } => Fault::INTERNAL,
        _ => Fault::INVALID_PARAMS,
    };
    Fault::new(code, error)
}
