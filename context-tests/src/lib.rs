//! Selects the tests that a change affects.

mod affected;

pub use affected::{
    AffectedEndpoint, Caller, Change, Clue, Impact, RankedTest, Reach, Scores, Signal,
    is_test_file, is_test_name, may_be_test,
};
