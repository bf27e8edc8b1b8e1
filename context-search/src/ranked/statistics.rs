//! Which files hold a question's terms, over the whole repository.
//!
//! Each run of files has a [`Segment`] in the store. A search holds one run a thread in memory.

use context_core::internal::runs::{self, Part};
use context_core::internal::{Codebase, FileEntry, parallel_map};

use super::segment::{self, Occurrence, Segment, Summary};
use super::terms::Term;

/// The mean size of the text in a segment. Smaller ones rebuild sooner but repeat more terms.
const SEGMENT_BYTES: u64 = 3 << 20;

/// A file of the repository.
#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub file: &'a FileEntry,
    pub summary: Summary,
}

/// The repository as far as it concerns some terms.
pub(super) struct Statistics<'a> {
    /// In the snapshot's order.
    pub documents: Vec<Document<'a>>,
    /// For each term, the documents that hold it, ascending.
    pub postings: Vec<Vec<(u32, Occurrence)>>,
    /// What had to be left out, a sentence each.
    pub gaps: Vec<String>,
}

/// Stores whatever part of the statistics is missing, ahead of a search.
pub fn build_statistics(codebase: &dyn Codebase) {
    Statistics::gather(codebase, &[]);
}

impl<'a> Statistics<'a> {
    pub fn gather(codebase: &'a dyn Codebase, terms: &[Term]) -> Self {
        let files: Vec<&FileEntry> = codebase.snapshot().files().collect();
        let runs = runs::cut(&files, SEGMENT_BYTES);
        let parts = parallel_map(&runs, |run| Self::of_run(codebase, run, terms));
        let mut whole = Self {
            documents: Vec::with_capacity(files.len()),
            postings: vec![Vec::new(); terms.len()],
            gaps: Vec::new(),
        };
        for part in parts.into_iter().flatten() {
            whole.append(part);
        }
        let missed = files.len() - whole.documents.len();
        if missed > 0 {
            let gap = format!("{missed} files are not ranked yet; ask again to go on from here.");
            whole.gaps.push(gap);
        }
        whole
    }

    fn of_run(codebase: &dyn Codebase, run: &[&'a FileEntry], terms: &[Term]) -> Option<Self> {
        let build =
            |files: &[&FileEntry]| segment::build(codebase.snapshot(), files, codebase.interrupt());
        let mut summaries = vec![None; run.len()];
        let mut postings = vec![Vec::new(); terms.len()];
        let mut gaps = Vec::new();
        for part in runs::parts(codebase, "terms", run, &build)? {
            look_up(&part, terms, &mut summaries, &mut postings)?;
            gaps.extend(part.summary.gaps);
        }
        for of_term in &mut postings {
            of_term.sort_by_key(|(file, _)| *file);
        }
        let document = |(file, summary): (&&'a FileEntry, Option<Summary>)| {
            Some(Document {
                file,
                summary: summary?,
            })
        };
        Some(Self {
            documents: run
                .iter()
                .zip(summaries)
                .map(document)
                .collect::<Option<_>>()?,
            postings,
            gaps,
        })
    }

    fn append(&mut self, part: Self) {
        let first = self.documents.len() as u32;
        for (all, more) in self.postings.iter_mut().zip(part.postings) {
            all.extend(more.into_iter().map(|(file, found)| (first + file, found)));
        }
        self.documents.extend(part.documents);
        self.gaps.extend(part.gaps);
    }
}

/// Enters what one part knows under the indexes of its run.
fn look_up(
    part: &Part,
    terms: &[Term],
    summaries: &mut [Option<Summary>],
    postings: &mut [Vec<(u32, Occurrence)>],
) -> Option<()> {
    let segment = Segment::from_bytes(&part.summary.bytes)?;
    for (place, summary) in part.places.iter().zip(&segment.summaries) {
        if let Some(index) = *place {
            summaries[index] = Some(*summary);
        }
    }
    for (term, all) in terms.iter().zip(postings) {
        let own = segment.postings(*term);
        all.extend(own.filter_map(|(file, found)| Some((part.place(file)? as u32, found))));
    }
    Some(())
}
