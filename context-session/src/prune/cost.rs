//! Whether pruning pays. Costs are in uncached tokens.
//!
//! A provider bills the start of a request cheaply, as far as it equals the request before. So to
//! replace a message is to pay in full, once, for all that stays after it.

use super::Pruning;

/// About the size of a pointer.
const POINTER_TOKENS: usize = 20;
/// A live cache is not disturbed for less, since providers cache in blocks and not to the token.
const MIN_SAVED_TOKENS: usize = 400;
/// A batch of a fixed size must also free this share of the conversation.
const MIN_BATCH_PERCENT: usize = 20;
/// A new request from the user is expected to take this many more turns.
const TURNS_OF_A_REQUEST: usize = 4;
const MAX_TURNS_TO_COME: usize = 20;
/// What a fresh session starts with: a handoff, and a restored working set.
const HANDOFF_TOKENS: usize = 5_000;
/// A handoff loses detail and takes the user's time, so a smaller saving is not worth a word.
const MIN_HANDOFF_SAVING: usize = 20_000;
/// In the middle of a task, pruning may put the bill this far above that of never pruning.
const MAX_STAKE: f64 = 0.005;

/// What a conversation has cost so far.
#[derive(Debug, Default)]
pub(super) struct Bill {
    pub(super) total: f64,
    /// How many of its messages the provider has in its cache.
    pub(super) cached: usize,
    /// The tokens of each message, as it would be sent.
    pub(super) sizes: Vec<usize>,
}

impl Bill {
    /// What it would cost to send the messages now.
    fn next(&self, pruning: Pruning) -> f64 {
        let sum = |sizes: &[usize]| sizes.iter().sum::<usize>() as f64;
        let (cached, new) = self.sizes.split_at(self.cached);
        sum(cached) * pruning.cached_price + sum(new)
    }

    pub(super) fn send(&mut self, pruning: Pruning) {
        self.total += self.next(pruning);
        self.cached = self.sizes.len();
    }

    pub(super) fn replace(&mut self, index: usize) {
        self.sizes[index] = POINTER_TOKENS;
        self.cached = self.cached.min(index);
    }
}

/// A request that is about to be sent.
pub(super) struct Request<'a> {
    pub(super) pruning: Pruning,
    pub(super) bill: &'a Bill,
    /// The bill as it would be if nothing were ever pruned.
    pub(super) unpruned: &'a Bill,
    /// The turns that the model has taken since the user's latest request.
    pub(super) turns_so_far: usize,
}

impl Request<'_> {
    /// How many of these messages to keep. They are in order, and the later ones go, since to
    /// replace one makes those after it free to replace.
    pub(super) fn keeps(&self, unneeded: &[usize]) -> usize {
        let Some(batch) = self.pruning.batch_tokens else {
            return self.cheapest_cut(unneeded);
        };
        let ready: usize = unneeded.iter().map(|index| self.bill.sizes[*index]).sum();
        let is_due = ready >= batch && ready * 100 >= self.size() * MIN_BATCH_PERCENT;
        if is_due { 0 } else { unneeded.len() }
    }

    fn cheapest_cut(&self, unneeded: &[usize]) -> usize {
        let Bill { sizes, cached, .. } = self.bill;
        let (cached_price, stake) = (self.pruning.cached_price, self.stake());
        let (mut best_gain, mut best_cut) = (0.0, unneeded.len());
        let (mut gain_now, mut saved, mut end) = (0.0, 0, sizes.len());
        for (cut, &index) in unneeded.iter().enumerate().rev() {
            let tokens = sizes[index].saturating_sub(POINTER_TOKENS);
            if index < *cached {
                let between: usize = sizes[index + 1..end.min(*cached)].iter().sum();
                gain_now += tokens as f64 * cached_price;
                gain_now -= (POINTER_TOKENS + between) as f64 * (1.0 - cached_price);
            } else {
                gain_now += tokens as f64;
            }
            (saved, end) = (saved + tokens, index);
            let gain = gain_now + saved as f64 * cached_price * self.turns_to_come();
            let is_enough = saved >= MIN_SAVED_TOKENS || *cached == 0;
            if gain > best_gain && is_enough && -gain_now <= stake {
                (best_gain, best_cut) = (gain, cut);
            }
        }
        best_cut
    }

    /// How much dearer this request may be made. A task can end at any turn, so little more is
    /// risked than has been saved already.
    fn stake(&self) -> f64 {
        let after = |bill: &Bill| bill.total + bill.next(self.pruning);
        match self.turns_so_far {
            0 => f64::INFINITY,
            _ => (after(self.unpruned) * (1.0 + MAX_STAKE) - after(self.bill)).max(0.0),
        }
    }

    /// What each request would save in a fresh session that reads `needed` tokens again, if that
    /// repays filling a new cache.
    pub(super) fn handoff_saves(&self, needed: usize) -> Option<usize> {
        let fresh = HANDOFF_TOKENS + needed;
        let saved = self.size().checked_sub(fresh)?;
        let gain = saved as f64 * self.pruning.cached_price * (1.0 + self.turns_to_come());
        let uncached: usize = self.bill.sizes[self.bill.cached..].iter().sum();
        let is_cheaper = gain + uncached as f64 > fresh as f64;
        (is_cheaper && saved >= MIN_HANDOFF_SAVING).then_some(saved)
    }

    /// Work that has gone on for long tends to go on. To guess low is to lose little if it ends.
    fn turns_to_come(&self) -> f64 {
        match self.turns_so_far {
            0 => TURNS_OF_A_REQUEST as f64,
            turns => (turns / 2).min(MAX_TURNS_TO_COME) as f64,
        }
    }

    fn size(&self) -> usize {
        self.bill.sizes.iter().sum()
    }
}
