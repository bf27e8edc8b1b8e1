//! JSON over HTTP, with bounded time, size and retries.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use context_core::internal::Interrupt;
use serde::de::DeserializeOwned;
use ureq::Agent;
use ureq::http::{Request, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use crate::Fault;

const MAX_ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A server that asks for a longer pause is not asked again.
const MAX_PAUSE: Duration = Duration::from_secs(60);
pub(crate) const MAX_REPLY_BYTES: u64 = 256 << 20;

/// A node that does not accept a connection must leave time to try another.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

/// The time that one request gets when its caller has no deadline.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// How soon a cancellation is noticed.
const POLL: Duration = Duration::from_millis(20);

/// How a server knows the user.
#[derive(Clone, Default)]
pub enum Credentials {
    /// It does not.
    #[default]
    None,
    /// By a name and a password.
    Basic(String, String),
    /// By a token.
    Bearer(String),
}

/// The nodes of one server.
pub struct Connection {
    nodes: Vec<(String, Agent)>,
    /// The node that is tried first. It moves on when that node fails.
    preferred: AtomicUsize,
    authorization: Option<String>,
}

/// A request that failed, with the pause that the server asked for.
struct Failure {
    fault: Fault,
    retry_after: Option<Duration>,
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let retry_after = None;
        Self { fault, retry_after }
    }
}

impl Connection {
    /// Checks the addresses, and contacts none of them. `authorities` are PEM certificates to trust
    /// in place of the usual public ones.
    pub fn new(
        urls: &[String],
        credentials: &Credentials,
        authorities: Option<&[u8]>,
    ) -> Result<Self, Fault> {
        let tls = tls_config(authorities)?;
        let nodes = urls
            .iter()
            .map(|url| node(url, &tls))
            .collect::<Result<Vec<_>, _>>()?;
        if nodes.is_empty() {
            return Err(Fault::Other("has no url; give one".to_owned()));
        }
        let authorization = match credentials {
            Credentials::None => None,
            Credentials::Bearer(token) => Some(format!("Bearer {token}")),
            Credentials::Basic(name, password) => Some(format!(
                "Basic {}",
                BASE64_STANDARD.encode(format!("{name}:{password}"))
            )),
        };
        Ok(Self {
            nodes,
            preferred: AtomicUsize::new(0),
            authorization,
        })
    }

    /// Sends a request that is safe to repeat, and reads its JSON reply.
    pub(crate) fn send<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        body: String,
        interrupt: &Interrupt,
    ) -> Result<T, Fault> {
        let body: Arc<str> = body.into();
        let mut attempt = 1;
        loop {
            let index = self.preferred.load(Ordering::Relaxed) % self.nodes.len();
            let Failure { fault, retry_after } =
                match self.send_once(index, method, path, body.clone(), interrupt) {
                    Ok(reply) => {
                        return serde_json::from_slice(&reply).map_err(|_| Fault::Malformed);
                    }
                    Err(failure) => failure,
                };
            let may_pass = matches!(
                fault,
                Fault::Unreachable | Fault::Throttled | Fault::Status(502..=504)
            );
            if may_pass || fault == Fault::TimedOut {
                self.preferred.store(index + 1, Ordering::Relaxed);
            }
            if !may_pass || !pause_before_retry(attempt, retry_after, interrupt) {
                return Err(fault);
            }
            attempt += 1;
        }
    }

    /// Sends on a thread of its own, which a cancelled caller leaves to end at its timeout.
    fn send_once(
        &self,
        node: usize,
        method: &str,
        path: &str,
        body: Arc<str>,
        interrupt: &Interrupt,
    ) -> Result<Vec<u8>, Failure> {
        let (base, agent) = self.nodes[node].clone();
        let kind = if path.contains("_bulk") {
            "application/x-ndjson"
        } else {
            "application/json"
        };
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{base}{path}"))
            .header("content-type", kind);
        if let Some(authorization) = &self.authorization {
            request = request.header("authorization", authorization);
        }
        let timeout = interrupt.deadline.map_or(DEFAULT_TIMEOUT, |at| {
            at.saturating_duration_since(Instant::now())
        });
        let (sender, receiver) = mpsc::channel();
        let work = move || {
            let reply = request
                .body(body.as_bytes())
                .map_err(|_| Fault::Refused.into());
            let _ = sender.send(reply.and_then(|request| exchange(&agent, request, timeout)));
        };
        thread::Builder::new()
            .spawn(work)
            .map_err(|_| Fault::Unreachable)?;
        while !interrupt.should_stop() {
            match receiver.recv_timeout(POLL) {
                Ok(reply) => return reply,
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Fault::Malformed.into()),
            }
        }
        Err(Fault::TimedOut.into())
    }
}

/// Waits as long as the server asked, and longer after each attempt. Returns false if there is to
/// be no further attempt.
pub(crate) fn pause_before_retry(
    attempt: u32,
    asked: Option<Duration>,
    interrupt: &Interrupt,
) -> bool {
    let pause = (FIRST_PAUSE * 4_u32.saturating_pow(attempt - 1)).max(asked.unwrap_or_default());
    if attempt >= MAX_ATTEMPTS || pause > MAX_PAUSE {
        return false;
    }
    let end = Instant::now() + pause;
    if interrupt.deadline.is_some_and(|at| at <= end) {
        return false;
    }
    while Instant::now() < end && !interrupt.should_stop() {
        thread::sleep(POLL);
    }
    !interrupt.should_stop()
}

/// The value of `Retry-After` is a number of seconds or a date.
fn pause_asked(value: &str) -> Option<Duration> {
    let until = || {
        httpdate::parse_http_date(value)
            .ok()?
            .duration_since(SystemTime::now())
            .ok()
    };
    value.parse().map(Duration::from_secs).ok().or_else(until)
}

fn exchange(agent: &Agent, request: Request<&[u8]>, timeout: Duration) -> Result<Vec<u8>, Failure> {
    let request = agent
        .configure_request(request)
        .timeout_global(Some(timeout))
        .build();
    let mut response = agent.run(request).map_err(fault)?;
    let fault = match response.status().as_u16() {
        200..=299 => {
            let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES);
            return Ok(body.read_to_vec().map_err(fault)?);
        }
        401 | 403 => Fault::Refused,
        404 => Fault::Missing,
        429 => Fault::Throttled,
        status => Fault::Status(status),
    };
    let header = response.headers().get("retry-after");
    let retry_after = header.and_then(|value| pause_asked(value.to_str().ok()?));
    Err(Failure { fault, retry_after })
}

/// The client's own messages may hold the address, so only their kind is kept.
fn fault(error: ureq::Error) -> Fault {
    let is_tls = |error: &std::io::Error| {
        error
            .get_ref()
            .is_some_and(|inner| inner.is::<rustls::Error>())
    };
    match error {
        ureq::Error::Timeout(ureq::Timeout::Connect) => Fault::Unreachable,
        ureq::Error::Timeout(_) => Fault::TimedOut,
        ureq::Error::Rustls(_) | ureq::Error::Tls(_) => Fault::Untrusted,
        ureq::Error::Io(error) if is_tls(&error) => Fault::Untrusted,
        ureq::Error::BodyExceedsLimit(_) | ureq::Error::Protocol(_) => Fault::Malformed,
        _ => Fault::Unreachable,
    }
}

fn node(url: &str, tls: &TlsConfig) -> Result<(String, Agent), Fault> {
    let invalid = || {
        Fault::Other("has an invalid url; give http://HOST:PORT or https://HOST:PORT".to_owned())
    };
    let uri: Uri = url.parse().map_err(|_| invalid())?;
    let host = uri
        .host()
        .filter(|_| matches!(uri.scheme_str(), Some("http" | "https")))
        .ok_or_else(invalid)?;
    // A redirect would carry the request, and a repository's text, to an address that nobody chose.
    let mut config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .tls_config(tls.clone());
    if matches!(host, "localhost" | "127.0.0.1" | "[::1]") {
        config = config.proxy(None);
    }
    Ok((
        url.trim_end_matches('/').to_owned(),
        config.build().new_agent(),
    ))
}

fn tls_config(authorities: Option<&[u8]>) -> Result<TlsConfig, Fault> {
    // The alternative, AWS-LC, adds post-quantum key exchange and minutes of C to every build.
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    let Some(pem) = authorities else {
        return Ok(builder.build());
    };
    let certificate = |item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    };
    let certificates: Vec<_> = ureq::tls::parse_pem(pem).filter_map(certificate).collect();
    if certificates.is_empty() {
        return Err(Fault::Other(
            "has a ca_file with no certificate; give one in PEM form".to_owned(),
        ));
    }
    Ok(builder
        .root_certs(RootCerts::new_with_certs(&certificates))
        .build())
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection").finish_non_exhaustive()
    }
}
