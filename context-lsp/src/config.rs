//! Which servers to use: the built-in ones, and the user's own file.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use context_cache::internal::is_inside;
use context_core::internal::{Language, decode_text};
use context_core::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

const DEFAULTS: &str = include_str!("defaults.toml");

/// Keeps the sum of a time and an `Instant` from overflowing.
const MAX_SECONDS: f64 = 1e7;

/// The servers to use, and how long to wait for them.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) profiles: Vec<Profile>,
    /// How long a question that needs a server waits for it.
    pub(crate) wait: Duration,
    /// How long a server is kept with no question.
    pub(crate) idle: Duration,
    /// How long a server may leave a request unanswered before it counts as hung.
    pub(crate) hung: Duration,
}

/// How to start one server and talk to it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Profile {
    pub name: String,
    #[serde(default = "yes")]
    pub enabled: bool,
    pub command: Vec<String>,
    pub languages: Vec<LanguageKey>,
    #[serde(default)]
    pub ready: Readiness,
    /// The files that mark a project, which the server loads only when a file in it is open.
    #[serde(default)]
    pub projects: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub initialization_options: Option<Value>,
    #[serde(default)]
    pub settings: Value,
}

/// The sign that a server has loaded. Before it, an empty answer means nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Readiness {
    /// None is needed: the server holds a request until it can answer in full.
    Initialized,
    /// No work has been in progress for a moment.
    #[default]
    Progress,
    /// `experimental/serverStatus` says that the server is quiescent.
    Status,
    /// A log message holds this text.
    Log(String),
}

/// The [`Language::key`] of a known language.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct LanguageKey(String);

impl TryFrom<String> for LanguageKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let known = Language::keys();
        if known.contains(&key.as_str()) {
            return Ok(Self(key));
        }
        let known = known.join("`, `");
        Err(format!(
            "unknown variant `{key}`, expected one of `{known}`"
        ))
    }
}

/// The protocol's name for a file's language.
pub(crate) fn language_id(path: &str) -> String {
    let id = match Language::of(path) {
        _ if path.ends_with(".tsx") => "typescriptreact",
        _ if path.ends_with(".jsx") => "javascriptreact",
        Some(language) => language.key(),
        None => "plaintext",
    };
    id.to_owned()
}

fn yes() -> bool {
    true
}

impl Profile {
    /// Whether the server reads files of this one's language.
    pub fn handles(&self, path: &str) -> bool {
        Language::of(path).is_some_and(|own| self.languages.iter().any(|key| key.0 == own.key()))
    }
}

/// A configuration file, with its servers still as tables so that they can be merged.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    wait_seconds: Option<f64>,
    idle_seconds: Option<f64>,
    hung_seconds: Option<f64>,
    #[serde(default)]
    server: Vec<Map<String, Value>>,
}

impl Config {
    /// The built-in servers, changed and extended by the text of a user's file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::merge(text).map_err(|cause| invalid("the language server settings", &cause))
    }

    /// Reads a user's file. One that does not exist changes nothing, and one inside `root` is
    /// refused, because a repository may not name a program to run.
    pub fn load(file: &Path, root: &Path) -> Result<Self> {
        let name = file.display().to_string();
        let text = match fs::read(file) {
            Ok(bytes) => decode_text(bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Self::parse(""),
            Err(source) => return Err(Error::Io { path: name, source }),
        };
        if is_inside(file, root) {
            return Err(Error::invalid(
                format!("{name} is inside the repository, which may not name programs to run"),
                "move it out, or set CTX_LSP=off",
            ));
        }
        Self::merge(&text).map_err(|cause| invalid(&name, &cause))
    }

    fn merge(text: &str) -> Result<Self, String> {
        let user = read(text)?;
        let mut built_in = read(DEFAULTS)?.server;
        let mut tables = Vec::new();
        for table in user.server {
            let name = table.get("name").ok_or("a [[server]] has no name")?;
            let same_name = |other: &Map<_, _>| other.get("name") == Some(name);
            if tables.iter().any(same_name) {
                return Err(format!("server {name} is listed twice"));
            }
            let position = built_in.iter().position(same_name);
            let mut merged = position.map_or_else(Map::new, |index| built_in.remove(index));
            // Naming a server turns it on.
            merged.remove("enabled");
            overlay(&mut merged, table);
            tables.push(merged);
        }
        let profiles = tables.into_iter().chain(built_in).map(profile);
        let mut profiles = profiles.collect::<Result<Vec<_>, _>>()?;
        profiles.retain(|profile| profile.enabled);
        Ok(Self {
            profiles,
            wait: seconds("wait_seconds", user.wait_seconds.unwrap_or(5.0), 0.0)?,
            idle: seconds("idle_seconds", user.idle_seconds.unwrap_or(900.0), 1.0)?,
            hung: seconds("hung_seconds", user.hung_seconds.unwrap_or(180.0), 1.0)?,
        })
    }
}

fn invalid(what: &str, cause: &str) -> Error {
    Error::invalid(
        format!("cannot use {what}: {cause}"),
        "correct that, or set CTX_LSP=off",
    )
}

fn read(text: &str) -> Result<File, String> {
    toml::from_str(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = 1 + text.bytes().take(start).filter(|b| *b == b'\n').count();
        format!("line {line}: {}", error.message())
    })
}

/// Tables are merged key by key, so that changing one option keeps a server's safe defaults.
fn overlay(base: &mut Map<String, Value>, changes: Map<String, Value>) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Object(inner)), Value::Object(change)) => overlay(inner, change),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}

fn profile(table: Map<String, Value>) -> Result<Profile, String> {
    let name = table.get("name").cloned().unwrap_or_default();
    match serde_json::from_value::<Profile>(table.into()) {
        Ok(profile) if profile.command.is_empty() => Err(format!("server {name} has no command")),
        Ok(profile) => Ok(profile),
        Err(error) => Err(format!("server {name}: {error}")),
    }
}

fn seconds(key: &str, value: f64, least: f64) -> Result<Duration, String> {
    match value >= least {
        true => Ok(Duration::from_secs_f64(value.min(MAX_SECONDS))),
        false => Err(format!("{key} must be at least {least}")),
    }
}
