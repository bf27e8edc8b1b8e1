//! Follows the context through a transcript, and charges each turn's input to its sources.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::parse::{Item, Usage};
use super::{Cost, Leak, Profile, Turn};
use context_session::session::{Action, Tally};

const NAMED_CALLS: usize = 3;
const MAX_LABEL_CHARS: usize = 70;

/// A result that is in the context.
#[derive(Debug)]
struct Carried {
    /// The id of its record.
    record: String,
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
    /// What each record added to the context.
    added: HashMap<String, Turn>,
    /// The input of the requests that were no turns.
    other_input: u64,
    billed: f64,
}

impl Growth {
    /// Takes one of the items of the record with this id.
    pub(super) fn add(&mut self, time: Option<u64>, record: &str, item: Item) {
        self.time = time.or(self.time);
        self.time
            .into_iter()
            .for_each(|time| self.tally.pass_time(time));
        match item {
            Item::System { prompt, schemas } => {
                self.has_system = true;
                (self.next.prompt, self.next.schemas) = (prompt, schemas);
            }
            Item::Said(conversation) => self.grow(
                record,
                Turn {
                    conversation,
                    ..Turn::default()
                },
            ),
            Item::Turn(usage) => self.turn(usage),
            Item::OtherRequest(usage) => {
                self.other_input += usage.total();
                self.billed += usage.billed();
            }
            Item::Result {
                label,
                tokens,
                actions,
            } => {
                actions.iter().for_each(|action| self.count(action));
                self.result(record, &label, by_source(tokens, &actions));
            }
            Item::Removed(target) => {
                let gone = self.added.remove(&target).unwrap_or_default();
                self.next = self.next.combined(gone, u64::saturating_sub);
                self.settle(|carried| carried.record == target);
            }
            Item::Compaction => {
                self.count(&Action::Compacted {
                    kept: Vec::new(),
                    messages: 0,
                });
                self.settle(|_| true);
                self.added.clear();
                self.compacted_before.push(self.turns.len());
                self.next = Turn {
                    prompt: self.next.prompt,
                    schemas: self.next.schemas,
                    ..Turn::default()
                };
                self.pending = 0;
            }
        }
    }

    fn count(&mut self, action: &Action) {
        self.tally.apply(self.time.unwrap_or(0), action);
    }

    fn grow(&mut self, record: &str, more: Turn) {
        self.next = self.next.combined(more, u64::saturating_add);
        self.pending += more.total() - more.output;
        let added = self.added.entry(record.to_owned()).or_default();
        *added = added.combined(more, u64::saturating_add);
    }

    fn result(&mut self, record: &str, label: &str, sizes: Turn) {
        self.grow(record, sizes);
        for (tokens, is_output) in [(sizes.searches + sizes.source, false), (sizes.output, true)] {
            self.carried.extend((tokens > 0).then(|| Carried {
                record: record.to_owned(),
                label: label.chars().take(MAX_LABEL_CHARS).collect(),
                tokens,
                is_output,
                weight_before: self.weight,
            }));
        }
    }

    /// Fits the estimate to the provider's count, where there is one.
    fn turn(&mut self, usage: Usage) {
        let reported = usage.total();
        if self.turns.is_empty() && !self.has_system {
            self.next.prompt = reported.saturating_sub(self.next.total());
        }
        let estimated = self.next.total().max(1);
        let total = if reported == 0 { estimated } else { reported };
        self.billed += if reported == 0 {
            self.likely_usage(total)
        } else {
            usage
        }
        .billed();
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

    /// With no count from the provider, the turn before is taken to be in its cache.
    fn likely_usage(&self, total: u64) -> Usage {
        let is_compacted = self.compacted_before.last() == Some(&self.turns.len());
        let before = self.turns.last().filter(|_| !is_compacted);
        let from_cache = before.map_or(0, Turn::total).min(total);
        Usage {
            plain: 0,
            from_cache,
            into_cache: total - from_cache,
        }
    }

    /// Charges the results that leave the context for the turns that carried them.
    fn settle(&mut self, leaves: impl Fn(&Carried) -> bool) {
        self.seen -= self.carried[..self.seen]
            .iter()
            .filter(|it| leaves(it))
            .count();
        for carried in self.carried.extract_if(.., |it| leaves(it)) {
            let cost = carried.tokens as f64 * (self.weight - carried.weight_before);
            *self.costs[usize::from(carried.is_output)]
                .entry(carried.label)
                .or_default() += cost as u64;
        }
    }

    pub(super) fn finish(mut self, name: &str, skipped_lines: u64) -> Profile {
        self.settle(|_| true);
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
            input_tokens: sum(Turn::total) + self.other_input,
            billed_tokens: self.billed.round() as u64,
            leaks,
            turns: self.turns,
            compacted_before: self.compacted_before,
            skipped_lines,
        }
    }
}

/// The tokens of a result by their source. What an edit or a plan gives back is conversation.
fn by_source(tokens: u64, actions: &[Action]) -> Turn {
    let (mut sizes, mut left) = (Turn::default(), tokens);
    let mut charge = |source: &mut u64, wanted: u64| {
        *source += wanted.min(left);
        left -= wanted.min(left);
    };
    for action in actions {
        match action {
            Action::Ran(ran) => charge(&mut sizes.output, ran.tokens),
            Action::Answered(answer) => {
                for read in &answer.reads {
                    charge(&mut sizes.source, read.sent_tokens);
                }
                match answer {
                    _ if answer.is_search => charge(&mut sizes.searches, tokens),
                    _ if answer.is_output => charge(&mut sizes.output, tokens),
                    _ if !answer.reads.is_empty() => charge(&mut sizes.source, tokens),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Turn {
        conversation: left,
        ..sizes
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
