//! Tests against real servers, which `scripts/install-test-tools.sh` installs, and scripted ones.
#![cfg(unix)]

mod config;
mod misbehaving;
mod project;
mod real;
