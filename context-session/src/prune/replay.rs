//! Goes through a conversation as it happened, and prunes before each request.

use std::collections::HashMap;

use context_core::internal::shell::Activity;

use super::cost::{Bill, Request};
use super::entry::{Entry, MIN_FINISHED_TOKENS, Now};
use super::message::Author;
use super::work::Work;
use super::{Message, Plan, Setting, Why};
use crate::{Call, activity};

/// Harnesses cut the output of a shell at about this size, so a longer one may lack what it read.
const MAY_BE_CUT_BYTES: usize = 25_000;

pub(super) struct Replay<'a> {
    messages: &'a [Message<'a>],
    setting: &'a Setting<'a>,
    bill: Bill,
    unpruned: Bill,
    turn: usize,
    /// The turn in which the user last made a request.
    requested_in: usize,
    /// The messages that could be pruned and have not been, in order.
    entries: Vec<Entry>,
    work: Work,
    /// The finished piece that the latest request is about, until the model answers.
    resumed: Option<usize>,
    used: HashMap<String, usize>,
    edited: HashMap<String, usize>,
    plan: Plan,
}

impl<'a> Replay<'a> {
    pub(super) fn new(messages: &'a [Message<'a>], setting: &'a Setting<'a>) -> Self {
        Self {
            messages,
            setting,
            bill: Bill::default(),
            unpruned: Bill::default(),
            turn: 0,
            requested_in: 0,
            entries: Vec::new(),
            work: Work::new(),
            resumed: None,
            used: HashMap::new(),
            edited: HashMap::new(),
            plan: Plan::default(),
        }
    }

    pub(super) fn run(mut self) -> Plan {
        for (index, message) in self.messages.iter().enumerate() {
            let tokens = (self.setting.count)(message.text());
            for bill in [&mut self.bill, &mut self.unpruned] {
                bill.sizes.push(tokens);
                if message.idle > self.setting.pruning.cache_lifetime {
                    bill.cached = 0;
                }
            }
            match &message.author {
                Author::User => self.add_request(index),
                Author::Aside => {}
                Author::Assistant => self.add_turn(index),
                Author::Tool(call) => self.add_result(index, call),
            }
            if self.ends_a_request(index) {
                self.prune();
            }
        }
        let resumed = self.resumed.map(|at| &self.work.pieces[at]);
        self.plan.resumed = resumed
            .filter(|it| it.is_pruned)
            .map(|it| it.record.clone());
        self.plan.pruned.sort_by_key(|(index, _)| *index);
        self.plan
    }

    /// Whether the messages up to this one were sent to the model as they stand.
    fn ends_a_request(&self, index: usize) -> bool {
        let next = self.messages.get(index + 1).map(|it| &it.author);
        // A compaction kept the messages before this point, and none of their cache.
        index + 1 >= self.setting.compacted_to.min(self.messages.len())
            && match (&self.messages[index].author, next) {
                (Author::Assistant, _) => false,
                (_, None | Some(Author::Assistant)) => true,
                (Author::Tool(_), Some(Author::User)) => true,
                _ => false,
            }
    }

    /// Several messages in a row from the user are one request, which the last of them begins.
    fn add_request(&mut self, index: usize) {
        let is_user = |message: &Message<'_>| matches!(message.author, Author::User);
        if self.messages.get(index + 1).is_some_and(is_user) {
            return;
        }
        let before = self.messages[..index].iter().rposition(|it| !is_user(it));
        let own = &self.messages[before.map_or(0, |at| at + 1)..=index];
        let request = Vec::from_iter(own.iter().map(Message::text)).join("\n");
        let interrupts = before.is_some_and(|at| self.messages[at].call().is_some());
        self.resumed = self.work.begin(&request, interrupts);
        self.requested_in = self.turn;
    }

    fn add_turn(&mut self, index: usize) {
        self.turn += 1;
        self.resumed = None;
        let calls = self.messages[index + 1..].iter().map_while(Message::call);
        let calls = Vec::from_iter(calls);
        let edits = calls
            .iter()
            .flat_map(|it| activity(it, self.setting.root).edits);
        let edits = Vec::from_iter(edits);
        let piece = self.work.current();
        if calls.is_empty() || !edits.is_empty() {
            let text = self.messages[index].text();
            self.work.pieces[piece].subject.add_written(text);
        }
        if self.setting.pruning.prunes_calls
            && !calls.is_empty()
            && calls.into_iter().all(is_prunable)
        {
            let activity = Activity {
                edits,
                ..Activity::default()
            };
            self.entries.push(Entry {
                is_call: true,
                ..self.entry(index, activity)
            });
        }
    }

    fn add_result(&mut self, index: usize, call: &Call) {
        let message = &self.messages[index];
        let mut activity = activity(call, self.setting.root);
        // Source has come with the request, as a brief or from an earlier try at sending it.
        self.resumed = None;
        if !is_prunable(call) {
            return;
        }
        let failed = matches!(call, Call::Command { failed: true, .. });
        let at = self.work.current();
        let piece = &mut self.work.pieces[at];
        piece.has_results = true;
        piece.record.add(&activity, failed, message.text());
        for file in &activity.edits {
            piece.subject.add_file(file);
            self.edited.insert(file.clone(), self.turn);
        }
        self.used
            .extend(activity.files().map(|file| (file.to_owned(), self.turn)));

        let mut is_whole = !message.is_partial;
        if let Call::Command { command, .. } = call {
            is_whole &= !failed && message.text().len() < MAY_BE_CUT_BYTES;
            if activity == Activity::default() {
                activity.runs.push(command.clone());
            }
        }
        if !activity.runs.is_empty() {
            piece.last_run = Some(index);
        }
        for entry in &mut self.entries {
            entry.see(&activity, is_whole);
        }
        self.entries.push(Entry {
            failed,
            ..self.entry(index, activity)
        });
    }

    fn entry(&self, index: usize, activity: Activity) -> Entry {
        Entry {
            index,
            turn: self.turn,
            piece: self.work.current(),
            tokens: self.bill.sizes[index],
            activity,
            ..Entry::default()
        }
    }

    fn prune(&mut self) {
        let mut unneeded = self.unneeded();
        let indices = Vec::from_iter(unneeded.iter().map(|(entry, _)| self.entries[*entry].index));
        let kept = self.request().keeps(&indices);
        unneeded.drain(..kept);
        // From the end, so that a piece's record stands in its last result.
        for (at, mut why) in unneeded.into_iter().rev() {
            let entry = self.entries.remove(at);
            let piece = &mut self.work.pieces[entry.piece];
            if piece.is_finished && !piece.is_pruned && !entry.is_call {
                piece.is_pruned = true;
                why = Why::Finished(Some(piece.record.clone()));
            } else if entry.tokens < MIN_FINISHED_TOKENS {
                continue;
            }
            self.bill.replace(entry.index);
            self.plan.pruned.push((entry.index, why));
        }
        if self.bill.sizes.len() == self.messages.len() {
            self.plan.handoff_saves = self.request().handoff_saves(self.open_tokens());
        }
        self.bill.send(self.setting.pruning);
        self.unpruned.send(self.setting.pruning);
    }

    /// The place in `entries` of each that the model no longer needs, and why.
    fn unneeded(&self) -> Vec<(usize, Why)> {
        let now = Now {
            pruning: self.setting.pruning,
            turn: self.turn,
            used: &self.used,
            edited: &self.edited,
        };
        let judge = |(at, entry): (usize, &Entry)| {
            let piece = &self.work.pieces[entry.piece];
            let why = match piece.is_finished {
                true => entry.unneeded_once_finished(&now, piece.last_run == Some(entry.index)),
                false => entry.unneeded(&now),
            };
            Some((at, why?))
        };
        self.entries.iter().enumerate().filter_map(judge).collect()
    }

    /// The source that the work in hand has read.
    fn open_tokens(&self) -> usize {
        let is_open = |entry: &&Entry| !self.work.pieces[entry.piece].is_finished;
        let source = self.entries.iter().filter(|it| it.activity.has_source());
        source.filter(is_open).map(|entry| entry.tokens).sum()
    }

    fn request(&self) -> Request<'_> {
        Request {
            pruning: self.setting.pruning,
            bill: &self.bill,
            unpruned: &self.unpruned,
            turns_so_far: self.turn - self.requested_in,
        }
    }
}

/// An unknown tool may have given what cannot be had again, such as the user's answer to a question.
fn is_prunable(call: &Call) -> bool {
    !matches!(call, Call::Plan | Call::Other { .. })
}
