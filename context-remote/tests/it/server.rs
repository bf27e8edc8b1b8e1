//! An HTTP server on loopback whose replies a test scripts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use context_remote::{Connection, Credentials, Scope};

/// Zoekt's reply when nothing matches.
pub const NO_FILES: &str =
    r#"{"Result": {"FileCount": 0, "FilesSkipped": 0, "ShardsSkipped": 0, "Crashes": 0}}"#;

#[derive(Clone, Debug)]
pub struct Request {
    /// The request line and the headers.
    pub head: String,
    pub body: String,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `reply` gives a status and a body, or `None` to leave the client waiting.
    pub fn start(
        mut reply: impl FnMut(&Request) -> Option<(u16, String)> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = server.requests.clone();
        thread::spawn(move || {
            let mut waiting = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let request = read(&stream);
                requests.lock().unwrap().push(request.clone());
                match reply(&request) {
                    None => waiting.push(stream),
                    Some((status, body)) => {
                        let headers =
                            format!("connection: close\r\ncontent-length: {}", body.len());
                        let _ = write!(stream, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}");
                    }
                }
            }
        });
        server
    }

    pub fn connection(&self) -> Connection {
        Connection::new(std::slice::from_ref(&self.url), &Credentials::None, None).unwrap()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

pub fn read(stream: impl Read) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head).unwrap_or(0) > "\r\n".len() {}
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    let _ = reader.take(length.unwrap_or(0)).read_to_string(&mut body);
    Request { head, body }
}

pub fn everywhere() -> Scope {
    Scope {
        max_files: 100,
        ..Scope::default()
    }
}
