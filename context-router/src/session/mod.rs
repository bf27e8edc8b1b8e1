//! Sessions: the engine's calls, counted and remembered for one task.
//!
//! A [`Session`] keeps a ledger of what the model was given, points to what it still has in place
//! of sending that again, restores the working set after compaction, and writes a [`Handoff`].

mod answer;
mod delivery;
mod handoff;
mod history;
mod rehydrate;
mod resume;
mod tree;

use std::fmt;

use context_core::internal::{BundleParts, CommandLine};
use context_core::{Bundle, Error, Query, Result, Snapshot};
use context_session::session::{Action, Answer, Event, Log, Sessions, State};
use context_session::{activity, shortened};

pub use context_session::Call;
pub use context_session::handoff::{Handoff, Topic};
pub use context_session::prune::{Message, Pruning};
pub use context_session::session::{Budget, Ledger, Stats};
pub(crate) use delivery::{Delivery, bounded};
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
        Ok(self.log.state()?.latest() <= 1)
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
        Ok(self.deliver(query, None)?.0)
    }

    /// As [`query`](Self::query), in the form of a tool's reply. Also gives its entry in the ledger.
    pub(crate) fn deliver(
        &mut self,
        query: &Query,
        form: Option<Delivery>,
    ) -> Result<(Bundle, Answer)> {
        let engine = self.engine.clone();
        let id = self.call_id.take();
        self.enter(answer::Draft::new(&engine, query, form)?, id)
    }

    /// As [`query`](Self::query), if the answer is fit to send and opens with a file that the
    /// session has neither read nor changed. Otherwise nothing is recorded.
    pub(crate) fn query_if_new(
        &mut self,
        query: &Query,
        form: Delivery,
        is_fit: impl FnOnce(&BundleParts) -> bool,
    ) -> Result<Option<(Bundle, Answer)>> {
        let engine = self.engine.clone();
        let id = self.call_id.take();
        let draft = answer::Draft::new(&engine, query, Some(form))?;
        let state = self.log.state()?;
        let is_new = (draft.parts.evidence.first()).is_some_and(|it| !state.has_touched(it.path()));
        if !is_new || !is_fit(&draft.parts) {
            return Ok(None);
        }
        self.enter(draft, id).map(Some)
    }

    fn enter(&mut self, draft: answer::Draft<'_>, id: Option<String>) -> Result<(Bundle, Answer)> {
        let (mut draft, mut finished) = (Some(draft), None);
        let saved = self.log.decide(|state| {
            finished = (draft.take()).map(|it| it.finish(state, &self.id, self.always_resend));
            let answer = finished.as_ref().map(|(answer, _)| answer.clone());
            (answer.map(|it| Action::Answered(Answer { id, ..it })), ())
        });
        let warning = unsaved(saved)?;
        let whole = || Some(draft?.finish(&State::default(), &self.id, true));
        let (answer, bundle) = finished.or_else(whole).ok_or(Error::Cancelled)?;
        let mut parts = bundle.into_parts();
        parts.notes.extend(warning);
        Ok((Bundle::from_parts(parts), answer))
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
        let (engine, log, text) = (&self.engine, &mut self.log, command.to_owned());
        Capture::begin(engine, command, Some(&self.id)).then(move |exit, reduction| {
            let call = Call::command(text, !exit.passed());
            let mut actions = entries(engine, &call, &reduction.to_string())?;
            if let Some(Action::Ran(ran)) = actions.first_mut() {
                ran.outcome = exit.to_string();
                ran.run = reduction.run();
                // Whatever was cut is taken to be the program's output, and no source.
                let cut = reduction.raw_tokens() as i64 - reduction.tokens() as i64;
                ran.raw_tokens = ran.tokens.saturating_add_signed(cut);
            }
            log.append(actions)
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

    /// Counts a call to one of the host's own tools, whose result was `text`. The reads, searches
    /// and edits in a shell command count as such. An edit starts a new
    /// phase of the budget. A read that is reported here does not shorten later answers, since the
    /// engine cannot know what the host's tool showed.
    pub fn report(&mut self, call: &Call, text: &str) -> Result<()> {
        self.call_id = None;
        self.log.append(entries(&self.engine, call, text)?)
    }

    /// Says that the context was compacted, and that only these results remain. Each is named by
    /// its [id](Self::for_call), or if it has none by its number in the [ledger](Self::ledger).
    pub fn compacted<'a>(&mut self, kept: impl IntoIterator<Item = &'a str>) -> Result<()> {
        self.compacted_to(0, kept)
    }

    fn compacted_to<'a>(
        &mut self,
        messages: usize,
        kept: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let kept = self.log.state()?.results_named(kept);
        self.append(Action::Compacted { kept, messages })
    }

    /// Says that exactly these results are in the context. It is cheap enough for every turn.
    /// Ids that the session does not know are passed over, so a host may give all of its own.
    pub fn retain<'a>(&mut self, results: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let state = self.log.state()?;
        let kept = state.results_named(results);
        let resident = state.results().map(|result| result.number);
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
            .history()?
            .ledger(path.map(|path| path.trim_start_matches("./"))))
    }

    /// A new session that starts as a copy of this one, for a conversation that is forked. From
    /// then on each has its own residency.
    pub fn fork(&mut self, id: &str) -> Result<Session> {
        let mut log = self
            .engine
            .session_store()?
            .copy(id, self.log.history()?.events())?;
        let parent = self.id.clone();
        log.append([Action::Forked { parent }])?;
        Ok(Session::new(&self.engine, id, log))
    }

    /// The stored events, for `ctx session export`.
    #[doc(hidden)]
    pub fn events(&mut self) -> Result<Vec<Event>> {
        Ok(self.log.history()?.events().to_vec())
    }

    fn append(&mut self, action: Action) -> Result<()> {
        self.log.append([action])
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("id", &self.id)
            .finish_non_exhaustive()
    }
}

/// The ledger's entries for a call to a host's tool. The files are looked at only if they matter.
fn entries(engine: &Engine, call: &Call, text: &str) -> Result<Vec<Action>> {
    let mut activity = activity(call, engine.root());
    let mut snapshot: Option<Snapshot> = None;
    if matches!(call, Call::Command { .. }) && !activity.edits.is_empty() {
        // What a script changed is a guess, and it may have written scratch files.
        let files = snapshot.insert(engine.roots.snapshot()?);
        activity.edits.retain(|file| files.contains(file));
    }
    let mut actions = Action::of_call(call, &activity, text, count(engine, text));
    if let Some(Action::Ran(ran)) = actions.first_mut() {
        let files = snapshot.map_or_else(|| engine.roots.snapshot(), Ok)?;
        ran.tree = tree::state(engine, &files);
    }
    Ok(actions)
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
