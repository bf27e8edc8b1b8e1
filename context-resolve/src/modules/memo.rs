//! A table of results that a computation may consult while it fills it.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::Hash;

use foldhash::HashMap;

/// Remembers results by key. No borrow is held while one is computed, so computing may recurse.
pub struct Memo<K, V>(RefCell<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The value of a key, if it is known.
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        RefCell::borrow(&self.0).get(key).cloned()
    }

    /// Sets the value of a key.
    pub fn insert(&self, key: K, value: V) {
        self.0.borrow_mut().insert(key, value);
    }

    /// Forgets a key.
    pub fn remove(&self, key: &K) {
        self.0.borrow_mut().remove(key);
    }

    /// The value of a key, computed on first use.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = compute();
            self.insert(key, value.clone());
            value
        })
    }

    /// The same for a key of text, which is copied only when it is new.
    pub fn get_or_by_text(&self, key: &str, compute: impl FnOnce() -> V) -> V
    where
        K: Borrow<str> + for<'k> From<&'k str>,
    {
        self.get(key)
            .unwrap_or_else(|| self.get_or(key.into(), compute))
    }
}
