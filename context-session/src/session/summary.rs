//! The [`State`] as of a recent event, kept beside the log so that opening a session need not read
//! all of it.
//!
//! It is derived, so it is no stored format: a release that cannot read it replays the events, and
//! one that knows nothing of it only adds events after it.

use rusqlite::Connection;

use super::State;

/// Raised whenever a field of [`State`], or the way that one is computed, changes.
const VERSION: i64 = 1;

pub(super) const EVENTS_BETWEEN: u64 = 32;

pub(super) fn load(connection: &Connection) -> Option<State> {
    let sql = "SELECT state FROM summaries WHERE version = ?1";
    let json = connection.query_row(sql, [VERSION], |row| row.get::<_, String>(0));
    serde_json::from_str(&json.ok()?).ok()
}

pub(super) fn save(connection: &Connection, state: &State) -> rusqlite::Result<()> {
    let json = serde_json::to_string(state);
    let json = json.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    connection.execute_batch(
        "CREATE TABLE IF NOT EXISTS summaries (version INTEGER PRIMARY KEY, state TEXT NOT NULL)",
    )?;
    let sql = "INSERT OR REPLACE INTO summaries VALUES (?1, ?2)";
    connection.execute(sql, (VERSION, json)).map(drop)
}
