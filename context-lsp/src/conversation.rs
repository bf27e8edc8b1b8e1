//! The questions that one query puts to one server.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use context_core::Snapshot;
use context_core::internal::{Interrupt, lock, path};
use lsp_types::{
    CallHierarchyItem, CallHierarchyOutgoingCall, GotoDefinitionResponse, Location, Url,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::config::{Profile, Readiness};
use crate::documents::MAX_OPEN;
use crate::handshake::METHOD_NOT_FOUND;
use crate::places::{Text, path_of, uri_of};
use crate::servers::Server;
use crate::{LspUnavailable, Place};

const REFERENCES: &str = "textDocument/references";
/// `ServerCancelled`, `ContentModified` and `RequestCancelled`: the server wants to be asked again.
const TRY_AGAIN: std::ops::RangeInclusive<i64> = -32802..=-32800;
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// For this long after its start, a server that knows nothing of a symbol may still be loading.
const YOUTH: Duration = Duration::from_secs(60);
/// Larger files are neither opened nor read for their columns.
const MAX_FILE_BYTES: u64 = 4 << 20;

/// Where a name is defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// In a file of the snapshot.
    Inside(Place),
    /// In a library or an ignored file, of this name.
    Outside(String),
}

/// A ready server that has seen the snapshot. All its answers share one deadline.
///
/// A list holds only places in the snapshot. It proves what it holds and never an absence: a server
/// skips files outside its projects, and receivers that it cannot type.
pub struct Conversation<'a> {
    server: Arc<Server>,
    root: &'a Path,
    snapshot: &'a Snapshot,
    until: Interrupt,
    texts: HashMap<Arc<str>, Option<Text>>,
}

impl<'a> Conversation<'a> {
    pub(crate) fn new(
        server: Arc<Server>,
        root: &'a Path,
        snapshot: &'a Snapshot,
        until: Interrupt,
    ) -> Self {
        Self {
            server,
            root,
            snapshot,
            until,
            texts: HashMap::new(),
        }
    }

    /// The server's name.
    pub fn server(&self) -> &str {
        &self.profile().name
    }

    /// Has the server load the projects of these files, which it may otherwise skip with no hint.
    pub fn include<'f>(&mut self, files: impl IntoIterator<Item = &'f str>) {
        if self.profile().projects.is_empty() {
            return;
        }
        let mut projects = HashSet::new();
        for file in files {
            let is_new = self.profile().handles(file) && projects.insert(self.project_of(file));
            if is_new && projects.len() <= MAX_OPEN / 2 {
                self.open(file);
            }
        }
    }

    /// Where the name at a place is defined. Empty if the server cannot tell.
    pub fn definitions(&mut self, at: &Place) -> Result<Vec<Destination>, LspUnavailable> {
        let locations = self.locations("textDocument/definition", at)?;
        let destination = |location: Location| match self.listed_path(&location.uri) {
            Some(_) => self.place(&location).map(Destination::Inside),
            None => Some(Destination::Outside(path::name(location.uri.path()).into())),
        };
        Ok(locations.into_iter().filter_map(destination).collect())
    }

    /// The uses of the symbol whose name is at a place, its declarations among them.
    pub fn references(&mut self, at: &Place) -> Result<Vec<Place>, LspUnavailable> {
        let Some(mut params) = self.position_params(at) else {
            return Ok(Vec::new());
        };
        // With the declaration included, an empty answer shows a server that knows nothing.
        params["context"] = json!({"includeDeclaration": true});
        loop {
            let found: Option<Vec<Location>> = self.request(REFERENCES, &params)?;
            let found = found.unwrap_or_default();
            if !found.is_empty() || !self.may_be_loading() {
                return Ok(self.sorted_places(&found));
            }
            self.pause()?;
        }
    }

    /// The subtypes of the type, or the overrides of the method, whose name is at a place.
    pub fn implementations(&mut self, at: &Place) -> Result<Vec<Place>, LspUnavailable> {
        let locations = self.locations("textDocument/implementation", at)?;
        Ok(self.sorted_places(&locations))
    }

    /// The definitions that the function whose name is at a place calls, in the order of the calls.
    pub fn callees(&mut self, at: &Place) -> Result<Vec<Place>, LspUnavailable> {
        let Some(params) = self.position_params(at) else {
            return Ok(Vec::new());
        };
        let items: Option<Vec<CallHierarchyItem>> =
            self.request("textDocument/prepareCallHierarchy", &params)?;
        let Some(item) = items.into_iter().flatten().next() else {
            return Ok(Vec::new());
        };
        let calls: Option<Vec<CallHierarchyOutgoingCall>> =
            self.request("callHierarchy/outgoingCalls", &json!({"item": item}))?;
        let mut calls = calls.unwrap_or_default();
        calls.sort_by_key(|call| call.from_ranges.iter().map(|range| range.start).min());
        let callees = calls.into_iter().map(|call| call.to);
        Ok(callees
            .filter_map(|callee| self.place(&Location::new(callee.uri, callee.selection_range)))
            .collect())
    }

    /// Opens a file in the server, if it is one for that server, and gives its URI.
    pub(crate) fn open(&mut self, file: &str) -> Option<Url> {
        let server = self.server.clone();
        let uri = uri_of(self.root, file).filter(|_| self.profile().handles(file))?;
        let text = self.text(file)?;
        lock(&server.documents).open(&server.connection, file, &uri, &text.content);
        Some(uri)
    }

    fn profile(&self) -> &Profile {
        self.server.connection.profile()
    }

    fn may_be_loading(&self) -> bool {
        self.profile().ready != Readiness::Initialized
            && self.server.connection.started.elapsed() < YOUTH
    }

    fn project_of<'f>(&self, file: &'f str) -> Option<&'f str> {
        path::ancestors(file).find(|folder| {
            let markers = self.profile().projects.iter();
            markers
                .filter_map(|marker| path::join(folder, marker))
                .any(|marker| self.snapshot.contains(&marker))
        })
    }

    fn locations(&mut self, method: &str, at: &Place) -> Result<Vec<Location>, LspUnavailable> {
        let Some(params) = self.position_params(at) else {
            return Ok(Vec::new());
        };
        Ok(match self.request(method, &params)? {
            None => Vec::new(),
            Some(GotoDefinitionResponse::Scalar(location)) => vec![location],
            Some(GotoDefinitionResponse::Array(locations)) => locations,
            Some(GotoDefinitionResponse::Link(links)) => links
                .into_iter()
                .map(|link| Location::new(link.target_uri, link.target_selection_range))
                .collect(),
        })
    }

    fn position_params(&mut self, at: &Place) -> Option<Value> {
        let uri = self.open(&at.path)?;
        let position = self.text(&at.path)?.protocol_position(at.position)?;
        Some(json!({"textDocument": {"uri": uri}, "position": position}))
    }

    /// The result of a request, or `None` if the server has none to give.
    fn request<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &Value,
    ) -> Result<Option<T>, LspUnavailable> {
        let connection = &self.server.connection;
        if self.until.should_stop() {
            return Err(LspUnavailable::Slow(self.server().to_owned()));
        }
        loop {
            match connection.call(method, params.clone(), &self.until)? {
                Ok(result) => {
                    return serde_json::from_value(result)
                        .map_err(|_| connection.failure("its answer is malformed"));
                }
                Err(refusal) if refusal.code == METHOD_NOT_FOUND => return Ok(None),
                Err(refusal) if TRY_AGAIN.contains(&refusal.code) => self.pause()?,
                // Servers refuse the others for a name of the wrong kind, such as the callees of a field.
                Err(_) if method != REFERENCES => return Ok(None),
                Err(refusal) => return Err(connection.failure(&refusal.message)),
            }
        }
    }

    /// Waits before asking again, if there is time.
    fn pause(&self) -> Result<(), LspUnavailable> {
        thread::sleep(RETRY_PAUSE);
        match self.until.should_stop() {
            true => Err(LspUnavailable::Loading(self.server().to_owned())),
            false => Ok(()),
        }
    }

    fn sorted_places(&mut self, locations: &[Location]) -> Vec<Place> {
        let mut places: Vec<Place> = locations.iter().filter_map(|at| self.place(at)).collect();
        places.sort();
        places.dedup();
        places
    }

    fn listed_path(&self, uri: &Url) -> Option<Arc<str>> {
        Some(self.snapshot.file(&path_of(self.root, uri)?)?.path.clone())
    }

    fn place(&mut self, location: &Location) -> Option<Place> {
        let path = self.listed_path(&location.uri)?;
        let position = self.text(&path)?.engine_position(location.range.start)?;
        Some(Place { path, position })
    }

    fn text(&mut self, file: &str) -> Option<&Text> {
        let snapshot = self.snapshot;
        let entry = snapshot.file(file).filter(|e| e.size <= MAX_FILE_BYTES)?;
        let read = || snapshot.read_text(file).ok().map(Text::new);
        let text = self.texts.entry(entry.path.clone()).or_insert_with(read);
        text.as_ref()
    }
}
