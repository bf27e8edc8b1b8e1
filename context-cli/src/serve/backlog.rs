//! How much a client has sent that no worker has taken yet.

use std::sync::{Condvar, Mutex};

use super::lock;

/// Past this many waiting bytes, reading pauses until some are taken.
const MAX_BYTES: u64 = 2 << 20;
/// A request counts as at least this long, so that no more than 1,024 wait.
const MIN_REQUEST_BYTES: u64 = MAX_BYTES / 1024;

#[derive(Default)]
pub struct Backlog {
    bytes: Mutex<u64>,
    shrunk: Condvar,
}

impl Backlog {
    pub fn add(&self, request_bytes: u64) {
        *lock(&self.bytes) += request_bytes.max(MIN_REQUEST_BYTES);
    }

    pub fn remove(&self, request_bytes: u64) {
        *lock(&self.bytes) -= request_bytes.max(MIN_REQUEST_BYTES);
        self.shrunk.notify_one();
    }

    pub fn wait_for_room(&self) {
        let is_full = |bytes: &mut u64| *bytes >= MAX_BYTES;
        drop(self.shrunk.wait_while(lock(&self.bytes), is_full));
    }
}
