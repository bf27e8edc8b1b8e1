//! C and C++: `#include`. The build's include path is unknown, so the nearest match is taken.

use context_core::internal::path;

use super::{Location, Modules};

impl Modules<'_> {
    pub fn locate_include(&self, from: &str, header: &str) -> Location {
        let header = header.trim_matches(['"', '<', '>']);
        let in_include_folder = format!("include/{header}");
        path::ancestors(from)
            .find_map(|folder| {
                self.file_at(folder, header)
                    .or_else(|| self.file_at(folder, &in_include_folder))
            })
            .or_else(|| self.nearest_ending_with(from, header))
            .map_or(Location::External, Location::File)
    }
}
