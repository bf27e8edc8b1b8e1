//! What a host may say about pruning.

use std::time::Duration;

/// When to prune. By default that is whenever it lowers the bill, with a cached token at 0.1 of
/// the usual price, any other at 1.25, and a cache that lasts five minutes.
#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    pub(super) recent_turns: Option<usize>,
    pub(super) batch_tokens: Option<usize>,
    /// The price of a cached token, as a share of that of any other.
    pub(super) cached_price: f64,
    pub(super) cache_lifetime: Duration,
    pub(super) prunes_calls: bool,
}

impl Default for Pruning {
    fn default() -> Self {
        Self {
            recent_turns: None,
            batch_tokens: None,
            cached_price: 0.1 / 1.25,
            cache_lifetime: Duration::from_secs(300),
            prunes_calls: false,
        }
    }
}

impl Pruning {
    /// Sets how many of the model's latest turns keep their results, whatever has happened since.
    /// It is at least 1.
    pub fn with_recent_turns(mut self, turns: usize) -> Self {
        self.recent_turns = Some(turns.max(1));
        self
    }

    /// Prunes by size and not by cost: once this many tokens, and a fifth of the conversation, can go.
    pub fn with_batch_tokens(mut self, batch_tokens: usize) -> Self {
        self.batch_tokens = Some(batch_tokens);
        self
    }

    /// Sets the prices, in any one unit, of an input token that is read from the provider's cache
    /// and of one that is not. With no cache they are equal. A pair is ignored unless `cached` lies
    /// between 0 and `uncached`, and `uncached` is above 0.
    pub fn with_prices(mut self, cached: f64, uncached: f64) -> Self {
        let share = cached / uncached;
        if uncached > 0.0 && (0.0..=1.0).contains(&share) {
            self.cached_price = share;
        }
        self
    }

    /// Sets how long an unused cache lasts. See [`Message::with_idle`](super::Message::with_idle).
    pub fn with_cache_lifetime(mut self, lifetime: Duration) -> Self {
        self.cache_lifetime = lifetime;
        self
    }

    /// Lets the model's own old calls be replaced too, with the bodies of its edits and scripts.
    /// A turn that made no call, such as a closing answer, always stays.
    pub fn with_calls(mut self, yes: bool) -> Self {
        self.prunes_calls = yes;
        self
    }
}
