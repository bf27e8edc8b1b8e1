//! Sessions on disk: one SQLite database each, so that damage to one spares the others.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fs, io};

use context_core::{Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::{Action, Event, History, State, summary};
use crate::folder::{create_private_dir, root_name};

/// Raised only by a change that older releases could not ignore, together with a migration.
const FORMAT_VERSION: i64 = 1;
/// `ctxs`, in the database's header.
const APPLICATION_ID: i64 = 0x6374_7873;
const MAX_ID_BYTES: usize = 80;
const LOCK_WAIT: Duration = Duration::from_secs(30);
const EXTENSION: &str = ".sqlite";

/// The sessions of one root.
#[derive(Clone, Debug)]
pub struct Sessions {
    dir: PathBuf,
}

/// An open session. Any number of processes may have the same one open.
#[derive(Debug)]
pub struct Log {
    path: PathBuf,
    /// Or why the state folder would not give one.
    connection: Result<Connection, String>,
    state: State,
    /// The number of the latest event that the stored summary is known to cover.
    summarised: u64,
}

impl Sessions {
    /// The sessions of `root` in `state_dir`.
    pub fn new(state_dir: &Path, root: &Path) -> Self {
        let dir = state_dir.join("sessions").join(root_name(root));
        Self { dir }
    }

    /// Their names, in order.
    pub fn ids(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        let id = |entry: fs::DirEntry| decode(entry.file_name().to_str()?.strip_suffix(EXTENSION)?);
        let mut ids: Vec<String> = entries.filter_map(id).collect();
        ids.sort();
        ids
    }

    /// The file of a session, whether or not it exists.
    pub fn path(&self, id: &str) -> Result<PathBuf> {
        if id.is_empty() || id.len() > MAX_ID_BYTES || id.contains(char::is_control) {
            let remedy = format!("give a name of 1 to {MAX_ID_BYTES} bytes, on one line");
            return Err(Error::invalid("the session's name is not valid", remedy));
        }
        Ok(self.dir.join(encode(id) + EXTENSION))
    }

    /// Opens a session, or if it is new starts it with the given action. If the folder is full or
    /// cannot be written, each use of the log fails instead, so that a caller can go on without it.
    pub fn open(&self, id: &str, start: impl FnOnce() -> Action) -> Result<Log> {
        let path = self.path(id)?;
        match self.open_file(path.clone(), start) {
            Err(Error::Io { source, .. }) => Ok(Log {
                path,
                connection: Err(source.to_string()),
                state: State::default(),
                summarised: 0,
            }),
            opened => opened,
        }
    }

    fn open_file(&self, path: PathBuf, start: impl FnOnce() -> Action) -> Result<Log> {
        if !path.exists() {
            let (number, time, action) = (1, now(), start());
            self.create(
                &path,
                &[Event {
                    number,
                    time,
                    action,
                }],
            )?;
        }
        Log::open(path)
    }

    /// Makes a new session out of these events.
    pub fn copy(&self, id: &str, events: &[Event]) -> Result<Log> {
        let path = self.path(id)?;
        if !self.create(&path, events)? {
            let cause = format!("the session {id:?} exists");
            return Err(Error::invalid(
                cause,
                "give a new name, or delete that session",
            ));
        }
        Log::open(path)
    }

    /// Removes a session, even a damaged one. Says whether there was one.
    pub fn delete(&self, id: &str) -> Result<bool> {
        let path = self.path(id)?;
        let existed = path.exists();
        for suffix in ["", "-wal", "-shm"] {
            let mut file = path.clone().into_os_string();
            file.push(suffix);
            match fs::remove_file(file) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(io_error(&path, error));
                }
                _ => {}
            }
        }
        Ok(existed)
    }

    /// The database appears whole or not at all. Gives false if another was there first.
    fn create(&self, path: &Path, events: &[Event]) -> Result<bool> {
        create_private_dir(&self.dir, true).map_err(|error| io_error(&self.dir, error))?;
        let draft =
            tempfile::NamedTempFile::new_in(&self.dir).map_err(|error| io_error(path, error))?;
        let draft = draft.into_temp_path();
        initialise(&draft, events).map_err(|error| database_error(path, error))?;
        match draft.persist_noclobber(path) {
            Ok(()) => Ok(true),
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(failure) => Err(io_error(path, failure.error)),
        }
    }
}

fn initialise(path: &Path, events: &[Event]) -> rusqlite::Result<()> {
    let connection = Connection::open(path)?;
    connection.execute_batch(&format!(
        "BEGIN;
         PRAGMA application_id = {APPLICATION_ID};
         PRAGMA user_version = {FORMAT_VERSION};
         CREATE TABLE events (number INTEGER PRIMARY KEY, time INTEGER NOT NULL, action TEXT NOT NULL);"
    ))?;
    events
        .iter()
        .try_for_each(|event| insert(&connection, event))?;
    connection.execute_batch("COMMIT; PRAGMA journal_mode = WAL;")?;
    connection.close().map_err(|(_, error)| error)
}

impl Log {
    fn open(path: PathBuf) -> Result<Self> {
        let failed = |error| database_error(&path, error);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&path, flags).map_err(failed)?;
        connection.busy_timeout(LOCK_WAIT).map_err(failed)?;
        // Closing would write to the file, which must not happen to one that turns out not to be ours.
        let leave_untouched =
            |yes| connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, yes);
        leave_untouched(true).map_err(failed)?;
        check_format(&connection, &path)?;
        let mut state = summary::load(&connection).unwrap_or_default();
        let summarised = state.latest();
        catch_up(&connection, &path, &mut state)?;
        if summarised == 0 {
            check_pages(&connection, &path)?;
        }
        leave_untouched(false).map_err(failed)?;
        connection
            .execute_batch("PRAGMA synchronous = NORMAL")
            .map_err(failed)?;
        Ok(Self {
            path,
            connection: Ok(connection),
            state,
            summarised,
        })
    }

    /// The session now, with what other writers have added.
    pub fn state(&mut self) -> Result<&State> {
        catch_up(
            connected(&mut self.connection, &self.path)?,
            &self.path,
            &mut self.state,
        )?;
        Ok(&self.state)
    }

    /// Every event, which takes time in proportion to the session.
    pub fn history(&mut self) -> Result<History> {
        let connection = connected(&mut self.connection, &self.path)?;
        check_format(connection, &self.path)?;
        check_pages(connection, &self.path)?;
        let mut events = Vec::new();
        read_events(connection, 0, |event| events.push(event))
            .map_err(|error| database_error(&self.path, error))?;
        Ok(History::new(events))
    }

    /// Records all of these actions, or none.
    pub fn append(&mut self, actions: impl IntoIterator<Item = Action>) -> Result<()> {
        self.decide(|_| (actions, ()))
    }

    /// Records the actions that `decide` derives from the latest state, with no writer in between.
    pub fn decide<A: IntoIterator<Item = Action>, T>(
        &mut self,
        decide: impl FnOnce(&State) -> (A, T),
    ) -> Result<T> {
        let failed = |error| database_error(&self.path, error);
        let connection = connected(&mut self.connection, &self.path)?;
        let transaction = connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(failed)?;
        catch_up(&transaction, &self.path, &mut self.state)?;
        let (actions, value) = decide(&self.state);
        let event = |(number, action)| Event {
            number,
            time: self.state.now,
            action,
        };
        let numbers = self.state.latest() + 1..;
        let events: Vec<Event> = numbers.zip(actions).map(event).collect();
        for event in &events {
            insert(&transaction, event).map_err(failed)?;
        }
        transaction.commit().map_err(failed)?;
        events.iter().for_each(|event| self.state.apply(event));
        if self.state.latest() - self.summarised >= summary::EVENTS_BETWEEN {
            // The events are safe, and without a summary they only take longer to read.
            let _ = summary::save(connection, &self.state);
            self.summarised = self.state.latest();
        }
        Ok(value)
    }
}

fn connected<'a>(
    connection: &'a mut Result<Connection, String>,
    path: &Path,
) -> Result<&'a mut Connection> {
    connection
        .as_mut()
        .map_err(|cause| io_error(path, io::Error::other(cause.clone())))
}

fn check_format(connection: &Connection, path: &Path) -> Result<()> {
    let number = |pragma| {
        let number = connection.query_row(pragma, [], |row| row.get::<_, i64>(0));
        number.map_err(|error| database_error(path, error))
    };
    let version = number("PRAGMA user_version")?;
    if number("PRAGMA application_id")? != APPLICATION_ID || version < 1 {
        return Err(damaged(path, "it is not a session"));
    }
    if version > FORMAT_VERSION {
        let cause = format!(
            "{} is from a newer release (format {version}) and was left untouched",
            path.display()
        );
        return Err(Error::store(cause, "upgrade, or use another session"));
    }
    Ok(())
}

fn check_pages(connection: &Connection, path: &Path) -> Result<()> {
    let verdict = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0));
    match verdict.map_err(|error| database_error(path, error))? == "ok" {
        true => Ok(()),
        false => Err(damaged(path, "its pages are inconsistent")),
    }
}

/// The format is checked each time, since a newer release may migrate a session that is open here.
fn catch_up(connection: &Connection, path: &Path, state: &mut State) -> Result<()> {
    check_format(connection, path)?;
    read_events(connection, state.latest(), |event| state.apply(&event))
        .map_err(|error| database_error(path, error))?;
    state.now = now();
    Ok(())
}

fn read_events(
    connection: &Connection,
    after: u64,
    mut take: impl FnMut(Event),
) -> rusqlite::Result<()> {
    let sql = "SELECT number, time, action FROM events WHERE number > ?1 ORDER BY number";
    let mut statement = connection.prepare(sql)?;
    let mut rows = statement.query([after.cast_signed()])?;
    while let Some(row) = rows.next()? {
        let action = serde_json::from_str(&row.get::<_, String>(2)?).map_err(|error| {
            rusqlite::Error::FromSqlConversionFailure(2, rusqlite::types::Type::Text, error.into())
        })?;
        take(Event {
            number: row.get::<_, i64>(0)?.cast_unsigned(),
            time: row.get::<_, i64>(1)?.cast_unsigned(),
            action,
        });
    }
    Ok(())
}

fn insert(connection: &Connection, event: &Event) -> rusqlite::Result<()> {
    let action = serde_json::to_string(&event.action);
    let action = action.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    let row = (event.number.cast_signed(), event.time.cast_signed(), action);
    connection
        .execute("INSERT INTO events VALUES (?1, ?2, ?3)", row)
        .map(drop)
}

fn now() -> u64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    elapsed.map_or(0, |elapsed| elapsed.as_millis() as u64)
}

fn damaged(path: &Path, detail: &str) -> Error {
    let cause = format!(
        "{} is damaged ({detail}) and was left untouched",
        path.display()
    );
    Error::store(
        cause,
        "restore it, use another session, or remove it with: ctx session delete",
    )
}

fn database_error(path: &Path, error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
            damaged(path, &error.to_string())
        }
        Some(_) => {
            let cause = refusal_beside(path).unwrap_or_else(|| io::Error::other(error.to_string()));
            io_error(path, cause)
        }
    }
}

/// What the system says to a write beside a database. SQLite calls most such faults "disk I/O error".
fn refusal_beside(path: &Path) -> Option<io::Error> {
    /// The size of the index that SQLite keeps beside its log.
    const PROBE_BYTES: usize = 32 << 10;
    let file = tempfile::tempfile_in(path.parent()?);
    file.and_then(|mut file| file.write_all(&vec![0; PROBE_BYTES]))
        .err()
}

fn io_error(path: &Path, source: io::Error) -> Error {
    let path = path.display().to_string();
    Error::Io { path, source }
}

/// A file name for any id, distinct even where file names ignore case.
fn encode(id: &str) -> String {
    let encode = |byte: u8| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    };
    id.bytes().map(encode).collect()
}

fn decode(name: &str) -> Option<String> {
    let mut parts = name.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
