//! Cutting documents into blocks at line ends. Small documents share a block.

use context_core::internal::FileType;

use super::segment::{ContentHash, Draft, Piece};
use super::signature::{ROWS, Signature};
use crate::text::Span;

/// A signature takes an eighth of this. Smaller blocks make the index larger, and larger ones make
/// a query read more.
const BLOCK_BYTES: usize = 10_000;
/// A block with less room than this is closed, so that no file is split for a few lines.
const MIN_PIECE_BYTES: usize = 512;

/// Adds documents to a draft.
pub(super) struct BlockWriter {
    draft: Draft,
    signature: Signature,
    /// The text in the open block.
    filled: usize,
}

impl BlockWriter {
    pub fn new() -> Self {
        Self {
            draft: Draft::default(),
            signature: Signature::new(),
            filled: 0,
        }
    }

    /// Whether the bytes of a file are what the matcher sees. Those of UTF-16 are not. Source with
    /// a NUL is left to every search too, so that each can report it.
    pub fn accepts(file: &str, content: &[u8]) -> bool {
        let is_source = FileType::of(file).is_some_and(FileType::is_source);
        let is_binary_source = is_source && memchr::memchr(0, content).is_some();
        !is_binary_source && !matches!(content, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
    }

    /// Gives the document's number. The content must be smaller than 4 GiB.
    pub fn add(&mut self, hash: ContentHash, content: &[u8]) -> u32 {
        let document = self.draft.contents.len() as u32;
        self.draft.contents.push(hash);
        self.draft.weight += super::weight(content.len() as u64);
        let text = searchable_lines(content);
        let is_plain = text.len() == content.len() && !text.starts_with("\u{feff}".as_bytes());
        let (mut offset, mut lines_before) = (0, 0);
        while offset < text.len() {
            let piece = first_lines(&text[offset..], BLOCK_BYTES - self.filled);
            let span = Span {
                offset: offset as u32,
                length: piece.len() as u32,
                lines_before,
            };
            self.add_piece(
                Piece {
                    document,
                    span: is_plain.then_some(span),
                },
                piece,
            );
            offset += piece.len();
            lines_before += memchr::memchr_iter(b'\n', piece).count() as u32;
        }
        document
    }

    fn add_piece(&mut self, piece: Piece, text: &[u8]) {
        if self.filled == 0 {
            self.draft.first_pieces.push(self.draft.pieces.len() as u32);
        }
        self.draft.pieces.push(piece);
        self.signature.add(text);
        self.filled += text.len();
        if self.filled + MIN_PIECE_BYTES > BLOCK_BYTES {
            self.close_block();
        }
    }

    fn close_block(&mut self) {
        let block = self.draft.first_pieces.len() - 1;
        self.draft
            .planes
            .resize_with(block / 8 + 1, || Box::new([0; ROWS]));
        self.signature
            .move_into(&mut self.draft.planes[block / 8], block % 8);
        self.filled = 0;
    }

    pub fn finish(mut self) -> Draft {
        if self.filled > 0 {
            self.close_block();
        }
        // Empty blocks fill up the last plane.
        let Draft {
            planes,
            first_pieces,
            pieces,
            ..
        } = &mut self.draft;
        first_pieces.resize(planes.len() * 8, pieces.len() as u32);
        self.draft
    }
}

impl Draft {
    /// Gives the number that the other's first document now has.
    pub fn append(&mut self, other: Self) -> u32 {
        let (documents, pieces) = (self.contents.len() as u32, self.pieces.len() as u32);
        let renumber = |piece: Piece| Piece {
            document: piece.document + documents,
            ..piece
        };
        self.planes.extend(other.planes);
        self.first_pieces
            .extend(other.first_pieces.iter().map(|first| first + pieces));
        self.pieces.extend(other.pieces.into_iter().map(renumber));
        self.contents.extend(other.contents);
        self.weight += other.weight;
        documents
    }
}

/// A search never reaches the line that holds the first NUL.
fn searchable_lines(content: &[u8]) -> &[u8] {
    let Some(nul) = memchr::memchr(0, content) else {
        return content;
    };
    &content[..memchr::memrchr(b'\n', &content[..nul]).map_or(0, |end| end + 1)]
}

/// The lines up to the one that reaches `length`.
fn first_lines(text: &[u8], length: usize) -> &[u8] {
    let end = text
        .get(length..)
        .and_then(|rest| memchr::memchr(b'\n', rest));
    end.map_or(text, |end| &text[..=length + end])
}
