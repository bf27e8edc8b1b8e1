//! What the engine's own crates share. Not part of the public API: any of it may change.

mod blob;
mod codebase;
mod command_line;
mod folders;
mod guard;
mod key;
mod language;
mod light_language;
mod parallel;
mod role;
mod symbol;
mod text;
mod words;

#[cfg(feature = "english")]
pub mod english;
pub mod facts;
pub mod git;
pub mod path;
pub mod place;
pub mod runs;
pub mod shell;

pub use crate::bundle::{BundleParts, Layout};
pub use crate::changes::ChangeSource;
pub use crate::interrupt::Interrupt;
pub use crate::query::{LOCATED_FILES, MAX_QUERY_BYTES, Operation, QueryOptions};
pub use crate::search::{Report, SearchOptions};
pub use crate::snapshot::{Content, FileEntry, Folder, Reader, SnapshotParts};
pub use blob::BlobStore;
pub use codebase::{Codebase, KeptResults, Mention, NoStore, Store, is_bundle};
pub use command_line::CommandLine;
pub use folders::UserFolder;
pub use guard::Guard;
pub use key::Key;
pub use language::{FileType, Language};
pub use light_language::LightLanguage;
pub use parallel::{lock, parallel_map};
pub use role::{Role, looks_generated};
pub use symbol::{Symbol, SymbolName, component_name};
pub use text::{Printable, clip, decode_text, is_binary, shell_quote};
pub use words::{
    camel, composed, contains_word, is_word_character, pascal, snake, spellings, split_words,
};
