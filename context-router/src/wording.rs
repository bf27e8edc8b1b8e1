//! Small helpers for the sentences of an answer.

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}
