//! The framing of messages.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_HEADER_BYTES: u64 = 64 << 10;

pub(crate) fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

/// The next message, or `None` at the end of the stream.
pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Option<Value>> {
    let Some(length) = read_length(input)? else {
        return Ok(None);
    };
    if length > MAX_MESSAGE_BYTES {
        return Err(io::Error::other("it sent a message of over 64 MiB"));
    }
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    serde_json::from_slice(&body)
        .map(Some)
        .map_err(|_| io::Error::other("it sent a message that is not JSON"))
}

/// Reads the header. Other lines are skipped, because some servers print a banner.
fn read_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut input = input.take(MAX_HEADER_BYTES);
    let mut length = None;
    let mut line = Vec::new();
    while input.read_until(b'\n', &mut line)? > 0 {
        let text = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if let Some(value) = text.strip_prefix("content-length:") {
            length = value.trim().parse().ok();
        } else if text.is_empty() && length.is_some() {
            return Ok(length);
        }
        line.clear();
    }
    match input.limit() {
        0 => Err(io::Error::other("it does not speak the protocol")),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::config::Readiness;
    use crate::inbox::{Inbox, reply_in};

    const KEYS: [&str; 8] = [
        "id", "method", "params", "result", "error", "code", "value", "kind",
    ];
    const NOISE: [&[u8]; 8] = [
        b"Content-Length: ",
        b"content-length:0\n\n",
        b"Content-Length: -1\r\n\r\n",
        b"Content-Length: 67108864\r\n\r\n",
        b"99999999999999999999",
        b"\r\n",
        b"\xff\0",
        b"[[[[{",
    ];

    fn message() -> impl Strategy<Value = Value> {
        let text = prop_oneof![".{0,6}", "begin|end|\r\n\r\nContent-Length: 1"];
        let leaf = prop_oneof![
            any::<i64>().prop_map(Value::from),
            text.prop_map(Value::from)
        ];
        leaf.prop_recursive(3, 12, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec((select(&KEYS), inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    fn frames(messages: &[Value]) -> Vec<u8> {
        let mut stream = Vec::new();
        for message in messages {
            write(&mut stream, message).expect("memory to write to");
        }
        stream
    }

    /// The messages before the end or the first fault, from a pipe that gives `chunk` bytes a time.
    fn read_all(stream: &[u8], chunk: usize) -> Vec<Value> {
        let mut input = BufReader::with_capacity(chunk, stream);
        std::iter::from_fn(|| read(&mut input).ok().flatten()).collect()
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn frames_before_any_damage_arrive_intact(
            sound in prop::collection::vec(message(), 0..3),
            rest in prop::collection::vec(message(), 1..3),
            edits in prop::collection::vec((any::<Index>(), 0..9_usize, select(&NOISE)), 0..4),
            chunk in 1..40_usize,
        ) {
            let mut damaged = frames(&rest);
            for (place, length, noise) in &edits {
                let start = place.index(damaged.len());
                damaged.splice(start..damaged.len().min(start + length), noise.iter().copied());
            }
            let received = read_all(&[frames(&sound), damaged].concat(), chunk);
            prop_assert!(received.starts_with(&sound));
            prop_assert!(!edits.is_empty() || received[sound.len()..] == rest);

            let mut inbox = Inbox::new();
            for message in received {
                inbox.receive_notification("$/progress", &message, &Readiness::Progress);
                inbox.receive_reply(1, reply_in(message));
            }
        }
    }

    #[test]
    fn an_endless_header_is_refused() {
        let error = read(&mut BufReader::new(io::repeat(b'x'))).expect_err("no frame");
        assert_eq!(error.to_string(), "it does not speak the protocol");
    }
}
