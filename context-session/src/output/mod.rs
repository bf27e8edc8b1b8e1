//! The whole output of commands, kept for recall.
//!
//! Each run is a numbered folder, `output/ROOT/NUMBER`, holding `run.json` and the raw bytes in
//! parts, `INDEX-FIRST_LINE.log`. Making a folder is atomic, so concurrent writers need no lock, and a writer that is killed
//! leaves a run that can still be read.

mod retention;
mod run;
mod writer;

use std::io;
use std::path::{Path, PathBuf};

pub use retention::Retention;
pub use run::{Chunk, StoredRun};
pub use writer::RunWriter;

use crate::folder::{create_private_dir, root_name};
use run::Label;

/// The stored output of one root.
#[derive(Clone, Debug)]
pub struct OutputStore {
    dir: PathBuf,
    retention: Retention,
}

/// Why a run cannot be read.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum MissingRun {
    /// It was stored once, and has been removed.
    Expired,
    /// No run has had this number.
    Unknown,
    /// A newer release stored it. It is neither read nor removed.
    Newer,
    /// Its label cannot be read.
    Damaged,
}

impl OutputStore {
    /// The store of `root` in `state_dir`. Nothing is made until a run begins.
    pub fn new(state_dir: &Path, root: &Path, retention: Retention) -> Self {
        let dir = state_dir.join("output").join(root_name(root));
        Self { dir, retention }
    }

    /// The folder that holds this root's runs.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Starts to store a run under the next free number.
    pub fn begin(&self, command: &str, session: Option<&str>) -> io::Result<RunWriter> {
        create_private_dir(&self.dir, true)?;
        let mut number = newest(&self.dir);
        loop {
            number = number.checked_add(1).ok_or(io::ErrorKind::QuotaExceeded)?;
            match create_private_dir(&self.run_dir(number), false) {
                Ok(()) => return RunWriter::begin(self.clone(), number, command, session),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Each run, or why it cannot be read, newest first.
    pub fn runs(&self) -> impl Iterator<Item = Result<StoredRun, MissingRun>> {
        let numbers = numbers(&self.dir).into_iter();
        numbers.map(|number| self.open(number))
    }

    /// The run with this number.
    pub fn run(&self, number: u64) -> Result<StoredRun, MissingRun> {
        match (1..=newest(&self.dir)).contains(&number) {
            true => self.open(number),
            false => Err(MissingRun::Unknown),
        }
    }

    /// Removes the runs of a session, even those that have expired and still wait for a sweep.
    pub fn forget_session(&self, session: &str) {
        for (index, number) in numbers(&self.dir).into_iter().enumerate() {
            let dir = self.run_dir(number);
            if Label::read(&dir).is_ok_and(|label| label.session.as_deref() == Some(session)) {
                retention::remove(&dir, index == 0);
            }
        }
    }

    fn open(&self, number: u64) -> Result<StoredRun, MissingRun> {
        let run = StoredRun::open(self.run_dir(number), number)?;
        match run.age() <= self.retention.max_age {
            true => Ok(run),
            false => Err(MissingRun::Expired),
        }
    }

    fn run_dir(&self, number: u64) -> PathBuf {
        self.dir.join(number.to_string())
    }
}

/// The names in a folder. One that cannot be read has none.
fn names(dir: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = std::fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

/// The highest number that a run of this root has had, or 0.
fn newest(dir: &Path) -> u64 {
    numbers(dir).first().copied().unwrap_or(0)
}

/// The numbers of the runs in a root's folder, newest first.
fn numbers(dir: &Path) -> Vec<u64> {
    let mut numbers: Vec<u64> = names(dir).filter_map(|name| name.parse().ok()).collect();
    numbers.sort_unstable_by(|a, b| b.cmp(a));
    numbers
}
