//! `ctx mcp`: the tools over the Model Context Protocol, on standard input and output.

mod project;
mod roots;

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::time::UNIX_EPOCH;

use context_router::Cancellation;
use context_router::tools::{Definition, ToolCall, Toolset};
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, MetaObject, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, RxJsonRpcMessage, ServerInitializeError, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::Failure;
use crate::args::Global;
use crate::commands::tools::Selection;
use project::Project;
use roots::{Answer, Roots};

/// Each query uses every core, so more would only make each other wait. Standard input and output
/// take their threads from the same pool.
const MAX_THREADS: usize = 16;
/// A message is a model's call, and parsing one can take a hundred times its size.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

struct Server {
    project: Project,
    roots: Roots,
    toolset: Toolset,
    session: String,
    /// To name a session is to take charge of telling it about compaction.
    is_session_named: bool,
}

/// Serves until the input ends.
pub fn run(global: Global, selection: &Selection) -> Result<ExitCode, Failure> {
    let named = global.session_id().map(str::to_owned);
    let server = Server {
        toolset: selection.toolset()?,
        project: Project::open(global)?,
        roots: Roots::default(),
        is_session_named: named.is_some(),
        session: named.unwrap_or_else(new_session),
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(MAX_THREADS)
        .enable_time()
        .build()?;
    let outcome = runtime.block_on(serve(server));
    // A thread may be blocked on standard input for good.
    runtime.shutdown_background();
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Clients name no conversation, so each connection is taken for one.
fn new_session() -> String {
    let seconds = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    format!("mcp-{seconds}-{}", process::id())
}

async fn serve(server: Server) -> Result<(), Failure> {
    let (input, output) = rmcp::transport::stdio();
    let transport = AsyncRwTransport::new(input, output).with_max_line_length(MAX_MESSAGE_BYTES);
    match server.serve(Pipes(transport)).await {
        Ok(service) => Ok(service.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("{error}; start ctx mcp from an MCP client").into()),
    }
}

/// A transport that ends the process once a reply cannot be written, which by itself is only logged.
struct Pipes<T>(T);

impl<T: Transport<RoleServer>> Transport<RoleServer> for Pipes<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        let sent = self.0.send(message);
        async { sent.await.or_else(|_| process::exit(0)) }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.0.receive().await
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.0.close().await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("ctx", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.toolset.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.toolset.definitions().iter().map(declaration).collect();
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let folders = match self.project.follows_client() {
            true => match self.roots.of(&request, &context).await {
                Answer::Folders(folders) => folders,
                Answer::Question(question) => return Ok(question.into()),
            },
            false => Vec::new(),
        };
        let tools = match self.project.engine(folders) {
            Ok(engine) => (engine.tools().with_toolset(self.toolset.clone()))
                .with_session(&self.session)
                .always_resend(!self.is_session_named),
            Err(error) => return Ok(failure(error).into()),
        };
        let cancellation = Cancellation::new();
        let call = ToolCall::new(&*request.name, request.arguments)
            .with_cancellation(cancellation.clone());
        let work = tokio::task::spawn_blocking(move || tools.call(call));
        // A fault is a result and no protocol error, since only results are shown to the model.
        let result = match context.ct.run_until_cancelled(work).await {
            Some(Ok(Ok(reply))) => {
                if let Some(warning) = reply.warning() {
                    let _ = writeln!(io::stderr(), "ctx: {warning}");
                }
                CallToolResult::success(vec![ContentBlock::text(reply.text())])
            }
            Some(Ok(Err(error))) if !offers(&self.toolset, &request.name) => {
                return Err(ErrorData::invalid_params(error.to_string(), None));
            }
            Some(Ok(Err(error))) => failure(error),
            Some(Err(_)) => failure("ctx hit a bug; use another tool for this question"),
            None => {
                cancellation.cancel();
                failure(context_router::Error::Cancelled)
            }
        };
        Ok(result.into())
    }
}

fn offers(toolset: &Toolset, name: &str) -> bool {
    toolset.definitions().iter().any(|tool| tool.name() == name)
}

fn failure(message: impl ToString) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(message.to_string())])
}

fn declaration(tool: &Definition) -> model::Tool {
    let schema = model::object(serde_json::json!(tool.parameters()));
    let annotations = ToolAnnotations::new()
        .read_only(tool.is_read_only())
        .destructive(false)
        .open_world(false);
    let declared = model::Tool::new(
        tool.name().to_owned(),
        tool.description().to_owned(),
        schema,
    )
    .with_annotations(annotations);
    if !offers(&Toolset::lean(), tool.name()) {
        return declared;
    }
    // Claude Code otherwise hides a tool until the model has spent a turn searching for it.
    let meta = model::object(serde_json::json!({"anthropic/alwaysLoad": true}));
    declared.with_meta(MetaObject(meta))
}
