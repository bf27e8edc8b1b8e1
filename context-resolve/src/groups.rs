//! Values by key, in two flat lists. A query builds thousands of these, so none allocates by key.

pub(super) struct Groups<K, V> {
    /// Sorted, with one for each value.
    keys: Vec<K>,
    values: Vec<V>,
}

impl<K: Copy + Ord, V: Copy + Ord> Groups<K, V> {
    /// The values of a key are in ascending order.
    pub fn new(pairs: impl Iterator<Item = (K, V)>) -> Self {
        Self::ordered_by(pairs, |value| value)
    }

    pub fn ordered_by<O: Ord>(pairs: impl Iterator<Item = (K, V)>, order: impl Fn(V) -> O) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_key(|(key, _)| *key);
        for group in pairs.chunk_by_mut(|a, b| a.0 == b.0) {
            group.sort_unstable_by_key(|(_, value)| order(*value));
        }
        let (keys, values) = pairs.into_iter().unzip();
        Self { keys, values }
    }

    pub fn get(&self, key: K) -> &[V] {
        let start = self.keys.partition_point(|own| *own < key);
        let count = self.keys[start..].partition_point(|own| *own == key);
        &self.values[start..start + count]
    }
}
