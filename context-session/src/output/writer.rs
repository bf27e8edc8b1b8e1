//! Writing one run's output as it streams.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::run::{CUT_FILE, LABEL_FILE, Label, Part, VERSION};
use super::{OutputStore, retention};
use crate::folder::open_private_file;

/// A run keeps this many parts from its start, and as many from its end.
const PARTS_AT_EACH_END: u64 = 4;

/// Stores one run. What is written can be recalled at once.
#[derive(Debug)]
pub struct RunWriter {
    store: OutputStore,
    number: u64,
    dir: PathBuf,
    label: Label,
    file: File,
    part_bytes: u64,
    next_part: Part,
    tail: VecDeque<Part>,
}

impl RunWriter {
    pub(super) fn begin(
        store: OutputStore,
        number: u64,
        command: &str,
        session: Option<&str>,
    ) -> io::Result<Self> {
        let dir = store.run_dir(number);
        let first = Part {
            index: 0,
            first_line: 1,
        };
        let writer = Self {
            file: open_private_file(&dir.join(first.name()))?,
            label: Label {
                version: VERSION,
                command: crate::shortened(command),
                session: session.map(str::to_owned),
                outcome: None,
            },
            store,
            number,
            dir,
            part_bytes: 0,
            next_part: Part { index: 1, ..first },
            tail: VecDeque::new(),
        };
        writer.write_label()?;
        Ok(writer)
    }

    /// The run's number.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Stores the next bytes. After a failure the run is marked as cut, and must be given no more.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_parts(bytes).inspect_err(|_| {
            // An empty file fits on a full disk. If even that fails, the run reads as unfinished.
            let _ = open_private_file(&self.dir.join(CUT_FILE));
        })
    }

    fn write_parts(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let limit = (self.store.retention.max_run_bytes / (2 * PARTS_AT_EACH_END)).max(1);
        while !bytes.is_empty() {
            let room = usize::try_from(limit - self.part_bytes).unwrap_or(usize::MAX);
            let fitting = &bytes[..room.min(bytes.len())];
            let is_full = fitting.len() == room;
            // A part ends with a line where it can, so that a gap cuts none in two.
            let line_end = is_full.then(|| memchr::memrchr(b'\n', fitting)).flatten();
            let (written, rest) = bytes.split_at(line_end.map_or(fitting.len(), |at| at + 1));
            self.file.write_all(written)?;
            self.part_bytes += written.len() as u64;
            self.next_part.first_line += memchr::memchr_iter(b'\n', written).count() as u64;
            if is_full {
                self.start_part()?;
            }
            bytes = rest;
        }
        Ok(())
    }

    /// Records how the command ended, and removes older output that is over the limits.
    pub fn finish(mut self, outcome: &str) -> io::Result<()> {
        self.label.outcome = Some(outcome.to_owned());
        self.write_label()?;
        let is_large = self.next_part.index > 1 || self.part_bytes > retention::LARGE_RUN_BYTES;
        retention::enforce_when_due(&self.store, self.number, is_large);
        Ok(())
    }

    fn start_part(&mut self) -> io::Result<()> {
        let part = self.next_part;
        self.file = open_private_file(&self.dir.join(part.name()))?;
        self.part_bytes = 0;
        self.next_part.index += 1;
        if part.index >= PARTS_AT_EACH_END {
            self.tail.push_back(part);
        }
        if self.tail.len() as u64 > PARTS_AT_EACH_END
            && let Some(oldest) = self.tail.pop_front()
        {
            fs::remove_file(self.dir.join(oldest.name()))?;
        }
        Ok(())
    }

    /// The label appears by rename, so that a reader never sees half of one.
    fn write_label(&self) -> io::Result<()> {
        let draft = self.dir.join("run.new");
        open_private_file(&draft)?.write_all(&serde_json::to_vec(&self.label)?)?;
        fs::rename(draft, self.dir.join(LABEL_FILE))
    }
}
