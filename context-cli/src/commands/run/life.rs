//! Signs of life from a command that keeps running. Each costs the reader tokens, so they are few.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use context_router::Capture;

use crate::commands::output::write_out;

/// Short output is printed as it is once the command falls silent, as a server or a prompt does.
const ECHO_BYTES: usize = 1024;
const SILENCE: Duration = Duration::from_millis(1500);
/// A run of seconds is just waited for. The first report comes after this long, and
/// each later one at a multiple of the time before.
const FIRST_REPORT: Duration = Duration::from_secs(30);
const BACKOFF: u32 = 4;
const REPORTED_LINES: usize = 1;
const REPORTED_CHARS: usize = 160;

pub struct SignsOfLife {
    started: Instant,
    last_output: Instant,
    next_report: Duration,
    may_echo: bool,
    echoed: Vec<u8>,
    has_news: bool,
}

impl SignsOfLife {
    /// Without `may_echo`, nothing goes to standard output.
    pub fn new(may_echo: bool) -> Self {
        Self {
            started: Instant::now(),
            last_output: Instant::now(),
            next_report: FIRST_REPORT,
            may_echo,
            echoed: Vec::new(),
            has_news: false,
        }
    }

    pub fn saw_output(&mut self) {
        self.last_output = Instant::now();
        self.has_news = true;
    }

    /// A reader that has gone is found out when the result is printed, so errors are ignored here.
    pub fn show_if_due(&mut self, capture: &Capture<'_>) {
        if self.may_echo
            && self.last_output.elapsed() >= SILENCE
            && let Some(all) = capture.short_output()
            && all.len() <= ECHO_BYTES
            && *all != self.echoed
        {
            let _ = write_out(&self.unseen(&all));
            self.echoed = all.into_owned();
            self.has_news = false;
        }
        if self.started.elapsed() >= self.next_report {
            let is_first = self.next_report == FIRST_REPORT;
            if self.has_news || !is_first {
                let _ = io::stderr().write_all(self.report(capture).as_bytes());
            }
            self.next_report = self.next_report.saturating_mul(BACKOFF);
            self.has_news = false;
        }
    }

    /// What to print of `text` after the echo: its continuation, or else its lines that differ.
    pub fn unseen(&self, text: &[u8]) -> Vec<u8> {
        if let Some(rest) = text.strip_prefix(&*self.echoed) {
            return rest.to_vec();
        }
        let lines = self.echoed.split_inclusive(|byte| *byte == b'\n');
        let mut rest = text;
        for line in lines.take_while(|line| line.ends_with(b"\n")) {
            let Some(after) = rest.strip_prefix(line) else {
                break;
            };
            rest = after;
        }
        match self.echoed.ends_with(b"\n") {
            true => rest.to_vec(),
            false => [b"\n", rest].concat(),
        }
    }

    fn report(&self, capture: &Capture<'_>) -> String {
        let (seconds, lines) = (self.next_report.as_secs(), capture.lines());
        let run = capture
            .run()
            .map_or(String::new(), |run| format!(" in run {run}"));
        let mut report = format!("[running for {seconds} s; {lines} lines{run}]\n");
        // Short output will be printed whole, so quoting it here would only repeat it.
        let quotes = self.has_news && capture.short_output().is_none();
        for line in capture.latest_lines(if quotes { REPORTED_LINES } else { 0 }) {
            report.extend(line.chars().take(REPORTED_CHARS).chain(['\n']));
        }
        report
    }
}
