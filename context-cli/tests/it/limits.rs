//! Input past each stated limit gets a quick and clear refusal.
