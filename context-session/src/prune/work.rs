//! Pieces of work, each from one request of the user's to the next, and which are finished.

use std::collections::{HashMap, HashSet};

use super::Record;
use super::subject::{Subject, Words, points_back};

/// A request is about the piece just before it if this share of its words are that piece's,
const IS_ABOUT_LAST: f64 = 0.25;
/// and about an earlier one at this share, since there are more of those to mistake.
const IS_ABOUT_EARLIER: f64 = 0.33;

#[derive(Debug, Default)]
pub(super) struct Piece {
    pub(super) subject: Subject,
    pub(super) record: Record,
    /// The index of the latest result that ran something.
    pub(super) last_run: Option<usize>,
    pub(super) has_results: bool,
    pub(super) is_finished: bool,
    /// Whether its record has taken the place of its results.
    pub(super) is_pruned: bool,
    /// The finished piece that it is about, whose source it is given back.
    resumes: Option<usize>,
}

/// The pieces of a conversation. The last is the one in hand.
#[derive(Debug)]
pub(super) struct Work {
    pub(super) pieces: Vec<Piece>,
}

impl Work {
    /// What precedes the first request, as after a compaction, is a piece too.
    pub(super) fn new() -> Self {
        let pieces = vec![Piece::default()];
        Self { pieces }
    }

    pub(super) fn current(&self) -> usize {
        self.pieces.len() - 1
    }

    /// Begins a piece, and finishes those that it does not need. `interrupts` says that the model
    /// had not answered yet. Gives the finished piece that the request is about.
    ///
    /// A request that cannot be understood alone keeps what it leans on. One that stands alone
    /// needs at most the code that related work changed, which is far less than all that it read.
    pub(super) fn begin(&mut self, request: &str, interrupts: bool) -> Option<usize> {
        let mut words = Words::default();
        words.add(request);
        let last = self.current();
        let needs = |at: usize| {
            let subject = &self.pieces[at].subject;
            subject.is_leant_on_by(&words) || subject.is_named_by(&words)
        };
        let is_unfinished = interrupts && self.pieces[last].record.edited().is_empty();
        let continues = is_unfinished || points_back(request) || needs(last);
        let continued = continues.then(|| self.latest_with_substance());
        let nearest = self.nearest(&words);
        let mut needed =
            Vec::from_iter(nearest.filter(|at| needs(*at) && !self.pieces[*at].is_pruned));
        needed.extend(continued.into_iter().flat_map(|first| first..=last));
        self.finish_all_but(needed);

        let is_back = |at| (self.pieces.iter()).any(|it| !it.is_finished && it.resumes == Some(at));
        let meant = nearest.or(continued);
        let resumes = meant.filter(|at| self.pieces[*at].is_finished && !is_back(*at));
        let mut piece = Piece {
            resumes,
            ..Piece::default()
        };
        piece.subject.add_request(request);
        self.pieces.push(piece);
        resumes
    }

    /// The piece that a request is most about, if any. Of equal ones the latest is meant.
    fn nearest(&self, request: &Words) -> Option<usize> {
        let shares = self.pieces.iter().map(|it| it.subject.share_of(request));
        let is_enough = |(at, share): &(usize, f64)| match *at == self.current() {
            true => *share >= IS_ABOUT_LAST,
            false => *share >= IS_ABOUT_EARLIER,
        };
        let nearest = shares
            .enumerate()
            .filter(is_enough)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(at, _)| at)
    }

    /// Talk and chores, such as a run of the tests, may lie between a change and its follow-up.
    fn latest_with_substance(&self) -> usize {
        let has_files = |piece: &Piece| piece.record.files().next().is_some();
        let latest = self.pieces.iter().rposition(has_files);
        let latest = latest.or(self.pieces.iter().rposition(|it| it.has_results));
        latest.unwrap_or(self.current())
    }

    /// A piece may have edited from what an earlier one read, so those that share files stay together.
    fn finish_all_but(&mut self, mut needed: Vec<usize>) {
        let mut by_file: HashMap<&String, Vec<usize>> = HashMap::new();
        for (at, piece) in self.pieces.iter().enumerate() {
            for file in piece.record.files().filter(|_| !piece.is_finished) {
                by_file.entry(file).or_default().push(at);
            }
        }
        let mut kept = HashSet::new();
        while let Some(at) = needed.pop() {
            if kept.insert(at) {
                let files = self.pieces[at].record.files();
                needed.extend(files.filter_map(|file| by_file.remove(file)).flatten());
            }
        }
        for (at, piece) in self.pieces.iter_mut().enumerate() {
            piece.is_finished = piece.is_pruned || !kept.contains(&at);
        }
    }
}
