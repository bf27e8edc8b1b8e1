//! `ctx serve`: one long-lived engine behind JSON-RPC 2.0, a message a line.
//!
//! One thread reads, so that a cancellation is seen while queries run, and a few workers answer.

mod agent;
mod backlog;
mod caller;
mod methods;
mod protocol;
mod session;

use std::collections::HashMap;
use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use context_router::{Cancellation, Engine};
use serde::Serialize;
use serde_json::Value;

use crate::args::Global;
use crate::{Failure, json};
use backlog::Backlog;
use protocol::{Fault, Request, Response};

/// Each query uses every core, so more workers would only make each other wait.
const WORKERS: usize = 4;

struct Job {
    request: Request,
    bytes: u64,
    cancellation: Cancellation,
}

struct Server {
    engine: Engine,
    /// The session of a request that names none.
    session: Option<String>,
    /// The requests that are waiting or running, by the JSON of their id.
    pending: Mutex<HashMap<String, Cancellation>>,
    backlog: Backlog,
}

/// Serves until the input ends and every request that was read is answered.
pub fn run(global: &Global) -> Result<ExitCode, Failure> {
    let server = Server {
        engine: global.open(Engine::builder())?,
        session: global.session_id().map(str::to_owned),
        pending: Mutex::default(),
        backlog: Backlog::default(),
    };
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    thread::scope(|scope| {
        for _ in 0..WORKERS {
            scope.spawn(|| server.work(&receiver));
        }
        server.read_requests(sender)
    })?;
    Ok(ExitCode::SUCCESS)
}

impl Server {
    fn read_requests(&self, jobs: Sender<Job>) -> io::Result<()> {
        loop {
            self.backlog.wait_for_room();
            let mut counted = io::stdin().lock().take(u64::MAX);
            match protocol::read_message(&mut counted)? {
                None => return Ok(()),
                Some(Err((id, fault))) => reply::<()>(&id, Err(fault)),
                Some(Ok(request)) if request.method == protocol::CANCEL => self.cancel(&request),
                // An answer that nobody gets would be taken to be in the model's context.
                Some(Ok(request))
                    if request.id.is_none() && !request.method.starts_with(session::PREFIX) => {}
                Some(Ok(request)) => {
                    let job = self.admit(request, u64::MAX - counted.limit());
                    jobs.send(job).map_err(io::Error::other)?;
                }
            }
        }
    }

    fn admit(&self, mut request: Request, bytes: u64) -> Job {
        let session = request.params.entry("session");
        session.or_insert_with(|| self.session.clone().into());
        let cancellation = Cancellation::new();
        if let Some(id) = &request.id {
            lock(&self.pending).insert(id.to_string(), cancellation.clone());
        }
        self.backlog.add(bytes);
        Job {
            request,
            bytes,
            cancellation,
        }
    }

    fn cancel(&self, request: &Request) {
        let target = request
            .params
            .get("id")
            .map(Value::to_string)
            .unwrap_or_default();
        if let Some(cancellation) = lock(&self.pending).get(&target) {
            cancellation.cancel();
        }
        if let Some(id) = &request.id {
            reply(id, Ok(()));
        }
    }

    fn work(&self, jobs: &Mutex<Receiver<Job>>) {
        let next = || lock(jobs).recv().ok();
        while let Some(mut job) = next() {
            self.backlog.remove(job.bytes);
            let id = job.request.id.take();
            let outcome = methods::call(&self.engine, job.request, job.cancellation);
            if let Some(id) = id {
                lock(&self.pending).remove(&id.to_string());
                reply(&id, outcome);
            }
        }
    }
}

fn reply<T: Serialize>(id: &Value, outcome: Result<T, Fault>) {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = json::write_line(&mut out, &Response::new(id, outcome));
    if written.and_then(|()| out.flush()).is_err() {
        // The client is gone, and the reading thread may be blocked for good.
        std::process::exit(0);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
