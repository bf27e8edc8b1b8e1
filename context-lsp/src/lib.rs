//! Language servers for the context engine. This crate is internal: use it through
//! `context-router`.
//!
//! [`Servers`] starts the servers of a [`Config`] when they are first needed, tells them what has
//! changed on disk, and stops them. [`Servers::consult`] opens a [`Conversation`] with one. Every
//! wait has a deadline, and a server that cannot answer gives a [`LspUnavailable`], never an empty list.

mod config;
mod connection;
mod conversation;
mod documents;
mod handshake;
mod inbox;
mod places;
mod process;
mod program;
mod servers;
mod unavailable;
mod wire;

pub use config::Config;
pub use conversation::{Conversation, Destination};
pub use places::Place;
pub use servers::{Installation, Need, Servers};
pub use unavailable::LspUnavailable;
