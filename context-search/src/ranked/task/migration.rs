//! The newest migration, for a change to files that often come with one.

use std::sync::Arc;

use context_core::Snapshot;

use super::LikelyFile;
use crate::ranked::History;
use crate::ranked::signals::migration_step;

/// Below this chance that the change needs a migration, none is shown.
const MIN_CHANCE: f32 = 0.15;
/// The likeliest files, whose commits are looked at.
const FILES: usize = 6;

/// The last step in the folder of migrations that the likely files change with, and that chance.
pub(super) fn newest(
    snapshot: &Snapshot,
    history: &History,
    files: &[LikelyFile],
) -> Option<(Arc<str>, f32)> {
    let of_file = |file: &LikelyFile| {
        let commits: Vec<&[String]> = history.companions_of(&file.path).collect();
        let folders: Vec<&str> = (commits.iter())
            .filter_map(|files| files.iter().find_map(|it| Some(migration_step(it)?.0)))
            .collect();
        let share = folders.len() as f32 / (commits.len() + 2) as f32;
        Some((*folders.first()?, file.chance * share))
    };
    let candidates = files.iter().take(FILES).filter_map(of_file);
    let (folder, chance) = candidates.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let steps = snapshot.files_under(folder);
    let last = steps
        .filter_map(|file| Some((migration_step(&file.path)?.1, &file.path)))
        .max()?;
    (chance >= MIN_CHANCE).then(|| (last.1.clone(), chance))
}
