//! The servers of one repository: starting them late, and again after a failure.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use context_cache::internal::SearchPath;
use context_core::Snapshot;
use context_core::internal::{Interrupt, lock};
use lsp_types::Url;

use crate::config::Profile;
use crate::connection::Connection;
use crate::documents::Documents;
use crate::handshake::Client;
use crate::inbox::End;
use crate::{Config, Conversation, LspUnavailable, program};

/// The most that a question waits for a server that it can do without.
const OPTIONAL_WAIT: Duration = Duration::from_secs(1);
/// A server that fails this often in a row is left alone for a while.
const MAX_FAILURES: u32 = 3;
const REST_AFTER_FAILURES: Duration = Duration::from_secs(300);

/// How much a question depends on a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Syntax has answered. A server is used if it is ready, and otherwise only started.
    IfReady,
    /// Syntax left doubts, so a server is worth the configured wait.
    Required,
}

/// A configured server, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installation {
    /// The server's name in the configuration.
    pub name: String,
    /// Its program, if that is installed outside the repository.
    pub program: Option<PathBuf>,
}

/// The language servers of one repository. Dropping it stops them.
pub struct Servers {
    root: PathBuf,
    search_path: SearchPath,
    config: Config,
    /// One for each profile.
    slots: Vec<Mutex<Slot>>,
}

/// A running server, and what it has been told.
pub(crate) struct Server {
    pub connection: Connection,
    pub documents: Mutex<Documents>,
}

#[derive(Default)]
struct Slot {
    server: Option<Arc<Server>>,
    failures: u32,
    last_failure: Option<(Instant, LspUnavailable)>,
}

impl Servers {
    /// Servers for the repository at `root`, to be looked for in `path`, a value of `PATH`.
    /// Nothing is started yet.
    pub fn new(root: &Path, config: Config, path: &OsStr) -> Self {
        Self {
            root: root.to_owned(),
            search_path: SearchPath::new(vec![root.to_owned()], path),
            slots: config.profiles.iter().map(|_| Mutex::default()).collect(),
            config,
        }
    }

    /// Each enabled server, in order of preference.
    pub fn installations(&self) -> Vec<Installation> {
        let installation = |profile: &Profile| Installation {
            name: profile.name.clone(),
            program: program::find(&self.search_path, profile),
        };
        self.config.profiles.iter().map(installation).collect()
    }

    /// The server that [`consult`](Self::consult) would use for a file or, if none is installed,
    /// the one that it would prefer.
    pub fn installation_for(&self, file: &str) -> Option<Installation> {
        let all = self.config.profiles.iter().zip(self.installations());
        let suitable = all.filter(|(profile, _)| profile.handles(file));
        (suitable.map(|(_, installation)| installation)).min_by_key(|it| it.program.is_none())
    }

    /// Starts the server for a file's language if it is not running, tells it what has changed,
    /// and waits until it is ready, for as long as the need and the interrupt allow.
    pub fn consult<'a>(
        &'a self,
        snapshot: &'a Snapshot,
        file: &str,
        need: Need,
        interrupt: &Interrupt,
    ) -> Result<Conversation<'a>, LspUnavailable> {
        let server = self.server_for(file, snapshot)?;
        let connection = &server.connection;
        if connection.is_behind() {
            return Err(LspUnavailable::Slow(connection.profile().name.clone()));
        }
        lock(&server.documents).catch_up(connection, &self.root, snapshot);
        let (for_loading, in_all) = match need {
            Need::IfReady => (Duration::ZERO, OPTIONAL_WAIT.min(self.config.wait)),
            Need::Required => (self.config.wait, self.config.wait),
        };
        let until = within(interrupt, in_all);
        let mut conversation = Conversation::new(server.clone(), &self.root, snapshot, until);
        // Some servers load nothing until a file is open.
        conversation.open(file);
        connection.wait_until_ready(&within(interrupt, for_loading))?;
        Ok(conversation)
    }

    fn server_for(&self, file: &str, snapshot: &Snapshot) -> Result<Arc<Server>, LspUnavailable> {
        let mut missing = Vec::new();
        let mut first_failure = None;
        let slots = self.config.profiles.iter().zip(&self.slots);
        for (profile, slot) in slots.filter(|(profile, _)| profile.handles(file)) {
            match self.running(profile, &mut lock(slot), snapshot) {
                Ok(Some(server)) => return Ok(server),
                Ok(None) => missing.push(profile.name.clone()),
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        Err(first_failure.unwrap_or(match missing.is_empty() {
            true => LspUnavailable::Unsupported,
            false => LspUnavailable::NotInstalled(missing),
        }))
    }

    /// The slot's server, started if need be, or `None` if it is not installed.
    fn running(
        &self,
        profile: &Profile,
        slot: &mut Slot,
        snapshot: &Snapshot,
    ) -> Result<Option<Arc<Server>>, LspUnavailable> {
        slot.clear_if_ended(self.config.hung);
        if slot.server.is_none() {
            slot.check_not_resting()?;
            let Some(program) = program::find(&self.search_path, profile) else {
                return Ok(None);
            };
            let connection = self.start(profile, &program).map_err(|cause| {
                let server = profile.name.clone();
                slot.record_failure(LspUnavailable::Failed { server, cause })
            })?;
            slot.server = Some(Arc::new(Server {
                connection,
                documents: Mutex::new(Documents::new(snapshot)),
            }));
        }
        Ok(slot.server.clone())
    }

    fn start(&self, profile: &Profile, program: &Path) -> Result<Connection, String> {
        let root = Url::from_file_path(&self.root).map_err(|()| "the root has no URI")?;
        let mut command = Command::new(program);
        command
            .args(profile.command.iter().skip(1))
            // Version managers and interpreters take code from the folder that they start in.
            .current_dir(program.parent().unwrap_or(program))
            .env("PATH", self.search_path.variable())
            .envs(&profile.env);
        let profile = profile.clone();
        Connection::open(command, Client { profile, root }, self.config.idle)
            .map_err(|error| format!("it cannot start: {error}"))
    }
}

impl Slot {
    fn clear_if_ended(&mut self, hung: Duration) {
        let Some(server) = self.server.take() else {
            return;
        };
        match server.connection.end(hung) {
            None => self.server = Some(server),
            Some(End::Stopped) => self.failures = 0,
            Some(End::Failed(cause)) => {
                drop(self.record_failure(server.connection.failure(&cause)))
            }
        }
    }

    fn record_failure(&mut self, failure: LspUnavailable) -> LspUnavailable {
        let earlier = self.recent_failure().map_or(0, |_| self.failures);
        self.failures = earlier + 1;
        self.last_failure = Some((Instant::now(), failure.clone()));
        failure
    }

    fn recent_failure(&self) -> Option<&LspUnavailable> {
        let (time, failure) = self.last_failure.as_ref()?;
        (time.elapsed() < REST_AFTER_FAILURES).then_some(failure)
    }

    fn check_not_resting(&self) -> Result<(), LspUnavailable> {
        match self.recent_failure() {
            Some(failure) if self.failures >= MAX_FAILURES => Err(failure.clone()),
            _ => Ok(()),
        }
    }
}

/// The interrupt, with a deadline no further off than `time`.
fn within(interrupt: &Interrupt, time: Duration) -> Interrupt {
    let limit = Instant::now() + time;
    Interrupt {
        deadline: Some(interrupt.deadline.map_or(limit, |own| own.min(limit))),
        cancellation: interrupt.cancellation.clone(),
    }
}
