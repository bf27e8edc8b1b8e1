//! Command output: reduced for the model, and stored whole for recall.

mod capture;
mod failure_source;
mod recall;

pub use capture::{Capture, Reduction};
pub use context_output::Exit;
pub use recall::{Recall, Recollection};

use context_core::{Error, Result};
use context_session::output::{OutputStore, Retention};

use crate::Engine;

impl Engine {
    /// Reduces a command's output to the facts in it, and stores all of it for
    /// [`recall`](Self::recall). The engine runs nothing: `command` only labels the output.
    ///
    /// ```
    /// use context_router::{Engine, Exit, Recall};
    /// # let (dir, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let engine = Engine::builder().cache_in_memory().state_dir(state.path()).open(dir.path())?;
    ///
    /// let mut output: String = (0..300).map(|n| format!("test case_{n} ... ok\n")).collect();
    /// output += "error: the linker was killed\n";
    ///
    /// let reduction = engine.reduce("cargo test", Exit::Code(101), output.as_bytes());
    /// assert!(reduction.to_string().starts_with("error: the linker was killed\n[exit 101; "));
    ///
    /// let found = engine.recall(&Recall::words("case_77"))?;
    /// assert!(found.to_string().contains("78: test case_77 ... ok"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reduce(&self, command: &str, exit: Exit, output: &[u8]) -> Reduction {
        let mut capture = self.capture(command);
        capture.push(output);
        capture.finish(exit)
    }

    /// As [`reduce`](Self::reduce), for output that streams. Memory stays bounded.
    pub fn capture(&self, command: &str) -> Capture<'_> {
        Capture::begin(self, command, None)
    }

    /// Searches the stored output of this root, newest first.
    pub fn recall(&self, recall: &Recall) -> Result<Recollection> {
        recall.answer(self, None)
    }

    /// The command that shows a stored run.
    pub(crate) fn recall_hint(&self, run: u64) -> String {
        self.roots
            .hints
            .command(Recall::words("").with_run(run).command_line())
    }

    pub(crate) fn state_dir(&self) -> Result<&std::path::Path> {
        let dir = self.state_dir.as_deref();
        dir.ok_or_else(|| Error::setup("there is no state folder", "set CTX_STATE_DIR or HOME"))
    }

    pub(crate) fn output_store(&self) -> Result<OutputStore> {
        Ok(OutputStore::new(
            self.state_dir()?,
            self.root(),
            Retention::default(),
        ))
    }
}
