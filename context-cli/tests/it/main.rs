//! Tests of the `ctx` binary.
#![allow(clippy::unwrap_used)]
// Some helpers serve only the tests that need Unix.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod commands;
mod frameworks;
mod gate;
mod harness;
mod home;
mod hooks;
mod index;
mod json_fuzz;
#[cfg(unix)]
mod limits;
#[cfg(unix)]
mod manual;
mod mcp;
#[cfg(unix)]
mod output;
mod package_caches;
mod plans;
mod ranking;
#[cfg(unix)]
mod register;
mod remote;
#[cfg(unix)]
mod repositories;
mod runners;
mod serve;
mod session;
mod settings;
#[cfg(unix)]
mod setup;
#[cfg(target_os = "linux")]
mod soak;
mod tools;
#[cfg(unix)]
mod untrusted;
mod variants;
