//! Tests of the engine through its public API.
#![allow(clippy::unwrap_used)]

mod accounting;
mod backends;
mod briefs;
mod budget;
mod bundles;
mod composing;
mod concepts;
#[cfg(feature = "sessions")]
mod conversations;
mod documents;
mod edits;
mod errors;
mod fixture;
mod freshness;
mod graph;
mod hints;
mod history;
mod installed;
mod languages;
mod locating;
mod meaning;
mod overview;
mod ranking;
mod reading;
mod references;
#[cfg(feature = "sessions")]
mod residency;
mod roots;
mod routing;
mod searching;
#[cfg(feature = "lsp")]
mod servers;
#[cfg(feature = "sessions")]
mod sessions;
mod templates;
mod test_checkouts;
mod test_inputs;
mod test_plans;
mod test_reports;
mod test_runners;
mod tools;
mod tracing;
mod uses;
mod warming;
mod wording;
