//! Tests against recorded and scripted servers. Those with a real OpenSearch are in `context-cli`.
#![allow(clippy::unwrap_used)]

mod faults;
mod literals;
mod server;
mod tls;
mod zoekt;
