//! Asks the client which folders it is working in.
// The protocol has deprecated roots, but gives a server no other way to follow its client.
#![expect(deprecated)]

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult,
};
use rmcp::service::RequestContext;
use url::Url;

const KEY: &str = "roots";
const TIMEOUT: Duration = Duration::from_secs(2);

/// Asks before each call. That costs one local round trip, and no change can be missed.
#[derive(Default)]
pub struct Roots {
    /// The client offered roots and then gave no answer, so no more calls should wait for one.
    is_silent: AtomicBool,
}

pub enum Answer {
    /// Those of the client's roots that are folders on this machine, which may be none.
    Folders(Vec<PathBuf>),
    /// Reply with this, and the client will repeat its call with the roots.
    Question(InputRequiredResult),
}

impl Roots {
    pub async fn of(
        &self,
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Answer {
        let is_offered = (context.client_capabilities()).is_some_and(|it| it.roots.is_some());
        let has_requests = (context.protocol_version()).is_none_or(|it| it.has_initialize());
        let listed = match &request.input_responses {
            _ if !is_offered || self.is_silent.load(Ordering::Relaxed) => None,
            _ if has_requests => self.request(context).await,
            Some(responses) => {
                (responses.get(KEY)).and_then(|it| serde_json::from_value(it.clone()).ok())
            }
            None => {
                let question = InputRequest::ListRoots(ListRootsRequest::default());
                let questions = [(KEY.to_owned(), question)].into();
                return Answer::Question(InputRequiredResult::from_input_requests(questions));
            }
        };
        Answer::Folders(listed.map(folders).unwrap_or_default())
    }

    async fn request(&self, context: &RequestContext<RoleServer>) -> Option<ListRootsResult> {
        let answer = tokio::time::timeout(TIMEOUT, context.peer.list_roots()).await;
        self.is_silent.store(answer.is_err(), Ordering::Relaxed);
        answer.ok()?.ok()
    }
}

fn folders(listed: ListRootsResult) -> Vec<PathBuf> {
    let urls = listed
        .roots
        .iter()
        .filter_map(|it| Url::parse(&it.uri).ok());
    let paths = urls
        .filter(|it| it.scheme() == "file")
        .filter_map(|it| it.to_file_path().ok());
    paths.filter(|path| path.is_dir()).collect()
}
