//! Sessions: the engine's calls, counted and remembered for one task.
//!
//! A [`Session`] keeps a ledger of what the model was given, points to what it still has in place
//! of sending that again, restores the working set after compaction, and writes a [`Handoff`].

mod answer;
mod handoff;
mod history;
mod rehydrate;
mod tree;

use std::fmt;
use std::path::Path;

use context_core::internal::{BundleParts, CommandLine};
use context_core::{Bundle, Error, Query, Result};
use context_session::session::{Action, Answer, Event, Log, Ran, Sessions, State};
use context_session::shortened;

pub use context_session::Call;
pub use context_session::handoff::{Handoff, Topic};
pub use context_session::prune::{Message, Pruning};
pub use context_session::session::{Budget, Ledger, Stats};
pub use history::{Replacement, Turn};

use crate::{Capture, Engine, Exit, Recall, Recollection, Reduction};

/// The usual budget of a restored working set.
#[doc(hidden)]
pub const RESTORED_TOKENS: usize = 4_000;

/// Far more than a note needs, and little enough that every later call can afford to load it.
const MAX_NOTE_BYTES: usize = 64 << 10;

/// One task's memory. Every call is saved before it returns, and any number of threads and
/// processes may open the same session. It holds a handle to its engine, so it can be stored anywhere.
///
/// If the state folder is full or read-only, questions and commands are still answered, with a
/// warning. Calls that only record or read the session fail.
///
/// ```
/// use context_router::Engine;
/// # let (dir, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// # std::fs::write(dir.path().join("a.py"), "def save():\n    pass\n")?;
/// # let engine = Engine::builder().cache_in_memory().state_dir(state.path()).open(dir.path())?;
///
/// let mut session = engine.session("fix-save")?;
/// assert!(session.read(["a.py"])?.to_string().contains("pass"));
/// assert!(session.read(["a.py"])?.to_string().contains("in context"));
///
/// session.compacted([])?;
/// assert!(session.rehydrate(500)?.to_string().contains("pass"));
/// assert_eq!(session.stats()?.files_reopened, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    engine: Engine,
    id: String,
    log: Log,
    call_id: Option<String>,
    always_resend: bool,
}

impl Engine {
    /// Opens the session with this name in this root, or starts it. A subagent, which has a context
    /// of its own, needs a session of its own.
    pub fn session(&self, id: &str) -> Result<Session> {
        let start = || Action::Started {
            head: tree::head(self),
        };
        Ok(Session::new(
            self,
            id,
            self.session_store()?.open(id, start)?,
        ))
    }

    /// The names of this root's sessions.
    pub fn sessions(&self) -> Result<Vec<String>> {
        Ok(self.session_store()?.ids())
    }

    /// Deletes a session and its stored output. Says whether there was one.
    pub fn delete_session(&self, id: &str) -> Result<bool> {
        let existed = self.session_store()?.delete(id)?;
        self.output_store()?.forget_session(id);
        Ok(existed)
    }

    fn session_store(&self) -> Result<Sessions> {
        Ok(Sessions::new(self.state_dir()?, self.root()))
    }
}

/// `ctx session WORDS`, for this session and these roots.
fn session_hint(engine: &Engine, session: &str, words: &[&str]) -> String {
    let line = CommandLine::new("session").operands(words.iter().copied());
    engine
        .roots
        .hints
        .command(line.values("--session", [session]))
}

impl Session {
    fn new(engine: &Engine, id: &str, log: Log) -> Self {
        Self {
            engine: engine.clone(),
            id: id.to_owned(),
            log,
            call_id: None,
            always_resend: false,
        }
    }

    /// Its name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether nothing has been recorded in it yet.
    pub fn is_new(&mut self) -> Result<bool> {
        Ok(self.log.state()?.events().len() <= 1)
    }

    /// Gives the next result the host's own id, by which [`retain`](Self::retain) can name it.
    pub fn for_call(&mut self, id: impl Into<String>) -> &mut Self {
        self.call_id = Some(id.into());
        self
    }

    /// Makes this handle count as usual but never answer with a pointer. It suits a host that
    /// cannot report compaction.
    pub fn always_resend(&mut self, yes: bool) -> &mut Self {
        self.always_resend = yes;
        self
    }

    /// As [`Engine::query`], leaving out what the model still has.
    ///
    /// Unchanged evidence that is in the context becomes a pointer, an overlap gives the new lines,
    /// and a changed file gives the change. Repeating such a call at once gives everything. A
    /// pointer is evidence with no [`text`](crate::Evidence::text) and `in context` in its remark.
    pub fn query(&mut self, query: &Query) -> Result<Bundle> {
        let engine = self.engine.clone();
        let id = self.call_id.take();
        self.enter(answer::Draft::new(&engine, query)?, id)
    }

    /// As [`query`](Self::query), if the answer is fit to send and opens with a file that the
    /// session has neither read nor changed. Otherwise nothing is recorded.
    pub(crate) fn query_if_new(
        &mut self,
        query: &Query,
        is_fit: impl FnOnce(&BundleParts) -> bool,
    ) -> Result<Option<Bundle>> {
        let engine = self.engine.clone();
        let id = self.call_id.take();
        let draft = answer::Draft::new(&engine, query)?;
        let state = self.log.state()?;
        let is_new = (draft.parts.evidence.first()).is_some_and(|it| !state.has_touched(it.path()));
        if !is_new || !is_fit(&draft.parts) {
            return Ok(None);
        }
        self.enter(draft, id).map(Some)
    }

    fn enter(&mut self, draft: answer::Draft<'_>, id: Option<String>) -> Result<Bundle> {
        let (mut draft, mut finished) = (Some(draft), None);
        let saved = self.log.decide(|state| {
            let both = draft
                .take()
                .map(|it| it.finish(state, &self.id, self.always_resend));
            let answer;
            (answer, finished) = both.unzip();
            (
                answer.map(|answer| Action::Answered(Answer { id, ..answer })),
                (),
            )
        });
        let warning = unsaved(saved)?;
        let whole = || Some(draft?.finish(&State::default(), &self.id, true).1);
        let mut parts = finished
            .or_else(whole)
            .ok_or(Error::Cancelled)?
            .into_parts();
        parts.notes.extend(warning);
        Ok(Bundle::from_parts(parts))
    }

    /// As [`Engine::ask`]. See [`query`](Self::query).
    pub fn ask(&mut self, question: impl AsRef<str>) -> Result<Bundle> {
        self.query(&Query::ask(question.as_ref()))
    }

    /// As [`Engine::read`]. See [`query`](Self::query).
    pub fn read(&mut self, targets: impl IntoIterator<Item = impl Into<String>>) -> Result<Bundle> {
        self.query(&Query::read(targets))
    }

    /// As [`Engine::reduce`], and records the command for the ledger and the handoff.
    pub fn reduce(&mut self, command: &str, exit: Exit, output: &[u8]) -> Reduction {
        let mut capture = self.capture(command);
        capture.push(output);
        capture.finish(exit)
    }

    /// As [`Engine::capture`], and records the command when it finishes.
    pub fn capture(&mut self, command: &str) -> Capture<'_> {
        self.call_id = None;
        let (engine, log, text) = (&self.engine, &mut self.log, shortened(command));
        Capture::begin(engine, command, Some(&self.id)).then(move |exit, reduction| {
            let ran = Ran {
                command: text,
                outcome: exit.to_string(),
                passed: exit.passed(),
                run: reduction.run(),
                raw_tokens: reduction.raw_tokens() as u64,
                tokens: reduction.tokens() as u64,
                tree: tree::state(engine, &engine.roots.snapshot()?),
            };
            log.append([Action::Ran(ran)])
        })
    }

    /// As [`Engine::recall`], in this session's output. A run's number finds it in any session.
    pub fn recall(&mut self, recall: &Recall) -> Result<Recollection> {
        let id = self.call_id.take();
        let found = recall.answer(&self.engine, Some(&self.id))?;
        let saved = self.append(Action::Answered(Answer {
            id,
            call: shortened(&format!("recall {}", recall.query())),
            is_output: true,
            tokens: count(&self.engine, &found.to_string()),
            ..Answer::default()
        }));
        Ok(found.with_note(unsaved(saved)?))
    }

    /// Counts a call to one of the host's own tools, whose result was `text`. An edit starts a new
    /// phase of the budget. A read that is reported here does not shorten later answers, since the
    /// engine cannot know what the host's tool showed.
    pub fn report(&mut self, call: &Call, text: &str) -> Result<()> {
        self.call_id = None;
        let mut action = Action::of_call(&self.relative(call), text, count(&self.engine, text));
        if let Action::Ran(ran) = &mut action {
            ran.tree = tree::state(&self.engine, &self.engine.roots.snapshot()?);
        }
        self.append(action)
    }

    /// Says that the context was compacted, and that only these results remain. Each is named by
    /// its [id](Self::for_call), or if it has none by its number in the [ledger](Self::ledger).
    pub fn compacted<'a>(&mut self, kept: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let kept = self.log.state()?.results_named(kept);
        self.append(Action::Compacted { kept })
    }

    /// Says that exactly these results are in the context. It is cheap enough for every turn.
    /// Ids that the session does not know are passed over, so a host may give all of its own.
    pub fn retain<'a>(&mut self, results: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let state = self.log.state()?;
        let kept = state.results_named(results);
        let resident = state.answers().map(|(result, _)| result);
        if resident
            .filter(|result| state.is_resident(*result))
            .eq(kept.iter().copied())
        {
            return Ok(());
        }
        self.append(Action::Retained { kept })
    }

    /// Starts a phase with this budget, which later phases keep.
    pub fn begin_phase(&mut self, budget: Budget) -> Result<()> {
        self.append(Action::Phase { budget })
    }

    /// The budget of each phase, before any extension.
    pub fn budget(&mut self) -> Result<Budget> {
        Ok(self.log.state()?.budget())
    }

    /// What the current phase has used.
    pub fn used(&mut self) -> Result<Budget> {
        Ok(self.log.state()?.used())
    }

    /// What the current phase may use, with any extensions.
    pub fn limit(&mut self) -> Result<Budget> {
        Ok(self.log.state()?.limit())
    }

    /// Records what is still unknown, and grants a whole budget from here on.
    pub fn extend(&mut self, reason: &str) -> Result<()> {
        let reason = checked(reason, "reason", "say what is still unknown")?;
        self.append(Action::Extended { reason })
    }

    /// Adds a note, of up to 64 KiB, to the handoff.
    pub fn note(&mut self, topic: Topic, text: &str) -> Result<()> {
        let text = checked(text, "note", "say what the next session must know")?;
        self.append(Action::Noted { topic, text })
    }

    /// The counters.
    pub fn stats(&mut self) -> Result<Stats> {
        Ok(self.log.state()?.stats())
    }

    /// The events behind the counters, or with a path those that concern that file.
    pub fn ledger(&mut self, path: Option<&str>) -> Result<Ledger> {
        Ok(self
            .log
            .state()?
            .ledger(path.map(|path| path.trim_start_matches("./"))))
    }

    /// A new session that starts as a copy of this one, for a conversation that is forked. From
    /// then on each has its own residency.
    pub fn fork(&mut self, id: &str) -> Result<Session> {
        let mut log = self
            .engine
            .session_store()?
            .copy(id, self.log.state()?.events())?;
        let parent = self.id.clone();
        log.append([Action::Forked { parent }])?;
        Ok(Session::new(&self.engine, id, log))
    }

    /// The stored events, for `ctx session export`.
    #[doc(hidden)]
    pub fn events(&mut self) -> Result<&[Event]> {
        Ok(self.log.state()?.events())
    }

    fn append(&mut self, action: Action) -> Result<()> {
        self.log.append([action])
    }

    /// Hosts' tools often name files by absolute paths.
    fn relative(&self, call: &Call) -> Call {
        let mut call = call.clone();
        if let Call::Read { path, .. } | Call::Edit { path, .. } = &mut call {
            let inside = Path::new(path).strip_prefix(self.engine.root()).ok();
            let inside = inside.and_then(Path::to_str).unwrap_or(path);
            *path = inside.trim_start_matches("./").to_owned();
        }
        call
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("id", &self.id)
            .finish_non_exhaustive()
    }
}

/// A state folder that is full or read-only costs no answer, only a warning.
fn unsaved(saved: Result<()>) -> Result<Option<String>> {
    match saved {
        Err(Error::Io { source, .. }) => Ok(Some(format!(
            "Not entered in the session, since the state folder cannot be written: {source}. Free it, or set CTX_STATE_DIR."
        ))),
        other => other.map(|()| None),
    }
}

fn count(engine: &Engine, text: &str) -> u64 {
    engine.counter.count(text) as u64
}

fn checked(text: &str, what: &str, remedy: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::invalid(format!("the {what} is empty"), remedy)),
        text if text.len() > MAX_NOTE_BYTES => Err(Error::invalid(
            format!("the {what} is over 64 KiB"),
            "put the detail in a file, and name that",
        )),
        text => Ok(text.to_owned()),
    }
}
