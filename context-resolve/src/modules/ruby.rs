//! Ruby: `require` and `require_relative`.

use context_core::internal::path;

use super::{Location, Modules};

impl Modules<'_> {
    pub fn locate_ruby(&self, from: &str, feature: &str) -> Location {
        let file = format!("{}.rb", feature.trim_end_matches(".rb"));
        self.file_at(path::parent(from), &file)
            .or_else(|| self.nearest_ending_with(from, &format!("lib/{file}")))
            .or_else(|| path::ancestors(from).find_map(|folder| self.file_at(folder, &file)))
            .map_or(Location::External, Location::File)
    }
}
