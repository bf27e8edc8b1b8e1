//! Selects the tests that a change affects, and gives the commands that run them.
//!
//! Several kinds of [`Clue`] tie a test to a [`Change`]. A [`Selection`] adds them up and picks the
//! first tier. [`Scope`] names the packages for the second, and [`Commands`] runs every tier.
//!
//! | Module | Does |
//! | --- | --- |
//! | `affected` | Clues from the code: a walk back from the change, the names of tests, and shared rare words |
//! | `history` | Clues from commits in which a test changed with the file |
//! | `learned` | Clues from imported coverage and failures, and how they age |
//! | `reports` | Reads the results and coverage that tools write, and maps their names to files |
//! | `import` | Adds a report to what was learned |
//! | `selection` | Gathers the clues, ranks the tests and picks the targeted ones |
//! | `scope` | The packages and services that a change can affect |
//! | `runners` | Which runner a test belongs to, and its command lines |
//! | `tiers` | The commands of each tier |

mod affected;
mod history;
mod import;
mod learned;
mod reports;
mod runners;
mod scope;
mod selection;
mod tiers;

pub use affected::{
    AffectedEndpoint, Caller, Change, Clue, Impact, RankedTest, Reach, Scores, Signal, is_test_name,
};
pub use import::{Imported, ParsedReport};
pub use learned::Learned;
pub use scope::Scope;
pub use selection::Selection;
pub use tiers::Commands;

use affected::{is_test_file, may_be_test};
