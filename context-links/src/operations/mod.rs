//! Requests that code makes by the name of an operation, through a client that a tool wrote.

mod graphql;
mod openapi;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use context_core::Confidence;
use context_core::internal::facts::ExpressionKind;
use context_core::internal::split_words;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Links;
use super::code::{Body, ExprRef, ParsedFile};
use super::endpoint::{Endpoint, Side};
use super::select::Operand;
use super::url::Url;

pub(super) const GRAPHQL: &str = "graphql";

/// A request that an OpenAPI description or a GraphQL document gives a name.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Operation {
    channel: String,
    name: String,
    /// A URL, or a field of the schema.
    pub key: String,
    pub methods: Vec<String>,
    /// What the code that a tool writes for it is called.
    pub spellings: Vec<String>,
    path: Arc<str>,
    line: u32,
}

#[derive(Default)]
pub(super) struct Operations {
    all: Vec<Operation>,
    by_spelling: HashMap<String, Vec<usize>>,
    /// The route of each, unless it is one of GraphQL.
    routes: OnceCell<Vec<Option<Url>>>,
    /// Where the GraphQL schema declares each root field.
    fields: HashMap<String, (Arc<str>, u32)>,
}

impl Links<'_, '_> {
    fn operations(&self) -> &Operations {
        self.operations.get_or_init(|| {
            let mut operations = self.graphql_operations();
            operations.all.extend(self.openapi_operations());
            for (index, operation) in operations.all.iter().enumerate() {
                for spelling in &operation.spellings {
                    operations
                        .by_spelling
                        .entry(spelling.clone())
                        .or_default()
                        .push(index);
                }
            }
            operations
        })
    }

    /// The described operations that fit a request best.
    pub(super) fn operations_at(&self, methods: &[String], url: &Url) -> Vec<&Operation> {
        let Operations { all, routes, .. } = self.operations();
        let route = |each: &Operation| (each.channel != GRAPHQL).then(|| Url::of_route(&each.key));
        let routes = routes.get_or_init(|| all.iter().map(route).collect());
        let fits = all.iter().zip(routes).filter_map(|(each, route)| {
            let is_possible =
                methods.is_empty() || each.methods.iter().any(|own| methods.contains(own));
            Some((each, url.fit(route.as_ref().filter(|_| is_possible)?)?))
        });
        let fits = Vec::from_iter(fits);
        let best = fits.iter().map(|(_, fit)| *fit).max();
        fits.into_iter()
            .filter(|(_, fit)| Some(*fit) == best)
            .map(|(each, _)| each)
            .collect()
    }

    /// Where the GraphQL schema declares a root field.
    pub(super) fn schema_field(&self, field: &str) -> Option<(Arc<str>, u32)> {
        self.operations().fields.get(field).cloned()
    }

    /// The sends of the operation that code calls by a name.
    pub(super) fn sends_named(&self, name: &str) -> Vec<Endpoint> {
        let all = self.operations().all.iter();
        let named = Vec::from_iter(
            all.filter(|each| each.name == name || each.spellings.iter().any(|own| own == name)),
        );
        self.sends_of(&named)
    }

    /// Each send of an operation on a channel.
    pub(super) fn operation_sends(&self, channel: &str) -> Vec<Endpoint> {
        if ![GRAPHQL, "http"].contains(&channel) {
            return Vec::new();
        }
        let all = self.operations().all.iter();
        self.sends_of(&Vec::from_iter(all.filter(|each| each.channel == channel)))
    }

    fn sends_of(&self, operations: &[&Operation]) -> Vec<Endpoint> {
        let words = BTreeSet::from_iter(
            operations
                .iter()
                .flat_map(|each| &each.spellings)
                .map(String::as_str),
        );
        let files = self.files_holding(&Vec::from_iter(words)).into_iter();
        let mut sends =
            Vec::from_iter(files.flat_map(|code| self.operations_called(&Body::whole(code))));
        let keys = BTreeSet::from_iter(
            operations
                .iter()
                .map(|each| (each.name.as_str(), each.key.as_str())),
        );
        sends.retain(|send| keys.contains(&(send.name.as_deref().unwrap_or_default(), &send.key)));
        let documents = operations.iter().filter(|each| each.channel == GRAPHQL);
        sends.extend(documents.filter_map(|each| self.document(each)));
        sends
    }

    /// The operations that a body calls by name, or holds as documents.
    pub(super) fn operations_in(&self, body: &Body) -> Vec<Endpoint> {
        let within = self
            .operations()
            .all
            .iter()
            .filter(|each| each.path == body.code.path && body.spans(each.line));
        let documents = within.filter_map(|each| self.document(each));
        documents.chain(self.operations_called(body)).collect()
    }

    fn operations_called(&self, body: &Body) -> Vec<Endpoint> {
        let operations = self.operations();
        let mut sends: Vec<Endpoint> = Vec::new();
        for expr in body.exprs() {
            let named = expr
                .name()
                .and_then(|name| operations.by_spelling.get(name));
            for operation in named
                .into_iter()
                .flatten()
                .map(|index| &operations.all[*index])
            {
                let is_sent = match expr.kind() {
                    ExpressionKind::Name(_) | ExpressionKind::Member { .. } => {
                        operation.channel == GRAPHQL
                    }
                    _ => expr.is_call() && operation.channel != GRAPHQL && self.is_on_client(&expr),
                };
                let send = is_sent
                    .then(|| self.send(operation, body.code.clone(), expr.line()))
                    .flatten();
                sends.extend(send.filter(|send| {
                    !sends
                        .iter()
                        .any(|other| other.identity() == send.identity())
                }));
            }
        }
        sends
    }

    /// Whether a call goes to code that a tool wrote, or to a client whose code is not here.
    fn is_on_client(&self, call: &ExprRef) -> bool {
        let referents = self.resolver.referents(&call.code.path, call.id);
        if let Some((function, _)) = referents
            .iter()
            .find(|(_, confidence)| *confidence > Confidence::NameOnly)
        {
            return ParsedFile::of(function).is_generated();
        }
        let chain = std::iter::successors(Some(call.callee()), ExprRef::receiver)
            .skip(usize::from(call.receiver().is_some()));
        let names = Vec::from_iter(chain.flat_map(|each| self.names(&Operand::Expression(each))));
        let mut words = names.iter().flat_map(|name| split_words(name));
        let is_hinted = words.any(|word| ["api", "sdk"].contains(&word.to_lowercase().as_str()));
        is_hinted && split_words(call.name().unwrap_or_default()).count() > 1
    }

    fn document(&self, operation: &Operation) -> Option<Endpoint> {
        let code = self
            .code(&operation.path)
            .unwrap_or_else(|| ParsedFile::unparsed(&operation.path));
        let send = self.send(operation, code, operation.line)?;
        Some(Endpoint {
            confidence: Confidence::Resolved,
            ..send
        })
    }

    fn send(&self, operation: &Operation, code: ParsedFile, line: u32) -> Option<Endpoint> {
        let channel = self.rules.channels.get(&operation.channel)?.clone();
        Some(Endpoint {
            key: operation.key.clone(),
            url: Url::of_request(&operation.key),
            methods: operation.methods.clone(),
            name: Some(operation.name.clone()),
            schema: self.schema_field(&operation.key),
            ..Endpoint::inferred(Side::Sends, channel, code, line)
        })
    }
}
