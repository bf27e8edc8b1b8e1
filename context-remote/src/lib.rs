//! Search servers as sources of files. Internal: hosts reach this through `context-router`.
//!
//! A [`Corpus`] does not answer questions. It picks the files that could hold the answer to a
//! [`Need`] and hands them over, and the engine examines them with the matcher, parsers and ranking
//! that it uses for a checkout. So a server's dialect never changes what a pattern means.

mod corpus;
mod go_regex;
mod http;
mod literals;
mod opensearch;
mod zoekt;

pub use corpus::{Corpus, Fault, Fetched, Need, RemoteFile, Scope, short_name};
pub use http::{Connection, Credentials};
pub use literals::Required;
pub use opensearch::{Blob, Commit, Document, OpenSearch, Pushed};
pub use zoekt::Zoekt;
