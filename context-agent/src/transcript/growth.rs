//! Follows the context through a transcript, and charges each turn's input to its sources.

use std::cmp::Reverse;
use std::collections::HashMap;

use context_core::{TokenCounter, TokenEstimate};

use super::parse::Item;
use super::{Cost, Leak, Profile, Turn};
use context_session::Call;
use context_session::session::{Action, Tally};

const NAMED_CALLS: usize = 3;
const MAX_LABEL_CHARS: usize = 70;

/// A result that is in the context.
#[derive(Debug)]
struct Carried {
    label: String,
    tokens: u64,
    is_output: bool,
    /// The sum of the turns' scales when it first counts as a leak.
    weight_before: f64,
}

#[derive(Debug, Default)]
pub(super) struct Growth {
    tally: Tally,
    time: Option<u64>,
    /// The estimated context of the next turn.
    next: Turn,
    turns: Vec<Turn>,
    compacted_before: Vec<usize>,
    carried: Vec<Carried>,
    /// How many of `carried` the model has seen.
    seen: usize,
    /// The sum over turns of the factor that fitted the estimate to the provider's count.
    weight: f64,
    /// What each call's result has cost, for searches and reads and for output.
    costs: [HashMap<String, u64>; 2],
    has_system: bool,
    /// The tokens other than output that each turn was the first to carry.
    fresh: u64,
    pending: u64,
}

fn count(text: &str) -> u64 {
    TokenEstimate.count(text) as u64
}

impl Growth {
    pub(super) fn add(&mut self, time: Option<u64>, item: Item) {
        self.time = time.or(self.time);
        self.time
            .into_iter()
            .for_each(|time| self.tally.pass_time(time));
        match item {
            Item::System { prompt, schemas } => {
                self.has_system = true;
                self.next.prompt += count(&prompt);
                self.next.schemas += count(&schemas);
            }
            Item::User(text) | Item::Assistant(text) => self.say(&text),
            Item::Turn { input_tokens } => self.turn(input_tokens),
            Item::Result { call, text } => self.result(&call, &text),
            Item::Compaction { summary } => {
                self.count(Action::Compacted { kept: Vec::new() });
                self.settle();
                self.compacted_before.push(self.turns.len());
                self.next = Turn {
                    prompt: self.next.prompt,
                    schemas: self.next.schemas,
                    ..Turn::default()
                };
                self.pending = 0;
                self.say(&summary);
            }
        }
    }

    fn count(&mut self, action: Action) {
        self.tally.apply(self.time.unwrap_or(0), &action);
    }

    fn say(&mut self, text: &str) {
        let tokens = count(text);
        self.next.conversation += tokens;
        self.pending += tokens;
    }

    fn result(&mut self, call: &Call, text: &str) {
        let tokens = count(text);
        self.count(Action::of_call(call, text, tokens));
        let (source, is_output) = match call {
            Call::Search { .. } => (&mut self.next.searches, false),
            Call::Read { .. } => (&mut self.next.source, false),
            Call::Edit { .. } | Call::Plan => return self.say(text),
            _ => (&mut self.next.output, true),
        };
        *source += tokens;
        self.pending += if is_output { 0 } else { tokens };
        self.carried.push(Carried {
            label: call.to_string().chars().take(MAX_LABEL_CHARS).collect(),
            tokens,
            is_output,
            weight_before: self.weight,
        });
    }

    /// Fits the estimate to the provider's count, where there is one.
    fn turn(&mut self, reported: u64) {
        if self.turns.is_empty() && !self.has_system {
            self.next.prompt = reported.saturating_sub(self.next.total());
        }
        let estimated = self.next.total().max(1);
        let total = if reported == 0 { estimated } else { reported };
        let scale = (total as f64 / estimated as f64).min(1.0);
        let scaled = |tokens: u64| (tokens as f64 * scale) as u64;
        let [prompt, schemas, _, searches, source, output] = self.next.sizes().map(scaled);
        // What the estimate misses is thinking, framing, and messages that a compaction kept.
        let conversation = total.saturating_sub(prompt + schemas + searches + source + output);
        self.turns.push(Turn {
            prompt,
            schemas,
            conversation,
            searches,
            source,
            output,
        });
        self.weight += scale;
        self.fresh += scaled(std::mem::take(&mut self.pending));
        // The first sight of a search or a read is what it was for, and no leak.
        for carried in self.carried[self.seen..]
            .iter_mut()
            .filter(|c| !c.is_output)
        {
            carried.weight_before = self.weight;
        }
        self.seen = self.carried.len();
    }

    /// Charges each result for the turns that carried it.
    fn settle(&mut self) {
        for carried in self.carried.drain(..) {
            let cost = carried.tokens as f64 * (self.weight - carried.weight_before);
            *self.costs[usize::from(carried.is_output)]
                .entry(carried.label)
                .or_default() += cost as u64;
        }
        self.seen = 0;
    }

    pub(super) fn finish(mut self, name: &str, skipped_lines: u64) -> Profile {
        self.settle();
        let sum = |size: fn(&Turn) -> u64| self.turns.iter().map(size).sum::<u64>();
        let history = sum(|turn| turn.conversation + turn.searches + turn.source);
        let prompt = if self.has_system {
            "prompt"
        } else {
            "prompt and tool schemas"
        };
        let leak = |name, tokens, costs: Option<&HashMap<String, u64>>| Leak {
            name,
            tokens,
            largest: costs.map(largest).unwrap_or_default(),
        };
        let mut leaks = vec![
            leak("raw output", sum(|turn| turn.output), Some(&self.costs[1])),
            leak(
                "repeated history",
                history.saturating_sub(self.fresh),
                Some(&self.costs[0]),
            ),
            leak(prompt, sum(|turn| turn.prompt), None),
            leak("tool schemas", sum(|turn| turn.schemas), None),
        ];
        leaks.retain(|leak| leak.tokens > 0);
        leaks.sort_by_key(|leak| Reverse(leak.tokens));
        Profile {
            name: name.to_owned(),
            stats: self.tally.stats(),
            input_tokens: sum(Turn::total),
            leaks,
            turns: self.turns,
            compacted_before: self.compacted_before,
            skipped_lines,
        }
    }
}

fn largest(costs: &HashMap<String, u64>) -> Vec<Cost> {
    let mut costs = Vec::from_iter(costs.iter().filter(|(_, tokens)| **tokens > 0));
    costs.sort_by_key(|&(call, tokens)| (Reverse(tokens), call));
    let cost = |(call, &tokens): (&String, &u64)| Cost {
        call: call.clone(),
        tokens,
    };
    costs.into_iter().take(NAMED_CALLS).map(cost).collect()
}
