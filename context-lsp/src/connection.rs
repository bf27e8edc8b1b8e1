//! Talking to one running server.
//!
//! Threads of its own do all reading and writing, so a server that stops doing either blocks no
//! caller beyond its deadline.

use std::io::{self, BufRead, BufReader, Read};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use context_core::internal::{Interrupt, clip, lock};
use serde_json::{Value, json};

use crate::LspUnavailable;
use crate::config::Profile;
use crate::handshake::Client;
use crate::inbox::{End, Inbox, Reply, reply_in};
use crate::process::Process;
use crate::wire;

const INITIALIZE_ID: i64 = 0;
/// How often a wait looks at its cancellation flag.
const POLL: Duration = Duration::from_millis(20);
/// How long a dying server has to explain itself on standard error.
const LAST_WORDS: Duration = Duration::from_millis(50);
const MAX_CAUSE_WIDTH: usize = 120;

/// A running server. Dropping it stops the server.
pub(crate) struct Connection {
    shared: Arc<Shared>,
    next_id: AtomicI64,
    pub started: Instant,
}

struct Shared {
    client: Client,
    inbox: Mutex<Inbox>,
    inbox_changed: Condvar,
    outbox: Mutex<Outbox>,
    process: Mutex<Option<Process>>,
}

struct Outbox {
    /// `None` once the server has ended, which ends the writing thread.
    sender: Option<Sender<Value>>,
    /// What must wait for the reply to `initialize`. `None` after it.
    held: Option<Vec<Value>>,
}

impl Connection {
    /// Starts the server and the handshake, and waits for neither.
    pub fn open(command: Command, client: Client, idle: Duration) -> io::Result<Self> {
        let (process, pipes) = Process::spawn(command)?;
        let (sender, receiver) = mpsc::channel();
        let introduction = request(INITIALIZE_ID, "initialize", client.introduction());
        let shared = Shared {
            client,
            inbox: Mutex::new(Inbox::new()),
            inbox_changed: Condvar::new(),
            outbox: Mutex::new(Outbox {
                sender: Some(sender),
                held: Some(Vec::new()),
            }),
            process: Mutex::new(Some(process)),
        };
        let connection = Self {
            shared: Arc::new(shared),
            next_id: AtomicI64::new(INITIALIZE_ID + 1),
            started: Instant::now(),
        };
        lock(&connection.shared.outbox).send_now(introduction);
        connection.spawn(move |shared| shared.write_all(pipes.input, &receiver, idle))?;
        connection.spawn(move |shared| shared.read_all(pipes.output))?;
        connection.spawn(move |shared| shared.drain_errors(pipes.errors))?;
        Ok(connection)
    }

    fn spawn(&self, work: impl FnOnce(&Shared) + Send + 'static) -> io::Result<()> {
        let shared = self.shared.clone();
        let thread = thread::Builder::new().name("context-lsp".to_owned());
        thread.spawn(move || work(&shared)).map(drop)
    }

    pub fn profile(&self) -> &Profile {
        &self.shared.client.profile
    }

    /// Why the server is gone, if it is. One that has owed a reply for longer than `hung` is ended.
    pub fn end(&self, hung: Duration) -> Option<End> {
        let inbox = lock(&self.shared.inbox);
        let owed_since = match inbox.is_initialized {
            true => inbox.overdue.values().min().copied(),
            false => Some(self.started),
        };
        drop(inbox);
        if owed_since.is_some_and(|since| since.elapsed() > hung) {
            self.shared.fail("it stopped answering");
        }
        lock(&self.shared.inbox).end.clone()
    }

    /// Whether a request that ran out of time is still unanswered.
    pub fn is_behind(&self) -> bool {
        !lock(&self.shared.inbox).overdue.is_empty()
    }

    pub fn notify(&self, method: &str, params: Value) {
        lock(&self.shared.outbox).send(notification(method, params));
    }

    /// Waits until the server has loaded.
    pub fn wait_until_ready(&self, interrupt: &Interrupt) -> Result<(), LspUnavailable> {
        let Profile { name, ready, .. } = self.profile();
        self.wait(interrupt, |inbox| inbox.is_ready(ready).then_some(()))?
            .ok_or_else(|| LspUnavailable::Loading(name.clone()))
    }

    /// Sends a request and waits for its reply.
    ///
    /// One that runs out of time is not cancelled: the work it causes speeds up the next.
    pub fn call(
        &self,
        method: &str,
        params: Value,
        until: &Interrupt,
    ) -> Result<Reply, LspUnavailable> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        lock(&self.shared.inbox).awaited.insert(id, None);
        lock(&self.shared.outbox).send(request(id, method, params));
        let reply = self.wait(until, |inbox| inbox.awaited.get_mut(&id)?.take());
        let mut inbox = lock(&self.shared.inbox);
        let late_reply = inbox.awaited.remove(&id).flatten();
        reply?.or(late_reply).ok_or_else(|| {
            inbox.overdue.insert(id, Instant::now());
            LspUnavailable::Slow(self.profile().name.clone())
        })
    }

    /// Waits until `look` finds something, giving `None` if the time runs out first.
    fn wait<T>(
        &self,
        interrupt: &Interrupt,
        mut look: impl FnMut(&mut Inbox) -> Option<T>,
    ) -> Result<Option<T>, LspUnavailable> {
        let mut inbox = lock(&self.shared.inbox);
        loop {
            if let Some(found) = look(&mut inbox) {
                return Ok(Some(found));
            }
            match &inbox.end {
                Some(End::Failed(cause)) => return Err(self.failure(cause)),
                Some(End::Stopped) => return Ok(None),
                None if interrupt.should_stop() => return Ok(None),
                None => {}
            }
            let woken = self.shared.inbox_changed.wait_timeout(inbox, POLL);
            inbox = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    pub fn failure(&self, cause: &str) -> LspUnavailable {
        LspUnavailable::Failed {
            server: self.profile().name.clone(),
            cause: clip(cause, 0, MAX_CAUSE_WIDTH).into_owned(),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.shared.finish(End::Stopped);
    }
}

impl Shared {
    fn write_all(&self, mut input: ChildStdin, messages: &Receiver<Value>, idle: Duration) {
        loop {
            match messages.recv_timeout(idle) {
                // A failed write is left to the reading thread, which learns why the server ended.
                Ok(message) => drop(wire::write(&mut input, &message)),
                Err(RecvTimeoutError::Timeout) => return self.finish(End::Stopped),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn read_all(&self, output: ChildStdout) {
        let mut output = BufReader::new(output);
        loop {
            match wire::read(&mut output) {
                Ok(Some(message)) => self.receive(message),
                Ok(None) => break,
                Err(error) => return self.fail(&error.to_string()),
            }
        }
        thread::sleep(LAST_WORDS);
        let last_words = lock(&self.inbox).last_error_line.clone();
        match last_words.as_str() {
            "" => self.fail("it exited"),
            line => self.fail(&format!("it exited after: {line}")),
        }
    }

    /// A server blocks if nobody empties this pipe.
    fn drain_errors(&self, errors: ChildStderr) {
        let mut errors = BufReader::new(errors);
        let mut line = Vec::new();
        while let Ok(1..) = errors.by_ref().take(4096).read_until(b'\n', &mut line) {
            if !line.trim_ascii().is_empty() {
                lock(&self.inbox).last_error_line =
                    String::from_utf8_lossy(line.trim_ascii()).into_owned();
            }
            line.clear();
        }
    }

    fn receive(&self, message: Value) {
        let params = &message["params"];
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => {
                lock(&self.outbox).send_now(self.client.reply(id, method, params));
            }
            (Some(method), None) => {
                lock(&self.inbox).receive_notification(method, params, &self.client.profile.ready);
            }
            (None, id) => match id.and_then(Value::as_i64) {
                Some(INITIALIZE_ID) => self.complete_handshake(reply_in(message)),
                Some(id) => lock(&self.inbox).receive_reply(id, reply_in(message)),
                None => {}
            },
        }
        self.inbox_changed.notify_all();
    }

    fn complete_handshake(&self, reply: Reply) {
        if let Err(refusal) = reply {
            return self.fail(&refusal.message);
        }
        let mut outbox = lock(&self.outbox);
        let Some(held) = outbox.held.take() else {
            return;
        };
        outbox.send(notification("initialized", json!({})));
        held.into_iter().for_each(|message| outbox.send(message));
        drop(outbox);
        lock(&self.inbox).mark_initialized();
    }

    fn fail(&self, cause: &str) {
        self.finish(End::Failed(cause.to_owned()));
    }

    /// Ends the server. The first reason given is the one that counts.
    fn finish(&self, end: End) {
        lock(&self.inbox).end.get_or_insert(end);
        lock(&self.outbox).sender = None;
        *lock(&self.process) = None;
        self.inbox_changed.notify_all();
    }
}

impl Outbox {
    fn send(&mut self, message: Value) {
        match &mut self.held {
            Some(held) => held.push(message),
            None => self.send_now(message),
        }
    }

    fn send_now(&self, message: Value) {
        if let Some(sender) = &self.sender {
            // The receiver is gone only once the server is, which every wait notices.
            let _ = sender.send(message);
        }
    }
}

fn request(id: i64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}
