//! The servers that the user has configured. A repository has no say in them.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use context_core::{Error, Result};
use context_remote::{Connection, Corpus, Credentials, Fault, OpenSearch, Zoekt};
use serde::Deserialize;

use crate::config::ConfigDir;

const FILE: &str = "corpora.toml";
const EXAMPLE: &str =
    "[[corpus]] with kind = \"opensearch\" or \"zoekt\" and urls = [\"https://HOST:PORT\"]";
const DEFAULT_INDEX: &str = "ctx-code";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// The configured servers, read when they are first needed.
pub(crate) struct Corpora {
    config: ConfigDir,
    servers: OnceLock<Vec<Server>>,
}

pub(super) struct Server {
    pub(super) name: String,
    pub(super) kind: Kind,
    /// It is asked, without the caller's wish, when local evidence is insufficient.
    pub(super) escalates: bool,
    pub(super) timeout: Duration,
    pub(super) client: Client,
}

pub(super) enum Client {
    Zoekt(Zoekt),
    OpenSearch(OpenSearch),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Zoekt,
    OpenSearch,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    corpus: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    kind: Kind,
    urls: Vec<String>,
    name: Option<String>,
    index: Option<String>,
    user: Option<String>,
    /// The variable that holds the user's password or, with no user, a bearer token.
    secret_env: Option<String>,
    /// From the folder of the settings.
    ca_file: Option<PathBuf>,
    #[serde(default)]
    escalate: bool,
    timeout_seconds: Option<NonZeroU32>,
}

impl Corpora {
    pub(crate) fn new(config: ConfigDir) -> Self {
        Self {
            config,
            servers: OnceLock::new(),
        }
    }

    pub(super) fn servers(&self) -> Result<&[Server]> {
        if let Some(servers) = self.servers.get() {
            return Ok(servers);
        }
        let in_file = self.config.read::<File>(FILE, EXAMPLE)?.corpus;
        let in_environment = [Kind::OpenSearch, Kind::Zoekt]
            .into_iter()
            .filter_map(Entry::from_environment);
        let servers: Vec<Server> = in_environment
            .chain(in_file)
            .map(|entry| entry.connect(&self.config))
            .collect::<Result<_>>()?;
        let mut names = HashSet::new();
        if let Some(second) = servers.iter().find(|server| !names.insert(&server.name)) {
            return Err(Error::setup(
                format!("two corpora are both named {}", second.name),
                format!("give each its own name in {}", self.config.describe(FILE)),
            ));
        }
        Ok(self.servers.get_or_init(|| servers))
    }

    /// The OpenSearch corpus with this name, or the first, and its name.
    pub(super) fn opensearch(&self, name: Option<&str>) -> Result<(&str, &OpenSearch)> {
        let servers = self.servers()?.iter();
        let mut named = servers.filter(|server| name.is_none_or(|name| name == server.name));
        let found = named.find_map(|server| match &server.client {
            Client::OpenSearch(index) => Some((server.name.as_str(), index)),
            Client::Zoekt(_) => None,
        });
        found.ok_or_else(|| match name {
            Some(name) => Error::setup(
                format!("no OpenSearch corpus is named {name}"),
                format!("give a name from {}", self.config.describe(FILE)),
            ),
            None => Error::setup(
                "no OpenSearch corpus is configured",
                format!(
                    "set CTX_OPENSEARCH_URL, or add one to {}",
                    self.config.describe(FILE)
                ),
            ),
        })
    }

    pub(super) fn none_configured(&self) -> Error {
        let remedy = format!(
            "set CTX_OPENSEARCH_URL or CTX_ZOEKT_URL, or add one to {}",
            self.config.describe(FILE)
        );
        Error::setup("no remote corpus is configured", remedy)
    }
}

impl Server {
    pub(super) fn corpus(&self) -> &dyn Corpus {
        match &self.client {
            Client::Zoekt(client) => client,
            Client::OpenSearch(client) => client,
        }
    }
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Zoekt => "zoekt",
            Self::OpenSearch => "opensearch",
        }
    }
}

impl Entry {
    fn from_environment(kind: Kind) -> Option<Self> {
        let name = |suffix: &str| format!("CTX_{}_{suffix}", kind.name().to_uppercase());
        let variable = |suffix| {
            env::var(name(suffix))
                .ok()
                .filter(|value| !value.is_empty())
        };
        Some(Self {
            kind,
            urls: variable("URL")?
                .split(',')
                .map(|url| url.trim().to_owned())
                .collect(),
            name: None,
            index: variable("INDEX").filter(|_| matches!(kind, Kind::OpenSearch)),
            user: variable("USER"),
            secret_env: variable("SECRET").map(|_| name("SECRET")),
            ca_file: variable("CA_FILE").and_then(|file| std::path::absolute(file).ok()),
            escalate: false,
            timeout_seconds: None,
        })
    }

    fn connect(self, config: &ConfigDir) -> Result<Server> {
        let name = self.name.unwrap_or_else(|| self.kind.name().to_owned());
        let secret = self.secret_env.map(|variable| {
            let unset = |_| {
                Error::setup(
                    format!("the secret of the corpus {name} is not set"),
                    "set the variable that secret_env names",
                )
            };
            env::var(variable).map_err(unset)
        });
        let credentials = match (self.user, secret.transpose()?) {
            (Some(user), secret) => Credentials::Basic(user, secret.unwrap_or_default()),
            (None, Some(token)) => Credentials::Bearer(token),
            (None, None) => Credentials::None,
        };
        let read = |file: PathBuf| {
            fs::read(&file).map_err(|source| Error::Io {
                path: file.display().to_string(),
                source,
            })
        };
        let ca_file = self.ca_file.map(|file| config.file(&file).unwrap_or(file));
        let authorities = ca_file.map(read).transpose()?;
        let client = Connection::new(&self.urls, &credentials, authorities.as_deref()).and_then(
            |connection| match self.kind {
                Kind::Zoekt if self.index.is_some() => Err(Fault::Other(
                    "is of a kind that has no index; remove that key".to_owned(),
                )),
                Kind::Zoekt => Ok(Client::Zoekt(Zoekt::new(connection))),
                Kind::OpenSearch => {
                    OpenSearch::new(connection, self.index.as_deref().unwrap_or(DEFAULT_INDEX))
                        .map(Client::OpenSearch)
                }
            },
        );
        Ok(Server {
            client: client.map_err(|fault| error_of(&name, &fault))?,
            name,
            kind: self.kind,
            escalates: self.escalate,
            timeout: self.timeout_seconds.map_or(DEFAULT_TIMEOUT, |seconds| {
                Duration::from_secs(seconds.get().into())
            }),
        })
    }
}

/// A fault's message has its cause and its remedy on either side of a semicolon.
pub(super) fn error_of(corpus: &str, fault: &Fault) -> Error {
    let message = fault.to_string();
    let (cause, remedy) = message.rsplit_once("; ").unwrap_or((&message, "try again"));
    Error::setup(format!("the corpus {corpus} {cause}"), remedy)
}
