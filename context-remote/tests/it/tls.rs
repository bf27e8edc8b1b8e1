//! Certificates are verified, against a server on loopback with authorities that `openssl` makes.

use std::io::Write;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, thread};

use context_core::internal::Interrupt;
use context_remote::{Connection, Corpus, Credentials, Fault, Need, Zoekt};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::server::{NO_FILES, everywhere, read};

/// Makes the authorities `ours` and `theirs`, and three certificates that ours has signed.
const MAKE_CERTIFICATES: &str = r#"
    key='-newkey rsa:2048 -nodes'
    printf '[req]\ndistinguished_name=name\n[name]\n[ca]\nbasicConstraints=CA:TRUE\n' > settings
    for name in ours theirs; do
        openssl req -config settings -extensions ca -x509 $key -subj /CN=$name -keyout $name.key -out $name
    done
    openssl req -config settings $key -subj /CN=server -keyout server.key -out request
    sign() {
        echo subjectAltName=$2 > names
        openssl x509 -req -sha256 -in request -CA ours -CAkey ours.key -set_serial 1 -extfile names -days $3 -out $1
    }
    sign expired IP:127.0.0.1 0
    sign sound IP:127.0.0.1 1
    sign misnamed DNS:other.test 1
"#;

/// Answers one request. Gives its address, and the head of the request, empty if none arrived.
#[allow(deprecated, reason = "ring is the provider that the client uses")]
fn serve(certificate: &Path, key: &Path) -> (String, mpsc::Receiver<String>) {
    let chain = vec![CertificateDer::from_pem_slice(&fs::read(certificate).unwrap()).unwrap()];
    let key = PrivateKeyDer::from_pem_slice(&fs::read(key).unwrap()).unwrap();
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let (sender, heard) = mpsc::channel();
    thread::spawn(move || {
        let session = ServerConnection::new(Arc::new(config)).unwrap();
        let mut stream = StreamOwned::new(session, listener.accept().unwrap().0);
        sender.send(read(&mut stream).head).unwrap();
        let length = NO_FILES.len();
        let _ = write!(
            stream,
            "HTTP/1.1 200 X\r\ncontent-length: {length}\r\n\r\n{NO_FILES}"
        );
    });
    (url, heard)
}

#[test]
#[ignore = "needs OpenSSL"]
fn only_a_current_certificate_for_the_host_from_a_trusted_authority_gets_the_request() {
    let dir = tempfile::tempdir().unwrap();
    let file = |name: &str| dir.path().join(name);
    let made = Command::new("sh")
        .args(["-ec", MAKE_CERTIFICATES])
        .current_dir(&dir)
        .output()
        .unwrap();
    assert!(made.status.success(), "{made:?}");
    // A certificate for no days lasts to the end of its second.
    thread::sleep(Duration::from_millis(1100));

    for (certificate, authority, expected) in [
        ("sound", Some("ours"), None),
        ("sound", None, Some(Fault::Untrusted)),
        ("sound", Some("theirs"), Some(Fault::Untrusted)),
        ("misnamed", Some("ours"), Some(Fault::Untrusted)),
        ("expired", Some("ours"), Some(Fault::Untrusted)),
    ] {
        let (url, heard) = serve(&file(certificate), &file("server.key"));
        let trusted = authority.map(|name| fs::read(file(name)).unwrap());
        let credentials = Credentials::Bearer("secret".into());
        let corpus = Zoekt::new(Connection::new(&[url], &credentials, trusted.as_deref()).unwrap());
        let outcome = corpus.fetch(
            &Need::Uses("save".into()),
            &everywhere(),
            &Interrupt::default(),
        );
        assert_eq!(outcome.err(), expected, "{certificate} {authority:?}");
        assert_eq!(heard.recv().unwrap().contains("secret"), expected.is_none());
    }
}
