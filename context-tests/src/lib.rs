//! Selects the tests that a change affects.

mod affected;

pub use affected::{
    Caller, Change, Clue, Entrance, Impact, RankedTest, Reach, Scores, Signal, is_test_file,
    is_test_name, may_be_test,
};
