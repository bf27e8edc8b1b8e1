//! Reading one stored run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::MissingRun;

pub(super) const LABEL_FILE: &str = "run.json";
/// Marks a run whose end could not be written.
pub(super) const CUT_FILE: &str = "cut";
/// Of a run's folder. Raised only by a change that older releases could not ignore.
pub(super) const VERSION: u64 = 1;

/// What `run.json` holds.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Label {
    pub(super) version: u64,
    pub(super) command: String,
    pub(super) session: Option<String>,
    pub(super) outcome: Option<String>,
}

impl Label {
    pub(super) fn read(dir: &Path) -> Result<Self, MissingRun> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let json = fs::read(dir.join(LABEL_FILE)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => MissingRun::Expired,
            _ => MissingRun::Damaged,
        })?;
        match serde_json::from_slice(&json) {
            Ok(Versioned { version }) if version > VERSION => Err(MissingRun::Newer),
            _ => serde_json::from_slice(&json).map_err(|_| MissingRun::Damaged),
        }
    }
}

/// One file of a run's output.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Part {
    pub(super) index: u64,
    pub(super) first_line: u64,
}

impl Part {
    pub(super) fn name(self) -> String {
        format!("{}-{}.log", self.index, self.first_line)
    }

    fn parse(name: &str) -> Option<Self> {
        let (index, first_line) = name.strip_suffix(".log")?.split_once('-')?;
        Some(Self {
            index: index.parse().ok()?,
            first_line: first_line.parse().ok()?,
        })
    }
}

/// A piece of stored output.
#[derive(Clone, Copy, Debug)]
pub enum Chunk<'a> {
    /// The next bytes.
    Bytes(&'a [u8]),
    /// The middle of a huge output was not kept; what follows starts at this line.
    ResumeAt(u64),
}

/// A run whose output can be read.
#[derive(Clone, Debug)]
pub struct StoredRun {
    dir: PathBuf,
    number: u64,
    label: Label,
    age: Duration,
}

impl StoredRun {
    pub(super) fn open(dir: PathBuf, number: u64) -> Result<Self, MissingRun> {
        let label = Label::read(&dir)?;
        let written = fs::metadata(dir.join(LABEL_FILE)).and_then(|label| label.modified());
        let written = written.map_err(|_| MissingRun::Expired)?;
        Ok(Self {
            dir,
            number,
            label,
            age: written.elapsed().unwrap_or_default(),
        })
    }

    /// Its number among the runs of its root, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The command's text.
    pub fn command(&self) -> &str {
        &self.label.command
    }

    /// The session that ran it.
    pub fn session(&self) -> Option<&str> {
        self.label.session.as_deref()
    }

    /// How it ended, unless it is still running or its writer was killed.
    pub fn outcome(&self) -> Option<&str> {
        self.label.outcome.as_deref()
    }

    /// Whether the rest of its output could not be written.
    pub fn is_cut(&self) -> bool {
        self.dir.join(CUT_FILE).exists()
    }

    /// How long ago it ended or, if it has not, began.
    pub fn age(&self) -> Duration {
        self.age
    }

    /// Streams the output.
    pub fn read(&self, mut receive: impl FnMut(Chunk<'_>)) -> io::Result<()> {
        let names = super::names(&self.dir);
        let mut parts: Vec<Part> = names.filter_map(|name| Part::parse(&name)).collect();
        parts.sort_unstable();
        let mut buffer = vec![0; 64 * 1024];
        let mut expected = 0;
        for part in parts {
            let mut file = match File::open(self.dir.join(part.name())) {
                // A running command's writer has just dropped it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            if part.index != expected {
                receive(Chunk::ResumeAt(part.first_line));
            }
            expected = part.index.saturating_add(1);
            while let length @ 1.. = file.read(&mut buffer)? {
                receive(Chunk::Bytes(&buffer[..length]));
            }
        }
        Ok(())
    }
}
